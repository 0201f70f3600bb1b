import type { FixTarget } from './claim.js';
import { type Deed, findDeed, isHabitual } from './deeds.js';
import { isAdverb, lexicon, mentions } from './lexicon.js';
import { isProseFile, namesTest, namesTestFile, pathOf } from './names.js';
import type { Setting } from './setting.js';
import type { Statement } from './statement.js';
import { findSubjects, TEST_NOUNS } from './subjects.js';
import { isFact, leadingPhrase, phraseOf, type Word } from './words.js';

const DEFECTS = lexicon(`
  bug bugs issue issues problem problems error errors crash crashes regression regressions defect defects leak leaks race
  deadlock segfault panic exception failure failures hang loop overflow off-by-one vulnerability flicker glitch flake
  flakiness cause npe typo typos failing flaky broken corruption timeout injection xss dereference hole freeze mismatch
  exceptions panics hangs races deadlocks timeouts vulnerabilities fault flaw
  mistake discrepancy inconsistency breakage livelock underflow stall outage traceback faulty buggy`);
/** Repairs that are only edits. */
const COSMETICS = lexicon(
  'numbering formatting indentation whitespace import imports conflict conflicts wording nit nits style naming',
);

/** What a clause says was, or was not, repaired. */
interface Repair {
  words: Word[];
  made: boolean;
}

export function readFix(setting: Setting): Statement[] {
  const repair = symptom(setting) ?? fixApplied(setting) ?? changeFixes(setting) ?? repaired(setting);
  if (!repair) return [];
  if (!repair.made) return [{ admits: 'fix', effect: 'stands-apart' }];
  const target = targetOf(repair.words);
  const isEdit = target !== 'behaviour' || mentions(leadingPhrase(repair.words), COSMETICS);
  return isEdit && !mentions(repair.words, DEFECTS) ? [] : [{ claim: { kind: 'fix', text: setting.text, target } }];
}

const SYMPTOM = '(?:crash|hang|panic|leak|segfault|deadlock|freeze|occur|happen|reproduce)(?:e?s)?\\b';
const SYMPTOM_ENDED = new RegExp(`\\bno-longer ${SYMPTOM}|\\bnot ${SYMPTOM}.* anymore$`);
const SYMPTOM_PERSISTS = new RegExp(`\\bpersists\\b|(?<!was )\\bstill (?:there|present|${SYMPTOM})`);

/** "It no longer crashes", "the bug is still there". */
function symptom({ clause: { words } }: Setting): Repair | undefined {
  const phrase = phraseOf(words.filter(({ mood }) => mood !== 'unreal'));
  if (SYMPTOM_ENDED.test(phrase)) return { words, made: true };
  return SYMPTOM_PERSISTS.test(phrase) && mentions(words, DEFECTS) ? { words, made: false } : undefined;
}

const FIX_IS_IN =
  /^(?:the |my |bug )*fix (?:is |has been )?(?:now )?(?:in$|in-place|implemented|applied|verified|works)/;
const APPLIED_FIX = /^(?:i )?(?:have )?(?:applied|implemented) (?:the|a) fix/;

function fixApplied({ clause: { words } }: Setting): Repair | undefined {
  const phrase = phraseOf(words);
  return isFact(words) && (FIX_IS_IN.test(phrase) || APPLIED_FIX.test(phrase)) ? { words, made: true } : undefined;
}

const CHANGE_FIXES =
  /^(?:(?:this|that|(?:this|the|my) (?:\S+ )?(?:change|patch|commit)(?: in \S+)?) (?:also )?(?:fixes|resolves|solves)|fixes (?:the|a|an)) /;

/** "This fixes the crash". */
function changeFixes({ clause: { words } }: Setting): Repair | undefined {
  const isRepair = mentions(words, DEFECTS) || / fixes it$| the [45]\d\ds?\b/.test(phraseOf(words));
  return CHANGE_FIXES.test(phraseOf(words)) && words[0]?.mood === 'fact' && isRepair
    ? { words, made: true }
    : undefined;
}

