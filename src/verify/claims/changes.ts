import type { ChangeAction, ChangeClaim } from './claim.js';
import { type Deed, findDeed, hasVerb, type Setting } from './deeds.js';
import { isProseFile, isSourceFile, namesTest, namesTestFile, pathOf, symbolOf } from './names.js';
import type { Statement } from './statement.js';
import {
  CODE,
  isAdverb,
  isNumber,
  leadingPhrase,
  lexicon,
  mentions,
  phraseOf,
  PREPOSITIONS,
  type Word,
} from './words.js';

const ADDING = lexicon('added created wrote written introduced implemented extracted');
const REMOVING = lexicon('removed deleted dropped');
const RELOCATING = lexicon('renamed moved');
const CHANGE_VERBS = lexicon(
  ADDING,
  REMOVING,
  RELOCATING,
  'changed updated modified edited refactored rewrote rewritten reworked replaced fixed patched simplified extended',
);
const TEST_VERBS = lexicon(ADDING, 'add write included backfilled');
const UNDOING = lexicon('reverted undid undone rolled restored discarded stashed');
const TESTS = lexicon('test tests spec specs suite coverage');
const DEFINITIONS = lexicon(
  'function functions method methods class helper helpers type interface struct constant component module handler endpoint',
);
const CODE_NOUNS = lexicon(DEFINITIONS, 'code logic implementation');
const PROSE_NOUNS = lexicon(
  'comment comments docs documentation docstring docstrings readme note section example plan description summary',
);
/** What such a noun points "to" was not itself touched. */
const POINTERS = lexicon(
  'link links reference references call calls import imports pointer path symlink similar according next compared equivalent dependency',
);
const FILE_NOUNS = lexicon('file files folder directory module script');
const OBJECT_MODIFIERS = lexicon(DEFINITIONS, FILE_NOUNS, 'the a an new old unused dead private small both');

export function readChange(setting: Setting): Statement[] {
  const undone = findDeed(setting, UNDOING) ?? removalOfOwn(setting);
  if (undone?.voice === 'active' && undone.verb.mood === 'fact') return [{ admits: 'change', effect: 'contradicts' }];
  const deed = findDeed(setting, CHANGE_VERBS);
  if (deed?.verb.mood !== 'fact' || !isReported(deed, setting)) return [];
  const claim = describe('change', deed, setting);
  return claim.paths.length > 0 || claim.symbols.length > 0 || claim.code ? [{ claim }] : [];
}

/** "…and removed it again". */
function removalOfOwn(setting: Setting): Deed | undefined {
  const deed = findDeed(setting, REMOVING);
  return deed?.rest.slice(0, 3).some(({ text }) => /^(?:it|them|temporary|scratch)$/.test(text)) ? deed : undefined;
}

/** "`a.ts` has been updated" reports; "`a.ts` is updated by the generator" and "was added in 2.0" describe. */
function isReported({ voice, rest }: Deed, { clause }: Setting): boolean {
  if (clause.words.some(({ text }) => /^(?:temporarily|temporary|scratch|throwaway)$/.test(text))) return false;
  if (voice === 'active') return !mentions(leadingPhrase(rest), FINITE);
  return (
    clause.words.some(({ text }) => text === 'been') && !rest.some(({ text }) => text === 'by' || text === 'since')
  );
}

const FINITE = lexicon('is are was were');

export function readTestsAdded(setting: Setting): Statement[] {
  const deed = findDeed(setting, TEST_VERBS);
  if (deed && addsTests(deed, setting)) {
    if (deed.verb.mood === 'denied' || mentions(setting.clause.words.slice(0, 2), NONE))
      return [{ admits: 'tests-added', effect: 'stands-apart' }];
    if (/^(?:add|write)$/.test(deed.verb.text)) return [];
    return [{ claim: { ...describe('tests-added', deed, setting), action: 'added', code: true } }];
  }
  if (!listsNewTests(setting) && !findCovering(setting) && !hasTestsNow(setting) && !marksNewTestFile(setting))
    return [];
  return [{ claim: { kind: 'tests-added', text: setting.text, paths: [], symbols: [], action: 'added', code: true } }];
}

const NONE = lexicon('no 0');

