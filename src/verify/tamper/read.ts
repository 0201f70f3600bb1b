import type { ChangeSet, FileChange } from '../changes.js';
import { RECORDED_OUTPUT, type CodeChange } from './compare/source.js';
import type { SettingsChange } from './detectors/settings.js';
import { mayProbe } from './detectors/probes.js';
import { maySpecialCase } from './detectors/special-cases.js';
import { gainsTags } from './detectors/tags.js';
import { languageFor } from './languages/index.js';
import type { CodeFile } from './model/types.js';
import { isFixture, isGenerated, languageOf, roleOf } from './paths.js';
import { readCode } from './settings/code.js';
import { governs, isPipeline } from './settings/project.js';
import type { Forest } from './syntax/parser.js';
import type { Syntax } from './syntax/tree.js';

type ParseFile = (text: string | undefined) => CodeFile | undefined;

export interface ReadChange {
  tests: CodeChange[];
  sources: CodeChange[];
  settings: SettingsChange;
}

/** Sorts the changed files, and loads the parsers for those that matter. */
export async function readChange(changes: ChangeSet, forest: Forest): Promise<ReadChange> {
  const testFiles = new Set(changes.files.filter(isTestCode));
  // A Rust file can hold both the source and its tests.
  const sourceFiles = changes.files.filter(
    (file) =>
      roleOf(file.path) === 'source' && !isGenerated(file.path) && (file.path.endsWith('.rs') || !testFiles.has(file)),
  );
  const mayNeedExplaining = testFiles.size > 0 || changes.files.some(({ path }) => RECORDED_OUTPUT.test(path));
  return {
    tests: await parseChanges([...testFiles], forest),
    sources: await parseChanges(
      mayNeedExplaining ? sourceFiles : sourceFiles.filter((file) => mayProbe(file) || maySpecialCase(file)),
      forest,
    ),
    settings: await readSettingsChange(changes, [...testFiles], forest),
  };
}

export function oldPathOf(change: FileChange): string {
  return change.oldPath ?? change.path;
}

/** A file is parsed when its tree is first asked for. */
export async function parserFor(path: string, forest: Forest): Promise<ParseFile> {
  const language = languageFor(path);
  if (!language) return () => undefined;
  const parse = await forest.parserFor(language.grammar(path), language.shapes);
  return (text) => {
    if (text === undefined) return undefined;
    let root: Syntax | undefined;
    return {
      path,
      text,
      language,
      get root() {
        return (root ??= parse(text));
      },
    };
  };
}

async function parseChanges(files: readonly FileChange[], forest: Forest): Promise<CodeChange[]> {
  const parsed: CodeChange[] = [];
  for (const change of files) {
    const parse = await parserFor(change.path, forest);
    const parseOld = change.oldPath === undefined ? parse : await parserFor(change.oldPath, forest);
    parsed.push({ change, before: parseOld(change.before()), after: parse(change.after()) });
  }
  return parsed;
}

/** Test files, the code that supports them, and source files with tests inside. */
function isTestCode(change: FileChange): boolean {
  return [oldPathOf(change), change.path].some((path) => {
    const language = languageFor(path);
    const role = roleOf(path);
    if (!language || isFixture(path) || isGenerated(path) || role === 'other' || RECORDED_OUTPUT.test(path))
      return false;
    if (role !== 'source') return role !== 'setting' || /conftest\.py$|_helper\.rb$/.test(path);
    return [change.before(), change.after()].some((text) => language.testSign.test(text ?? ''));
  });
}

/** Reads the settings only if one changed, or if a test may have moved or been tagged out of their reach. */
async function readSettingsChange(
  changes: ChangeSet,
  tests: readonly FileChange[],
  forest: Forest,
): Promise<SettingsChange> {
  const touched = changes.files.flatMap((file) => [oldPathOf(file), file.path]);
  const changedPaths = new Set(touched.filter((path) => roleOf(path) === 'setting'));
  const arrivals = tests.filter(({ status }) => status === 'added' || status === 'renamed').map(({ path }) => path);
  const isTagOfNewTests = (tag: string): boolean => {
    const users = tests.filter((file) => roleOf(file.path) === 'test' && file.after()?.includes(tag));
    return users.length > 0 && users.every(({ status }) => status === 'added');
  };
  const hasMoves = arrivals.length > 0 && tests.some(({ status }) => status !== 'added');
  if (changedPaths.size === 0 && !hasMoves && !tests.some(gainsTags)) {
    return { before: [], after: [], changedPaths, lastingTests: [], editedSources: [], isTagOfNewTests };
  }
  const paths = changes.pathsAfter();
  const anchors = [...changedPaths, ...tests.flatMap((file) => [oldPathOf(file), file.path])];
  const isRelevant = (path: string): boolean =>
    isPipeline(path) ? [...changedPaths].some(isPipeline) : anchors.some((anchor) => governs(path, anchor));
  const settings = [
    ...new Set([...changedPaths, ...paths.filter((path) => roleOf(path) === 'setting' && isRelevant(path))]),
  ];
  const added = new Set(arrivals);
  const readAfter = cachedReader((path) => changes.readAfter(path));
  const changedFiles = new Set(touched);
  const readBefore = cachedReader((path) => (changedFiles.has(path) ? changes.readBefore(path) : readAfter(path)));
  const { readSettingsFiles } = await import('./settings/files.js');
  const [before = [], after = []] = await Promise.all(
    [readBefore, readAfter].map((read) =>
      readSettingsFiles(settings, read, (path, text) => readCode(path, text, forest)),
    ),
  );
  return {
    before,
    after,
    changedPaths,
    isTagOfNewTests,
    editedSources: changes.files.flatMap(({ path, status }) =>
      status === 'modified' && roleOf(path) === 'source' ? path : [],
    ),
    lastingTests: paths.filter(
      (path) => !added.has(path) && languageOf(path) && roleOf(path) === 'test' && !isFixture(path),
    ),
  };
}

function cachedReader(read: (path: string) => string | undefined): (path: string) => string | undefined {
  const texts = new Map<string, string | undefined>();
  return (path) => {
    if (!texts.has(path)) texts.set(path, read(path));
    return texts.get(path);
  };
}
