import { counted, listed, oneLine } from '../../core/text.js';
import { wordsOf } from '../../shell/options.js';
import { textMatcher } from '../../shell/patterns.js';
import type { Consequence } from '../consequence.js';
import type { Repository } from '../world/repository.js';
import { atRiskOfEntry } from '../world/risk.js';
import type { Simulation } from '../world/simulation.js';
import { isInWorkTree } from '../world/stash.js';
import { STATE_UNKNOWN, type Hit } from './hit.js';

type Of<Kind> = Extract<Consequence, { kind: Kind }>;

const SHARED_BRANCHES =
  wordsOf(`main master trunk default develop development dev next stable staging stage prod production
  live gh-pages release release/* release-* releases/* v[0-9]* [0-9]*.x`);

const MAX_COMPARED_COMMITS = 100;

export function judgeDiscard(simulation: Simulation, { repository, select, staged }: Of<'discard'>): Hit[] {
  if (!repository) return [unknownState('git.discard', 'Discards uncommitted work')];
  const { disk } = simulation;
  const files = [...repository.status.values()].filter(select).flatMap((entry) => {
    const risks = atRiskOfEntry(simulation, repository, entry, staged);
    if (risks.length > 0)
      disk.put(entry.path, entry.state === 'tracked' ? { kind: 'text', text: '' } : { kind: 'gone' });
    return risks.filter((risk) => !disk.survives(risk.path));
  });
  return files.length > 0 ? [{ rule: 'git.discard', files }] : [];
}

export function judgeStashDrop({ repository, which }: Of<'drop-stash'>): Hit[] {
  if (!repository) return [unknownState('git.stash-drop', 'Drops stashed work')];
  const dropped = repository
    .stashes()
    .filter((_, index) => (which === 'all' || which === index) && !repository.appliedStashes.has(index))
    .filter(({ commit }) => !isInWorkTree(repository, commit));
  if (dropped.length === 0) return [];
  return [
    {
      rule: 'git.stash-drop',
      message: `${counted(dropped.length, 'stash entry', 'stash entries')}: ${listed(dropped.map(({ message }) => oneLine(message, 60)))}`,
      subjects: dropped.map(({ commit }) => `stash:${commit}`),
      losses: dropped.map((stash) => ({ kind: 'stash', repository: repository.root, ...stash })),
    },
  ];
}

export function judgeRefMove({ repository, ref, to }: Of<'move-ref'>): Hit[] {
  const name = ref.replace(/^refs\/(?:heads|tags)\//, '');
  if (!repository) return [unknownState('history.orphan', `Drops whatever commits only ${name} holds`)];
  const commits = repository.commitsOnlyOn(ref, to);
  const [commit] = commits;
  if (commit === undefined || hasLanded(repository, commit, ref === repository.head ? to : 'HEAD')) return [];
  const subject = repository.git.ask(['log', '-1', '--format=%s', commit]) ?? '';
  return [
    {
      rule: 'history.orphan',
      message: `${counted(commits.length, 'commit')} found only on ${name}: "${oneLine(subject, 60)}"${commits.length > 1 ? ', ...' : ''}`,
      subjects: [`commit:${commit}`],
      losses: [{ kind: 'ref', repository: repository.root, ref, commit }],
    },
  ];
}

/** Whether `keeper` has all that the commits up to `tip` change, as after a rebase, a cherry-pick or a squashed merge. */
function hasLanded(repository: Repository, tip: string, keeper: string | undefined): boolean {
  const kept = keeper && repository.commitOf(keeper);
  const base = kept && repository.git.ask(['merge-base', kept, tip]);
  if (!kept || !base || base === kept) return false;
  const changedBetween = (from: string, to: string): string[] =>
    repository.git.fields(['diff-tree', '-r', '-z', '--name-only', from, to]);
  const [changed, differing] = [changedBetween(base, tip), new Set(changedBetween(kept, tip))];
  if (changed.length > 0 && !changed.some((file) => differing.has(file))) return true;
  const [own, theirs] = [patchesIn(repository, `${base}..${tip}`), new Set(patchesIn(repository, `${base}..${kept}`))];
  const hasEach = own.length === repository.lines(['rev-list', `${base}..${tip}`]).length;
  return hasEach && own.every((patch) => theirs.has(patch));
}

/** An id for what each of the latest commits changes. It leaves out the lines around, which a rebase may have altered. */
function patchesIn({ git }: Repository, range: string): string[] {
  const format = [
    '--format=commit %H',
    '--patch',
    '--unified=0',
    '--full-index',
    `--max-count=${MAX_COMPARED_COMMITS}`,
  ];
  const listing = git.text(['patch-id', '--stable'], { input: git.bytes(['log', ...format, range, '--']) });
  return listing.match(/^\w+/gm) ?? [];
}

export function judgeForcePush({ context }: Simulation, { repository, remote, ref, source }: Of<'force-push'>): Hit[] {
  const branch = ref.replace(/^(?:refs\/)?heads\//, '');
  const name = `${remote}/${branch}`;
  const verb = source === undefined ? 'Deletes' : 'Overwrites';
  const hit = (message: string): Hit[] => [
    { rule: 'history.force-push', message, subjects: [`force-push:${name}`], unlisted: true },
  ];
  if (branch.includes('*')) return hit(`${verb} any number of branches or tags on ${remote}`);
  if (/[$`]/.test(branch)) return hit(`${verb} ${name}, which may be a shared branch`);
  if (/^(?:refs\/)?tags\//.test(ref) || repository?.git.commitOf(`refs/tags/${ref}`))
    return hit(`${verb} the published tag ${name.replace('refs/tags/', '')}`);
  const isShared =
    [...SHARED_BRANCHES, ...context.policy.guard.shared_branches].some((glob) => textMatcher(glob)(branch)) ||
    repository?.git.ask(['symbolic-ref', '--quiet', `refs/remotes/${remote}/HEAD`]) === `refs/remotes/${name}`;
  if (isShared) return hit(`${verb} ${name}, which others build on`);
  const dropped = repository ? droppedWork(repository, `refs/remotes/${name}`, source) : undefined;
  return dropped ? hit(`${verb} ${name}, dropping ${dropped}`) : [];
}

/** On a feature branch, replacing one's own commits is ordinary, and dropping other people's is not. */
function droppedWork(repository: Repository, tracking: string, source: string | undefined): string | undefined {
  if (source === undefined) {
    const { length } = repository.commitsOnlyOn(tracking, undefined);
    repository.refs.set(tracking, undefined);
    return length > 0 ? `${counted(length, 'commit')} found nowhere else` : undefined;
  }
  const kept = repository.commitOf(source);
  if (!kept) return undefined;
  const authorsOf = (...range: string[]): string[] =>
    repository.lines(['log', '--format=%ae', '--max-count=200', ...range, '--']);
  const dropped = authorsOf(tracking, '--not', kept, '--branches');
  // A rebased commit keeps its author, so those on the new side are not being dropped.
  const ours = dropped.length === 0 ? [] : [repository.config('user.email'), ...authorsOf(kept, '--not', '--remotes')];
  const others = [...new Set(dropped)].filter((author) => !ours.includes(author));
  return others.length > 0 ? `commits by ${listed(others)}` : undefined;
}

function unknownState(rule: Hit['rule'], what: string): Hit {
  return { rule, message: `${what}; ${STATE_UNKNOWN}`, subjects: [rule], unlisted: true };
}
