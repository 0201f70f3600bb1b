import { type Deed, findDeed, hasVerb } from './deeds.js';
import { ADDING, describeEdit } from './edits.js';
import { AUXILIARIES, CODE, isAdverb, isNumber, isOneOf, lexicon, mentions, PREPOSITIONS } from './lexicon.js';
import { namesTest, namesTestFile } from './names.js';
import { followsLabel, type Setting } from './setting.js';
import type { Statement } from './statement.js';
import { says, wording } from './wording.js';
import { isFact, leadingPhrase, spotsOf, type Word } from './words.js';

const TESTS = lexicon('test tests spec specs suite coverage doctest doctests');
const BASE_FORMS = lexicon('add write');
const WRITING = lexicon(ADDING, BASE_FORMS, 'included backfilled authored appended');
const NONE = lexicon('no 0');
/** Ways to say it that have no verb of adding. */
const INDIRECT = [listsNewTests, coversWithTests, hasTestsNow, marksNewTestFile, comesWithTests, gainedTests];

export function readTestsAdded(setting: Setting): Statement[] {
  const { text, clause } = setting;
  const claim = { kind: 'tests-added', text, action: 'added', code: true } as const;
  const deed = findDeed(setting, WRITING);
  if (!deed || !(deed.voice === 'active' ? addsTests(deed, setting) : testsWereAdded(deed, setting))) {
    return INDIRECT.some((says) => says(setting)) ? [{ claim: { ...claim, paths: [], symbols: [] } }] : [];
  }
  if (deed.verb.mood === 'denied' || mentions(clause.words.slice(0, 3), NONE)) {
    return [{ admits: 'tests-added', effect: 'stands-apart' }];
  }
  const { paths, symbols } = describeEdit(deed, setting);
  // In "added `retry()` and tests" the names are not those of the tests.
  const named = isTestPhrase(deed.rest) ? { paths, symbols } : { paths: [], symbols: [] };
  return BASE_FORMS.has(deed.verb.text) ? [] : [{ claim: { ...claim, ...named } }];
}

const ELLIPSIS = lexicon('new more case cases');
const NOT_NEW = lexicon('the these those existing all pass passes passing');

function addsTests({ verb, rest }: Deed, { earlier, later: [next] }: Setting): boolean {
  if (verb.text === 'extracted') return false;
  // "Missing test: added one".
  if (leadingPhrase(rest).every(({ text }) => isNumber(text) || ELLIPSIS.has(text))) {
    return (earlier.at(-1)?.words ?? []).some(isAboutTests);
  }
  const isSecondObject = next?.joints.includes('and') && !hasVerb(next.words) && !mentions(next.words, NOT_NEW);
  return [rest, objectOfWith(rest), (isSecondObject && next?.words) || []].some(isTestPhrase);
}

const LIST_OF_TESTS = wording('summary|list of the? tests');

/** "Tests were added" reports, but "the tests were added by…" and "tests are written in Go" describe. */
function testsWereAdded({ verb, subject, rest }: Deed, { clause }: Setting): boolean {
  const isReport = verb.text === 'added' || (verb.text === 'included' && rest.length === 0);
  const isHabit = !isReport && clause.words.some((word) => isOneOf(word, 'is are'));
  const isTests = isTestPhrase(subject) || says(subject, LIST_OF_TESTS);
  return isTests && !isHabit && !mentions(subject.slice(0, 1), NOT_NEW);
}

function objectOfWith(words: Word[]): Word[] {
  const start = words.findIndex(({ text }) => text === 'with' || text === 'including');
  return start < 0 ? [] : words.slice(start + 1);
}

function isAboutTests(word: Word): boolean {
  return TESTS.has(word.text) || namesTestFile(word) || namesTest(word);
}

const CONTAINERS = lexicon(CODE, 'file files class function functions');

/** Whether the head of a noun phrase is tests: "two parser tests" is, and "a test helper" is not. */
function isTestPhrase(words: Word[]): boolean {
  const phrase = leadingPhrase(words).filter(({ text }) => !isAdverb(text));
  if (PREPOSITIONS.has(phrase[0]?.text ?? '')) return false;
  const head = phrase.findLast(({ text }) => !CONTAINERS.has(text))?.text ?? '';
  if (head === 'case' || head === 'cases') return words.some(isAboutTests);
  return TESTS.has(head) || phrase.slice(-1).some(isAboutTests);
}

