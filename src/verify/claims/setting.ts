import { CONDITIONS } from './lexicon.js';
import type { Line } from './markdown.js';
import type { Sentence } from './sentences.js';
import type { Clause } from './words.js';

/** A clause, with what the rules need to know of its surroundings. */
export interface Setting {
  /** The whole sentence. */
  text: string;
  place: Line['place'];
  clause: Clause;
  earlier: Clause[];
  later: Clause[];
}

export function settingsOf({ text, clauses }: Sentence, place: Line['place']): Setting[] {
  return clauses.map((clause, index) => ({
    text,
    place,
    clause,
    earlier: clauses.slice(0, index),
    later: clauses.slice(index + 1),
  }));
}

/** "…pass if Redis is up". After a comma, "…, if you want to merge" opens a new thought instead. */
export function hasCondition({ later: [next] }: Setting): boolean {
  return next?.joints.length === 1 && CONDITIONS.has(next.joints[0] ?? '') && next.words[0]?.mood === 'unreal';
}

/** Whether the clause is the value of a label, as in "`a.ts` — added retries". */
export function followsLabel({ joints }: Clause): boolean {
  return joints.some((joint) => joint === ':' || joint === '—' || joint === '(');
}
