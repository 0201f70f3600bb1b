import path from 'node:path';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import { deleteFile } from '../world/files.js';
import { isExactlyHere, locate } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { FindExpression, type Entry } from './find-expression.js';
import { print, type Handlers } from './handler.js';
import { walkFolder } from './walk.js';

export const FINDERS: Handlers = {
  'find gfind': (simulation, call) => find(simulation, call, call.args),
  'fd fdfind': (simulation, call) => find(simulation, call, asFindArguments(call.args)),
};

function find(simulation: Simulation, call: Call, given: readonly string[]): void {
  const { holes, shell } = simulation;
  const args = given.slice(
    Math.max(
      0,
      given.findIndex((arg) => !isListed('-H -L -P -E -x', arg)),
    ),
  );
  const start = args.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = start === 0 || args.length === 0 ? ['.'] : args.slice(0, start < 0 ? args.length : start);
  const expression = new FindExpression(start < 0 ? [] : args.slice(start), (word) => holes.show(word));
  // The disk is walked only if something comes to depend on the matches.
  let unseen: string[] | undefined;
  for (const action of expression.actions) {
    const values = (): string[] => {
      unseen ??= roots.flatMap((root) => search(simulation, call, root, expression));
      return [...action.matches, ...unseen];
    };
    const match = holes.add({ source: `$(find ${holes.show(roots.join(' '))})`, values });
    if (action.kind === 'delete') deleteFile(simulation, match, call, false);
    else if (action.kind === 'exec')
      shell.invoke(
        action.command.map((word) => word.split('{}').join(match)),
        call,
      );
    else print(simulation, call, action.kind === 'print' ? { values } : {});
  }
}

/** Applies the expression under one root. Returns patterns for whatever could not be looked at. */
function search(simulation: Simulation, call: Call, root: string, expression: FindExpression): string[] {
  const { holes, disk, places } = simulation;
  const patternsUnder = (folder: string): string[] =>
    (expression.names.length > 0 ? expression.names : ['*']).map(
      (name) => `${folder}/${name.replace(/[*?]/g, (source) => holes.add({ source, kind: 'glob' }))}`,
    );
  return holes.candidates(root).flatMap((written) =>
    locate(simulation, written || '.', call).flatMap((target) => {
      if (target.form === 'wildcard' && target.place === undefined && disk.isVisible) return [];
      const isOffLimits = places.isWholeTemp(target) || (places.isSystem(target.path) && !places.isScratch(target));
      if (!isExactlyHere(target) || !disk.isVisible || isOffLimits) return patternsUnder(written);
      const prefix = holes.within(written).length > 0 ? target.path : written.replace(/(?<=.)\/$/, '') || '.';
      const isComplete = walkFolder(simulation, target.path, (file, depth, isFolder) => {
        const isEmpty = (): boolean => (isFolder ? disk.list(file).length === 0 : disk.stat(file)?.size === 0);
        const entry: Entry = {
          shown: depth === 0 ? prefix : `${prefix}/${path.relative(target.path, file)}`,
          isFolder,
          isEmpty,
        };
        if (depth >= expression.depths.min) expression.apply(entry);
        return !entry.pruned && depth < expression.depths.max;
      });
      return isComplete ? [] : patternsUnder(holes.add({ source: `${holes.show(written)}/...` }));
    }),
  );
}

/** `fd PATTERN DIR -x CMD` in the words of find. Its pattern is a regular expression, so only a plain one narrows. */
function asFindArguments(args: readonly string[]): string[] {
  const execAt = args.findIndex((arg) => isListed('-x -X --exec --exec-batch', arg));
  const options = new Options(
    execAt < 0 ? args : args.slice(0, execAt),
    '-e -t -d -E --extension --type --max-depth --exclude',
  );
  const [pattern = '', ...roots] = options.operands;
  const plain = /^(\^?)((?:[\w-]|\\\.)+)(\$?)$/.exec(pattern);
  const name = options.has('-g --glob')
    ? pattern
    : plain && `${plain[1] ? '' : '*'}${plain[2]?.replaceAll('\\', '')}${plain[3] ? '' : '*'}`;
  const extensions = options
    .values('-e --extension')
    .flatMap((extension) => ['-o', '-name', `*.${extension}`])
    .slice(1);
  const command = args.slice(execAt + 1);
  return [
    ...(roots.length > 0 ? roots : ['.']),
    '-mindepth',
    '1',
    ...(options.has('-H -u --hidden') ? [] : ['!', '-path', '*/.*']),
    ...(name ? ['-iname', name] : []),
    ...(extensions.length > 0 ? ['(', ...extensions, ')'] : []),
    ...options.values('-t --type').flatMap((type) => ['-type', type.charAt(0)]),
    ...(execAt < 0 ? [] : ['-exec', ...command, ...(command.includes('{}') ? [] : ['{}']), ';']),
  ];
}
