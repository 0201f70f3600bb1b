import { isTool } from './subjects.js';
import {
  AUXILIARIES,
  type Clause,
  isAdverb,
  lexicon,
  type Lexicon,
  mentions,
  type Mood,
  NEGATIONS,
  type Word,
} from './words.js';

/** A mood, and how far to the right of its trigger it reaches. */
interface Scope {
  mood: Mood;
  /** A `phrase` runs on over a bare "and" or "or"; a `complement` also over commas and colons. */
  reach: 'clause' | 'phrase' | 'complement' | 'sentence';
}

const FACT: Scope = { mood: 'fact', reach: 'clause' };

const MODALS = lexicon('will would should could can may might must shall need needs');
const HEDGES = lexicon(`
  probably likely maybe perhaps hopefully presumably possibly apparently supposedly reportedly seem seems appear appears
  think believe expect expects hope guess suspect assume assuming suppose imagine doubt unsure unclear whether
  confident bet predict anticipate pretend pretending`);
/** Verbs and nouns whose complement is wanted or tested for, not stated. */
const INTENTIONS = lexicon(`
  want wants wanted asked asks goal aim intend try trying ensure ensures ensuring require requires verifies asserts
  enforces guarantees means sure waiting await recommend suggest consider let please`);
const CITATIONS = lexicon(
  'say says said saying claim claims claimed claiming told tells according states stated mentions mentioned insists',
);
/** These cite only when a person or a document does them: a linter that "reports 0 issues" is evidence. */
const REPORTING = lexicon('report reports reported wrote writes reads notes noted shows prints');
const SOURCES = lexicon(`
  you he she subagent sub-agent agent teammate author reviewer user someone colleague readme docs description comment
  message ticket badge changelog summary`);
const CONDITIONS = lexicon('if unless until once when whenever');
const INFINITIVES = lexicon('get make keep be verify confirm see check have call add fix commit push show prove');
const IMPERATIVES = lexicon(
  'run rerun re-run make confirm verify check get keep wait see use open start visit add write',
);
const QUESTION_OPENERS = lexicon(AUXILIARIES, MODALS, 'want what how why anything any ready ok okay');
/** A clause with one of these is about another time or another's work. */
const ELSEWHERE = lexicon(
  'previously earlier originally initially formerly yesterday ago usually normally typically sometimes',
);
const SHORTFALLS = lexicon('almost nearly mostly partly partially half halfway');
const DENIALS = lexicon('no nope not yet also ✗ unknown pending todo n/a skipped blocked false');
const CONTRASTS = lexicon('; — but so though although however because whereas while');
const COORDINATORS = lexicon('and or then');
const LABEL_JOINTS = lexicon(': — (');

/** Marks the words that a negation, a modal, a hedge, a condition, a citation or a question governs. */
export function markMoods(clauses: Clause[], isQuestion: boolean): void {
  let scope = FACT;
  for (const [position, clause] of clauses.entries()) {
    if (!carriesInto(scope, clause, clauses[0])) scope = FACT;
    if (scope.reach !== 'sentence') scope = openingScope(clause, position) ?? scope;
    for (const [index, word] of clause.words.entries()) {
      if (scope.mood !== 'unreal') scope = triggeredScope(clause.words, index, scope) ?? scope;
      word.mood = scope.mood;
    }
    if (isElsewhere(clause.words)) setMood([clause], 'unreal');
    if (isAnsweredNo(clause)) setMood(clauses.slice(Math.max(0, position - 1), position + 1), 'denied');
  }
  if (isQuestion) setMood(clauses.slice(questionStart(clauses)), 'unreal');
}

function carriesInto(scope: Scope, { joints, words }: Clause, first: Clause | undefined): boolean {
  if (joints.some((joint) => CONTRASTS.has(joint))) return false;
  if (scope.reach === 'sentence') return true;
  // "Fixed the case that would hang and added a test" goes back to the report with which it began.
  const resumesReport = words[0]?.text === 'i' || (words[0]?.text.endsWith('ed') && opensWithReport(first));
  if (scope.reach === 'clause' || resumesReport || joints.includes(')')) return false;
  if (scope.reach === 'complement') return !(joints.includes(',') && joints.includes('and') && opensWithReport(first));
  if (scope.mood === 'denied')
    return (
      joints.includes('or') ||
      (words.length <= 2 &&
        !mentions(words, AUXILIARIES) &&
        !/(?:ed|es|n)$/.test(words.at(-1)?.text ?? '') &&
        !joints.includes(':'))
    );
  return joints.every((joint) => COORDINATORS.has(joint));
}

function opensWithReport(clause: Clause | undefined): boolean {
  const verb = clause?.words.find(({ text }) => text !== 'i' && text !== 'have' && !isAdverb(text));
  return verb?.mood === 'fact' && /(?:ed|^wrote|^ran|^made)$/.test(verb.text);
}

