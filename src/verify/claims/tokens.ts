import { CODE, type Lexicon, lexicon } from './lexicon.js';
import { synonymAt } from './synonyms.js';
import type { Word } from './words.js';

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

function spell(token: string): string {
  if (token.startsWith('`')) return CODE;
  if (/^["“']/.test(token)) return '<quote>';
  const expanded = token.replace(/n't$|'(?:ve|ll|d|re|m|s)$/, (ending) => ` ${CONTRACTIONS[ending]}`);
  // Underscores at one end of a word are emphasis.
  return CANONICAL_MARKS.get(token) ?? expanded.replace(/^_{1,2}|_{1,2}$/g, '');
}
