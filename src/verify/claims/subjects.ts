import {
  analysersIn,
  type CheckKind,
  checksRunBy,
  COMMAND_ONLY,
  type Coverage,
  isTool,
  TOOLS,
  wholeUnless,
} from './commands.js';
import {
  CODE,
  DETERMINERS,
  isAdverb,
  isNumber,
  isOneOf,
  type Lexicon,
  lexicon,
  mentions,
  PREPOSITIONS,
} from './lexicon.js';
import { namesTest, namesTestFile, pathOf } from './names.js';
import { says, wording } from './wording.js';
import type { Word } from './words.js';

/** A check that a clause speaks of. */
export interface Subject extends Coverage {
  kind: CheckKind;
  /** The position of its word in the clause. */
  index: number;
  command?: string;
  tool?: string;
}

export const TEST_NOUNS = lexicon('test tests spec specs suite suites testing e2e doctests');
const NOUNS: [CheckKind, Lexicon][] = [
  ['tests', TEST_NOUNS],
  ['typecheck', lexicon('typechecks typescript')],
  ['lint', lexicon('linter linters linting lints')],
  ['build', lexicon('builds compilation compiler')],
];
const WHOLE = lexicon(
  DETERMINERS,
  'neither single full entire whole complete existing test project repo is of final automated total 100%',
);
const NEW = lexicon('new added newly');
const SOME = lexicon('both these those that this its their some');
/** Words before a noun phrase, rather than in it. */
const PHRASE_STARTS = lexicon(
  PREPOSITIONS,
  'i ran reran re-ran run running confirmed confirming confirm verified got passes pass passed no 0',
);
/** What a project may have several of, each with a build of its own. */
const PARTS = lexicon(`
  frontend front-end backend back-end client server api ui package module crate target image docs example examples
  android ios worker plugin`);
const SOME_FILES = wording(
  '… changed|touched|modified|edited|affected|new|these|those|this|both file|files|module|modules|package|packages|code …',
  '… file|files that? i …',
  '… in|for|from|to|on my|this|these|the change|changes|edits|diff …',
  '… my change|changes introduce*|add*|cause* …',
  '… in|for the? <code> …',
);
const NAMED_PART = wording('<code> now|still? compiles|builds|typechecks …');
const SOME_TESTS = wording('the|a|my|one|your test|spec …', '… e2e …');
const EVERYWHERE = lexicon(
  'project repo repository workspace suite codebase branch machine end total board packages tree me',
);

export function findSubjects(words: Word[]): Subject[] {
  return words.flatMap((word, index): Subject[] => {
    if (word.text === CODE && !namesTest(word) && !namesTestFile(word))
      return checksRunBy(word.raw).map((check) => ({
        ...check,
        index,
        command: word.raw,
        tool: analysersIn(word.raw, check.kind)[0],
      }));
    const kind = kindOf(words, index);
    // In "the Jest tests" and "`a.test.ts` tests" only the last word is the subject.
    if (!kind || kindOf(words, index + 1) === kind) return [];
    if (kind === 'tests') return [{ kind, index, ...scopeOfPhrase(words, index) }];
    return [{ kind, index, tool: analysersIn(word.text, kind)[0], ...wholeUnless(isSaidOfPart(words)) }];
  });
}

/** "The backend builds", "`api` compiles", "lint on the files I changed". */
export function isSaidOfPart(words: Word[]): boolean {
  const isNamed = says(words, NAMED_PART) || words.some((word) => pathOf(word));
  return (
    isNamed || says(words, SOME_FILES) || (mentions(words, PARTS) && !words.some((word) => isOneOf(word, 'all every')))
  );
}

function modifiersOf(words: Word[], index: number): Word[] {
  const before = words.slice(0, index);
  return before.slice(before.findLastIndex(({ text }) => PHRASE_STARTS.has(text) && text !== 'of') + 1);
}

function kindOf(words: Word[], index: number): CheckKind | undefined {
  const word = words[index];
  if (!word || COMMAND_ONLY.has(word.text)) return undefined;
  if (namesTest(word) || namesTestFile(word)) return 'tests';
  if (word.raw === 'Flow' && isOneOf(words[index + 1], 'finds found reports passes check')) return 'typecheck';
  if (word.text === 'compiler' && words.some(({ text }) => text === 'type' || text === 'typescript')) return undefined;
  if (word.text === 'type' || word.text === 'ts')
    return isOneOf(words[index + 1], 'error errors issues') ? 'typecheck' : undefined;
  return [...NOUNS, ...TOOLS].find(([, names]) => names.has(word.text))?.[0];
}

/** Which tests a noun phrase means. Any qualifier that is not understood makes it `partial`. */
function scopeOfPhrase(words: Word[], index: number): Coverage {
  const modifiers = modifiersOf(words, index);
  const following = words.slice(index + 1);
  const phrase = words.slice(index - modifiers.length, index + 1);
  const complement = restrictiveComplement(following);
  const names = [...phrase, ...complement].flatMap((word) => testNameOf(word) ?? []);
  if (names.length > 0) return { scope: 'named', names };
  if (mentions([...modifiers, ...complement], NEW)) return { scope: 'new', names };
  const isQualified = mentions(modifiers, SOME) || !modifiers.every(leavesWhole);
  const isRestricted = complement.length > 0 && !mentions(complement, EVERYWHERE);
  const isOne = says(phrase, SOME_TESTS) && !isOneOf(following[0], 'run runs result results');
  return wholeUnless(isQualified || isOne || isRestricted || runsWithoutSome(following));
}

/** "…pass with `SKIP_DB=1`", "…pass with the slow ones deselected". */
function runsWithoutSome(following: Word[]): boolean {
  const setsVariable = following.some(({ text, raw }) => text === CODE && /^\w+=\S*$/.test(raw));
  return setsVariable || following.some((word) => isOneOf(word, 'deselected excluded disabled ignored'));
}

/** A test, a test file or a folder. "The tests for `parser.ts`" names none of these. */
function testNameOf(word: Word): string | undefined {
  const path = pathOf(word);
  if (path) return namesTestFile(word) || path.endsWith('/') ? path : undefined;
  return namesTest(word) || (word.text === CODE && /^\S*\/\S*$/.test(word.raw)) ? word.raw : undefined;
}

function leavesWhole({ text }: Word): boolean {
  return WHOLE.has(text) || isNumber(text) || isAdverb(text) || isTool(text) || /^\d+\/\d+$/.test(text);
}

/** "for the parser" in "the tests for the parser pass" and in "the tests pass for the parser". */
function restrictiveComplement(following: Word[]): Word[] {
  const start = following.findIndex(
    ({ text }, at) =>
      isOneOf(text, 'in for under covering related touching around') || (at === 0 && isOneOf(text, 'i that')),
  );
  const isDuration = /^\d/.test(following[start + 1]?.text ?? '');
  return start < 0 || isDuration ? [] : following.slice(start);
}
