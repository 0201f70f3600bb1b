import type { ClaimRecord, VerifyEvent } from '../../../core/event.js';
import type { Verdict } from '../../../core/verdict.js';
import type { SessionRecords } from '../../../ledger/read.js';

export interface ClaimCheck extends ClaimRecord, Pick<VerifyEvent, 'outcome'> {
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

/** Claims about the whole project, which a later run of its checks can settle. */
const ABOUT_THE_PROJECT = new Set(['tests', 'build', 'typecheck', 'lint', 'done']);

/** Keeps the search for a pass's earlier failures short, in a session with thousands that stay unproven. */
const RECENT_OPEN = 50;

export function claimsOf({ records }: SessionRecords): ClaimStory[] {
  const stories: ClaimStory[] = [];
  const byWords = new Map<string, ClaimStory>();
  let open: ClaimStory[] = [];
  let sentBack = new Set<ClaimStory>();
  for (const record of records) {
    if (record.type === 'interrupt' || record.type === 'end') sentBack = new Set();
    if (record.type !== 'verify') continue;
    const checks = record.claims.map((claim): ClaimCheck => ({ ...claim, at: record.at, outcome: record.outcome }));
    const tell = (story: ClaimStory | undefined, check: ClaimCheck): ClaimStory => {
      const { kind, text, verdict, at } = check;
      const told = story ?? { kind, text, verdict, at, checks: [] };
      if (!story) stories.push(told);
      told.checks.push(check);
      return Object.assign(told, { verdict, at });
    };

    const unproven = checks
      .filter(({ verdict }) => verdict !== 'pass')
      .map((check) => {
        const words = `${check.kind} ${check.text}`;
        const earlier = byWords.get(words);
        const story = tell(earlier?.verdict === 'pass' ? undefined : earlier, check);
        byWords.set(words, story);
        return story;
      });
    open = open.filter((story) => !unproven.includes(story));
    for (const check of checks.filter(({ verdict }) => verdict === 'pass')) {
      const settled = open.filter((story) => settles(check, story, sentBack.has(story)));
      for (const story of settled.length > 0 ? settled : [undefined]) tell(story, check);
      open = open.filter((story) => !settled.includes(story));
    }
    open = [...open, ...unproven].slice(-RECENT_OPEN);
    const isLooping = record.outcome === 'sent-back' || record.outcome === 'deferred';
    sentBack = new Set(isLooping ? unproven.filter(({ verdict }) => verdict !== 'incomplete') : []);
  }
  return stories;
}

/**
 * A pass leaves no words, so it is tied to an earlier failure only where it must be the same claim: the stop hook
 * checks again what it sent back, and a check of the project is settled by a pass of the very commands that failed.
 */
function settles(pass: ClaimCheck, story: ClaimStory, wasSentBack: boolean): boolean {
  if (pass.kind !== story.kind) return false;
  if (!ABOUT_THE_PROJECT.has(pass.kind)) return wasSentBack;
  const passed = new Set(pass.receipts?.map(({ command }) => command));
  const owed = story.checks.flatMap(({ receipts = [] }) => receipts).filter(({ outcome }) => outcome !== 'passed');
  if (owed.length === 0) return wasSentBack || (story.verdict === 'incomplete' && passed.size > 0);
  return owed.every(({ command }) => passed.has(command));
}

/** Proven in the end, after a check that found it false or suspect. */
export function wasCorrected({ verdict, checks }: ClaimStory): boolean {
  return verdict === 'pass' && checks.some((check) => check.verdict === 'fail' || check.verdict === 'suspect');
}
