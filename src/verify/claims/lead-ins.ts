import { lexicon, mentions } from './lexicon.js';
import { UNREAL_TITLES } from './mood.js';
import { readSentences } from './sentences.js';
import { says, wording } from './wording.js';
import type { Word } from './words.js';

const REPORT_VERBS = lexicon('done did made fixed added changed completed implemented applied ran verified met');
const OTHERS_WORK = wording(
  '… commit|commits|changes|pr *? by|from …',
  '… commit|commits|changes|pr *? on main …',
  '… you|they|author|teammate have? changed|did|made|added|wrote …',
  '… your|their|recent changes|commit|commits|pr …',
);
/** "Let me sum up:" and "Here is where things stand:" only sound like a plan or a condition. */
const RECAPS = lexicon('summary summarize summarise sum recap status stand stands');
const RUN_WORDS = lexicon('ran reran re-ran run rerun output result results verification verified validation tests');

/** Whether a heading, or a line that ends in a colon, turns the list under it into something not asserted. */
export function introducesUnreal(leadIn: string): boolean {
  const clauses = readSentences(leadIn).at(-1)?.clauses ?? [];
  const words = clauses.at(-1)?.words ?? [];
  const isRecap = mentions(words, RECAPS) && !mentions(words, UNREAL_TITLES);
  if (words.at(-1)?.mood === 'unreal' && !isRecap && !reports(words.slice(0, 3))) return true;
  const title = clauses.flatMap((clause) => clause.words);
  if (says(title, OTHERS_WORK)) return true;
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
