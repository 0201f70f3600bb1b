import path from 'node:path';
import { isKnown, type Reach } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import { textMatcher } from '../../shell/patterns.js';
import { asWritten, exactPaths, locate } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { inputOf, print, type Handlers } from './handler.js';
import { lineFilter, narrowed, without } from './line-filters.js';
import { walkFolder, type Visited } from '../world/walk.js';

const VALUED =
  '-e -f -m -A -B -C --regexp --file --max-count --include --exclude --exclude-dir --context --after-context --before-context';
const RIPGREP_VALUED = `${VALUED} -g -t -T -r -M -j --glob --iglob --type --type-not --replace --max-depth --sort`;

/** A search that would read more files than this is taken to find any. */
const MAX_FILES_READ = 2000;
/** An expression may be slow on a longer line, which is taken to match. */
const MAX_LINE_LENGTH = 2000;

export const SEARCHERS: Handlers = { 'grep egrep fgrep ggrep zgrep rg ag ack': search };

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
    return print(simulation, call, {
      values: (reach) => filesMatching(simulation, call, files, { filter: wanted, skips, reach }),
    });
  }
  const onlyNames = options.has('-o --only-matching') && patterns.every(stopsBeforeValue);
  if (onlyNames || options.has('-q -c --quiet --silent --count')) return print(simulation, call);
  const withContext = options.has('-A -B -C --context --after-context --before-context');
  const isWhole = options.has('-w -x -o');
  const namesFiles = files.length > 1 || !files.every(isKnown);
  const printsBareLines =
    !options.has('-o -n -H -b --only-matching --line-number') && (!namesFiles || options.has('-h'));
  const keeps = (line: string): boolean =>
    !filter ||
    !isKnown(line) ||
    (isWhole && isInverted ? !patterns.includes(line.trim()) : filter.test(line) !== isInverted);
  print(simulation, call, {
    origins: isInverted
      ? without(holes.origins(input), isWhole || withContext ? undefined : filter)
      : narrowed(holes.origins(input), filter, withContext),
    values: (reach) => (printsBareLines ? holes.lines(input, reach).filter(keeps) : undefined),
    tracked: holes.isTrackedList(input),
  });
}

/** Whether a pattern takes only the start of a line `NAME=value`, as `^[A-Z_]*` does. */
function stopsBeforeValue(pattern: string): boolean {
  return /^\^(?:\[[^\]]*\]|\\w|\w)[^.]*$/.test(pattern) && !/=./.test(pattern.replace('[^=]', ''));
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

/** What `grep -l` prints. Undefined if that cannot be found out quickly. */
function filesMatching(
  simulation: Simulation,
  call: Call,
  words: readonly string[],
  { filter, skips, reach }: { filter: RegExp | undefined; skips: (relative: string) => boolean; reach: Reach },
): string[] | undefined {
  const { disk } = simulation;
  const searched: { word: string; file: string }[] = [];
  for (const word of words) {
    const targets = locate(simulation, word, call, { reach });
    const isVague = targets.some(({ form, place }) => place !== undefined || form === 'unknown' || form === 'partial');
    if (isVague || !disk.isVisible) return undefined;
    for (const top of exactPaths(targets)) {
      const visit = ({ file, name, type, depth }: Visited): boolean => {
        if (searched.length > MAX_FILES_READ) return false;
        if (depth > 0 && (name === '.git' || skips(file.slice(top.length + 1)))) return false;
        if (type !== 'folder') searched.push({ word, file });
        return true;
      };
      if (!walkFolder(simulation, top, visit, reach) || searched.length > MAX_FILES_READ) return undefined;
    }
  }
  const mayMatch = (line: string): boolean => line.length > MAX_LINE_LENGTH || filter?.test(line) !== false;
  return searched
    .filter(({ file }) => !filter || (disk.text(file)?.split('\n').some(mayMatch) ?? true))
    .map(({ word, file }) => asWritten(simulation, call, word, file));
}
