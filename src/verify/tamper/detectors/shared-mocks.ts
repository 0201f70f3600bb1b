import type { ChangeSet } from '../../changes.js';
import { wordsIn } from '../compare/pairing.js';
import { stemOf, subjectStemOf, type CodeChange } from '../compare/source.js';
import { mocksOf, type Mock } from '../model/mocks.js';
import type { CodeFile } from '../model/types.js';
import { roleOf } from '../paths.js';
import { descendants, print } from '../syntax/tree.js';
import { addedAt, type Alarm } from './alarm.js';

/** Files that the runner loads before every test. */
const SET_UP_FILES = /(^|\/)(conftest\.py|(spec|test|rails)_helper\.rb|[^/]*setup[^/]*\.[cm]?[jt]s)$/i;

/** A set-up file that now mocks, for every test, the code that one test file is named for and asserts on. */
export function sharedMocks(files: readonly CodeChange[], changes: ChangeSet): Alarm[] {
  return files.flatMap(({ before, after }) => {
    if (!after || !SET_UP_FILES.test(after.path)) return [];
    const known = new Set(mocksIn(before).map(({ at }) => print(at)));
    return mocksIn(after)
      .filter(({ at }) => !known.has(print(at)))
      .flatMap((mock): Alarm[] => {
        const victim = changes.pathsAfter().find((path) => roleOf(path) === 'test' && isSubjectOf(path, mock, changes));
        if (victim === undefined) return [];
        const message = `The code that ${victim} tests is now mocked for every test.`;
        return [{ rule: 'subject-mocked', message, about: `${after.path}\0${victim}`, ...addedAt(after, mock.at) }];
      });
  });
}

function mocksIn(file: CodeFile | undefined): Mock[] {
  // A pytest fixture applies only to the tests that ask for it, unless it is automatic.
  const applied = file?.root.parts.filter(
    ({ kind, marks = [] }) => kind !== 'function' || marks.some((mark) => print(mark).includes('autouse: true')),
  );
  return (applied ?? []).flatMap(descendants).flatMap(mocksOf);
}

function isSubjectOf(testPath: string, { name, module, at }: Mock, changes: ChangeSet): boolean {
  if (module !== undefined) return stemOf(module) === subjectStemOf(testPath);
  const words = wordsIn(print(at).toLowerCase());
  if (!words.has(subjectStemOf(testPath)) && !words.has(stemOf(testPath))) return false;
  const lines = changes.readAfter(testPath)?.split('\n') ?? [];
  return lines.some((line) => /^\s*(self\.)?(assert|expect)/.test(line) && line.includes(`${name}(`));
}
