import type { FixTarget } from './claim.js';
import { findDeed, isHabitual, type Setting } from './deeds.js';
import { isProseFile, namesTest, namesTestFile, pathOf } from './names.js';
import type { Statement } from './statement.js';
import { findSubjects } from './subjects.js';
import { isAdverb, leadingPhrase, lexicon, mentions, phraseOf, type Word } from './words.js';

/** Only "fixed" is a fix whatever its object. The others need a defect: one also resolves conflicts and paths. */
const FIX_VERBS = lexicon(
  'fixed fix fixes resolved resolve resolves corrected repaired patched solved solves squashed eliminated addressed plugged gone sorted',
);
const PRESENT_FORMS = lexicon('fixes resolves solves');
const DEFECTS = lexicon(`
  bug bugs issue issues problem problems error errors crash crashes regression regressions defect defects leak leaks race
  deadlock segfault panic exception failure failures hang loop overflow off-by-one vulnerability flicker glitch flake
  flakiness cause npe typo typos failing flaky broken corruption timeout injection xss dereference freeze mismatch`);
/** Repairs that are only edits. */
const COSMETICS = lexicon(
  'numbering formatting indentation whitespace import imports conflict conflicts wording nit nits style naming',
);
const DOCS = lexicon('typo typos spelling grammar readme docs documentation changelog comment comments docstring');
const PRONOUNS = lexicon('it this that both they these everything');
const FIX_APPLIED =
  /^(?:the |my |bug )*fix (?:is |has been )?(?:now )?(?:in$|in-place|implemented|applied|verified|works)|^(?:i )?(?:have )?(?:applied|implemented) (?:the|a) fix/;
const RECURRING = lexicon(
  'crashes crash hangs panics throws leaks segfaults deadlocks occurs happens reproduces freezes',
);

export function readFix(setting: Setting): Statement[] {
  const repaired = whatWasRepaired(setting);
  if (!repaired) return [];
  if (repaired.denied) return [{ admits: 'fix', effect: 'stands-apart' }];
  const target = targetOf(repaired.words);
  const isDefect = mentions(repaired.words, DEFECTS);
  if (!isDefect && (target !== 'behaviour' || mentions(leadingPhrase(repaired.words), COSMETICS))) return [];
  return [{ claim: { kind: 'fix', text: setting.text, target } }];
}

function whatWasRepaired(setting: Setting): { words: Word[]; denied: boolean } | undefined {
  const { words } = setting.clause;
  const stop = words.findIndex(({ text, mood }) => text === 'no-longer' && mood === 'fact');
  if (stop >= 0 && RECURRING.has(words[stop + 1]?.text ?? '')) return { words, denied: false };
  const persists = words.some(
    ({ text, mood }, index) =>
      mood === 'fact' &&
      (text === 'persists' ||
        (words[index - 1]?.text === 'still' && /^(?:there|present|occurs|happens|reproduces)$/.test(text))),
  );
  if (persists && mentions(words, DEFECTS) && !words.some(({ text }) => text === 'was')) return { words, denied: true };

  if (FIX_APPLIED.test(phraseOf(words)) && words.every(({ mood }) => mood === 'fact'))
    return { words: [], denied: false };
  const present = words.findIndex(({ text, mood }) => PRESENT_FORMS.has(text) && mood === 'fact');
  if (
    present >= 0 &&
    /^(?:this|that|which|change|patch)$/.test(words[present - 1]?.text ?? setting.clause.joints.at(-1) ?? '')
  ) {
    const object = words.slice(present + 1);
    if (mentions(object, DEFECTS) && present <= 2 && words[0]?.text !== 'a') return { words: object, denied: false };
  }
  const deed = findDeed({ ...setting, clause: { ...setting.clause, words: withoutNounFix(words) } }, FIX_VERBS);
  if (!deed || PRESENT_FORMS.has(deed.verb.text) || (isHabitual(deed, setting) && !mentions(deed.subject, DEFECTS)))
    return undefined;
  const denied = deed.verb.mood === 'denied';
  // "The type errors are gone" is a claim about the check.
  if (deed.verb.text === 'gone' && findSubjects(words).length > 0) return undefined;
  if (
    !denied &&
    /^(?:fix|resolve)$/.test(deed.verb.text) &&
    !words.some(({ text }) => text === 'managed' || text === 'able')
  )
    return undefined;
  const label = deed.rest.length === 0 && setting.later[0]?.joints.includes(':') ? setting.later[0].words : [];
  const object = deed.voice === 'active' ? [...deed.rest, ...label] : deed.subject;
  const anyObject = deed.verb.text === 'fixed' || deed.verb.text === 'fix';
  if (deed.voice === 'active') {
    const isAdjective =
      deed.verb.mood === 'fact' &&
      /^(?:width|size|point|length|window|rate|delay|number|costs?)$/.test(object[0]?.text ?? '');
    const hasDefect =
      mentions(leadingPhrase(object), DEFECTS) ||
      (object.slice(0, 1).every(({ text }) => PRONOUNS.has(text) || text === 'by') &&
        mentions(setting.earlier.at(-1)?.words ?? [], DEFECTS));
    return (anyObject && !isAdjective) || hasDefect ? { words: object, denied } : undefined;
  }
  // "a fixed delay" and "fixed at three" repair nothing.
  const next = deed.rest[0]?.text;
  const isPredicate = !next || isAdverb(next) || /^(?:in|by|with|on|for|as|after)$/.test(next);
  const isState =
    anyObject &&
    (mentions(object.slice(-1), PRONOUNS) ||
      object.length === 0 ||
      words.some(({ text }) => text === 'now' || text === 'been'));
  return isPredicate && (mentions(object, DEFECTS) || isState) ? { words: object, denied } : undefined;
}

/** "the fix" is a noun. */
function withoutNounFix(words: Word[]): Word[] {
  return words.filter(({ text }, index) => text !== 'fix' || /^(?:not|to|yet)$/.test(words[index - 1]?.text ?? ''));
}

function targetOf(words: Word[]): FixTarget {
  const phrase = leadingPhrase(words);
  const kinds = findSubjects(phrase).map(({ kind }) => kind);
  if (
    mentions(phrase, DOCS) ||
    words.some((word) => isProseFile(pathOf(word) ?? '') || /^(?:readme|docs)$/.test(word.text))
  )
    return 'docs';
  if (kinds.some((kind) => kind !== 'tests') || phrase.some(({ text }) => text === 'ci')) return 'check';
  const inTests =
    words.some((word) => namesTest(word) || namesTestFile(word)) || /^tests?$/.test(words.at(-1)?.text ?? '');
  return kinds.length > 0 || inTests ? 'tests' : 'behaviour';
}
