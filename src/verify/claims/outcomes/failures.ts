import { DETERMINERS, isNumber, isOneOf, lexicon, mentions } from '../lexicon.js';
import { says, wording } from '../wording.js';
import type { Spot } from '../words.js';
import { FAIL_WORDS, PASS_VERBS, type Rule, TROUBLE } from './outcome.js';

/** Before or after a failure, these show that it is over, or staged: "was failing", "fails without the fix". */
const OVER_BEFORE = lexicon('was were had fixed resolved that cleared removed');
const OVER_AFTER = lexicon(PASS_VERBS, 'green without fixed resolved');
const PERSISTENCE = lexicon('still pre-existing remain remains');
/** "Now fails on warnings" describes a feature. */
const BY_DESIGN = wording('… now fails on|with|fast|early|loudly …');

/** "the build fails", "3 failed", "9 errors". In "the failing test" the word only names. */
export function failure({ text, mood, previous, before, after, words }: Spot): ReturnType<Rule> {
  if (mood !== 'fact' || !TROUBLE.has(text) || text.startsWith('warning')) return undefined;
  const isOver = (mentions(before, OVER_BEFORE) && previous !== 'already') || mentions(after, OVER_AFTER);
  if (isOver || says(words, BY_DESIGN)) return undefined;
  const counted = before.slice(-3).some((word) => isNumber(word.text) && word.text !== '0');
  const names = previous === 'no' || (DETERMINERS.has(previous) && previous !== 'all' && previous !== 'both');
  const stated = FAIL_WORDS.has(text) ? !names : counted || mentions(words, PERSISTENCE);
  const implies = counted && text.startsWith('fail') ? 'tests' : undefined;
  return stated ? { result: 'failed', takesObject: true, implies } : undefined;
}

const RUNNING = lexicon(`
  run ran rerun re-run executed execute attempted verified verify checked tested tried confirm confirmed get reached started`);

/** "did not run the tests", "I skipped the build", and the elliptical "but the tests don't". */
export function omission({ text, mood, next, words }: Spot): ReturnType<Rule> {
  if (text === 'skipped' && !words.some((word) => isNumber(word.text))) return { result: 'not-run', takesObject: true };
  if (mood !== 'denied') return undefined;
  if (RUNNING.has(text)) {
    return {
      result: 'not-run',
      takesObject: true,
      implies: text === 'tested' || next === 'anything' ? 'tests' : undefined,
    };
  }
  // "✗ not run" and "✗ skipped" tell of no failure.
  if (text === '✗' && (mentions(words, RUNNING) || next === 'skipped')) return undefined;
  return text === '✗' || (isOneOf(text, 'not neither') && !next) ? { result: 'failed', takesObject: true } : undefined;
}
