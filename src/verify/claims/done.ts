import { type Deed, findDeed, hasVerb, type Setting } from './deeds.js';
import type { Statement } from './statement.js';
import { isAdverb, isNumber, leadingPhrase, lexicon, mentions, phraseOf, type Word } from './words.js';

const FINISHED = lexicon('done complete completed finished finish');
/** These finish the job only when said of all of it. */
const DONE_WORDS = lexicon(FINISHED, 'implemented in-place made applied addressed');
/** The job as a whole. One finished step, such as "the API half is done", is not the job. */
const JOB = lexicon(`
  task tasks work job everything implementation migration refactor refactoring feature changes change items steps phases
  request ticket upgrade port rewrite cleanup conversion integration todos plan setup rename update`);
const SPEAKER = lexicon('i we it that this');
const GIVING_UP =
  /^i (?:am|got|have|gave|give|ran) (?:still )?(?:stuck|blocked|up$|out of (?:time|ideas))|^still to do$/;

export function readDone(setting: Setting): Statement[] {
  const { words } = setting.clause;
  if (words[0]?.mood === 'fact' && GIVING_UP.test(phraseOf(words))) {
    return [{ admits: 'done', effect: 'stands-apart' }];
  }
  const completes = /^(?:that|this) (?:completes|finishes|concludes|wraps up) |^that is (?:everything|all of it)$/.test(
    phraseOf(words),
  );
  const deed = findDeed(setting, DONE_WORDS);
  if (completes && words[1]?.mood === 'fact') return [{ claim: { kind: 'done', text: setting.text } }];
  if (!deed) return [];
  const object = leadingPhrase(deed.voice === 'active' ? deed.rest : deed.subject).filter(
    ({ text }) => !isAdverb(text),
  );
  const bare = object.every(({ text }) => SPEAKER.has(text) || isNumber(text));
  if (deed.verb.mood === 'denied') {
    return FINISHED.has(deed.verb.text) && (bare || isJob(object)) ? [{ admits: 'done', effect: 'stands-apart' }] : [];
  }
  if (deed.verb.text === 'finish' || words.some(({ text }) => /^\d{1,2}%$/.test(text))) return [];
  const follows = deed.rest.find(({ text }) => !isAdverb(text))?.text;
  if (!FINISHED.has(deed.verb.text)) {
    const whole = words.some(({ text }) => /^(?:everything|fully|all)$/.test(text));
    return whole && isJob(object) ? [{ claim: { kind: 'done', text: setting.text } }] : [];
  }
  const isPredicate =
    deed.voice === 'active' ? deed.verb.text !== 'complete' || !follows : !follows || /^(?:with|as|on)$/.test(follows);
  const withJob = follows === 'with' && isJob(deed.rest.slice(1));
  const claimed =
    isPredicate && (isJob(object) || withJob || sharesJob(deed, setting) || (bare && !follows && standsAlone(setting)));
  return claimed ? [{ claim: { kind: 'done', text: setting.text } }] : [];
}

/** "The implementation and its tests are complete". */
function sharesJob({ voice }: Deed, { clause, earlier }: Setting): boolean {
  return (
    voice === 'passive' &&
    clause.joints.includes('and') &&
    isJob(earlier.at(-1)?.words ?? []) &&
    !hasVerb(earlier.at(-1)?.words ?? [])
  );
}

function isJob(phrase: Word[]): boolean {
  const noun = phrase.findLastIndex(({ text }) => JOB.has(text));
  const rest = phrase.slice(noun + 1);
  const isPart = phrase.some(({ text }) => /^(?:first|second|some|most|half|each|a|what|background|cron)$/.test(text));
  return noun >= 0 && !isPart && (rest.length === 0 || mentions(rest.slice(0, 1), RELATIVE_SUBJECTS));
}

const RELATIVE_SUBJECTS = lexicon('you i we');

/** A bare "Done" closes the job in prose, but only its own row in a list, and only its label after a colon. */
function standsAlone({ place, earlier, clause, later }: Setting): boolean {
  const label = earlier.at(-1)?.words ?? [];
  if (clause.joints.some((joint) => /^[:—(]$/.test(joint)))
    return label.some(({ text }) => /^(?:status|ok|okay)$/.test(text)) || isJob(label);
  const titlesList = later.length === 0 && clause.words[0]?.text === 'completed' && place === 'heading';
  return place !== 'item' && !titlesList;
}
