import path from 'node:path';
import { isKnown, type Reach } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import { withWildcards } from '../../shell/patterns.js';
import { fillPlaceholders, hasPlaceholder } from '../../shell/per-item.js';
import { deleteFile, writeFile } from '../world/files.js';
import { asWritten, isExactlyHere, locate } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { walkFolder, type Visited } from '../world/walk.js';
import { FindExpression, type Entry, type FindAction } from './find-expression.js';
import { inFolder, print, type Handlers } from './handler.js';

type Matches = Map<FindAction, string[]>;

const FD_VALUED = '-e -t -d -E -S --extension --type --max-depth --exclude --size --changed-within --changed-before';

export const FINDERS: Handlers = {
  'find gfind': (simulation, call) => find(simulation, call, call.args),
  'fd fdfind': (simulation, call) => find(simulation, call, asFindArguments(call.args)),
};

function find(simulation: Simulation, call: Call, given: readonly string[]): void {
  const { holes } = simulation;
  const words = [...given];
  const flags = takeWhile(words, (word) => isListed('-H -L -P -E -x', word));
  const named = takeWhile(words, (word) => !/^[-(!]/.test(word));
  const roots = named.length > 0 ? named : ['.'];
  const expression = new FindExpression(words, (word) => holes.show(word), flags.includes('-E') ? 'extended' : 'basic');
  // The disk is walked only if something comes to depend on the matches.
  const searches: Partial<Record<Reach, Matches>> = {};
  for (const action of expression.actions) {
    const values = (reach: Reach): string[] | undefined =>
      (searches[reach] ??= search(simulation, call, roots, expression, reach)).get(action);
    if (action.kind === 'print') print(simulation, call, { values });
    else act(simulation, call, action, holes.add({ source: `$(find ${holes.show(roots.join(' '))})`, values }));
  }
}

function takeWhile(words: string[], belongs: (word: string) => boolean): string[] {
  const end = words.findIndex((word) => !belongs(word));
  return words.splice(0, end < 0 ? words.length : end);
}

/** `match` stands for any entry that reaches the action. */
function act(simulation: Simulation, call: Call, { kind, words }: FindAction, match: string): void {
  const { holes, shell } = simulation;
  const commandFor = (item: string): string[] =>
    words.map((word) =>
      call.program.startsWith('fd') ? fillPlaceholders(holes, word, item) : word.split('{}').join(item),
    );
  if (kind === 'delete') deleteFile(simulation, match, call, false);
  else if (kind === 'save') writeFile(simulation, words[0] ?? '', call, 'replace', `${match}\n`);
  else if (kind === 'describe') print(simulation, call);
  else if (kind === 'exec' || !isKnown(call.scope.cwd)) shell.invoke(commandFor(match), call);
  else {
    const file = holes.changeWord(holes.show(match), match, (name) => path.resolve(call.scope.cwd, name));
    const folder = holes.changeWord('$PWD', file, (name) => path.dirname(name));
    shell.invoke(commandFor(file), inFolder(simulation, call, folder));
  }
}

/** What each action meets. A pattern stands for whatever could not be looked at. */
function search(
  simulation: Simulation,
  call: Call,
  roots: readonly string[],
  expression: FindExpression,
  reach: Reach,
): Matches {
  const { holes, disk, places } = simulation;
  const matches: Matches = new Map(expression.actions.map((action) => [action, []]));
  const guessUnder = (folder: string): void => {
    const names = expression.names.length > 0 ? expression.names : ['*'];
    for (const found of matches.values()) found.push(...names.map((name) => `${folder}/${withWildcards(holes, name)}`));
  };
  for (const root of roots.flatMap((word) => holes.candidates(word)).map((word) => word || '.')) {
    for (const target of locate(simulation, root, call)) {
      if (target.form === 'wildcard' && target.place === undefined && disk.isVisible) continue;
      const isOffLimits = places.isWholeTemp(target) || (places.isSystem(target.path) && !places.isScratch(target));
      const top = isKnown(root) ? root.replace(/(?<=.)\/$/, '') : asWritten(simulation, call, root, target.path);
      const visit = ({ file, name, type, depth }: Visited): boolean => {
        const entry: Entry = {
          name: depth === 0 ? path.basename(top) : name,
          type,
          shown: top + file.slice(target.path.length),
          isEmpty: () => (type === 'folder' ? disk.list(file).length === 0 : disk.stat(file)?.size === 0),
          meets: (action) => void matches.get(action)?.push(entry.shown),
        };
        if (depth >= expression.depths.min) expression.apply(entry);
        return !entry.pruned && depth < expression.depths.max;
      };
      if (!isExactlyHere(target) || !disk.isVisible || isOffLimits) guessUnder(root);
      else if (!walkFolder(simulation, target.path, visit, reach))
        guessUnder(holes.add({ source: `${holes.show(root)}/...` }));
    }
  }
  return matches;
}

/** `fd PATTERN DIR -x CMD` in the words of find. */
function asFindArguments(args: readonly string[]): string[] {
  const execAt = args.findIndex((arg) => isListed('-x -X --exec --exec-batch', arg));
  const options = new Options(execAt < 0 ? args : args.slice(0, execAt), FD_VALUED);
  const [pattern = '', ...roots] = options.operands;
  const extensions = options.values('-e --extension').flatMap((extension) => ['-o', '-iname', `*.${extension}`]);
  const skipped = [...options.values('-E --exclude'), ...(options.has('-H -u --hidden') ? [] : ['.*'])];
  const command = args.slice(execAt + 1);
  return [
    ...(roots.length > 0 ? roots : ['.']),
    ...'-mindepth 1 -regextype egrep'.split(' '),
    ...options.values('-d --max-depth').flatMap((depth) => ['-maxdepth', depth]),
    ...skipped.flatMap((name) => ['!', '(', '-name', name, '-prune', ')']),
    ...(options.has('-p --full-path') ? [] : nameTest(pattern, options.has('-g --glob'))),
    ...(extensions.length > 0 ? ['(', ...extensions.slice(1), ')'] : []),
    ...typeTest(options.values('-t --type')),
    ...(execAt < 0 ? [] : ['-exec', ...command, ...(command.some(hasPlaceholder) ? [] : ['{}']), ';']),
  ];
}

/** Fd looks for its expression anywhere in a name, and find holds one against the whole path. */
function nameTest(pattern: string, isGlob: boolean): string[] {
  const plain = /^(\^?)((?:[\w-]|\\\.)+)(\$?)$/.exec(pattern);
  if (isGlob) return ['-iname', pattern];
  if (plain) return ['-iname', `${plain[1] ? '' : '*'}${plain[2]?.replaceAll('\\', '')}${plain[3] ? '' : '*'}`];
  return pattern === '' ? [] : ['-iregex', `.*(${pattern.replace(/(?<!\[)\^/g, '/')})[^/]*`];
}

function typeTest(types: readonly string[]): string[] {
  const kinds = types.filter((type) => !isListed('e empty', type));
  // An executable is a file, and a symlink is `l`.
  const letters = kinds.map((type) =>
    isListed('x executable', type) ? 'f' : type === 'symlink' ? 'l' : type.charAt(0),
  );
  return [...(letters.length > 0 ? ['-type', letters.join()] : []), ...(kinds.length < types.length ? ['-empty'] : [])];
}