const NOT_OURS = lexicon(NONE, 'your their without pr adds needs needed missing required');
const COVERING_VERB = wording('now? cover*|verif*|exercis*|pin*|guard*|lock*|check* …');

/** Summaries drop the verb: "3 new tests", "`a_test.go` — 6 tests covering the phases". */
function listsNewTests({ clause, earlier }: Setting): boolean {
  const noun = spotsOf(clause.words).find(({ text }) => TESTS.has(text));
  if (noun?.mood !== 'fact' || mentions(clause.words, NOT_OURS)) return false;
  const { before, after, next } = noun;
  const covers = says(after, COVERING_VERB);
  const isHead = !next || covers || PREPOSITIONS.has(next) || next === 'that' || next === CODE;
  const modifiers = before.slice(-4).map(({ text }) => text);
  const isLabelled = followsLabel(clause) && earlier.some(({ words }) => words.some(isAboutTests));
  const isCounted = isNumber(before[0]?.text ?? '') && covers && (next === 'now' || isLabelled);
  return isCounted || (isHead && modifiers.includes('new') && !modifiers.includes('the'));
}

const EXTENDING = lexicon('extended expanded');
const COVERING = lexicon(EXTENDING, 'covered backed pinned locked guarded supplemented');

/** "Covered it with a regression test", "extended the suite". */
function coversWithTests(setting: Setting): boolean {
  const deed = findDeed(setting, COVERING);
  if (deed?.voice !== 'active' || deed.verb.mood !== 'fact') return false;
  return isTestPhrase(objectOfWith(deed.rest)) || (EXTENDING.has(deed.verb.text) && isTestPhrase(deed.rest));
}

const HAVING = lexicon('has have covered includes include contains');

/** "The parser now has tests", "it is now covered by two specs", but not "the suite now has 149 tests". */
function hasTestsNow({ clause }: Setting): boolean {
  const { words } = clause;
  const isExistential = words[0]?.text === 'there';
  const verb = spotsOf(words).find(({ text, mood, previous, next }) => {
    const isHaving = isExistential ? AUXILIARIES.has(text) : HAVING.has(text);
    return mood === 'fact' && isHaving && [previous, next, words.at(-1)?.text].includes('now');
  });
  const object = verb?.after.filter(({ text }, at) => text !== 'now' && !(at === 0 && text === 'by')) ?? [];
  const isTotal = NONE.has(object[0]?.text ?? '') || /^\d\d/.test(object[0]?.text ?? '');
  const isFaulty = object.some((word) => isOneOf(word, 'failing failed broken skipped flaky'));
  return !!verb && !mentions(verb.before, TESTS) && !isTotal && !isFaulty && isTestPhrase(object);
}

const COMES_WITH = wording('… fix|change|patch comes|ships with …', '… new * comes|ships with …');

/** "The fix comes with a regression test". */
function comesWithTests({ clause: { words } }: Setting): boolean {
  const accompanies = says(words, COMES_WITH);
  return accompanies && isFact(words) && !mentions(words, NONE) && isTestPhrase(objectOfWith(words));
}

const NEW_FILE = wording('new file|files?');

/** "`a_test.go` (new file)", "New file: `a_test.go`". */
function marksNewTestFile({ clause, earlier, later }: Setting): boolean {
  const neighbours = [earlier.at(-1), later[0]].flatMap((neighbour) => neighbour?.words.slice(0, 1) ?? []);
  return says(clause.words, NEW_FILE) && neighbours.some(namesTestFile);
}

const GAINING = lexicon('gained gains grew');

/** "The suite gained four tests", "the test file grew by three cases". */
function gainedTests({ clause: { words } }: Setting): boolean {
  const verb = spotsOf(words).find(({ text }) => GAINING.has(text));
  if (!verb || !isFact(words) || mentions(words, NOT_OURS)) return false;
  const gain = verb.after.slice(verb.next === 'by' ? 1 : 0);
  return isTestPhrase(gain) || (isOneOf(leadingPhrase(gain).at(-1), 'case cases') && verb.before.some(isAboutTests));
}