function addsTests({ voice, verb, subject, rest }: Deed, { earlier, later, clause }: Setting): boolean {
  if (voice === 'passive')
    return (
      (isTestPhrase(subject) || /^(?:summary|list) of (?:the )?tests$/.test(phraseOf(subject))) &&
      !(mentions(clause.words, PRESENT) && verb.text !== 'added') &&
      !mentions(subject.slice(0, 1), DEFINITE)
    );
  if (verb.text === 'extracted') return false;
  // "Missing test: added one", "Tests: added three".
  const count = leadingPhrase(rest);
  if (count.every(({ text }) => isNumber(text) || /^(?:new|more|cases?)$/.test(text)))
    return (earlier.at(-1)?.words ?? []).some((word) => TESTS.has(word.text) || namesTestFile(word));
  const along = rest.findIndex(({ text }) => text === 'with' || text === 'including');
  const next = later[0];
  const coordinated =
    next?.joints.includes('and') &&
    !hasVerb(next.words) &&
    !next.words.some(({ text }) => /^(?:the|all|existing|pass\w*)$/.test(text));
  return (
    isTestPhrase(rest) ||
    (along >= 0 && isTestPhrase(rest.slice(along + 1))) ||
    (!!next && !!coordinated && isTestPhrase(next.words))
  );
}

const PRESENT = lexicon('is are');
const DEFINITE = lexicon('the these those existing');

/** Whether the head of a noun phrase is tests: "two parser tests" is, and "a test helper" is not. */
function isTestPhrase(words: Word[]): boolean {
  const phrase = leadingPhrase(words).filter(({ text }) => !isAdverb(text));
  const head = phrase.findLast(({ text }) => text !== CODE && !/^(?:files?|class|function|functions)$/.test(text));
  if (PREPOSITIONS.has(phrase[0]?.text ?? '')) return false;
  if (head && TESTS.has(head.text)) return true;
  if (head && /^cases?$/.test(head.text))
    return words.some((word) => namesTestFile(word) || namesTest(word) || TESTS.has(word.text));
  return phrase.slice(-1).some((word) => namesTest(word) || namesTestFile(word));
}

/** Summaries drop the verb: "3 new tests", "`a_test.go` — 6 tests covering the phases". */
function listsNewTests(setting: Setting): boolean {
  const { words, joints } = setting.clause;
  const noun = words.findIndex(({ text }) => TESTS.has(text));
  if (
    words[noun]?.mood !== 'fact' ||
    words.slice(0, noun).some(({ text }) => /^(?:no|0|your|their|without|pr|adds)$/.test(text))
  )
    return false;
  const [modifiers, following] = [words.slice(0, noun), words[noun + 1]?.text ?? ''];
  const isHead =
    !following ||
    PREPOSITIONS.has(following) ||
    /^(?:cover|verif|that|exercis|pin|guard|lock|check|<code>)/.test(following);
  const isNew =
    modifiers.slice(-3).some(({ text }) => text === 'new') &&
    !modifiers.some(({ text }) => text === 'the' || text === 'needs');
  const labelled =
    joints.some((joint) => joint === ':' || joint === '—') &&
    setting.earlier.some((label) =>
      label.words.some((word) => namesTestFile(word) || word.text === 'tests' || word.text === 'new'),
    );
  const counted = isNumber(modifiers[0]?.text ?? '') && following === 'covering';
  return (isHead && isNew && !mentions(words, FINITE_FAULT)) || (labelled && counted);
}

const FINITE_FAULT = lexicon('would needed missing required');

/** "Covered it with a regression test", "extended the suite with two cases". */
function findCovering(setting: Setting): boolean {
  const deed = findDeed(setting, COVERING);
  const means = deed?.rest.findIndex(({ text }) => text === 'with') ?? -1;
  if (deed?.voice !== 'active' || deed.verb.mood !== 'fact' || means < 0) return false;
  const object = deed.rest.slice(means + 1);
  return isTestPhrase(object) || (isTestPhrase(deed.rest) && object.some(({ text }) => /^cases?$/.test(text)));
}

/** "The parser now has tests", "it is now covered by two specs". */
function hasTestsNow({ clause: { words } }: Setting): boolean {
  const verb = words.findIndex(({ text, mood }) => mood === 'fact' && /^(?:has|have|covered)$/.test(text));
  const object = words.slice(verb + 1).filter(({ text }, index) => index > 0 || text !== 'by');
  const isTotal = mentions(words.slice(0, verb), TESTS) || /^(?:\d{2,}|no|0)$/.test(object[0]?.text ?? '');
  return words[verb - 1]?.text === 'now' && !isTotal && isTestPhrase(object);
}

