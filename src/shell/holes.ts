/** Where data came from. The shell knows of variables; its machine may add kinds of its own. */
export type Origin = { kind: 'variable'; name: string } | { kind: 'environment'; only?: RegExp; except?: RegExp };

/** A part of a text that reading the command does not reveal. */
export interface Hole<O = unknown> {
  /** How it was written, such as `$DIR` or `$(git branch)`. */
  source: string;
  origins?: readonly O[];
  /** The lines of a stream, or the values that a word may have. Called only when needed, as it may look at the disk. */
  values?: (() => readonly string[] | undefined) | undefined;
  /** `unset`: a variable that may be empty. `glob`: a wildcard. `word`: never empty and never a path, like `$$`. */
  kind?: 'unset' | 'glob' | 'word';
  /** Its values are names of files that git tracks. */
  tracked?: boolean;
}

// Unicode sets these two aside for a program's internal use.
const OPEN = '\uFDD0';
const CLOSE = '\uFDD1';
const MARK = /\uFDD0(\d+)\uFDD1/g;
const MAX_CANDIDATES = 20_000;

export function isKnown(text: string): boolean {
  return !text.includes(OPEN);
}

export function linesOf(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => line !== '');
}

/**
 * Every value in the shell is a plain string, in which a short mark stands for each unknown part. A mark survives
 * concatenation, pipes, files and being parsed again by `sh -c`, and takes the origins of its data along.
 */
export class Holes<O = unknown> {
  readonly #holes: Hole<O>[] = [];
  readonly #values = new Map<Hole<O>, readonly string[] | undefined>();

  add(hole: Hole<O>): string {
    return `${OPEN}${this.#holes.push(hole) - 1}${CLOSE}`;
  }

  /** Unknown text that was computed from `inputs`. */
  derived(source: string, ...inputs: string[]): string {
    return this.add({ source, origins: inputs.flatMap((input) => this.origins(input)) });
  }

  /** One of several values. */
  choice(source: string, values: readonly string[]): string {
    const distinct = [...new Set(values)];
    if (distinct.length === 1) return distinct[0] ?? '';
    return this.add({ source, values: () => distinct, origins: distinct.flatMap((value) => this.origins(value)) });
  }

  /** Any one of the lines of `text`, or of its words. */
  anyOf(text: string, unit: 'line' | 'word'): string {
    const split = (line: string): string[] => (unit === 'line' ? [line] : line.split(/\s+/).filter(Boolean));
    return this.add({
      source: this.show(text.trim()),
      origins: this.origins(text),
      values: () => this.lines(text).flatMap(split),
      tracked: this.isTrackedList(text),
    });
  }

  within(text: string): Hole<O>[] {
    if (isKnown(text)) return [];
    return (text.match(MARK) ?? []).map((mark) => this.#at(mark.slice(OPEN.length, -CLOSE.length)));
  }

  /** Whether there is nothing to the text but holes. */
  isAllUnknown(text: string): boolean {
    return !isKnown(text) && text.replace(MARK, '').trim() === '';
  }

  isTrackedList(text: string): boolean {
    return this.within(text).some((hole) => hole.tracked);
  }

  origins(text: string): O[] {
    return isKnown(text) ? [] : [...new Set(this.within(text).flatMap((hole) => hole.origins ?? []))];
  }

  replace(text: string, replacement: (hole: Hole<O>, mark: string) => string): string {
    return isKnown(text) ? text : text.replace(MARK, (mark, index: string) => replacement(this.#at(index), mark));
  }

  /** For people, and for matching by name: each hole as it was written. */
  show(text: string): string {
    return this.replace(text, (hole) => hole.source);
  }

  /** A stream with everything filled in that can be found out. */
  reveal(text: string): string {
    return this.replace(text, (hole, mark) => {
      const lines = this.#valuesOf(hole);
      return lines ? this.reveal(lines.join('\n')) : mark;
    });
  }

  lines(text: string): string[] {
    return linesOf(text).flatMap((line) => this.candidates(line));
  }

  /** Every value that a word may have. Holes that cannot be filled stay; one that may be empty is also tried so. */
  candidates(word: string): string[] {
    if (isKnown(word)) return [word];
    let found = [''];
    for (const [index, piece] of word.split(MARK).entries()) {
      const options = index % 2 === 0 ? [piece] : this.#optionsFor(piece);
      if (found.length * options.length > MAX_CANDIDATES) return [word];
      found = found.flatMap((start) => options.map((option) => start + option));
    }
    return [...new Set(found)];
  }

  #optionsFor(index: string): string[] {
    const hole = this.#at(index);
    const mark = `${OPEN}${index}${CLOSE}`;
    return (
      this.#valuesOf(hole)?.flatMap((value) => this.candidates(value)) ?? (hole.kind === 'unset' ? ['', mark] : [mark])
    );
  }

  #valuesOf(hole: Hole<O>): readonly string[] | undefined {
    if (hole.values && !this.#values.has(hole)) this.#values.set(hole, hole.values());
    return this.#values.get(hole);
  }

  #at(index: string | undefined): Hole<O> {
    return this.#holes[Number(index)] ?? { source: '?' };
  }
}
