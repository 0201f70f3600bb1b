import { listed } from '../../core/text.js';
import type { Claim, CommittedClaim, PushedClaim } from '../claims/index.js';
import { roleOf } from '../tamper/paths.js';
import { diffTrees } from '../trees.js';
import { earlierTurns, editorOf, pathsChangedSince, type Work } from '../work.js';
import { ruleBothWays } from './outside-edits.js';
import { proven, refuted, unproven, type Ruling } from './ruling.js';

const CLAIMS_EVERYTHING = /\b(everything|all (\w+ ){0,2}(changes|edits|files|work)|all committed)\b/i;
const SPEAKS_OF_ITS_OWN = /\bmy\b/i;
const SPEAKS_OF_THE_PAST = /\b(earlier|already|previous(ly)?|before|last turn)\b/i;

export function checkCommitted(claim: CommittedClaim, work: Work): Ruling {
  return besideUncommitted(claim, work, (left) => ruleOnCommit(claim, left, work));
}

/** Git moves a remote-tracking branch when a push succeeds, so the network is not needed. */
export function checkPushed(claim: PushedClaim, work: Work): Ruling {
  return besideUncommitted(claim, work, (left) => ruleOnPush(claim, left, work));
}

/** Rules in view of the work that HEAD does not hold. New files of no known role, such as a test run's reports, do not count. */
function besideUncommitted(claim: Claim, work: Work, rule: (left: string[]) => Ruling): Ruling {
  const { git, now, changes } = work;
  const ofTheWork = new Set(changes.files.map((file) => file.path));
  const left = diffTrees(git, now.head ?? now.tree, now.tree)
    .filter(({ path, from }) => ofTheWork.has(path) && (from !== undefined || roleOf(path) !== 'other'))
    .map(({ path }) => ({ path, editor: editorOf(path, work) }))
    .filter(({ editor }) => editor !== 'outside' || !SPEAKS_OF_ITS_OWN.test(claim.text));
  return ruleBothWays(
    left,
    ({ editor }) => editor !== 'agent',
    (files) => rule(files.map(({ path }) => path)),
  );
}

function ruleOnCommit(claim: CommittedClaim, left: readonly string[], work: Work): Ruling {
  const { git, now, history, since } = work;
  if (now.head === null) return refuted('The repository has no commit.');
  const named = claim.sha === undefined ? undefined : git.commitOf(claim.sha);
  if (claim.sha !== undefined && !named) return refuted(`There is no commit ${claim.sha}.`);

  const leftText = `Not committed: ${listed(left)}.`;
  if (history.committed) {
    if (left.length === 0) return proven(`The work is committed, up to ${now.head.slice(0, 7)}.`);
    if (CLAIMS_EVERYTHING.test(claim.text)) return refuted(leftText);
    return lacksNewCommit(claim, left, work) ?? proven(`There is a new commit. ${leftText}`);
  }
  if (!knowsStart(work)) {
    if (left.length === 0) return proven('Nothing is left to commit.');
    return (named ? unproven : refuted)(leftText);
  }
  if (left.length > 0) return refuted(`No commit has been made ${since}. ${leftText}`);
  // The sentence may be about earlier work, or about another work tree.
  return unproven(`No commit has been made here ${since}, and nothing is left to commit.`);
}