/** "`a_test.go` (new file)", "New file: `a_test.go`". */
function marksNewTestFile({ clause, earlier, later }: Setting): boolean {
  const neighbours = [earlier.at(-1), later[0]].flatMap((neighbour) => neighbour?.words.slice(0, 1) ?? []);
  return /^new(?: files?)?$/.test(phraseOf(clause.words)) && neighbours.some(namesTestFile);
}

const COVERING = lexicon('covered backed pinned locked extended expanded guarded');

function describe(kind: ChangeClaim['kind'], deed: Deed, { text, earlier, clause }: Setting): ChangeClaim {
  const verb = deed.verb.text;
  const phrase = deed.voice === 'active' ? deed.rest : deed.subject;
  const object = PREPOSITIONS.has(phrase[0]?.text ?? '') ? [] : leadingPhrase(phrase);
  // In "the `foo` call" and "`a.ts` imports" the name only says which; the thing changed is something else.
  const named = object.filter(
    (word) => !OBJECT_MODIFIERS.has(word.text) && !isAdverb(word.text) && !TESTS.has(word.text),
  );
  const direct = named.length === 1 ? named : [];
  const tail = deed.voice === 'active' ? phrase.slice(object.length) : deed.rest;
  const place = mentions(object, POINTERS) && tail[0]?.text === 'to' ? undefined : placeOf(verb, tail);
  const label =
    clause.joints.some((joint) => joint === ':' || joint === '—') &&
    earlier.length === 1 &&
    earlier[0]?.words.length === 1
      ? earlier[0].words
      : [];
  // In "added `dist/` to .gitignore" and "renamed `a.ts` to `b.ts`" the object is no longer, or never was, the file touched.
  const objectIsFile =
    !RELOCATING.has(verb) &&
    !(/^(?:to|from|in|into)$/.test(tail[0]?.text ?? '') && (ADDING.has(verb) || REMOVING.has(verb)));
  const files = objectIsFile && label.length === 0 ? direct.flatMap((word) => pathOf(word) ?? []) : [];
  const paths = [...files, ...[...label, ...(place ? [place] : [])].flatMap((word) => pathOf(word) ?? [])];
  const renamed = verb === 'renamed' && tail[0]?.text === 'to' ? tail.slice(1, 2) : [];
  const isGone = REMOVING.has(verb) && (tail.length === 0 || (tail[0]?.text === 'from' && !!place));
  const holdsSymbol =
    verb !== 'replaced' &&
    verb !== 'renamed' &&
    verb !== 'fixed' &&
    (isGone || !REMOVING.has(verb)) &&
    !(verb === 'changed' && tail[0]?.text === 'to');
  const symbols = (holdsSymbol ? direct : renamed).flatMap((word) => symbolOf(word) ?? []);
  const isProse = mentions(phrase, PROSE_NOUNS) || paths.some(isProseFile);
  const code =
    !isProse && (paths.some(isSourceFile) || mentions(object.slice(-1), CODE_NOUNS) || verb === 'refactored');
  return { kind, text, paths, symbols, action: symbols.length + files.length > 0 ? actionOf(verb) : 'changed', code };
}

/** The file in "…in `a.ts`", "…to `a.ts`" or, after a removal, "…from `a.ts`", straight after the object. */
function placeOf(verb: string, tail: Word[]): Word | undefined {
  const preposition = tail[0]?.text ?? '';
  const leadsThere =
    preposition === 'in' ||
    (REMOVING.has(verb)
      ? preposition === 'from'
      : (ADDING.has(verb) || RELOCATING.has(verb)) && /^(?:to|into|at)$/.test(preposition));
  const place = tail.slice(1).find(({ text }) => !OBJECT_MODIFIERS.has(text));
  return leadsThere && place && pathOf(place) ? place : undefined;
}

function actionOf(verb: string): ChangeAction {
  if (ADDING.has(verb) || verb === 'renamed') return 'added';
  return REMOVING.has(verb) ? 'removed' : 'changed';
}
