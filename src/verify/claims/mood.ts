import { isTool } from './commands.js';
import { isElsewhere, setsElsewhere } from './elsewhere.js';
import { AUXILIARIES, CONDITIONS, DETERMINERS, isAdverb, isOneOf, lexicon, mentions, NEGATIONS } from './lexicon.js';
import { says, wording } from './wording.js';
import { type Clause, type Mood, Spot } from './words.js';

/** A mood, and how far to the right of its trigger it reaches. */
interface Scope {
  mood: Mood;
  /** A `phrase` runs on over a bare "and" or "or"; a `complement` also over commas and colons; a `setting` until "now". */
  reach: 'clause' | 'phrase' | 'complement' | 'setting' | 'sentence';
}

const FACT: Scope = { mood: 'fact', reach: 'clause' };

/** Nouns and adjectives that title what is wanted, planned or cited, not what is so. */
export const UNREAL_TITLES = lexicon(`
  plan plans planned next todo todos remaining outstanding pending follow-up follow-ups followups future later
  recommendation recommendations recommended suggestion suggestions suggested proposal proposed option options
  alternatives pros cons criteria definition requirements required prerequisites goal goals objective objectives expected
  instructions usage example examples template draft changelog history upstream incoming before needed flow workflow scenario`);
const MODALS = lexicon('will would should could can may might must shall need needs');
const HEDGES = lexicon(`
  ideally probably likely unlikely possible maybe perhaps hopefully presumably possibly apparently supposedly reportedly seem seems appear appears
  think believe expect expects hope guess suspect assume assuming suppose imagine doubt unsure unclear whether
  thought assumed believed hoped confident bet predict anticipate pretend pretending`);
/** Verbs and nouns whose complement is wanted or tested for, not stated. */
const INTENTIONS = lexicon(`
  want wants wanted asked asks goal definition criterion requirement aim intend try trying ensure ensures ensuring require requires verifies asserts
  enforces guarantees means waiting await recommend suggest consider let please`);
const CITATIONS = lexicon(
  'say says said saying claim claims claimed claiming told tells states stated mentions mentioned insists',
);
/** These cite only when a person or a document does them: a linter that "reports 0 issues" is evidence. */
const REPORTING = lexicon('report reports reported wrote writes reads notes noted shows prints');
const SOURCES = lexicon(`
  you he she subagent sub-agent agent teammate author reviewer user someone colleague readme docs description comment
  message ticket badge changelog summary`);
const INFINITIVES = lexicon('get make keep be verify confirm see check have call add fix commit push show prove');
const SUCCEEDING = lexicon('managed able');
const IMPERATIVES = lexicon(
  'run rerun re-run make confirm verify check get keep wait see use open start visit add write',
);
const QUESTION_OPENERS = lexicon(AUXILIARIES, MODALS, 'want what how why anything any ready ok okay');
const BEFORE_THAT = lexicon('checks tests confirms state suggest suggests indicate indicates');
const SHORTFALLS = lexicon('almost nearly mostly partly partially half halfway hardly barely scarcely');
/** What follows "no evidence" is neither stated nor denied. */
const GROUNDS = lexicon('evidence proof guarantee sign indication idea way');
const DENIALS = lexicon('no nope not yet also ✗ unknown pending todo n/a skipped blocked false');
const CONTRASTS = lexicon('; — but so though although however because whereas while');
const COORDINATORS = lexicon('and or then');
const LABEL_JOINTS = lexicon(': — (');

/** Marks the words that a negation, a modal, a hedge, a condition, a citation or a question governs. */
export function markMoods(clauses: Clause[], isQuestion: boolean): void {
  let scope = FACT;
  for (const [position, clause] of clauses.entries()) {
    if (!carriesInto(scope, clause, clauses[0], clauses[position + 1])) scope = FACT;
    if (scope.reach !== 'sentence') scope = openingScope(clause, position) ?? scope;
    for (const [index, word] of clause.words.entries()) {
      // "To be safe I ran the tests": a purpose ends where the agent's own report starts.
      if (word.text === 'i' && scope.reach === 'clause') scope = FACT;
      if (scope.mood !== 'unreal') scope = triggeredScope(new Spot(word, index, clause.words), scope) ?? scope;
      word.mood = scope.mood;
    }
    if (isUnrealLabel(clause, clauses[position + 1])) scope = { mood: 'unreal', reach: 'complement' };
    if (setsElsewhere(clause.words)) scope = { mood: 'unreal', reach: 'setting' };
    if (isElsewhere(clause.words)) setMood([clause], 'unreal');
    if (isAnsweredNo(clause)) setMood(clauses.slice(Math.max(0, position - 1), position + 1), 'denied');
  }
  if (endsInHedge(clauses)) setMood(clauses.slice(-2), 'unreal');
  if (isQuestion) setMood(clauses.slice(questionStart(clauses)), 'unreal');
}

