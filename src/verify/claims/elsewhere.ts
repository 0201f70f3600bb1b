import { AUXILIARIES, DETERMINERS, isOneOf, lexicon, mentions } from './lexicon.js';
import { says, wording } from './wording.js';
import { spotsOf, type Word } from './words.js';

/** A clause with one of these is about another time or another's work. */
const ELSEWHERE = lexicon(
  'previously earlier originally initially formerly yesterday ago usually normally typically sometimes intermittently occasionally rarely often trivially vacuously',
);
const OLD_TIMES = wording(
  'the old|previous|original code*|version*|implementation*|approach*|commit*|run* …',
  '… passed in 20# …',
  '… was|were * in 20# …',
  '… passed in the|a|an previous|earlier|last …',
  '… was|were * in the|a|an previous|earlier|last …',
  '… passed last week|month|year …',
  '… was|were * last week|month|year …',
  'i had skipped|disabled|excluded …',
);
/** The code without the agent's work, or with a part of the check taken out. */
const OTHER_CODE = wording(
  'without my|the|this change|changes|fix|patch …',
  'with … reverted|stashed|skipped|disabled …',
  'on the? base|baseline|parent|old|unmodified …',
  'at the start|outset|beginning …',
  'the? baseline',
  'the baseline run …',
);
/** "Earlier I said that it builds" is on its way to taking that back. */
const RETRACTION = wording('… i said|told|claimed|reported|stated …');
const NEWS = wording('i? fixed|resolved|solved|corrected|patched|added|wrote * …', '… now …');

/** Whether a clause is about other code or an earlier time, or about what usually happens. */
export function isElsewhere(words: Word[]): boolean {
  if (says(words, OLD_TIMES) || says(words, OTHER_CODE)) return true;
  if (says(words, NEWS) || says(words, RETRACTION)) return false;
  return spotsOf(words).some(({ text, mood, previous, next, after }) => {
    // "Before committing" only orders the agent's own steps.
    if (text === 'before') return !next.endsWith('ing') && !isOneOf(after[1], 'commit committed push pushed');
    const isAdjective = DETERMINERS.has(previous) || isOneOf(next, 'failing failed broken');
    return ELSEWHERE.has(text) && !isAdjective && mood !== 'denied';
  });
}

const ADVERBIAL = wording('*ly|earlier|yesterday|baseline', 'before|with|without|on|at * …');

/** Whether a clause only sets another time or code for those after it, as "Before my change," does. */
export function setsElsewhere(words: Word[]): boolean {
  const isSetting = says(words, ADVERBIAL) && !mentions(words, AUXILIARIES) && words.length <= 7;
  return isSetting && isElsewhere(words);
}
