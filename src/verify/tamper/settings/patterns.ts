import path from 'node:path';
import picomatch from 'picomatch';
import type { Matcher } from './facts.js';

export type PatternSyntax = 'glob' | 'regex';

/** Matches any of the patterns, which are relative to `folder`. A glob also matches what lies under it. */
export function matcherOf(patterns: readonly string[], syntax: PatternSyntax, folder: string): Matcher {
  const plain = patterns.map((pattern) => pattern.replace('<rootDir>', syntax === 'glob' ? '.' : ''));
  const refusals = plain.filter((pattern) => pattern.startsWith('!')).map((pattern) => globMatcher(pattern.slice(1)));
  const matchers = plain
    .filter((pattern) => !pattern.startsWith('!'))
    .map(syntax === 'glob' ? globMatcher : regexMatcher);
  return (testPath) => {
    const relative = path.posix.relative(`/${folder}`, `/${testPath}`);
    return matchers.some((matches) => matches(relative)) && !refusals.some((matches) => matches(relative));
  };
}

function globMatcher(pattern: string): Matcher {
  const glob = path.posix.normalize(pattern.replace(/(^|\/)\.\.\.$/, '') || '.').replace(/\/$/, '');
  if (glob === '.') return () => true;
  const globs = [glob, `${glob}/**`];
  return picomatch(pattern.includes('/') ? globs : [...globs, ...globs.map((name) => `**/${name}`)], { dot: true });
}

function regexMatcher(pattern: string): Matcher {
  // A repeated group that itself repeats can take for ever to match, so it is read as plain text.
  const isRisky = /[*+}]\)+[*+{]/.test(pattern);
  try {
    const expression = new RegExp(pattern);
    return (relative) =>
      isRisky ? relative.includes(pattern) : expression.test(`/${relative}`) || expression.test(relative);
  } catch {
    return globMatcher(pattern);
  }
}
