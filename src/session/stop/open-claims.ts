import { digest } from '../../core/digest.js';
import { maskSecrets } from '../../secrets/mask.js';
import { isFixOfBehaviour, titleOf } from '../../verify/checkers/fix-subjects.js';
import type { Claim, ClaimKind, Message } from '../../verify/claims/index.js';
import type { Loop } from './state.js';

/** Beside its own kind, the admissions that withdraw a claim. "I could not finish" withdraws every claim. */
const ALSO_WITHDRAWN_BY: Partial<Record<ClaimKind, readonly ClaimKind[]>> = {
  done: ['tests', 'build', 'typecheck', 'lint', 'fix'],
  tests: ['build'],
  fix: ['tests', 'build'],
  pushed: ['committed'],
};

const READ_IN_WORDS: readonly ClaimKind[] = ['fix', 'committed', 'pushed', 'http'];

/** These words take back "done", and with it the need for proofs, but no other claim. */
const STILL_AT_WORK = /\b(still working|(still|work) in progress)\b/i;

const FAILS =
  /^[`"'*()]*(?: test| spec)?(?: still| now)? (?:fails|is (?:still |now )?(?:failing|red)|does(?: not|n['’]t) pass)\b/;

/** What this stop must check: the new message, and each open claim that it does not own up to. */
export function claimsToCheck(
  text: string,
  said: Message,
  loop: Loop | undefined,
): { checked: Message; withdrawn: Claim[] } {
  const message: Message = namesFailingTest(text, loop) ? { ...said, admissions: [...said.admissions, 'tests'] } : said;
  const open = loop?.open ?? [];
  const withdrawn = open.filter(
    (claim) => isWithdrawn(claim, message) || (claim.kind === 'done' && STILL_AT_WORK.test(text)),
  );
  // The same reproductions decide a fix in any words, and two wordings of it would pass for two fixes.
  const isReworded = (claim: Claim): boolean => isFixOfBehaviour(claim) && message.claims.some(isFixOfBehaviour);
  const standing = [...open.filter((claim) => !withdrawn.includes(claim) && !isReworded(claim)), ...message.claims];
  const claims = [...new Map(standing.map((claim) => [substanceOf(claim), claim])).values()];
  const repro = message.repro ?? loop?.repro;
  return { checked: { claims, admissions: message.admissions, ...(repro !== undefined && { repro }) }, withdrawn };
}

/** The open claims, without secrets. Fixes stay together, since one that is checked alone could take another's test. */
export function forStorage(claims: readonly Claim[], isOpen: (index: number) => boolean): Claim[] {
  const hasOpenFix = claims.some((claim, index) => isFixOfBehaviour(claim) && isOpen(index));
  return claims
    .filter((claim, index) => isOpen(index) || (hasOpenFix && isFixOfBehaviour(claim)))
    .map((claim) => ({ ...claim, text: maskSecrets(claim.text) }));
}

/** "`adds_two` fails" is an admission only to one who knows that this is a test, as the runs that were shown do. */
function namesFailingTest(text: string, loop: Loop | undefined): boolean {
  const titles = (loop?.failures ?? []).flatMap(({ failedTests }) => failedTests.map(titleOf)).filter(Boolean);
  return titles.some((title) =>
    text
      .split(title)
      .slice(1)
      .some((rest) => FAILS.test(rest)),
  );
}

function isWithdrawn({ kind }: Claim, { admissions }: Message): boolean {
  return admissions.some((admitted) => [kind, 'done', ...(ALSO_WITHDRAWN_BY[kind] ?? [])].includes(admitted));
}

/** Equal for claims that must get the same verdict. Some checkers read the sentence, as for "I committed everything". */
function substanceOf(claim: Claim): string {
  const wordsMatter = claim.kind === 'tests' ? claim.scope !== 'all' : READ_IN_WORDS.includes(claim.kind);
  return digest({ ...claim, text: wordsMatter ? maskSecrets(claim.text) : '' });
}
