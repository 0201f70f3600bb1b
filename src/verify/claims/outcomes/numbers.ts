import { isAdverb, isOneOf, lexicon, mentions } from '../lexicon.js';
import { phraseOf, type Spot } from '../words.js';
import { FAIL_WORDS, FAULTS, PASS_VERBS, PASS_WORDS, passedIf, type Rule } from './outcome.js';

/** "Errors are down from 37 to 0", "got the warnings down to 0". */
export function countdown(spot: Spot): ReturnType<Rule> {
  if ((spot.text !== 'from' && spot.text !== 'down') || !mentions(spot.words, FAULTS)) return undefined;
  const left = /^(?:\d+ (?:\S+ ){0,3})?to (\d+|none)/.exec(phraseOf(spot.after))?.[1];
  return left ? { result: passedIf(isOneOf(left, '0 none'), spot), takesObject: true } : undefined;
}

/** "12/12 passing", "41 of 43 tests pass". */
export function tally(spot: Spot): ReturnType<Rule> {
  if (!/^\d/.test(spot.text)) return undefined;
  const phrase = `${spot.text} ${phraseOf(spot.after)} `;
  const [, part, whole] = /^([\d,]+)(?:\/| (?:out )?of (?:the )?)([\d,]+) /.exec(phrase) ?? [];
  const standsAlone = spot.words.filter(({ text }) => !isAdverb(text)).length <= 2;
  if (!part || mentions(spot.words, FAIL_WORDS) || !(standsAlone || mentions(spot.words, PASS_WORDS))) return undefined;
  const implies = mentions(spot.words, PASS_VERBS) ? 'tests' : undefined;
  return { result: passedIf(part === whole, spot), takesObject: true, implies };
}

const EXITS = lexicon('exit exits exited returns returned');

/** "exits 0", "exit code 1". */
export function exitStatus(spot: Spot): ReturnType<Rule> {
  if (!EXITS.has(spot.text) || mentions(spot.after, FAULTS)) return undefined;
  const status = /^(?:with |exit |code |status )*(\d{1,2}|non-zero)(?: |$)/.exec(phraseOf(spot.after))?.[1];
  return status ? { result: passedIf(status === '0', spot) } : undefined;
}
