/** Where data came from. The shell knows of variables; its machine may add kinds of its own. */
export type Origin = { kind: 'variable'; name: string } | { kind: 'environment'; only?: RegExp; except?: RegExp };

/**
 * How much of a list of files is wanted. With `unsaved`, a long list may leave out what is safely committed, which
 * spares a look at each file of a large repository.
 */
export type Reach = 'all' | 'unsaved';

/** A part of a text that reading the command does not reveal. */
export interface Hole<O = unknown> {
  /** How it was written, such as `$DIR` or `$(git branch)`. */
  source: string;
  origins?: readonly O[];
  /** The lines of a stream, or the values that a word may have. Called only when needed, as it may look at the disk. */
  values?: ((reach: Reach) => readonly string[] | undefined) | undefined;
  /** `unset`: a variable that may be empty. `glob`: a wildcard. `number`: it starts with a digit, like `$$`. */
  kind?: 'unset' | 'glob' | 'number';
  /** A wildcard that also matches a leading dot. */
  takesDots?: boolean;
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
  readonly #values: Record<Reach, Map<Hole<O>, readonly string[] | undefined>> = { all: new Map(), unsaved: new Map() };
  readonly #options: Record<Reach, Map<Hole<O>, readonly string[]>> = { all: new Map(), unsaved: new Map() };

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

  /** Any one of the lines of `text`, or of the fields that `separator` parts them into. */
  anyOf(text: string, separator?: RegExp): string {
    const split = (line: string): string[] => (separator ? line.split(separator).filter(Boolean) : [line.trim()]);
    return this.add({
      source: this.show(text.trim()),
      origins: this.origins(text),
      values: (reach) => this.lines(text, reach).flatMap(split),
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
      const lines = this.#valuesOf(hole, 'all');
      return lines ? this.reveal(lines.join('\n')) : mark;
    });
  }

  lines(text: string, reach: Reach = 'all'): string[] {
    return linesOf(text).flatMap((line) => this.candidates(line, reach));
  }

  /** Every value that a word may have. Holes that cannot be filled stay; one that may be empty is also tried so. */
  candidates(word: string, reach: Reach = 'all'): string[] {
    if (isKnown(word)) return [word];
    const pieces = word.split(MARK);
    // A name that is made from a committed file's name may be any file's.
    const isOneHole = pieces.length === 3 && pieces[0] === '' && pieces[2] === '';
    let found = [''];
    for (const [index, piece] of pieces.entries()) {
      const options = index % 2 === 0 ? [piece] : this.#optionsFor(piece, isOneHole ? reach : 'all');
      if (found.length * options.length > MAX_CANDIDATES) return [word];
      found = found.flatMap((start) => options.map((option) => start + option));
    }
    return [...new Set(found)];
  }

  /** Each line that `text` may hold, changed. Undefined unless all of them are known. */
  changeLines(text: string, change: (line: string) => string | string[]): string[] | undefined {
    const lines = this.lines(text);
    return lines.every(isKnown) ? lines.flatMap((line) => change(line)) : undefined;
  }

  /** A word, changed now if it is known, and otherwise once its values are asked for. */
  changeWord(source: string, word: string, change: (value: string) => string): string {
    if (isKnown(word)) return change(word);
    const values = (): string[] | undefined => {
      const candidates = this.candidates(word);
      return candidates.every(isKnown) ? candidates.map((value) => change(value)) : undefined;
    };
    return this.add({ source, origins: this.origins(word), values });
  }

  #optionsFor(index: string, reach: Reach): readonly string[] {
    const hole = this.#at(index);
    const mark = `${OPEN}${index}${CLOSE}`;
    const values = this.#valuesOf(hole, reach);
    if (!values) return hole.kind === 'unset' ? ['', mark] : [mark];
    if (values.every(isKnown)) return values;
    // Each branch of a script nests the holes before it, so working this out afresh would take exponential time.
    const options = this.#options[reach].get(hole) ?? [
      ...new Set(values.flatMap((value) => this.candidates(value, reach))),
    ];
    this.#options[reach].set(hole, options);
    return options;
  }

  #valuesOf(hole: Hole<O>, reach: Reach): readonly string[] | undefined {
    const known = this.#values[reach];
    if (hole.values && !known.has(hole)) known.set(hole, hole.values(reach));
    return known.get(hole);
  }

  #at(index: string | undefined): Hole<O> {
    return this.#holes[Number(index)] ?? { source: '?' };
  }
}