function ruleOnPush(claim: PushedClaim, left: readonly string[], work: Work): Ruling {
  const { git, now, history } = work;
  const remotes = git.text(['remote']).split('\n').filter(Boolean);
  if (now.head === null) return refuted('The repository has no commit.');
  if (remotes.length === 0) return refuted('The repository has no remote.');
  if (left.length > 0 && knowsStart(work) && !history.committed && !wasPushedInSession(work)) {
    return refuted(`No commit has been made ${work.since}, so these are not pushed: ${listed(left)}.`);
  }

  const asked = claim.remote !== undefined && remotes.includes(claim.remote) ? [claim.remote] : remotes;
  // A runner keeps a pull request's merge under refs/remotes/pull, which is no configured remote.
  const isAnywhere = claim.remote === undefined && claim.branch === undefined;
  const targets = isAnywhere
    ? ['refs/remotes/']
    : asked.map((remote) => `refs/remotes/${remote}/${claim.branch ?? ''}`);
  const tip = pushedTip(claim, work) ?? now.head;
  const [holder] = branchesHolding(work, tip, targets);
  if (holder) {
    const presence = `${holder} holds ${tip.slice(0, 7)}.`;
    if (left.length > 0 && CLAIMS_EVERYTHING.test(claim.text)) return refuted(`Not committed: ${listed(left)}.`);
    if (left.length > 0 && !knowsStart(work)) return unproven(`${presence} Not committed: ${listed(left)}.`);
    // What was pushed may be an earlier turn's commit, so this refutes nothing.
    const doubt = history.committed ? lacksNewCommit(claim, left, work) : undefined;
    return doubt ? unproven(`${presence} ${doubt.reason}`) : proven(presence);
  }

  const place = [claim.remote, claim.branch].filter(Boolean).join('/') || 'any remote branch';
  const absence = `Git has no record that ${tip.slice(0, 7)} reached ${place}`;
  const tracksEveryBranch = (remote: string): boolean =>
    git.ask(['config', '--get-all', `remote.${remote}.fetch`])?.includes('*') ?? false;
  if (!asked.every(tracksEveryBranch)) return unproven(`${absence}, but this clone does not track every branch.`);
  const isGone = claim.branch !== undefined && !git.commitOf(`refs/heads/${claim.branch}`);
  if (isGone && branchesHolding(work, tip, ['refs/remotes/']).length > 0) {
    return unproven(`${absence}, though another remote branch holds it.`);
  }
  return refuted(`${absence}.`);
}

/** With HEAD as the baseline, nothing tells the work's commits from earlier ones. */
function knowsStart({ start }: Work): boolean {
  return start.kind === 'session' || start.kind === 'revision';
}

/** The named local branch, unless the agent's commits are on HEAD and not on it, as before `git push origin HEAD:main`. */
function pushedTip({ branch }: PushedClaim, { git, history }: Work): string | undefined {
  const tip = branch === undefined ? undefined : git.commitOf(`refs/heads/${branch}`);
  const oldest = history.own.at(-1)?.id;
  if (!tip || !oldest) return tip;
  return git.ask(['merge-base', '--is-ancestor', oldest, tip]) === undefined ? undefined : tip;
}

function branchesHolding({ git }: Work, commit: string, patterns: readonly string[]): string[] {
  const refs = git.text(['for-each-ref', '--format=%(refname:lstrip=2)', '--contains', commit, ...patterns]);
  return refs.split('\n').filter((ref) => ref !== '' && !ref.endsWith('/HEAD'));
}

/** Commits from before the session may be what was pushed. */
function wasPushedInSession({ git, start }: Work): boolean {
  if (start.kind !== 'session') return false;
  const moves = git.ask(['log', '--walk-reflogs', '--remotes', '--date=unix', '--format=%gd %gs']) ?? '';
  const pushes = [...moves.matchAll(/@\{(\d+)\} update by push/g)];
  return pushes.some(([, second]) => Number(second) * 1000 > Date.parse(start.snapshot.takenAt));
}

/** Where an earlier turn made the last commit, and this one has edited since. Undefined otherwise. */
function lacksNewCommit(claim: CommittedClaim | PushedClaim, left: readonly string[], work: Work): Ruling | undefined {
  const { start, now, baseline } = work;
  if (start.kind !== 'session' || now.head !== start.lastHead || left.length === 0) return undefined;
  const edited = new Set(pathsChangedSince(earlierTurns(work)[0] ?? baseline, work));
  const fresh = left.filter((file) => edited.has(file));
  if (fresh.length === 0) return undefined;
  const mayMeanThatCommit = 'sha' in claim || SPEAKS_OF_THE_PAST.test(claim.text);
  return (mayMeanThatCommit ? unproven : refuted)(`This turn has added no commit. Not committed: ${listed(fresh)}.`);
}
