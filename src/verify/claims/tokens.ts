import { CODE, type Lexicon, lexicon } from './lexicon.js';
import type { Word } from './words.js';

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
    'checked in, checked it in, checked everything in, checked the changes in, checked the change in, re-committed, recommitted',
  'not committed': 'uncommitted',
  'not pushed': 'unpushed',
  'not fixed': 'unfixed, unresolved',
  'not finished': 'unfinished',
  'not tested': 'untested',
  'not verified': 'unverified',
  finished: 'wrapped up',
  'finishes the work': 'wraps it up, wraps things up, wraps everything up',
  'task finished': 'mission accomplished',
  'all done': 'all set',
  fixed: 'taken care of, sorted out, ironed out, dealt with',
  passes: 'goes through, go through, went through, going through, sails through, checks out, check out',
  green: 'back to green, in the green, from red to green',
  'no-longer': 'no longer, no more',
  so: 'now that',
  if: 'as long as, as soon as, provided that, in case',
  should: 'ought to, supposed to, going to, about to, have to, has to, yet to',
  unable: 'failed to',
  except: 'apart from, aside from, other than, save for, with the exception of',
  without: 'instead of, rather than, free of',
  too: 'as well, across the board',
  and: 'as well as, along with, plus, &, +',
  previously: 'used to, at first, last time',
  sometimes: 'half the time, half of the time, most of the time, some of the time, on and off',
  regarding: 'as far as, as for',
  maybe: 'in theory, on paper',
  just: 'a minute ago, a moment ago, moments ago, a second ago, seconds ago, a few minutes ago',
  here: 'on my side, on my end, from my side',
  again: 'each time, every time, every run, as before, as expected, before and after, once more, once again',
  'can not': "cannot, can't",
  'will not': "won't",
  'let us': "let's",
  '0': 'zero',
  none: 'not a single, not one',
  most: 'all but',
  not: 'anything but, far from',
  'no-longer complains': 'stopped complaining',
  'no-longer fails': 'stopped failing',
  'no-longer crashes': 'stopped crashing',
  'applied a fix': 'put a fix in, put in a fix',
  'in-place': 'in place',
  requested: 'asked for',
  clean: 'warning-free, error-free, spotless',
  bug: 'n + 1',
  'are no': "aren't any, are not any, isn't any, is not any, weren't any, were not any",
  'no errors': 'no output',
  eliminated: 'got rid of, gotten rid of',
  'prints no errors': 'printed nothing, prints nothing',
  fixes: 'takes care of',
  added: 'put in, threw in',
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
const CONTRACTIONS: Record<string, string> = {
  "n't": 'not',
  "'ve": 'have',
  "'ll": 'will',
  "'d": 'would',
  "'re": 'are',
  "'m": 'am',
  "'s": 'is',
};

const TOKEN = new RegExp(
  [
    /`+[^`]+`+/, // code
    /"[^"]{1,400}"|“[^”]{1,400}”|(?<![\w`])'[^']{1,200}'(?!\w)/, // a quotation
    /(?:https?:\/\/|localhost:|127\.0\.0\.1:)[^\s<>)*]*[\w/]/, // an address
    /\d{1,3}(?:,\d{3})+\b/, // a number with separators
    /(?<=\s)--?[a-zA-Z][\w=-]*/, // a flag
    /->|=>|(?<=\s)--?(?=\s)|\.\.\./, // arrows and dashes in ASCII
    /(?:~?\.{0,2}\/|[.@#])?[\w\u00c0-\u024f]+(?:(?:[-./']|:(?=\w))[\w\u00c0-\u024f]+)*(?:\(\)|%|\/)?/, // a word or a path
    /[.!?,;:()&+—–→·•|=…✅✓✔☑❌✗✘⏳⏭]|🟢|🔴/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
/** "lint/typecheck/tests" is a list, not a path. */
const CHECKS_WITH_SLASHES = /^(?:(?:lint|tests?|build|typecheck|types|fmt|format|vet)(?:\/(?=.)|$)){2,}$/i;
const MARKS: [string, Lexicon][] = [
  ['✓', lexicon('✅ ✔ ☑ 🟢')],
  ['✗', lexicon('❌ ✘ 🔴 ⏳ ⏭')],
  [':', lexicon('→ -> => = ... …')],
  ['—', lexicon('– - --')],
  [';', lexicon('· • |')],
];
const CANONICAL_MARKS = new Map(MARKS.flatMap(([mark, forms]) => [...forms].map((form) => [form, mark])));

export function readWords(sentence: string): Word[] {
  const tokens = (sentence.match(TOKEN) ?? []).flatMap((token) =>
    CHECKS_WITH_SLASHES.test(token) ? token.replaceAll('/', ' and ').split(' ') : token,
  );
  const lowered = tokens.map((token) => token.toLowerCase());
  const words: Word[] = [];
  for (let index = 0; index < tokens.length;) {
    const [spelling, length] = synonymAt(lowered, index) ?? [spell(lowered[index] ?? ''), 1];
    const raw = (tokens[index] ?? '').replace(/^`+|`+$/g, '');
    for (const text of spelling.split(' ')) words.push({ text, raw, mood: 'fact' });
    index += length;
  }
  return words;
}

function synonymAt(tokens: string[], index: number): [spelling: string, length: number] | undefined {
  if (!SYNONYM_OPENERS.has(tokens[index])) return undefined;
  for (let length = Math.min(LONGEST_SYNONYM, tokens.length - index); length > 0; length--) {
    const spelling = CANONICAL.get(tokens.slice(index, index + length).join(' '));
    if (spelling) return [spelling, length];
  }
  return undefined;
}

function spell(token: string): string {
  if (token.startsWith('`')) return CODE;
  if (/^["“']/.test(token)) return '<quote>';
  const expanded = token.replace(/n't$|'(?:ve|ll|d|re|m|s)$/, (ending) => ` ${CONTRACTIONS[ending]}`);
  // Underscores at one end of a word are emphasis.
  return CANONICAL_MARKS.get(token) ?? expanded.replace(/^_{1,2}|_{1,2}$/g, '');
}
