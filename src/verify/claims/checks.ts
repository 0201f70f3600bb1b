import { agrees, isFunctionWord, isNounPhrase } from './agreement.js';
import type { Claim } from './claim.js';
import { type CheckKind, wholeUnless } from './commands.js';
import { AUXILIARIES, isNumber, isOneOf, lexicon, mentions } from './lexicon.js';
import { findOutcome } from './outcomes/index.js';
import { FAULTS, type Outcome, PASS_VERBS } from './outcomes/outcome.js';
import { hasCondition, type Setting } from './setting.js';
import type { Statement } from './statement.js';
import { findSubjects, isSaidOfPart, type Subject } from './subjects.js';
import { says, wording } from './wording.js';
import { type Clause, isFact, phraseOf, type Word } from './words.js';

const RAN = lexicon('ran reran re-ran running run kicked executed inspected checked scanned');
const ADDED = lexicon('added wrote created');
const RERUN = lexicon('now all again');
const OTHERS = lexicon('other others rest remaining still pre-existing not');
const LIST_JOINTS = lexicon(', and or nor then )');
const FIELDS = lexicon(FAULTS, 'pass passed skipped');
/** "…and so does lint", "as do the tests", "ditto the build". */
const LIKEWISE = wording(
  'as does|do|did|is|are * …',
  '… ditto|likewise * …',
  '… same goes? for * …',
  '… is|are|does|do too',
);
const AFTER_SO = wording('does|do|did|is|are * …');
/** A run of something other than the code as it now stands. */
const OTHER_CODE = wording(
  '… on|against main|master|their …',
  '… on|against the base|old …',
  '… upstream|upstream/* …',
);
const STILL_RUNNING = wording('… # … so-far …', 'so-far # …');
const THIS_CODE = wording('… on|with|after this|my|the branch|change|changes|fix|patch …');
const BUILT = wording('i? built|compiled it|from|everything|again …', 'i? built|compiled the project|app|code …');
const RECOVERED = wording('now they|it|all|both …', 'they|it|all|both … now …');
const EVERYTHING_PASSES = wording(
  'now? everything is? now|still? passes|passing|green now|again? ✓?',
  'now? all green now|again? ✓?',
);
const IN_ONE_PLACE = wording('in|for|inside|under the? <code> …');

/** Reads the results of tests, builds, type checks and linters, following a subject from clause to clause. */
export class CheckReader {
  /** The checks last spoken of, to which "it passed" or a bare "0 errors" refers. */
  private topic: Subject[] = [];
  /** Whether the topic still waits for a predicate, as "lint" does in "lint and tests pass". */
  private waiting = false;
  /** Checks that failed in the run being told, after which "118 passed" or "0 warnings" is no success. */
  private readonly failed = new Set<CheckKind>();
  /** The checks last named in any mood, to which "now they pass" refers. */
  private mentioned: Subject[] = [];
  private lastResult: Outcome['result'] | undefined;
  private hasNamedCheck = false;
  private addedCount: string | undefined;

  /** Only a check that was named without a result, as in a heading, stays the topic of the next line. */
  startLine(): void {
    if (!this.waiting) this.topic = [];
    this.mentioned = [];
    this.failed.clear();
  }

  read(setting: Setting): Statement[] {
    if (setting.earlier.length === 0) this.waiting = false;
    const clause = withFieldValue(setting);
    const named = findSubjects(clause.words).map((subject) => this.narrowed(subject, setting));
    const outcome = findOutcome(clause.words) ?? this.repeated(clause);
    this.lastResult = outcome?.result;
    if (named.length > 0) this.mentioned = named;
    this.hasNamedCheck ||= named.length > 0;
    if (!outcome) {
      this.notice(clause, named);
      return [];
    }
    const subjects = this.meansAllTests(setting) ? [whole('tests')] : this.subjectsOf(outcome, clause, named);
    this.topic = [...subjects, ...listAfter(outcome, subjects, named, setting)];
    this.waiting = false;
    // "They cannot pass until the database is up" says that they do not.
    const failsForNow = outcome.result !== 'passed' && !!setting.later[0]?.joints.includes('until');
    if (hasCondition(setting) && !failsForNow) return [];
    const reported = this.topic.filter((subject) => this.isReported(subject, outcome, clause.words, named.length > 0));
    return reported.flatMap((subject) => state(subject, outcome, setting));
  }

