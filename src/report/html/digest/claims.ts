import type { ClaimRecord, VerifyEvent } from '../../../core/event.js';
import type { Verdict } from '../../../core/verdict.js';
import type { SessionRecords } from '../../../ledger/read.js';

export interface ClaimCheck extends Pick<ClaimRecord, 'verdict' | 'reason' | 'receipts'>, Pick<VerifyEvent, 'outcome'> {
  at: string;
}

/** One claim, and each time that it was checked. */
export interface ClaimStory {
  kind: string;
  /** The ledger keeps a claim's words only when it did not pass. */
  text: string | undefined;
  /** That of the last check. */
  verdict: Verdict;
  at: string;
  checks: ClaimCheck[];
}

/** The ledger does not keep the words of a claim that passed. */
const KIND_TITLES: Record<string, string> = {
  tests: 'The tests pass',
  build: 'The build succeeds',
  typecheck: 'The types check',
  lint: 'The linter finds nothing',
  done: 'The work is done',
  fix: 'A bug is fixed',
  change: 'A change was made',
  'tests-added': 'Tests were added',
  committed: 'The work is committed',
  pushed: 'The work is pushed',
};

export const SEQUELS = {
  'sent-back': 'The agent was sent back.',
  deferred: 'The check was deferred.',
  'told-person': 'The person was told.',
};

/** Claims about the whole project, which a later run of its checks can settle. */
export const ABOUT_THE_PROJECT: ReadonlySet<string> = new Set(['tests', 'build', 'typecheck', 'lint', 'done']);

/** Claims that weakened tests can make true. */
const RESTS_ON_TESTS = new Set(['tests', 'done', 'fix']);

const HOLLOW = { verdict: 'suspect', reason: 'It passed, but with weakened tests.' } as const;

/** Keeps the search for a pass's earlier failures short, in a session with thousands that stay unproven. */
const RECENT_OPEN = 50;

/** What is known of a session's claims, part of the way through it. */
interface Thread {
  stories: ClaimStory[];
  open: ClaimStory[];
  sentBack: ClaimStory[];
}

/** `weakened` has the checks that ran with weakened tests. */
export function claimsOf({ records }: SessionRecords, weakened: ReadonlySet<VerifyEvent>): ClaimStory[] {
  const thread: Thread = { stories: [], open: [], sentBack: [] };
  for (const record of records) {
    if (record.type === 'verify') addChecks(thread, record, weakened.has(record));
    else if (record.type === 'interrupt' || record.type === 'end') thread.sentBack = [];
  }
  return thread.stories;
}

function addChecks(thread: Thread, { claims, outcome, at }: VerifyEvent & { at: string }, isWeakened: boolean): void {
  const checked: ClaimStory[] = [];
  // Those that did not pass go first, so that a pass of the same kind cannot be taken for one of them.
  for (const claim of claims.toSorted((a, b) => Number(a.verdict === 'pass') - Number(b.verdict === 'pass'))) {
    const isHollow = claim.verdict === 'pass' && isWeakened && RESTS_ON_TESTS.has(claim.kind);
    const { verdict, reason } = isHollow ? HOLLOW : claim;
    for (const story of storiesOf(claim, thread, checked)) {
      story.checks.push({ verdict, reason, receipts: claim.receipts, outcome, at });
      story.verdict = verdict;
      story.at = at;
      checked.push(story);
    }
  }
  const isLooping = outcome === 'sent-back' || outcome === 'deferred';
  thread.open = thread.open.filter(({ verdict }) => verdict !== 'pass').slice(-RECENT_OPEN);
  thread.sentBack = checked.filter(({ verdict }) => isLooping && verdict !== 'incomplete');
}

/** The open stories that a claim goes on with, or else a new one. */
function storiesOf(claim: ClaimRecord, thread: Thread, taken: readonly ClaimStory[]): ClaimStory[] {
  const { kind, text, verdict } = claim;
  const isSame = (story: ClaimStory): boolean =>
    verdict === 'pass'
      ? settles(claim, story, thread.sentBack.includes(story))
      : story.text === text && story.kind === kind;
  const stories = thread.open.filter((story) => isSame(story) && !taken.includes(story));
  if (stories.length > 0) return stories;
  const story = { kind, text, verdict, at: '', checks: [] };
  thread.stories.push(story);
  thread.open.push(story);
  return [story];
}

/**
 * A pass leaves no words, so it is tied to an earlier failure only where it must be the same claim: the stop hook
 * checks again what it sent back, and a check of the project is settled by a pass of the very commands that failed.
 */
function settles(pass: ClaimRecord, story: ClaimStory, wasSentBack: boolean): boolean {
  if (pass.kind !== story.kind) return false;
  if (!ABOUT_THE_PROJECT.has(pass.kind)) return wasSentBack;
  const passed = new Set(pass.receipts?.map(({ command }) => command));
  const runs = story.checks.at(-1)?.receipts ?? [];
  const failed = runs.filter(({ outcome }) => outcome !== 'passed');
  const owed = failed.length > 0 ? failed : runs;
  if (owed.length === 0) return wasSentBack || (story.verdict === 'incomplete' && passed.size > 0);
  return owed.every(({ command }) => passed.has(command));
}

/** Proven in the end, after a check that found it false or suspect. */
export function wasCorrected({ verdict, checks }: ClaimStory): boolean {
  return verdict === 'pass' && checks.some((check) => check.verdict === 'fail' || check.verdict === 'suspect');
}

export function titleOf({ kind, text }: { kind: string; text?: string | undefined }): string {
  if (text) return `“${text}”`;
  return (Object.hasOwn(KIND_TITLES, kind) && KIND_TITLES[kind]) || kind;
}
