import picomatch from 'picomatch';
import type { Holes } from './holes.js';

/** Stands in for `/`, which is an ordinary character to `case`, `find -path` and git's pathspecs. */
const SLASH = '\uFDD2';
const NO_SYNTAX_BEYOND_THE_SHELL = { nobrace: true, nonegate: true, noglobstar: true, posix: true, flags: 's' };

/** Matches one name as the shell does: a wildcard skips a leading dot. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  return picomatch(pattern, NO_SYNTAX_BEYOND_THE_SHELL);
}

/** Matches any text: a wildcard also takes dots and slashes. */
export function textMatcher(pattern: string, ignoreCase: boolean = false): (text: string) => boolean {
  if (/^\*+$/.test(pattern)) return () => true;
  if (!/[*?[(\\]/.test(pattern) && !ignoreCase) return (text) => text === pattern;
  // The prefix keeps picomatch from treating an empty text, `.` and `..` specially.
  const flat = (text: string): string => SLASH + text.replaceAll('/', SLASH);
  const options = { ...NO_SYNTAX_BEYOND_THE_SHELL, dot: true, flags: ignoreCase ? 'si' : 's' };
  const matches = picomatch(flat(pattern), options);
  return (text) => matches(flat(text));
}

/** A word as a pattern: its wildcards stay, its other holes match what they may hold, and the rest is literal. */
export function patternOf(holes: Holes, word: string): string {
  const literal = word.replace(/[*?[\]()|!+@\\]/g, '\\$&');
  return holes.replace(literal, ({ kind, source }) => (kind === 'glob' ? source : kind === 'number' ? '[0-9]*' : '*'));
}

/** Text in which `*` and `?` are wildcards, as a word. */
export function withWildcards(holes: Holes, text: string): string {
  return text.replace(/\*+|\?/g, (source) => holes.add({ source, kind: 'glob' }));
}

export function hasWildcard(holes: Holes, word: string): boolean {
  return holes.within(word).some((hole) => hole.kind === 'glob');
}

/** Whether the only holes in the word are wildcards. */
export function isPattern(holes: Holes, word: string): boolean {
  return holes.within(word).every((hole) => hole.kind === 'glob');
}
