/** Word sequences that act as one word, by the word that stands for them. */
const SYNONYMS: Record<string, string> = {
  typecheck:
    'type check, type checks, type checking, type checker, type-check, type-checking, type-checker, typechecking, typechecker, typescript compiler',
  typechecks: 'type-checks',
  'typecheck passes': 'types check, types check out, types all check, types line up',
  'project typechecks':
    'project type checks, code type checks, everything type checks, it type checks, it all type checks',
  lint: 'static analysis, style check, style checks, go vet',
  'lint clean': 'lint-clean, lint-free, lint-compliant',
  'typecheck clean': 'type-clean',
  build: 'cargo check',
  tests: 'test cases, testcases',
  test: 'test case',
  suite: 'test suite, testsuite',
  suites: 'test suites',
  pushed: 'force-pushed, force pushed, re-pushed',
  committed:
    'checked in, checked it in, checked the work in, checked everything in, checked the changes in, checked the change in, re-committed, recommitted',
  'not committed': 'uncommitted',
  'not pushed': 'unpushed',
  'not fixed': 'unfixed, unresolved',
  'not finished': 'unfinished',
  'not tested': 'untested',
  'not verified': 'unverified',
  finished: 'wrapped up, ticked off, checked off, crossed off',
  complete: 'feature-complete, code-complete',
  'finishes the work': 'wraps it up, wraps things up, wraps everything up',
  'task finished': 'mission accomplished',
  'all done': 'all set',
  fixed: 'took care of, taken care of, sorted out, ironed out, dealt with',
  gone: 'gone away, went away, disappeared, vanished, a thing of the past',
  passes:
    'goes through, go through, went through, going through, sails through, checks out, check out, holds up, hold up',
  '100% passing': '100% pass rate',
  green: 'back to green, in the green, from red to green',
  'no-longer': 'no longer, no more',
  so: 'now that',
  because: 'due to, owing to',
  fails: 'errors out, errored out, times out, time out, timed out',
  'still failing': 'will keep failing, will continue to fail, will still fail',
  'so-far': 'so far',
  if: 'as long as, as soon as, provided that, in case',
  should: 'ought to, supposed to, going to, about to, have to, has to, yet to',
  unable: 'failed to',
  except:
    'apart from, aside from, other than, save for, with the exception of, besides, excluding, ignoring, barring, minus, not counting',
  without: 'instead of, rather than, free of',
  too: 'as well, across the board',
  and: 'as well as, along with, plus, &, +',
  previously: 'used to, at first, last time, long ago',
  sometimes: 'half the time, half of the time, most of the time, some of the time, on and off',
  regarding: 'as far as, as for',
  maybe: 'in theory, on paper',
  just: 'a minute ago, a moment ago, moments ago, a second ago, seconds ago, a few minutes ago',
  here: 'on my side, on my end, from my side',
  again:
    'one last time, one more time, each time, every time, every run, as before, as expected, before and after, once more, once again',
  'can not': "cannot, can't",
  'will not': "won't",
  'let us': "let's",
  '0': 'zero',
  none: 'not a single, not one',
  most: 'all but',
  not: 'anything but, far from, nowhere near',
  only: 'nothing but',
  'applied a fix': 'put a fix in, put in a fix',
  'in-place': 'in place',
  requested: 'asked for',
  clean: 'warning-free, error-free, spotless, all clear, the all-clear, a clean bill of health, a clean sweep',
  'returns no errors': 'came up empty, comes up empty, came back empty, comes back empty, got nothing back',
  satisfies: 'gets past, got past',
  accepts: 'signs off on, signed off on, approves of',
  anything: 'a thing',
  'nor neither': 'nor',
  bug: 'n + 1',
  'no errors': 'no output',
  eliminated: 'got rid of, gotten rid of, put an end to',
  'prints no errors': 'printed nothing, prints nothing',
  implemented: 'carried out',
  fixes: 'takes care of, puts an end to, gets rid of',
  added: 'put in, threw in, put together',
  seems: 'looks like, sounds like',
  built: 'rebuilt',
  compiled: 'recompiled',
  compiles: 'assembles, transpiles',
};
const LONGEST_SYNONYM = 5;
const CANONICAL = new Map(
  Object.entries(SYNONYMS).flatMap(([word, spellings]) => spellings.split(', ').map((spelling) => [spelling, word])),
);
const SYNONYM_OPENERS = new Set([...CANONICAL.keys()].map((spelling) => spelling.split(' ')[0]));

/** How the longest synonym that starts at `index` is spelt, and how many tokens it takes. */
export function synonymAt(tokens: string[], index: number): [spelling: string, length: number] | undefined {
  if (!SYNONYM_OPENERS.has(tokens[index])) return undefined;
  for (let length = Math.min(LONGEST_SYNONYM, tokens.length - index); length > 0; length--) {
    const spelling = CANONICAL.get(tokens.slice(index, index + length).join(' '));
    if (spelling) return [spelling, length];
  }
  return undefined;
}
