import type { FixTarget } from './claim.js';
import { type Deed, findDeed, isHabitual } from './deeds.js';
import { isAdverb, isOneOf, lexicon, mentions } from './lexicon.js';
import { isProseFile, namesTest, namesTestFile, pathOf } from './names.js';
import type { Setting } from './setting.js';
import type { Statement } from './statement.js';
import { findSubjects, TEST_NOUNS } from './subjects.js';
import { says, wording } from './wording.js';
import { isFact, leadingPhrase, spotsOf, type Word } from './words.js';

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

/** What a fault does, whoever the subject is. */
const MISBEHAVING = 'crash*|hang*|panic*|leak*|segfault*|deadlock*|freez*|occur*|happen*|reproduc*|flicker*';
/** What anything may do, and so tells of a fault only where that is the subject. */
const SHOWING = 'appear*|show*|exist*|thrown|raised|triggered|present|there';
const MISBEHAVIOUR_ENDED = wording(`… no-longer be? ${MISBEHAVING} …`, '… no-longer throw* *? *? on|when|for …');
const SHOWING_ENDED = wording(`… no-longer be? ${SHOWING} …`);
const PERSISTS = wording('… persists …', `… still there|present|${MISBEHAVING} …`);
const PERSISTED = wording('… was still …');

/** "It no longer crashes", "the bug is still there". */
function symptom({ clause }: Setting): Repair | undefined {
  const words = clause.words.filter(({ mood }) => mood !== 'unreal');
  const subject = words.filter(({ mood }) => mood === 'fact');
  if (says(words, MISBEHAVIOUR_ENDED) || (says(words, SHOWING_ENDED) && mentions(subject, DEFECTS)))
    return { words: clause.words, made: true };
  const persists = says(words, PERSISTS) && !says(words, PERSISTED) && mentions(clause.words, DEFECTS);
  return persists ? { words: clause.words, made: false } : undefined;
}

const FIX_FAILED = wording(
  'the|my|that|this fix|patch did|does not work|help …',
  'it|that|this did|does not fix|solve|resolve …',
  'the|my|that|this fix|change|patch did|does not fix|solve|resolve …',
);
const FIX_IS_IN = wording(
  'the|my? bug? fix is|has? been? now? in',
  'the|my? bug? fix is|has? been? now? in-place|implemented|applied|verified|works …',
  'i? have? applied|implemented|landed|made the|a fix|fixes …',
);

function fixApplied({ clause: { words } }: Setting): Repair | undefined {
  if (words[0]?.mood === 'fact' && says(words, FIX_FAILED)) return { words, made: false };
  return isFact(words) && says(words, FIX_IS_IN) ? { words, made: true } : undefined;
}

/** An edit of the agent's own, as the subject. "Upgrading fixes it" may be advice, so a gerund needs the past tense. */
const EDIT_REPAIRS = wording(
  'this|that also? fixes|resolves|solves|fixed|resolved|solved|eliminates …',
  'this|the|my|a *? change|patch|commit|edit|guard in? *? *? also? fixes|resolves|solves|fixed|resolved|solved|eliminates …',
  'the new * *? fixes|resolves|solves|eliminates …',
  '*ing * … fixed|resolved|solved the|it …',
  'fixes the|a|an …',
);
const REPAIRS_IT = wording('… fixes|fixed|solved it', '… the 4#*|5#* …');

/** "This fixes the crash", "adding the lock fixed it". */
function changeFixes({ clause: { words } }: Setting): Repair | undefined {
  const verb = spotsOf(words).find((word) => isOneOf(word, 'fixes resolves solves eliminates fixed resolved solved'));
  const isOwn = !verb?.before.some((word) => isOneOf(word, 'upstream previous earlier last your their'));
  const isRepair = mentions(words, DEFECTS) || says(words, REPAIRS_IT);
  return verb?.mood === 'fact' && isOwn && isRepair && says(words, EDIT_REPAIRS) ? { words, made: true } : undefined;
}

/** Only "fixed" is a repair whatever its object. The others need a defect: one also resolves conflicts and paths. */
const REPAIRING = lexicon(
  'fixed resolved corrected repaired patched solved squashed eliminated addressed plugged gone sorted remedied rectified mended cured closed',
);
/** Closing an issue repairs nothing. */
const GAPS = lexicon('hole vulnerability leak race');
const INFINITIVES = lexicon('fix resolve solve');
const ATTEMPT = wording('… not|unable|able … fix|resolve|solve …');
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
const AFTER_REPAIR = lexicon('in by with on for as after since');

/** "Fixed the crash", "the crash is fixed", "could not fix it". */
function repaired(setting: Setting): Repair | undefined {
  const attempt = findDeed(setting, INFINITIVES);
  const isAttempt = attempt?.voice === 'active' && says(setting.clause.words, ATTEMPT);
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
  const isFix = isLiteralFix(verb) && !mentions(object.slice(0, 1), MEASURES);
  const isCause = object.some((word) => isOneOf(word, 'caused causing')) && mentions(object, DEFECTS);
  return isFix || isCause || mentions(leadingPhrase(object), DEFECTS) ? object : undefined;
}

const JUST_IT = wording('it');
const IS_FIXED = wording('… is|are fixed');

function subjectOf(deed: Deed, setting: Setting): Word[] | undefined {
  const { verb, subject, rest } = deed;
  const isPredicate = rest.slice(0, 1).every(({ text }) => isAdverb(text) || AFTER_REPAIR.has(text));
  // "The type errors are gone" is a claim about the check.
  if (!isPredicate || verb.text === 'closed' || (verb.text === 'gone' && findSubjects(subject).length > 0))
    return undefined;
  if (mentions(subject, DEFECTS)) return subject;
  const { clause, earlier } = setting;
  // "That was the bug, and it is gone".
  const antecedent = earlier.at(-1)?.words ?? [];
  if (says(subject, JUST_IT) && mentions(antecedent, DEFECTS) && isFact(antecedent)) return antecedent;
  const isNews =
    subject.slice(-1).every(({ text }) => PRONOUNS.has(text)) ||
    clause.words.some((word) => isOneOf(word, 'now been')) ||
    (says(clause.words, IS_FIXED) && isLiteralFix(verb) && !mentions(subject, CONSTANTS));
  return verb.text === 'fixed' && isNews && !isHabitual(deed, setting) ? subject : undefined;
}

/** "Took care of the items" is read as "fixed", but needs a defect. */
function isLiteralFix({ raw }: Word): boolean {
  return /fix/i.test(raw);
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
