import { CODE, lexicon } from './lexicon.js';
import type { Word } from './words.js';

const SOURCE_EXTENSIONS = lexicon(`
  js jsx mjs cjs ts tsx mts cts vue svelte py go rs java kt scala rb php c h cc cpp hpp cs swift ex exs dart lua sh sql`);
const PROSE_EXTENSIONS = lexicon('md mdx rst txt adoc');
const OTHER_EXTENSIONS = lexicon('json jsonc yaml yml toml xml html css scss lock ini cfg gradle mod proto tf csv');
const BARE_FILE = /^(?:Makefile|Dockerfile|Gemfile|Rakefile|LICENSE|\.\w+ignore|\.\w+rc)$/;
/** Products whose names look like files. */
const PRODUCT = /^(?:node|next|nuxt|vue|react|three|express|chart|d3|nest|ember)\.js$/i;
const TEST_NAME = /^(?:Test[A-Z_]\w*|test_\w+|test[A-Z]\w*|[A-Z]\w*(?:Tests?|Spec))(?:\(\))?$|::test/;
const TEST_FILE = /(?:^|\/)test_[^/]*\.py$|[._-](?:test|spec)\.\w+$|(?:Tests?|Spec)\.\w+$/;

/** The file or folder of the project that a word names, without any line number. */
export function pathOf({ text, raw }: Word): string | undefined {
  const path = raw.replace(/:[\d:,-]+$/, '').replace(/^\.\//, '');
  if (!/^[^\s~/*{<$:(=-][^*{<$:(=]*$/.test(path) || path.startsWith('..') || PRODUCT.test(path)) return undefined;
  const [firstWord = '', ...otherWords] = path.split(' ');
  // With a space, it is a command unless a folder comes first.
  if (otherWords.length > 0 && (!firstWord.includes('/') || raw.startsWith('./'))) return undefined;
  const known = [SOURCE_EXTENSIONS, PROSE_EXTENSIONS, OTHER_EXTENSIONS].some((list) => list.has(extensionOf(path)));
  return known || BARE_FILE.test(path) || (text === CODE && path.endsWith('/')) ? path : undefined;
}

export function isSourceFile(path: string): boolean {
  return SOURCE_EXTENSIONS.has(extensionOf(path));
}

export function isProseFile(path: string): boolean {
  return PROSE_EXTENSIONS.has(extensionOf(path));
}

function extensionOf(path: string): string {
  return /[^./]\.(\w+)$/.exec(path)?.[1] ?? '';
}

/** The identifier that a word names: the last part of `Store.open()`, which is what a file would hold. */
export function symbolOf(word: Word): string | undefined {
  if (pathOf(word) || !(word.text === CODE || word.raw.endsWith('()'))) return undefined;
  return /^(?:[\w$]+(?:\.|::|#))*([A-Za-z_$][\w$]+)(?:\([^()]*\))?$/.exec(word.raw)?.[1];
}

export function namesTest({ raw }: Word): boolean {
  return TEST_NAME.test(raw);
}

export function namesTestFile(word: Word): boolean {
  return TEST_FILE.test(pathOf(word) ?? '');
}

export function isSha({ raw }: Word): boolean {
  return /^(?=.*\d)[\da-f]{7,40}$/.test(raw);
}
