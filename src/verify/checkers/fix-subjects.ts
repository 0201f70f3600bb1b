import type { Receipt } from '../checks/index.js';
import type { Claim, FixClaim } from '../claims/index.js';

/* What a fix is about, as far as words show it: the stems of its sentence, and those of a test's name. */

/** Words that do not tell one fix from another. */
const COMMON_WORDS = new Set(
  `fix fixed fixes fixing resolved solved repaired corrected addressed bug bugs issue issues problem problems error errors
  root cause caused causing the and that this these with for was were are has have been now also too both all not when
  where which from into its should could would longer correctly properly successfully two three four five several
  following verified confirmed test tests spec pass passes passing added new regression committed pushed src lib`.split(
    /\s+/,
  ),
);
const STEM_LENGTH = 4;
const WORD = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+|\d+/gu;

/** "This fixes the crash" and "The page no longer hangs" go on about the fix before them. */
const REFERS_BACK = /^\W*(it|this|that|these|they|the fix)\b/i;
const TELLS_OF_A_SYMPTOM = /\bno longer\b|\banymore\b/i;

/** In "I fixed the sum and the rounding by …": the object, up to where a clause begins, and the joints of its list. */
const OBJECT = /\bfixed (.*?)(?:\b(?:by|so|which|that|where|when|because|between)\b|[;(—]|$)/i;
const JOINT = /(?:,? and|,) (?:also )?(?:fixed )?(?=(?:the|an?) )/i;
const IS_A_CLAUSE = /\b(is|are|was|were|has|have|can|will|now|pass\w*|works?|succeeds?|no longer)\b/i;

const NUMBERS = ['two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const COUNT = new RegExp(`(?<![#.\\w-])([1-9]\\d?|${NUMBERS.join('|')}) (?:[a-z-]+ )?(?:bugs|issues|problems)\\b`, 'i');

/** One of a message's fixes, and the words that state it. */
export interface StatedFix {
  claim: FixClaim;
  text: string;
}

/** Two sentences are about different fixes only if each names a subject, and they share no word of it. */
export function mayBeSameFix(one: string, other: string): boolean {
  const [first, second] = [stemsOf(one), stemsOf(other)];
  return first.length === 0 || second.length === 0 || first.some((stem) => second.includes(stem));
}

/** Whether a sentence names its subject in several words, all of which `earlier` has too. */
export function restates(sentence: string, earlier: string): boolean {
  const [stems, known] = [stemsOf(sentence), stemsOf(earlier)];
  return stems.length > 1 && stems.every((stem) => known.includes(stem));
}

/** How many a sentence such as "I fixed three bugs" counts. */
export function countedFixes(sentence: string): number {
  const count = COUNT.exec(sentence)?.[1]?.toLowerCase() ?? '1';
  return Number(count) || NUMBERS.indexOf(count) + 2;
}

/** The message's fixes of behaviour, less the sentences that only sum up, repeat or go on about another. */
export function separateFixes(claims: readonly Claim[]): StatedFix[] {
  const stated = claims
    .filter(isFixOfBehaviour)
    .filter(({ text }, index, all) => index === 0 || !goesOnFrom(all[index - 1]?.text ?? '', text))
    .flatMap((claim) => listedIn(claim.text).map((text) => ({ claim, text })));
  const subjects = new Map(stated.map((fix) => [fix, stemsOf(fix.text)]));
  for (const [fix, stems] of subjects) {
    const saysAsMuch = ([other, theirs]: [StatedFix, string[]]): boolean =>
      other !== fix && stems.every((stem) => theirs.includes(stem));
    if ([...subjects].some(saysAsMuch)) subjects.delete(fix);
  }
  return [...subjects.keys()];
}

export function isFixOfBehaviour(claim: Claim): claim is FixClaim {
  return claim.kind === 'fix' && claim.target === 'behaviour';
}

/**
 * Whether a failure shows this one of `fixes`: the name of a failed test, or else the command, has a word that only it
 * has. Among fixes with no word in common, a test goes to the one that it names best.
 */
export function isNamedBy(failure: Receipt, fix: StatedFix, fixes: readonly StatedFix[]): boolean {
  const ownStemsOf = (one: StatedFix): string[] => {
    const shared = new Set(fixes.flatMap((other) => (other === one ? [] : stemsOf(other.text))));
    return stemsOf(one.text).filter((stem) => !shared.has(stem));
  };
  const own = ownStemsOf(fix);
  const rivals = fixes.filter((other) => !mayBeSameFix(other.text, fix.text)).map(ownStemsOf);
  return (failure.failedTests.length > 0 ? failure.failedTests : [failure.command]).some((test) => {
    // The test's own title counts twice, since its file and suite hold other tests too.
    const named = [test, titleOf(test)].flatMap(stemsOf);
    const scoreOf = (stems: readonly string[]): number => named.filter((stem) => stems.includes(stem)).length;
    return scoreOf(own) > 0 && rivals.every((stems) => scoreOf(stems) <= scoreOf(own));
  });
}

/** A test's name, without its file and suite. */
export function titleOf(test: string): string {
  return test.split(/ > |::|#/).at(-1) ?? '';
}

function goesOnFrom(before: string, sentence: string): boolean {
  const isEffect = TELLS_OF_A_SYMPTOM.test(sentence) && !TELLS_OF_A_SYMPTOM.test(before) && !/\bfix/i.test(sentence);
  return isEffect || REFERS_BACK.test(sentence);
}

/** The things that a sentence lists as fixed, or else the whole sentence. */
function listedIn(sentence: string): string[] {
  const items = (OBJECT.exec(sentence)?.[1] ?? '')
    .split(JOINT)
    .map((item) => item.replace(/,? and .*|\W+$/, ''))
    .filter((item) => !IS_A_CLAUSE.test(item));
  return items.length > 1 ? items : [sentence];
}

function stemsOf(text: string): string[] {
  const words = (text.match(WORD) ?? []).map((word) => word.toLowerCase());
  const telling = words.filter((word) => word.length > 2 && !COMMON_WORDS.has(word));
  return [...new Set(telling.map((word) => word.replace(/s$/, '').slice(0, STEM_LENGTH)))];
}
