import path from 'node:path';
import { isWithin } from '../../../platform/files.js';
import { isKnown } from '../../../shell/holes.js';
import type { Call } from '../../../shell/machine.js';
import type { Options } from '../../../shell/options.js';
import { patternOf, textMatcher } from '../../../shell/patterns.js';
import type { Repository, Save, StatusEntry } from '../../world/repository.js';
import type { Simulation } from '../../world/simulation.js';

/** One git subcommand in one repository. */
export interface GitCall {
  simulation: Simulation;
  /** Its arguments are those after the subcommand. */
  call: Call;
  verb: string;
  /** From `-c`, by lower-case key. */
  settings: ReadonlyMap<string, string>;
  /** The folder that it runs in. */
  folder: string;
  /** Undefined when its state cannot be looked at. */
  repository: Repository | undefined;
  /** The repository is scratch, or the action made it, so nothing local in it can be lost. */
  isThrowaway: boolean;
}

export type GitHandlers = Record<string, (git: GitCall) => void>;

const MAGIC = /^:(?:\(([^)]*)\)|([!^/]*):?)/;

/** Whether git's pathspecs cover an absolute path. None cover everything, and one that is unknown may. */
export function pathspecMatcher(
  { simulation: { holes }, folder, repository }: GitCall,
  words: readonly string[],
): (file: string) => boolean {
  let specs: { excludes: boolean; covers(file: string): boolean }[] | undefined;
  const parse = (spec: string): NonNullable<typeof specs>[number] => {
    const [prefix = '', long = '', short = ''] = MAGIC.exec(spec) ?? [];
    const excludes = /exclude|[!^]/.test(long + short);
    const rest = spec.slice(prefix.length);
    if (!isKnown(rest.charAt(0)) && holes.within(rest)[0]?.kind !== 'glob')
      return { excludes, covers: () => !excludes };
    const full = path.resolve(/top|\//.test(long + short) ? (repository?.root ?? folder) : folder, rest);
    // Git expands a wildcard that reaches it in quotes.
    const matches = textMatcher(patternOf(holes, full).replace(/\\([*?])/g, '$1'));
    const covers = (file: string): boolean =>
      isWithin(full, file) || matches(file) || (file !== '/' && covers(path.dirname(file)));
    return { excludes, covers };
  };
  return (file) => {
    specs ??= words
      .flatMap((word) => holes.candidates(word))
      .filter(Boolean)
      .map(parse);
    const isIncluded =
      specs.some((spec) => !spec.excludes && spec.covers(file)) ||
      (specs.every((spec) => spec.excludes) && (specs.length > 0 || words.length === 0));
    return isIncluded && !specs.some((spec) => spec.excludes && spec.covers(file));
  };
}

export function save({ simulation, repository }: GitCall, saved: Save): void {
  if (!repository) return;
  repository.saves.push(saved);
  simulation.untilBranchEnds(() => void (saved.covers = () => false));
}

/**
 * Takes back the commits that the action made on a branch which is about to leave them behind, unless a later ref may
 * keep them. Returns what they had saved, if there were any.
 */
export function uncommit({ repository }: GitCall, branch?: string): Save['covers'] | undefined {
  if (!repository) return undefined;
  const isOnlyThere = ({ after }: Save): boolean =>
    after?.refs === repository.refs.size && repository.headAfter(after.switches) === (branch ?? repository.head);
  const commits = repository.saves.filter(isOnlyThere);
  for (const commit of commits) repository.saves.splice(repository.saves.indexOf(commit), 1);
  return commits.length > 0 ? (entry) => commits.some(({ covers }) => covers(entry)) : undefined;
}

/** Deletes a ref, or points it at `to`. Only with `forced` can commits be left behind. */
export function setRef(
  { simulation, repository, isThrowaway }: GitCall,
  ref: string,
  to: string | undefined,
  forced: boolean,
): void {
  const { holes } = simulation;
  if (isThrowaway) return;
  const revision = to === undefined ? undefined : (repository?.translate(holes.show(to)) ?? to);
  for (const name of forced ? holes.candidates(ref) : [ref]) {
    if (forced)
      simulation.record({
        kind: 'move-ref',
        repository: isKnown(name) ? repository : undefined,
        ref: holes.show(name),
        to: revision,
      });
    if (!repository || (!forced && to === undefined)) continue;
    repository.refs.set(holes.show(name), revision);
    if (!forced) simulation.untilBranchEnds(() => repository.refs.delete(holes.show(name)));
  }
}

export function discard(
  { simulation, repository, isThrowaway }: GitCall,
  select: (entry: StatusEntry) => boolean,
  staged: boolean,
): void {
  if (!isThrowaway) simulation.record({ kind: 'discard', repository, select, staged });
}

/** Git asks about each change, and with nothing on its input it gets no yes. */
export function goesUnanswered({ call }: GitCall, options: Options): boolean {
  return options.has('-p --patch -i --interactive') && call.frame.stdin === undefined;
}
