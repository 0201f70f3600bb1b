import { isSecretName } from './names.js';

/** A value in escaped, double or single quotes, or a bare word. */
const VALUE =
  /\\"([^"\\\n]*)\\"|"((?:[^"\\\n]|\\.){0,16000})"|'([^'\n]*)'|["']?((?:[^\s"'`;&|\\]|\\ |\\(?!["n])){1,16000})/y;
/** A short value is searched too, as in `auth: "token=x"`. Searching long ones again would be quadratic. */
const LONGEST_SEARCHED_VALUE = 64;

/** The value after each match of the global `pattern`. If the pattern captures a name, that must be a secret's. */
export function* valuesAfter(
  pattern: RegExp,
  text: string,
): Generator<{ name: string; start: number; value: string; quoted: boolean }> {
  const search = new RegExp(pattern);
  const reader = new RegExp(VALUE);
  for (let before = search.exec(text); before; before = search.exec(text)) {
    const [, name = ''] = before;
    reader.lastIndex = search.lastIndex;
    const match = name === '' || isSecretName(name) ? reader.exec(text) : null;
    const value = match?.[1] ?? match?.[2] ?? match?.[3] ?? match?.[4];
    if (!match || !value) continue;
    yield { name, start: text.indexOf(value, match.index), value, quoted: match[4] === undefined };
    if (value.length > LONGEST_SEARCHED_VALUE) search.lastIndex = reader.lastIndex;
  }
}
