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

const ASSERTION = /assert|expect|should|\.must_|\bt\.(Run|Error|Fatal|is|equal)/i;
/** How a case starts in a table of cases. */
const TABLE_ROW = /^([[({'"`@]|#\[|name:)/;
const COMMENT = /^(\/\/|\/?\*|#(?!\[)|$)/;
const CASE_FOLDER = /(^|\/)(testdata|_*fixtures?_*|cases|regressions|golden|data|ui)\//;

/** Whether the file holds a new test or case. Undefined where it has new lines that may or may not be one. */
export function gainedTests(file: FileChange): boolean | undefined {
  const role = roleOf(file.path);
  if (role === 'docs' || role === 'setting' || file.status === 'deleted') return false;
  // A runner may find tests under a name that `roleOf` does not know.
  const isForTests = role === 'test' || role === 'support' || /test|spec/i.test(path.basename(file.path));
  if (isForTests && file.status === 'added' && CASE_FOLDER.test(file.path)) return true;

  const [before, after] = [codeLines(file.before()), codeLines(file.after())];
  const grewIn = (signs: readonly RegExp[]): boolean => countOf(signs, after) > countOf(signs, before);
  if (!isForTests) {
    if (role !== 'source') return false;
    // Inline tests mostly close their file, so a new line past the first of them may be a case.
    return grewIn(DECLARATION) || (linesFromFirstTest(after) > linesFromFirstTest(before) ? undefined : false);
  }
  const known = new Set(before);
  const added = after.filter((line) => !known.has(line));
  if (countOf(DECLARATION, added) > 0 || grewIn([...DECLARATION, ASSERTION, TABLE_ROW])) return true;
  const isBinary = file.after() === undefined;
  return added.length > 0 || isBinary ? undefined : false;
}

function codeLines(text: string = ''): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  return lines.filter((line) => !COMMENT.test(line));
}

function linesFromFirstTest(lines: readonly string[]): number {
  const first = lines.findIndex((line) => DECLARATION.some((sign) => sign.test(line)));
  return first === -1 ? 0 : lines.length - first;
}

function countOf(signs: readonly RegExp[], lines: readonly string[]): number {
  return lines.filter((line) => signs.some((sign) => sign.test(line))).length;
}