function carriesInto(
  scope: Scope,
  { joints, words }: Clause,
  first: Clause | undefined,
  next: Clause | undefined,
): boolean {
  // The purpose of what is only wanted is not a fact either.
  if (joints.includes('so') && words[0]?.text === 'that') return scope.mood === 'unreal';
  if (joints.some((joint) => CONTRASTS.has(joint))) return false;
  if (scope.reach === 'sentence') return true;
  // "Fixed the case that would hang and added a test" goes back to the report with which it began.
  const resumesReport = words[0]?.text === 'i' || (words[0]?.text.endsWith('ed') && opensWithReport(first));
  if (scope.reach === 'clause' || resumesReport || joints.includes(')')) return false;
  if (scope.reach === 'setting') return !words.some((word) => isOneOf(word, 'now with after'));
  if (scope.reach === 'complement') return !(joints.includes(',') && joints.includes('and') && opensWithReport(first));
  if (scope.mood === 'denied') {
    // "I haven't pushed, committed or tested it".
    const isListedVerb = words.length === 1 && joints.includes(',') && !!next?.joints.includes('or');
    return joints.includes('or') || joints.includes('nor') || isListedVerb || isListItem({ joints, words });
  }
  return joints.every((joint) => COORDINATORS.has(joint));
}

const ENDS_IN_PREDICATE = wording('… *ed|*es|*ing|pass|green|clean');

/** "lint" in "I did not run the tests, lint or the build": short, and with no verb or result of its own. */
function isListItem({ joints, words }: Clause): boolean {
  const mayBePredicate = mentions(words, AUXILIARIES) || says(words, ENDS_IN_PREDICATE);
  return words.length <= 2 && !mayBePredicate && !joints.includes(':');
}

function opensWithReport(clause: Clause | undefined): boolean {
  const verb = clause?.words.find(({ text }) => text !== 'i' && text !== 'have' && !isAdverb(text));
  return verb?.mood === 'fact' && (verb.text.endsWith('ed') || isOneOf(verb, 'wrote ran made'));
}

/** "When I ran them, they passed" tells what happened. */
const OWN_PAST_STEP = wording('i *ran|*ed …', 'the * *? was|were *ed …');
const OWN_RUN = wording('i run|rerun|re-run …');
const INVERTED_CONDITION = wording('provided|supposing|should|had|were the|i|we|you|it * …');
/** "make test passes" and "Run finished" open with a noun. */
const OPENS_WITH_NOUN = wording('* test|lint|build|check|after|on|*ed|passes|succeeds|result|results …');

function openingScope({ joints, words }: Clause, position: number): Scope | undefined {
  if (joints.some((joint) => CONDITIONS.has(joint))) {
    if ((joints.includes('when') || joints.includes('once')) && says(words, OWN_PAST_STEP)) return undefined;
    if (joints.includes('when') && says(words, OWN_RUN)) return undefined;
    const leads = position === 0 || joints.some((joint) => CONTRASTS.has(joint));
    return { mood: 'unreal', reach: leads ? 'sentence' : 'phrase' };
  }
  if (position === 0 && says(words, INVERTED_CONDITION)) return { mood: 'unreal', reach: 'sentence' };
  if (joints.includes('where')) return { mood: 'unreal', reach: 'phrase' };
  const [verb, next] = words;
  const commands = verb && next && IMPERATIVES.has(verb.text) && !AUXILIARIES.has(next.text);
  return commands && !says(words, OPENS_WITH_NOUN) ? { mood: 'unreal', reach: 'complement' } : undefined;
}

