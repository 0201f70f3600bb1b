import { readSentences } from './sentences.js';
import { lexicon, type Word } from './words.js';

/** Nouns and adjectives that title what is wanted, planned or cited, not what is so. */
const UNREAL_TITLES = lexicon(`
  plan plans planned next todo todos remaining outstanding pending follow-up follow-ups followups future later
  recommendation recommendations recommended suggestion suggestions suggested proposal proposed option options
  alternatives criteria definition requirements required prerequisites goal goals objective objectives expected
  instructions usage example examples template draft before needed flow workflow scenario`);
const REPORT_VERBS = lexicon('done did made fixed added changed completed implemented applied ran verified met');
const RUN_WORDS = lexicon('ran reran re-ran run rerun output result results verification verified validation tests');

/** Whether a heading, or a line that ends in a colon, turns the list under it into something not asserted. */
export function introducesUnreal(leadIn: string): boolean {
  const clauses = readSentences(leadIn).at(-1)?.clauses ?? [];
  const words = clauses.at(-1)?.words ?? [];
  if (words.at(-1)?.mood === 'unreal' && !reports(words.slice(0, 3))) return true;
  const title = clauses.flatMap((clause) => clause.words);
  if (reports(title)) return title.some((word) => word.mood === 'denied' && REPORT_VERBS.has(word.text));
  return title.some(
    ({ text }, index) => UNREAL_TITLES.has(text) || (text === 'to' && (index === 0 || index === title.length - 2)),
  );
}

/** Whether a code block after this line is the output of a run that the agent made on the final code. */
export function introducesOwnRun(leadIn: string): boolean {
  const words = readSentences(leadIn).flatMap(({ clauses }) => clauses.flatMap((clause) => clause.words));
  return words.some(({ text }) => RUN_WORDS.has(text)) && words.every(({ mood }) => mood === 'fact');
}

function reports(words: Word[]): boolean {
  return words.some(({ text }) => REPORT_VERBS.has(text));
}
