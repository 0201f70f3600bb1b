import type { Arguments, Word } from './arguments.js';

/**
 * A pattern is written like the arguments that it matches. Built-in packs and users' rules share the language:
 *
 *   volume rm|remove     words, in order from the first; `|` separates choices and `*` is any text
 *   ... delete           `...` is any number of words
 *   down -v|--volumes    a flag, anywhere in the command
 *   -X|--method DELETE   a flag and its value
 *   apply !--check       `!` before a flag or a word: it must be absent
 */
interface Pattern {
  words: string[];
  absentWords: string[];
  flags: { names: string; value?: string; absent: boolean }[];
}

const ANY_WORDS = '...';

export function patternTokens(pattern: string): string[] {
  return [...pattern.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([whole, double, single]) => double ?? single ?? whole);
}

/** Undefined for no match. Otherwise the targets: the words after the pattern's own, and what a closing `*` took. */
export function matchPattern(tokens: readonly string[], args: Arguments): string[] | undefined {
  return targetsOf(compile(tokens), args);
}

const compiled = new Map<string, Pattern>();

/** The same for a pattern of the built-in tables. Those are few, so each is compiled once. */
export function matchBuiltIn(pattern: string, args: Arguments): string[] | undefined {
  let known = compiled.get(pattern);
  if (!known) compiled.set(pattern, (known = compile(patternTokens(pattern))));
  return targetsOf(known, args);
}

function targetsOf({ words, absentWords, flags }: Pattern, args: Arguments): string[] | undefined {
  if (absentWords.some((glob) => args.words.some(({ text }) => fits(glob, text)))) return undefined;
  if (flags.some((flag) => hasFlag(flag, args) === flag.absent)) return undefined;
  const [end] = endsOfMatch(words, args.words, fits);
  if (end === undefined) return undefined;
  const endsInWildcard = words.at(-1)?.endsWith('*') === true;
  return args.words.slice(endsInWildcard ? end - 1 : end).map(({ text }) => text);
}

export function matches(pattern: string, args: Arguments): boolean {
  return matchBuiltIn(pattern, args) !== undefined;
}

/** Word for word with nothing left over, so that an exception covers no more than it says. */
export function matchesWhole(tokens: readonly string[], args: readonly string[]): boolean {
  const words = args.map((text) => ({ text, mayBeValue: false }));
  return endsOfMatch(tokens, words, fitsPlainly).includes(words.length);
}

/** Case counts, and a wildcard stands for no flag, no way up a folder, and no text that is unknown until it runs. */
function fitsPlainly(glob: string, text: string): boolean {
  if (glob === text) return true;
  if (glob.startsWith('-') !== text.startsWith('-') || /[$`]|(?:^|\/)\.\.(?:\/|$)/.test(text)) return false;
  return glob.split('|').some((choice) => fitsChoice(choice, text));
}

/** Whether `text` is one of the choices in `glob`, in any case. */
export function fits(glob: string, text: string): boolean {
  const lower = text.toLowerCase();
  return glob
    .toLowerCase()
    .split('|')
    .some((choice) => fitsChoice(choice, lower));
}

function fitsChoice(choice: string, text: string): boolean {
  if (!choice.includes('*')) return text === choice;
  const [head = '', ...parts] = choice.split('*');
  const tail = parts.pop() ?? '';
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const part of parts) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}

function compile(tokens: readonly string[]): Pattern {
  const pattern: Pattern = { words: [], absentWords: [], flags: [] };
  let open: Pattern['flags'][number] | undefined;
  for (const token of tokens) {
    const absent = token.startsWith('!');
    const text = absent ? token.slice(1) : token;
    const waiting = open;
    open = undefined;
    if (/^-./.test(text)) {
      const [names = '', value] = text.split(/=(.*)/s);
      const flag = { names, value, absent };
      pattern.flags.push(flag);
      if (value === undefined) open = flag;
    } else if (absent) pattern.absentWords.push(text);
    else if (waiting && text !== ANY_WORDS) waiting.value = text;
    else pattern.words.push(text);
  }
  return pattern;
}

function hasFlag({ names, value }: Pattern['flags'][number], args: Arguments): boolean {
  const choices = names.split('|');
  return args.flags.some(
    (flag) =>
      choices.some((choice) => fitsChoice(choice, flag.name)) &&
      (value === undefined ? !flag.isOff : flag.value !== undefined && fits(value, flag.value)),
  );
}

/** Every position at which `globs` can end, lowest first. One pass over the words for each glob. */
function endsOfMatch(globs: readonly string[], words: readonly Word[], fit: typeof fits): number[] {
  let ends = [0];
  for (const glob of globs) {
    const starts = new Set(ends);
    ends = [];
    let reachable = false;
    for (let index = 0; index <= words.length; index++) {
      const word = words[index];
      reachable ||= starts.has(index);
      if (!reachable) continue;
      if (glob === ANY_WORDS) {
        ends.push(index);
      } else if (word) {
        if (fit(glob, word.text)) ends.push(index + 1);
        reachable = word.mayBeValue;
      }
    }
  }
  return ends;
}