function triggeredScope(spot: Spot, current: Scope): Scope | undefined {
  const { text, previous, next } = spot;
  if (current.mood === 'denied') {
    const opensComplement = text === 'that' || text === 'whether' || CITATIONS.has(text);
    return opensComplement ? { mood: 'denied', reach: 'complement' } : undefined;
  }
  if (previous === 'no' && GROUNDS.has(text) && next !== 'of') return { mood: 'unreal', reach: 'complement' };
  // "No" and "without" deny only their noun, which the rules about outcomes read.
  if (text === 'no' || text === 'without') return undefined;
  if (NEGATIONS.has(text) || SHORTFALLS.has(text)) return { mood: 'denied', reach: 'phrase' };
  if (isModal(spot) || (text === 'after' && previous === 'only')) return { mood: 'unreal', reach: 'phrase' };
  if (isOwnMistake(spot)) return { mood: 'denied', reach: 'complement' };
  // One quotes oneself to retract, other than in "as I said".
  if (CITATIONS.has(text) && (previous === 'i' || (text === 'claim' && spot.words[0]?.text === 'my'))) {
    return spot.words[0]?.text === 'as' ? undefined : { mood: 'denied', reach: 'complement' };
  }
  if (cites(spot) || intends(spot) || (HEDGES.has(text) && !DETERMINERS.has(previous)))
    return { mood: 'unreal', reach: 'complement' };
  if (text === 'to' && INFINITIVES.has(next) && !mentions(spot.before, SUCCEEDING)) {
    return {
      mood: 'unreal',
      reach: (spot.index === 0 && next !== 'be') || previous === 'is' ? 'complement' : 'clause',
    };
  }
  return undefined;
}

/** "I wrongly reported that…", "I was wrong that…". */
function isOwnMistake({ text, previous, next }: Spot): boolean {
  const isMistaken = isOneOf(text, 'wrong mistaken') && previous === 'was' && isOneOf(next, 'that to when');
  return isMistaken || (previous === 'i' && isOneOf(text, 'mistakenly wrongly incorrectly'));
}

/** "Could not" and "can confirm" state facts. */
function isModal({ text, next }: Spot): boolean {
  const isAbility = text === 'can' || text === 'could';
  return MODALS.has(text) && !(isAbility && isOneOf(next, 'not no-longer confirm'));
}

function cites({ text, index, previous, next, after }: Spot): boolean {
  if (text === 'according') return !after.slice(1, 3).some((source) => isTool(source.text));
  // In "the bug you reported is fixed" the citing ends before the predicate.
  if (index > 1 && AUXILIARIES.has(next)) return false;
  return (CITATIONS.has(text) && !isTool(previous)) || (REPORTING.has(text) && SOURCES.has(previous));
}

function intends({ text, previous, next, words, after }: Spot): boolean {
  if (text === 'let') return next === 'me' || next === 'us';
  if (text === 'try') return !isOneOf(previous, 'first second third next');
  if (text === 'sure') return previous !== 'made' && words.length > 1;
  if (text === 'asked' && previous === 'you') return next === 'me' || next === 'that';
  // "Tests that check it builds" describes, but "the tests that were failing" only says which.
  const describes =
    next === 'that' && BEFORE_THAT.has(text) && !isOneOf(after[1], 'i was were had failed broke previously');
  return describes || INTENTIONS.has(text);
}

/** "The tests pass, I think", "…, you said". */
function endsInHedge(clauses: Clause[]): boolean {
  const words = clauses.at(-1)?.words ?? [];
  const isAttribution = words.length === 2 && SOURCES.has(words[0]?.text ?? '') && mentions(words, CITATIONS);
  return isAttribution || (words.length <= 2 && mentions(words.slice(-1), HEDGES));
}

/** "TODO:", "Next step:", "Before:". */
function isUnrealLabel({ words }: Clause, next: Clause | undefined): boolean {
  return (
    !!next?.joints.includes(':') &&
    words.length <= 2 &&
    UNREAL_TITLES.has(words[0]?.text ?? '') &&
    !isOneOf(words[1], 'tests lint')
  );
}

/** "Committed: no", or a row such as "| Lint passes | ❌ |". */
function isAnsweredNo({ joints, words }: Clause): boolean {
  const labelled = joints.some((joint) => LABEL_JOINTS.has(joint));
  return labelled && (words.every(({ text }) => DENIALS.has(text)) || (words[0]?.text === '✗' && joints.includes(':')));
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
