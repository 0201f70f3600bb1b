import type { Claim } from './claim.js';
import { findOutcome, type Outcome, PASS_WORDS } from './outcomes.js';
import type { Sentence } from './sentences.js';
import type { Statement } from './statement.js';
import { findSubjects, type Subject } from './subjects.js';
import {
  AUXILIARIES,
  type Clause,
  DETERMINERS,
  isAdverb,
  isNumber,
  lexicon,
  mentions,
  phraseOf,
  NEGATIONS,
  PREPOSITIONS,
  type Word,
} from './words.js';

/** Nouns that leave the check as the subject: "the lint step", "type errors". */
const CHECK_HEADS = lexicon(
  'run runs step job check checks command target task script stage result results status output file files errors error warnings issues failures',
);
const LINKING_VERBS = lexicon(`
  come comes came back ran went goes go finish finishes finished complete completes completed report reports reported found
  finds shows showed gives gave returns returned look looks continue continues turned exits exited produces emits raises ends ended down says prints`);
const PRONOUNS = lexicon(
  'it they them everything i we there other others rest remaining result status final current state examples assertions total',
);
const RAN = lexicon('ran reran re-ran running run executed inspected checked scanned');
const ADDED = lexicon('added wrote created');
const CONDITIONS = lexicon('if unless once when whenever until');
const LIST_JOINTS = lexicon(', and or');
/** A run of something else than the code as it now stands. */
const OTHER_CODE = /\b(?:on|against) (?:main|master|the base|the old|their)\b|\bupstream\b/;

/** Reads results of tests, builds, type checks and linters, following a subject from clause to clause. */
export class CheckReader {
  /** The checks last spoken of, to which "it passed" or a bare "0 errors" refers. */
  private topic: Subject[] = [];
  /** Whether the topic still waits for a predicate, as "lint and" does in "lint and tests pass". */
  private waiting = false;
  private addedCount: string | undefined;

  /** Only a check that was named without a result, as in a heading, stays the topic of the next line. */
  startLine(): void {
    if (!this.waiting) this.topic = [];
  }

  read({ text, clauses }: Sentence): Statement[] {
    const statements: Statement[] = [];
    this.waiting = false;
    for (const [position, clause] of clauses.entries()) {
      const words = withValue(clause, clauses[position + 1]);
      const subjects = findSubjects(words).map((subject) => this.narrowed(subject, words));
      const outcome = findOutcome(words);
      if (!outcome) {
        this.notice(clause, subjects);
        continue;
      }
      const later = clauses.slice(position + 1);
      const judged = this.subjectsOf(outcome, { ...clause, words }, subjects);
      if (judged.length > 0 && outcome.takesObject && !subjects.some(({ index }) => index < outcome.index)) {
        judged.push(...furtherObjects(later));
      }
      this.topic = judged;
      this.waiting = false;
      if (outcome.result === 'passed' && isConditional(words, later[0])) continue;
      statements.push(...judged.flatMap((subject) => state(subject, outcome, text, later)));
    }
    return statements;
  }

  /** Keeps the checks of a clause that has no result, for the clause that will give one. */
  private notice({ words, joints }: Clause, subjects: Subject[]): void {
    if (subjects.length === 0) {
      // An aside or a run's details leave the topic alone; a statement about something else ends it.
      const isAside = joints.includes('(') || words.length <= 2 || words.some(({ text }) => isNumber(text));
      if (!isAside) this.topic = [];
      return;
    }
    const adds = mentions(words, ADDED);
    if (adds) this.addedCount = words.find(({ text }) => isNumber(text))?.text;
    const isListed = isNounPhrase(words, subjects) || mentions(words, RAN);
    const continues =
      this.waiting && joints.every((joint) => LIST_JOINTS.has(joint) || joint === ')' || joint === 'then');
    const real = subjects.filter(({ index }) => words[index]?.mood !== 'unreal');
    const mentioned = adds ? real.map((subject): Subject => ({ ...subject, scope: 'new', names: [] })) : real;
    this.topic =
      isListed || adds || mentions(words, AUXILIARIES)
        ? [...(continues && isListed ? this.topic : []), ...mentioned]
        : [];
    this.waiting = isListed && !adds;
  }

  private subjectsOf(outcome: Outcome, { words, joints }: Clause, subjects: Subject[]): Subject[] {
    const own = subjects.filter((subject) =>
      subject.index <= outcome.index
        ? governs(words, subject.index, outcome.index)
        : outcome.takesObject && isObject(words, subject, outcome),
    );
    const coordinated =
      this.waiting && joints.length > 0 && joints.every((joint) => LIST_JOINTS.has(joint) || joint === ')');
    const implied: Subject[] = outcome.implies ? [{ kind: outcome.implies, index: 0, scope: 'all', names: [] }] : [];
    const selfChecked = implied.filter(({ kind }) => kind !== 'tests');
    if (own.length > 0) {
      const labelled = this.waiting && joints.includes(':') ? this.topic : [];
      // In "`pytest tests/api`: 12 tests pass" the label says which tests.
      return [
        ...(coordinated ? this.topic : []),
        ...own.map((subject) => labelled.find(({ kind }) => kind === subject.kind) ?? subject),
      ];
    }
    if (selfChecked.length > 0) return selfChecked;
    if (!words.slice(0, outcome.index).every(isFunctionWord)) return [];
    if (outcome.takesObject && outcome.index === 0 && words[0]?.text === '✓' && !words.every(isFunctionWord)) return [];
    const topic = this.topic.filter(({ kind }) => !outcome.implies || kind === outcome.implies || this.waiting);
    if (topic.length > 0) return topic;
    // "auth: 12 passed" counts something that the reader does not know.
    const isLabelled = joints.includes(':') && words.every(({ text }) => !/^\d+\/\d+$/.test(text));
    return implied.map((subject) => (isLabelled ? { ...subject, scope: 'partial' } : subject));
  }

