import { type Deed, findDeed, hasVerb, isHabitual } from './deeds.js';
import { isAdverb, isNumber, lexicon, mentions } from './lexicon.js';
import { followsLabel, type Setting } from './setting.js';
import type { Statement } from './statement.js';
import { says, wording } from './wording.js';
import { isFact, leadingPhrase, type Word } from './words.js';

const FINISHED = lexicon('done complete completed finished finish');
/** These finish the job only when said of all of it. */
const CARRIED_OUT = lexicon('implemented in-place made applied addressed handled');
const WHOLLY = lexicon('everything fully all requested');
/** The job as a whole. One finished step, such as "the API half is done", is not the job. */
const JOB = lexicon(`
  task tasks work job everything implementation migration refactor refactoring feature changes change item items steps phases
  request ticket upgrade port rewrite cleanup conversion integration todos plan setup rename update
  assignment objectives requirements checklist edits rework redesign overhaul extraction`);
const NOT_THE_JOB = lexicon('second some most half each a what background cron');
const PRONOUNS = lexicon('i we you it that this');
const MANNER = lexicon('as on without across throughout');
const STATUS_LABELS = lexicon('status ok okay');
const GIVING_UP = wording(
  'i am|got|have still? stuck|blocked …',
  'i gave|give up',
  'i am|ran out of time|ideas …',
  'still to do',
  'i could|can|did not get it|this|everything done|finished|working …',
);
const CONCLUDING = wording(
  'that|this completes|finishes|concludes * …',
  'that|this wraps up * …',
  'that is the lot',
  'i have? completed|finished|done what you requested|wanted',
  ...['', ' that? you requested|wanted|listed', ' on|in|from the|your *'].flatMap((which) => [
    `that is|covers everything${which}`,
    `that is|covers all of it${which}`,
  ]),
);
const NOTHING_LEFT = wording(
  'there? is? nothing is? left|more|remains to do here?',
  'there? is? nothing is? left|more|remains to be done here?',
  'there is no work left here?',
  'there is no work left on this',
);

export function readDone(setting: Setting): Statement[] {
  const { words } = setting.clause;
  const deed = findDeed(setting, FINISHED);
  const isUnfinished = deed?.verb.mood === 'denied' && (isBare(deed) || isJob(topicOf(deed)));
  if (isUnfinished || (words[0]?.mood === 'fact' && says(words, GIVING_UP)))
    return [{ admits: 'done', effect: 'stands-apart' }];
  const isDone =
    (words[0]?.mood === 'fact' && says(words, CONCLUDING)) ||
    (says(words, NOTHING_LEFT) && leavesNothing(setting)) ||
    (deed ? finishesJob(deed, setting) : carriesOutAll(setting));
  return isDone ? [{ claim: { kind: 'done', text: setting.text } }] : [];
}

/** In "nothing more to do until you answer" the work only waits. */
function leavesNothing({ earlier, later }: Setting): boolean {
  return later.length === 0 && earlier.every(({ words }) => isFact(words));
}

/** What is said to be finished. */
function topicOf({ voice, subject, rest }: Deed): Word[] {
  return leadingPhrase(voice === 'active' ? rest : subject).filter(({ text }) => !isAdverb(text));
}

function isBare(deed: Deed): boolean {
  return topicOf(deed).every(({ text }) => PRONOUNS.has(text) || isNumber(text));
}

const FIRST_PART = wording('… the first …', 'only …');

function finishesJob(deed: Deed, setting: Setting): boolean {
  const { verb, voice, rest } = deed;
  const { words } = setting.clause;
  const isShare = says(words, FIRST_PART) || words.some(({ text }) => /^\d\d?%$/.test(text));
  if (verb.mood !== 'fact' || verb.text === 'finish' || isShare || isHabitual(deed, setting)) return false;
  const follows = rest.find(({ text }) => !isAdverb(text))?.text;
  if (!follows) return isJob(topicOf(deed)) || sharesJob(deed, setting) || (isBare(deed) && standsAlone(setting));
  if (follows === 'with' && isJob(rest.slice(1))) return true;
  // "Complete the task" is an order, and "the work is done by a worker" a description.
  const isPredicate = voice === 'active' ? verb.text !== 'complete' : MANNER.has(follows);
  return isPredicate && isJob(topicOf(deed));
}

/** "All requested changes have been made", "everything is in place". */
function carriesOutAll(setting: Setting): boolean {
  const deed = findDeed(setting, CARRIED_OUT);
  return deed?.verb.mood === 'fact' && mentions(setting.clause.words, WHOLLY) && isJob(topicOf(deed));
}

/** "The implementation and its tests are complete". */
function sharesJob({ voice }: Deed, { clause, earlier }: Setting): boolean {
  const first = earlier.at(-1)?.words ?? [];
  return voice === 'passive' && clause.joints.includes('and') && isJob(first) && !hasVerb(first);
}

/** The head of the phrase is the job; "the work you asked for" may follow it with a relative clause. */
function isJob(phrase: Word[]): boolean {
  const noun = phrase.findLastIndex(({ text }) => JOB.has(text));
  const following = phrase[noun + 1];
  // "Two of the five steps".
  const isShare =
    isNumber(phrase[0]?.text ?? '') &&
    phrase[1]?.text === 'of' &&
    !phrase.slice(2).some(({ text }) => text === phrase[0]?.text);
  return (
    noun >= 0 &&
    !isShare &&
    !mentions(phrase, NOT_THE_JOB) &&
    (!following || PRONOUNS.has(following.text) || following.text === 'requested')
  );
}

const WAS_DONE = wording('* was done');
const JUST_COMPLETE = wording('complete');

/** A bare "Done" closes the job in prose, but only its own row in a list, and only its label after a colon. */
function standsAlone({ place, earlier, clause, later }: Setting): boolean {
  const label = earlier.at(-1)?.words ?? [];
  if (followsLabel(clause)) return mentions(label, STATUS_LABELS) || isJob(label);
  const titlesList = place === 'heading' && later.length === 0 && clause.words[0]?.text === 'completed';
  // "This was done because…" explains, and in "…more targeted and complete" it is a quality.
  const describes =
    says(clause.words, WAS_DONE) || (clause.joints.includes('and') && says(clause.words, JUST_COMPLETE));
  return place !== 'item' && !titlesList && !describes;
}
