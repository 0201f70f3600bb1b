import { shellQuote } from '../../core/text.js';

export const WINDOWS: boolean = process.platform === 'win32';

const WORD = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\])+/g;
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/g;

/** The words of a simple command, each with its quotes still on. */
export function wordsOf(line: string): string[] {
  return line.match(WORD) ?? [];
}

/** The line with the inside of its quotes blanked, so that only real operators show. */
export function withoutQuoted(line: string): string {
  return line.replace(QUOTED, (quoted) => '_'.repeat(quoted.length));
}

/** Whether a command of this line can fail while the line succeeds. */
export function hidesExitCode(line: string): boolean {
  return /[|;\n]|(?<![&>])&(?!&)/.test(withoutQuoted(line));
}

/** Whether `quote` can keep this text one inert word. No quoting holds for these marks through cmd.exe and a shim. */
export function isQuotable(text: string): boolean {
  return !/\p{Cc}/u.test(text) && !(WINDOWS && /["%!^&|<>]/.test(text));
}

export function quote(word: string): string {
  return WINDOWS && shellQuote(word) !== word ? `"${word}"` : shellQuote(word);
}

/** A relative path as an argument that cannot be taken for a flag or for a file of flags. */
export function pathArgument(file: string): string {
  return quote(/^[\w.]/.test(file) ? file : `./${file}`);
}

/** A relative path as the program of a command. */
export function programAt(file: string): string {
  const relative = file.includes('/') ? file : `./${file}`;
  return quote(WINDOWS ? relative.replaceAll('/', '\\') : relative);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** `--flag=a|b`, which matches any of the names. Nothing where there are none. */
export function patternFlag(flag: string, names: readonly string[]): string[] {
  return names.length === 0 ? [] : [quote(`${flag}=${names.map(escapeRegExp).join('|')}`)];
}

/** Flags that take no value, after which a word is a file to run. Any other flag is taken to own the next word. */
const SWITCH =
  /^(-[qvx]+|--(test|run|ci|recursive|exit|bail|verbose|coverage|runInBand|passWithNoTests|check-leaks|no-[\w-]+|experimental-(?!loader)[\w-]+)|-.*=.*)$/;

/** The arguments with these paths in place of the files, folders and globs that they named. */
export function withPaths(args: readonly string[], paths: readonly string[]): string[] {
  if (paths.length === 0) return [...args];
  const takesValue = (word: string = ''): boolean => word.startsWith('-') && !SWITCH.test(word);
  const flags = args.filter((arg, index) => arg.startsWith('-') || takesValue(args[index - 1]));
  return [...flags, ...paths.map(pathArgument)];
}