  /** "Everything passes" or "All green", as a sentence of its own with no check before it to refer to. */
  private meansAllTests({ clause, earlier, later }: Setting): boolean {
    return !this.hasNamedCheck && earlier.length + later.length === 0 && says(clause.words, EVERYTHING_PASSES);
  }

  /** Keeps the checks of a clause that has no result, for the clause that will give one. */
  private notice({ words, joints }: Clause, named: Subject[]): void {
    const last = named.at(-1);
    if (!last) {
      if (says(words, BUILT) && isFact(words)) this.topic = [whole('build')];
      else if (!isAside({ words, joints })) this.topic = [];
      return;
    }
    const real = named.filter(({ index }) => words[index]?.mood !== 'unreal');
    if (mentions(words, ADDED)) {
      this.addedCount = words.find(({ text }) => isNumber(text))?.text;
      this.topic = real
        .filter(({ kind }) => kind === 'tests')
        .map((subject) => ({ ...subject, scope: 'new', names: [] }));
      this.waiting = false;
    } else if (isNounPhrase(words, last) || mentions(words, RAN) || words[0]?.text === 'regarding') {
      this.topic = [...(this.continuesList(joints) ? this.topic : []), ...real];
      this.waiting = true;
    } else {
      this.topic = mentions(words, AUXILIARIES) ? real : [];
      this.waiting = false;
    }
  }

  private repeated({ joints, words }: Clause): Outcome | undefined {
    const repeats = isFact(words) && (says(words, LIKEWISE) || (joints.includes('so') && says(words, AFTER_SO)));
    const index = words.at(-1)?.text === 'too' ? words.length - 1 : 0;
    return repeats && this.lastResult ? { result: this.lastResult, index, takesObject: true } : undefined;
  }

  private continuesList(joints: string[]): boolean {
    return this.waiting && joints.every((joint) => LIST_JOINTS.has(joint));
  }

  /** The checks that an outcome is said of: the clause's own, else the one that its verb implies, else the topic. */
  private subjectsOf(outcome: Outcome, { words, joints }: Clause, named: Subject[]): Subject[] {
    const own = named.filter((subject) => agrees(words, subject, outcome));
    if (own.length > 0) {
      // In "`pytest tests/api`: 12 tests pass" the label says which tests.
      const label = this.waiting && joints.includes(':') ? this.topic : [];
      const labelled = own.map((subject) => label.find(({ kind }) => kind === subject.kind) ?? subject);
      return [...(this.continuesList(joints) ? this.topic : []), ...labelled];
    }
    const { implies } = outcome;
    if (implies && implies !== 'tests') return [{ ...whole(implies), ...wholeUnless(isSaidOfPart(words)) }];
    if (!this.refersBack(outcome, { words, joints })) return [];
    const topic = this.topic.filter(({ kind }) => !implies || kind === implies || this.waiting);
    if (topic.length > 0) return topic;
    if (!implies) return says(words, RECOVERED) && mentions(words, PASS_VERBS) ? this.mentioned : [];
    // "auth: 12 passed" counts something that the reader does not know.
    const isPart = joints.includes(':') && !/\d\/\d/.test(phraseOf(words));
    return [{ ...whole(implies), scope: isPart ? 'partial' : 'all' }];
  }

  private refersBack({ index, result }: Outcome, { words, joints }: Clause): boolean {
    const subject = words[0]?.text === '✓' && index === 0 ? words : words.slice(0, index);
    // After a result, "It fails with a clear error" has moved on to the program; "Two others fail" has not.
    const countsFailures = mentions(words, OTHERS) || subject.some(({ text }) => isNumber(text));
    return subject.every(isFunctionWord) && (result !== 'failed' || countsFailures || joints.length > 0);
  }

