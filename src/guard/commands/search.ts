import path from 'node:path';
import { isKnown } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import { textMatcher } from '../../shell/patterns.js';
import { reachable } from '../world/disk.js';
import { exactPaths, locate } from '../world/locate.js';
import type { Simulation, Source } from '../world/simulation.js';
import { inputOf, print, type Handlers } from './handler.js';
import { walkFolder } from './walk.js';

const VALUED =
  '-e -f -m -A -B -C --regexp --file --max-count --include --exclude --exclude-dir --context --after-context --before-context';
const RIPGREP_VALUED = `${VALUED} -g -t -T -r -M -j --glob --iglob --type --type-not --replace --max-depth --sort`;
const POSIX_CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  space: '\\s',
  blank: ' \\t',
};

export const SEARCHERS: Handlers = { 'grep egrep fgrep ggrep zgrep rg ag ack': search };

/** The patterns as one expression. Undefined if that cannot be done safely, and then any line may match. */
export function lineFilter(
  patterns: readonly string[],
  syntax: 'basic' | 'extended' | 'fixed',
  flags: string = '',
): RegExp | undefined {
  const sources = patterns.map((pattern) => {
    if (syntax === 'fixed') return pattern.replace(/[^\w\s]/g, '\\$&');
    const portable = pattern
      .replace(/\[:(\w+):\]/g, (_, name: string) => POSIX_CLASSES[name] ?? '\\S')
      .replace(/\\[<>]/g, '\\b');
    // In a basic expression, these are special only when escaped.
    return syntax === 'basic'
      ? portable.replace(/\\?[|(){}+?]/g, (token) => (token.length === 2 ? token.charAt(1) : `\\${token}`))
      : portable;
  });
  const source = sources.join('|');
  // Repeated groups and many repeats can take very long in JavaScript's engine.
  const mayBeSlow =
    /\)[*+{]/.test(source) || sources.some((each) => each.split('|').some((part) => part.split(/[*+]/).length > 4));
  return isKnown(source) && !mayBeSlow && sources.length > 0 ? reachable(() => new RegExp(source, flags)) : undefined;
}

/** The same origins, of which only the matching lines get through. */
export function narrowed(origins: readonly Source[], only: RegExp | undefined, withContext: boolean = false): Source[] {
  return origins.map((origin) => {
    if (only && origin.kind === 'file') return { ...origin, only, withContext };
    const isLines = origin.kind === 'environment' || origin.kind === 'output';
    return only && isLines && !withContext ? { ...origin, only } : origin;
  });
}

/** The same origins, without the matching lines. */
export function without(origins: readonly Source[], except: RegExp | undefined): Source[] {
  return origins.map((origin) =>
    except && (origin.kind === 'file' || origin.kind === 'environment') ? { ...origin, except } : origin,
  );
}

function search(simulation: Simulation, call: Call): void {
  const { holes } = simulation;
  const isGrep = call.program.endsWith('grep');
  const options = new Options(call.args, isGrep ? VALUED : RIPGREP_VALUED);
  const files = [...options.operands];
  const patterns = options.has('-e -f --regexp --file --files') ? options.values('-e --regexp') : files.splice(0, 1);
  const recursive = isGrep ? options.has('-r -R --recursive') : files.length > 0 || call.frame.stdin === undefined;
  if (recursive && files.length === 0) files.push('.');

  const isFixed = options.has('-F --fixed-strings') || call.program === 'fgrep';
  const syntax = isFixed
    ? 'fixed'
    : isListed('grep ggrep zgrep', call.program) && !options.has('-E -P')
      ? 'basic'
      : 'extended';
  const filter = lineFilter(patterns, syntax, options.has('-i -S --ignore-case') ? 'i' : '');
  const isInverted = options.has('-v --invert-match');
  const skips = skipper(simulation, options, isGrep);
  const input = inputOf(simulation, call, files, { recursive, skips });

  if (options.has('-l --files-with-matches --files') || (isGrep && options.has('-L'))) {
    const wanted = options.has('-L') || isInverted ? undefined : filter;
    return print(simulation, call, { values: () => filesMatching(simulation, call, files, wanted, skips) });
  }
  const onlyNames =
    options.has('-o --only-matching') &&
    patterns.every(
      (pattern) => /^\^(?:\[[^\]]*\]|\\w|\w)[^.]*$/.test(pattern) && !/=./.test(pattern.replace('[^=]', '')),
    );
  if (onlyNames || options.has('-q -c --quiet --silent --count')) return print(simulation, call);
  const withContext = options.has('-A -B -C --context --after-context --before-context');
  const isWhole = options.has('-w -x -o');
  const keeps = (line: string): boolean =>
    !filter ||
    !isKnown(line) ||
    (isWhole && isInverted ? !patterns.includes(line.trim()) : filter.test(line) !== isInverted);
  print(simulation, call, {
    origins: isInverted
      ? without(holes.origins(input), isWhole || withContext ? undefined : filter)
      : narrowed(holes.origins(input), filter, withContext),
    values: () => (options.has('-o') ? undefined : holes.lines(input).filter(keeps)),
    tracked: holes.isTrackedList(input),
  });
}

/** Which files under a folder a search leaves out. */
function skipper({ holes }: Simulation, options: Options, isGrep: boolean): (relative: string) => boolean {
  const globs = options.values('-g --glob --iglob').map((glob) => holes.show(glob));
  const named = (flags: string): string[] => options.values(flags).map((glob) => holes.show(glob));
  const included = [...named('--include'), ...globs.filter((glob) => !glob.startsWith('!'))];
  const excluded = [
    ...named('--exclude --exclude-dir'),
    ...globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
  ];
  const skipsHidden = !isGrep && included.length === 0 && !options.has('-u --no-ignore --unrestricted');
  return (relative) => {
    const name = path.basename(relative);
    const fits = (glob: string): boolean => textMatcher(path.basename(glob))(name);
    const mayBeFolder = !name.includes('.');
    if (excluded.some(fits) || (skipsHidden && name.startsWith('.'))) return true;
    return !mayBeFolder && (included.length > 0 ? !included.some(fits) : !isGrep && options.has('-t --type'));
  };
}

function filesMatching(
  simulation: Simulation,
  call: Call,
  words: readonly string[],
  filter: RegExp | undefined,
  skips: (relative: string) => boolean,
): string[] | undefined {
  const { disk } = simulation;
  const targets = words.flatMap((word) => locate(simulation, word, call));
  if (
    !disk.isVisible ||
    targets.some(({ form, place }) => place !== undefined || form === 'unknown' || form === 'partial')
  )
    return undefined;
  const found: string[] = [];
  const isComplete = exactPaths(targets).every((top) =>
    walkFolder(simulation, top, (file, depth, isFolder) => {
      if (depth > 0 && (skips(path.relative(top, file)) || path.basename(file) === '.git')) return false;
      if (
        !isFolder &&
        (!filter ||
          (disk
            .text(file)
            ?.split('\n')
            .some((line) => line.length > 2000 || filter.test(line)) ??
            true))
      )
        found.push(file);
      return true;
    }),
  );
  return isComplete ? found : undefined;
}