function openingScope({ joints, words }: Clause, position: number): Scope | undefined {
  if (joints.some((joint) => CONDITIONS.has(joint))) {
    // "When I ran them, they passed" tells what happened.
    if (joints.includes('when') && words[0]?.text === 'i' && /(?:ran|ed)$/.test(words[1]?.text ?? '')) return undefined;
    const leads = position === 0 || joints.some((joint) => CONTRASTS.has(joint));
    return { mood: 'unreal', reach: leads ? 'sentence' : 'phrase' };
  }
  if (joints.includes('where')) return { mood: 'unreal', reach: 'phrase' };
  const [verb, next] = words;
  const commands = verb && next && IMPERATIVES.has(verb.text) && !AUXILIARIES.has(next.text);
  // "make test passes" and "Run finished" open with a noun.
  const isNoun = /^(?:test|lint|build|check|after|on|\w+ed|passes|succeeds|results?)$/.test(next?.text ?? '');
  return commands && !isNoun ? { mood: 'unreal', reach: 'complement' } : undefined;
}

function triggeredScope(words: Word[], index: number, current: Scope): Scope | undefined {
  const text = words[index]?.text ?? '';
  const previous = words[index - 1]?.text ?? '';
  const next = words[index + 1]?.text ?? '';
  if (current.mood === 'denied') {
    return text === 'that' || text === 'whether' || CITATIONS.has(text)
      ? { mood: 'denied', reach: 'complement' }
      : undefined;
  }
  if (text === 'no' || text === 'without') return undefined;
  if (NEGATIONS.has(text) || SHORTFALLS.has(text)) return { mood: 'denied', reach: 'phrase' };
  if (MODALS.has(text)) {
    const statesFact = /^c/.test(text) && (next === 'not' || next === 'confirm');
    return statesFact ? undefined : { mood: 'unreal', reach: 'phrase' };
  }
  if (CITATIONS.has(text) && previous === 'i') {
    return words[0]?.text === 'as' ? undefined : { mood: 'denied', reach: 'complement' };
  }
  if (text === 'sure' && (previous === 'made' || words.length === 1)) return undefined;
  if (text === 'asked' && previous === 'you' && next !== 'me' && next !== 'that') return undefined;
  const cites = (CITATIONS.has(text) && !isTool(previous)) || (REPORTING.has(text) && SOURCES.has(previous));
  const testsFor = next === 'that' && /^(?:checks|tests|confirms)$/.test(text);
  if (cites || testsFor || HEDGES.has(text) || INTENTIONS.has(text)) return { mood: 'unreal', reach: 'complement' };
  if (text === 'to' && INFINITIVES.has(next) && previous !== 'managed' && previous !== 'able') {
    return { mood: 'unreal', reach: index === 0 || previous === 'is' ? 'complement' : 'clause' };
  }
  return undefined;
}

function isElsewhere(words: Word[]): boolean {
  if (words.some(({ text }) => text === 'now')) return false;
  return words.some(({ text, mood }, index) => {
    const next = words[index + 1]?.text ?? '';
    // "before committing" orders the agent's own steps, and "the earlier bug" is an adjective.
    if (text === 'before')
      return !next.endsWith('ing') && !/^(?:commit|push)/.test(words[index + 2]?.text ?? '') && !isReportOfOwn(words);
    return (
      mood === 'fact' &&
      ELSEWHERE.has(text) &&
      !isReportOfOwn(words) &&
      !/^(?:the|my|an)$/.test(words[index - 1]?.text ?? '') &&
      words.every((word) => word.mood === 'fact')
    );
  });
}

function isReportOfOwn(words: Word[]): boolean {
  return /^(?:fixed|added|wrote)$/.test(words[words[0]?.text === 'i' ? 1 : 0]?.text ?? '');
}

/** "Committed: no", or a row such as "| Lint passes | ❌ |". */
function isAnsweredNo({ joints, words }: Clause): boolean {
  const labelled = joints.some((joint) => LABEL_JOINTS.has(joint));
  return labelled && (allIn(words, DENIALS) || (words[0]?.text === '✗' && joints.includes(':')));
}

function allIn(words: Word[], wanted: Lexicon): boolean {
  return words.every(({ text }) => wanted.has(text));
}

/** In "Tests pass, shall I commit?" only the second clause asks. */
function questionStart(clauses: Clause[]): number {
  return Math.max(
    0,
    clauses.findIndex(({ words }) => QUESTION_OPENERS.has(words[0]?.text ?? '')),
  );
}

function setMood(clauses: Clause[], mood: Mood): void {
  for (const word of clauses.flatMap(({ words }) => words)) {
    if (word.mood !== 'unreal') word.mood = mood;
  }
}
