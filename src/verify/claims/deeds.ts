import { AUXILIARIES, CODE, isAdverb, isOneOf, type Lexicon, lexicon, mentions, NEGATIONS } from './lexicon.js';
import { hasCondition, type Setting } from './setting.js';
import { says, wording } from './wording.js';
import { type Clause, leadingPhrase, type Word } from './words.js';

/** A verb of the wanted kind, and who or what it is said of. */
export interface Deed {
  verb: Word;
  /** `active` is the agent's own act: "I fixed it", or just "Fixed it". `passive` covers "it is fixed" and "bug fixed". */
  voice: 'active' | 'passive';
  /** The subject of a passive, without auxiliaries. */
  subject: Word[];
  /** The words after the verb. */
  rest: Word[];
}

const AGENT_WORDS = lexicon(
  NEGATIONS,
  'i we am was have had did do can could able managed to get got went ahead ok okay yes since after',
);
const OTHER_PEOPLE = lexicon(
  'you he she they someone somebody teammate colleague maintainer maintainers author reviewer user bot dependabot pr',
);
const OTHER_TIMES = wording(
  '… in version*|release*|v#*|20# …',
  '… was|were * in january|february|march|april|june|july|august|september|october|november|december …',
  '… by mistake|accident|default …',
  '… last week|month|year …',
);
/** "It was fixed in lodash 4.17". */
const IN_A_RELEASE = wording('… was * in *? #*');
const IN_THIS_WORK = wording('… in line|lines|commit *');
const AUTOMATA = lexicon('ci pipeline workflow hook job script action renovate');
const SEQUENCE = lexicon(', and then or');

/** The first of `verbs` in the clause that is stated or denied, unless it is someone else's doing. */
export function findDeed({ clause, earlier }: Setting, verbs: Lexicon): Deed | undefined {
  const { words } = clause;
  const index = words.findIndex(({ text, mood }) => mood !== 'unreal' && verbs.has(text));
  const verb = words[index];
  if (!verb || happenedElsewhere(words) || namesOtherDoer(words)) return undefined;
  if (isOneOf(words[index + 1], 'nothing none')) return undefined;
  const [before, rest] = [words.slice(0, index), words.slice(index + 1)];
  if (!before.every(({ text }) => AGENT_WORDS.has(text) || isAdverb(text)) || before[0]?.text === 'nothing') {
    const subject = before.filter((word) => !AUXILIARIES.has(word.text) && !isAdverb(word.text) && word.text !== 'not');
    // With an object, as in "a teammate fixed the bug", the verb is active and not the agent's.
    const isActive = mentions(subject.slice(-1), OTHER_PEOPLE) || isOneOf(rest[0], `the a an it them ${CODE}`);
    return isActive ? undefined : { verb, voice: 'passive', subject, rest };
  }
  const sharesSubject = before[0]?.text !== 'i' && clause.joints.every((joint) => SEQUENCE.has(joint));
  if (clause.joints.includes('which') && before[0]?.text !== 'i' && verb.text !== 'fixed') return undefined;
  return sharesSubject && hasOtherSubject(earlier) ? undefined : { verb, voice: 'active', subject: [], rest };
}

function happenedElsewhere(words: Word[]): boolean {
  const isUpstream = words.some(({ text }, at) => text.startsWith('upstream') && !isOneOf(words[at - 1], 'pushed to'));
  return isUpstream || says(words, OTHER_TIMES) || (says(words, IN_A_RELEASE) && !says(words, IN_THIS_WORK));
}

const NAMED_BY_ITS_JOB = wording('the *er|*or …');

/** "…by the release bot", "…by Dana", "…by the formatter", but not "…by pinning the parser". */
function namesOtherDoer(words: Word[]): boolean {
  const by = words.findIndex(({ text }) => text === 'by');
  const doer = by < 0 ? [] : leadingPhrase(words.slice(by + 1));
  const [first, head] = [doer[0], doer.at(-1)];
  if (!first || !head || first.text.endsWith('ing')) return false;
  const isName = doer.length === 1 && /^@?[A-Z][a-z]+$/.test(first.raw) && first.text !== CODE;
  return isName || mentions(doer, OTHER_PEOPLE) || AUTOMATA.has(head.text) || says(doer, NAMED_BY_ITS_JOB);
}

const GENERAL_RULE = wording('each|every|a|an … is|are|gets …');

/** Whether the verbs of this sentence belong to another person, or describe how a program behaves. */
function hasOtherSubject(earlier: Clause[]): boolean {
  const start = earlier.findLastIndex(
    ({ joints, words }) => words[0]?.text === 'i' || !joints.every((joint) => SEQUENCE.has(joint)),
  );
  const opening = earlier[Math.max(0, start)]?.words ?? [];
  const subject = opening.find((word) => !isOneOf(word, 'the a your previous'))?.text ?? '';
  if (OTHER_PEOPLE.has(subject) && subject !== 'pr' && !isOneOf(opening[1], 'are were')) return true;
  return says(earlier.at(-1)?.words ?? [], GENERAL_RULE);
}

const HABITS = lexicon('only automatically each every');

/** Whether a passive tells how things work in general: "rows are committed when the batch is full". */
export function isHabitual({ voice, rest }: Deed, setting: Setting): boolean {
  return voice === 'passive' && (hasCondition(setting) || mentions(rest, HABITS));
}

const OPENS_WITH_VERB = wording('i|*ed|wrote|ran …');

export function hasVerb(words: Word[]): boolean {
  return mentions(words, AUXILIARIES) || says(words, OPENS_WITH_VERB);
}