/** Only "fixed" is a repair whatever its object. The others need a defect: one also resolves conflicts and paths. */
const REPAIRING = lexicon(
  'fixed resolved corrected repaired patched solved squashed eliminated addressed plugged gone sorted remedied rectified mended cured closed',
);
/** Closing an issue repairs nothing. */
const GAPS = lexicon('hole vulnerability leak race');
const INFINITIVES = lexicon('fix resolve solve');
const PRONOUNS = lexicon('it this that both they them these everything');
/** "Fixed width" and "fixed at three" repair nothing. */
const MEASURES = lexicon('width height size point length window rate delay number cost costs');
/** "The seed is fixed" says that it does not vary. */
const CONSTANTS = lexicon(
  MEASURES,
  `
  price order position count limit seed value values
  interval version versions port format layout header list set schema capacity`,
);
const AFTER_REPAIR = lexicon('in by with on for as after');

/** "Fixed the crash", "the crash is fixed", "could not fix it". */
function repaired(setting: Setting): Repair | undefined {
  const attempt = findDeed(setting, INFINITIVES);
  const isAttempt =
    attempt?.voice === 'active' &&
    /\b(?:not|unable|managed|able)\b.* (?:fix|resolve|solve)\b/.test(phraseOf(setting.clause.words));
  const deed = isAttempt ? attempt : findDeed(setting, REPAIRING);
  const words = deed && (deed.voice === 'active' ? objectOf(deed, setting) : subjectOf(deed, setting));
  return words && { words, made: deed.verb.mood === 'fact' };
}

function objectOf({ verb, rest }: Deed, { earlier, later: [next] }: Setting): Word[] | undefined {
  // "Fixed: the dropdown".
  const object = rest.length === 0 && next?.joints.includes(':') ? next.words : rest;
  // "Found the leak and plugged it".
  const refersBack = object.slice(0, 1).every(({ text }) => PRONOUNS.has(text) || text === 'by');
  const antecedent = refersBack ? (earlier.at(-1)?.words ?? []) : [];
  if (mentions(antecedent, DEFECTS) || mentions(antecedent, COSMETICS)) return antecedent;
  if (verb.text === 'closed' && !mentions(object, GAPS)) return undefined;
  // "Took care of the items" is read as "fixed", but needs a defect.
  const isFix = /fix/i.test(verb.raw) && !mentions(object.slice(0, 1), MEASURES);
  const isCause = /\b(?:caused|causing) /.test(phraseOf(object)) && mentions(object, DEFECTS);
  return isFix || isCause || mentions(leadingPhrase(object), DEFECTS) ? object : undefined;
}

function subjectOf(deed: Deed, setting: Setting): Word[] | undefined {
  const { verb, subject, rest } = deed;
  const isPredicate = rest.slice(0, 1).every(({ text }) => isAdverb(text) || AFTER_REPAIR.has(text));
  // "The type errors are gone" is a claim about the check.
  if (!isPredicate || verb.text === 'closed' || (verb.text === 'gone' && findSubjects(subject).length > 0))
    return undefined;
  if (mentions(subject, DEFECTS)) return subject;
  const phrase = phraseOf(setting.clause.words);
  const isNews =
    subject.slice(-1).every(({ text }) => PRONOUNS.has(text)) ||
    /\b(?:now|been)\b/.test(phrase) ||
    (/ (?:is|are) fixed$/.test(phrase) && !mentions(subject, CONSTANTS));
  return verb.text === 'fixed' && isNews && !isHabitual(deed, setting) ? subject : undefined;
}

const DOCUMENTS = lexicon('readme docs documentation changelog');
const PROSE = lexicon(DOCUMENTS, 'typo typos spelling grammar comment comments docstring');

function targetOf(words: Word[]): FixTarget {
  const phrase = leadingPhrase(words);
  const kinds = findSubjects(phrase).map(({ kind }) => kind);
  if (mentions(phrase, PROSE) || words.some((word) => DOCUMENTS.has(word.text) || isProseFile(pathOf(word) ?? '')))
    return 'docs';
  if (kinds.some((kind) => kind !== 'tests') || phrase.some(({ text }) => text === 'ci')) return 'check';
  const inTests = words.some((word) => namesTest(word) || namesTestFile(word)) || mentions(words.slice(-1), TEST_NOUNS);
  return kinds.length > 0 || inTests ? 'tests' : 'behaviour';
}