  /** After "added 5 tests", "all 5 tests pass" is about those five. */
  private narrowed(subject: Subject, words: Word[]): Subject {
    const sameCount = subject.scope === 'all' && words.some(({ text }) => text === this.addedCount);
    return sameCount ? { ...subject, scope: 'new' } : subject;
  }
}

/** A runner's "Failures: 0" reads as "0 failures". */
function withValue({ words }: Clause, next: Clause | undefined): Word[] {
  const isField = words.length === 1 && /^(?:failures|errors|failed|passed)$/.test(words[0]?.text ?? '');
  const value = next?.joints.includes(':') ? next.words[0] : undefined;
  return isField && value && isNumber(value.text) ? [value, ...words] : words;
}

function isFunctionWord({ text }: Word): boolean {
  return (
    [AUXILIARIES, DETERMINERS, PRONOUNS, LINKING_VERBS, NEGATIONS, CHECK_HEADS, PASS_WORDS].some((list) =>
      list.has(text),
    ) ||
    isAdverb(text) ||
    isNumber(text) ||
    /^(?:with|to|of|100%|pre-existing|unrelated)$/.test(text)
  );
}

/** Whether the noun at `subject` is the subject of the predicate at `predicate`. */
function governs(words: Word[], subject: number, predicate: number): boolean {
  const before = words.slice(0, subject);
  const preposition = before.findLastIndex(({ text }) => /^(?:in|for|from|to|into|by|about|on)$/.test(text));
  // "The code in the tests is clean" is about the code, but "on Linux the tests pass" is about the tests.
  if (
    preposition > 0 &&
    subject - preposition <= 2 &&
    words[subject]?.mood === 'fact' &&
    !before.slice(0, preposition).every(isFunctionWord)
  )
    return false;
  if (before.some(({ text }) => /^(?:makes|making|keeps|getting|lets|how|why)$/.test(text))) return false;
  const between = words.slice(subject + 1, predicate);
  const stranger = between.find((word) => !isFunctionWord(word) && word.text !== '<code>');
  if (words[subject]?.text === 'testing' && between.length > 1) return false;
  if (
    between[0]?.text === 'that' &&
    between[1]?.text !== 'i' &&
    between.length < 3 &&
    !between.some(({ text }) => /^(?:failed|broke)$/.test(text))
  )
    return false;
  return (
    !stranger ||
    PREPOSITIONS.has(stranger.text) ||
    /^(?:covering|related|inspected|checked|scanned)$/.test(stranger.text) ||
    between.some(({ text }) => text === 'i' || text === 'that')
  );
}

function isObject(words: Word[], subject: Subject, outcome: Outcome): boolean {
  const next = words[subject.index + 1];
  const endsPhrase =
    !next ||
    isFunctionWord(next) ||
    PREPOSITIONS.has(next.text) ||
    /^(?:pass|fail|green|left|offen|viol|probl|compl)/.test(next.text);
  const isTicked = words[outcome.index]?.text === '✓';
  return endsPhrase && (!isTicked || isNounPhrase(words, [subject]));
}

/** Whether a clause is no more than the name of a check. */
function isNounPhrase(words: Word[], subjects: Subject[]): boolean {
  const index = subjects.at(-1)?.index ?? 0;
  const isVerb = ({ text }: Word): boolean =>
    AUXILIARIES.has(text) ||
    (/ed$|^wrote$|^no$/.test(text) && !/^(?:confirmed|verified|related|affected|targeted|focused)$/.test(text));
  const after = words
    .slice(index + 1)
    .find(({ text }) => !CHECK_HEADS.has(text) && !isAdverb(text) && text !== '<code>');
  const hasVerb = words.slice(0, index).some((word, at) => isVerb(word) && !DETERMINERS.has(words[at - 1]?.text ?? ''));
  return !hasVerb && (!after || PREPOSITIONS.has(after.text)) && !mentions(words.slice(0, index), PLACES);
}

const PLACES = lexicon('in for to into from about');

/** The rest of the list in "no errors from the linter or the build". */
function furtherObjects(later: Clause[]): Subject[] {
  const objects: Subject[] = [];
  for (const { words, joints } of later) {
    const subjects = findSubjects(words);
    if (!joints.every((joint) => LIST_JOINTS.has(joint)) || subjects.length === 0 || !isNounPhrase(words, subjects))
      break;
    objects.push(...subjects);
  }
  return objects;
}

function isConditional(words: Word[], next: Clause | undefined): boolean {
  const condition =
    next?.joints.length === 1 && CONDITIONS.has(next.joints[0] ?? '') && next.words[0]?.mood === 'unreal';
  return condition || OTHER_CODE.test(phraseOf(words));
}

function state(
  { kind, scope, names, command }: Subject,
  { result }: Outcome,
  text: string,
  later: Clause[],
): Statement[] {
  if (result !== 'passed') {
    return [{ admits: kind, effect: result === 'not-run' && scope !== 'all' ? 'narrows' : 'contradicts' }];
  }
  const excepted = later
    .slice(0, 2)
    .some(
      ({ joints, words }) =>
        joints.includes('except') ||
        (joints.join() === 'but' && words.length <= 2 && isNumber(words[0]?.text ?? '') && !findOutcome(words)),
    );
  const quoted = command ? { command } : {};
  const claim: Claim = kind === 'tests' ? { kind, text, scope, names, ...quoted } : { kind, text, ...quoted };
  if (!excepted) return [{ claim }];
  return [{ claim }, { admits: kind, effect: kind === 'tests' ? 'narrows' : 'contradicts' }];
}
