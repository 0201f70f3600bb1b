import path from 'node:path';
import type { FileChange } from '../changes.js';
import { roleOf } from '../tamper/paths.js';

/** A line that begins a test. Rust, Python's doctests and Vitest keep these inside source files too. */
const DECLARATION = [
  /^#\[(\w+::)*\w*test\w*\b/,
  /^(>>> |(async )?def test_|func (Test|Fuzz|Example))/,
  /^(it|test|specify|scenario)(\.\w+)*( ['"]|\(| ?\{)/,
  /^(@\w*Test\b|\[(Test|TestCase|Fact|Theory)\b|(\w+ )*(void|fun|func|function) test)/,
];

/** A line that makes a test check more: an assertion, or a row in a table of cases. */
const FURTHER_CASE = [/assert|expect|should|\bt\.(Run|Error|Fatal|is|equal)/i, /^([[({'"`@]|#\[|name:)/];

const COMMENT = /^(\/\/|\/?\*|#(?!\[)|$)/;
const CASE_FOLDER = /(^|\/)(testdata|_*fixtures?_*|cases|golden|data|ui)\//;

/** Whether the file holds a new test or case. Undefined where it has new lines that may or may not be one. */
export function gainedTests(file: FileChange): boolean | undefined {
  const role = roleOf(file.path);
  // A runner may find tests under a name that `roleOf` does not know.
  const holdsTests = role === 'test' || role === 'support' || /test|spec/i.test(path.basename(file.path));
  if (role === 'docs' || (!holdsTests && role !== 'source')) return false;

  const [before, after] = [codeLines(file.before()), codeLines(file.after())];
  const grewIn = (signs: readonly RegExp[]): boolean => countOf(signs, after) > countOf(signs, before);
  if (grewIn(DECLARATION)) return true;
  const known = new Set(before);
  const added = after.filter((line) => !known.has(line));
  if (!holdsTests || added.length === 0) return false;
  const isNewCaseFile = file.status === 'added' && CASE_FOLDER.test(file.path);
  return countOf(DECLARATION, added) > 0 || grewIn(FURTHER_CASE) || isNewCaseFile ? true : undefined;
}

function codeLines(text: string = ''): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  return lines.filter((line) => !COMMENT.test(line));
}

function countOf(signs: readonly RegExp[], lines: readonly string[]): number {
  return lines.filter((line) => signs.some((sign) => sign.test(line))).length;
}
