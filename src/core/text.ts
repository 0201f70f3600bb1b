const UNPRINTABLE =
  // oxlint-disable-next-line no-control-regex -- these are the characters to defuse
  /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** Makes an agent's text safe for a terminal: escapes, bidirectional marks and invisible tags are shown, not obeyed. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, escaped);
}

function escaped(mark: string): string {
  const code = (mark.codePointAt(0) ?? 0).toString(16).padStart(4, '0');
  return code.length > 4 ? `\\u{${code}}` : `\\u${code}`;
}

export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function oneLine(text: string, limit: number): string {
  return shorten(text.trim().replace(/\s+/g, ' '), limit);
}

export function indent(text: string, prefix: string = '  '): string {
  return text.replace(/^(?=.)/gm, prefix);
}

/** A whole number. This and the next do without `Intl`, whose first use takes 8 ms. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** Sorts ISO times, earliest first. */
export function compareTimes(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** "1 file", "2 files". */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more". */
export function listed(items: readonly string[], limit: number = 3): string {
  const shown = items.slice(0, limit).join(', ');
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown;
}

/** One word of a POSIX shell command. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : singleQuoted(word);
}

/** The same, even for a plain word, which might otherwise be read as an alias or an assignment. */
export function singleQuoted(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