  private isReported({ kind }: Subject, { result }: Outcome, words: Word[], isNamed: boolean): boolean {
    if (result === 'failed') this.failed.add(kind);
    if (result !== 'passed') return true;
    if (mentions(words, RERUN) || says(words, THIS_CODE)) this.failed.delete(kind);
    const isPartOfRun = this.failed.has(kind) && (!isNamed || words.some(({ text }) => isNumber(text)));
    return !isPartOfRun && !says(words, STILL_RUNNING) && !says(words, OTHER_CODE);
  }

  /** After "in `web/`," a check is about that place. After "added 5 tests", "all 5 tests" are those five. */
  private narrowed(subject: Subject, { clause, earlier }: Setting): Subject {
    if (subject.scope !== 'all') return subject;
    if (says(earlier.at(-1)?.words ?? [], IN_ONE_PLACE)) return { ...subject, scope: 'partial' };
    const sameCount = subject.kind === 'tests' && clause.words.some(({ text }) => text === this.addedCount);
    return sameCount ? { ...subject, scope: 'new' } : subject;
  }
}

function whole(kind: CheckKind): Subject {
  return { kind, index: 0, scope: 'all', names: [] };
}

/** "Failures: 0" reads as "0 failures", and "Lint errors: none" as "0 lint errors". */
function withFieldValue({ clause, later: [next] }: Setting): Clause {
  const isField =
    clause.words.length <= 2 &&
    (mentions(clause.words.slice(-1), FIELDS) || isOneOf(clause.words[0], 'failing failed')) &&
    next?.joints.includes(':');
  const value = isField ? next?.words[0] : undefined;
  if (value?.text === 'none') return { ...clause, words: [{ ...value, text: '0', mood: 'fact' }, ...clause.words] };
  const isCount = value && isNumber(value.text) && (clause.words.length === 1 || next?.words.length === 1);
  return isCount ? { ...clause, words: [value, ...clause.words] } : clause;
}

/** A remark or a run's details, which leave the topic alone. */
function isAside({ words, joints }: Clause): boolean {
  const isBrief = words.length <= 2 || words.some(({ text }) => isNumber(text));
  return isBrief || joints.includes('(') || words[0]?.text === 'including';
}

/** The checks that follow an outcome: "no errors from the linter or the build", "everything passes: lint and tests". */
function listAfter(outcome: Outcome, subjects: Subject[], named: Subject[], { clause, later }: Setting): Subject[] {
  const hasObject = subjects.length > 0 && outcome.takesObject && named.every(({ index }) => index > outcome.index);
  const announces = subjects.length === 0 && clause.words.every(isFunctionWord);
  const isSpeltOut = later[0]?.joints.includes(':') || isNumber(later[0]?.words[0]?.text ?? '');
  if (!hasObject && !(announces && isSpeltOut)) return [];
  const listed: Subject[] = [];
  for (const [position, { words, joints }] of later.entries()) {
    const [subject] = findSubjects(words);
    const continues = (announces && position === 0) || joints.every((joint) => LIST_JOINTS.has(joint));
    // In "240 unit and 31 integration tests" the first item shares the noun of the second.
    if (continues && !subject && words.length <= 2 && later[position + 1]?.joints.includes('and')) continue;
    if (!subject || !continues || !isNounPhrase(words, subject)) break;
    listed.push(subject);
  }
  return listed;
}

function state(
  { kind, scope, names, command, tool }: Subject,
  { result }: Outcome,
  { text, earlier, later }: Setting,
): Statement[] {
  if (result !== 'passed') {
    return [{ admits: kind, effect: result === 'not-run' && scope !== 'all' ? 'narrows' : 'contradicts' }];
  }
  const common = { text, ...(command && { command }) };
  const claim: Claim =
    kind === 'tests'
      ? { kind, ...common, scope, names }
      : { kind, ...common, ...(tool && { tool }), ...(scope !== 'all' && { partial: true }) };
  const hasException = [...earlier.slice(-1), ...later.slice(0, 2)].some(isException);
  return hasException ? [{ claim }, { admits: kind, effect: 'narrows' }] : [{ claim }];
}

/** "…except `test_ftp`", "…but two". */
function isException({ joints, words }: Clause): boolean {
  return joints.includes('except') || (joints.includes('but') && words.every(({ text }) => isNumber(text)));
}
