import type { FileChange } from '../../changes.js';
import { importedModule } from '../model/statements.js';
import type { CodeFile } from '../model/types.js';
import { roleOf } from '../paths.js';
import { lastName, part, print, type Syntax } from '../syntax/tree.js';
import { wordsIn } from './pairing.js';

export interface CodeChange {
  change: FileChange;
  before: CodeFile | undefined;
  after: CodeFile | undefined;
}

/** What happened outside the tests, which may explain what happened to them. */
export interface SourceChanges {
  /** Whether anything changed that could make the code give another result. */
  mayAlterResults: boolean;
  /** Functions, types, options and files that the source no longer has. */
  removedNames: Set<string>;
  /** Words and numbers that are new to the source, and those that left it. */
  addedWords: Set<string>;
  removedWords: Set<string>;
  /** Whether a warning left the source, as it does when what was deprecated is taken out. */
  droppedWarning: boolean;
  /** The words, in lower case, of changelog entries that announce a removal, or that a revert took out. */
  retiredWords: Set<string>;
}

const MANIFESTS =
  /(^|\/)(package\.json|pyproject\.toml|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|conftest\.py|\w+_helper\.rb)$/;
export const WARNING = /warn|deprecat/i;
export const RECORDED_OUTPUT = /\.(snap|golden|ambr|approved\.\w+)$|(^|\/)(golden|__snapshots__)\//;

export function summariseSource(others: readonly FileChange[], sources: readonly CodeChange[]): SourceChanges {
  const versions = sources.map(({ change, before, after }) => ({
    change,
    old: before ? productionCode(before.root) : undefined,
    current: after ? productionCode(after.root) : undefined,
  }));
  const texts = versions.map(({ change, old, current }) => ({
    old: old ? print(old) : (change.before() ?? ''),
    current: current ? print(current) : (change.after() ?? ''),
  }));
  const words = texts.map(({ old, current }) => ({ old: wordsIn(old), current: wordsIn(current) }));
  const names = versions.map(({ change, old, current }, index) => ({
    old: old ? declaredNames(old) : (words[index]?.old ?? new Set<string>()),
    current: current ? declaredNames(current) : (words[index]?.current ?? new Set<string>()),
    deleted: change.status === 'deleted' ? stemOf(change.path) : undefined,
  }));
  const added = new Set(names.flatMap(({ old, current }) => without(current, old)));
  const removed = names.flatMap(({ old, current, deleted }) => [
    ...without(old, current),
    ...(deleted ? [deleted] : []),
  ]);
  const codeChanged = texts.some(({ old, current }) => old !== current);
  return {
    retiredWords: wordsIn(codeChanged ? others.flatMap(retirementsIn).join(' ').toLowerCase() : ''),
    mayAlterResults: codeChanged || others.some(mayAlterResults),
    droppedWarning: texts.some(({ old, current }) => old.split(WARNING).length > current.split(WARNING).length),
    removedNames: new Set(without(new Set(removed), added)),
    addedWords: new Set(words.flatMap(({ old, current }) => without(current, old))),
    removedWords: new Set(words.flatMap(({ old, current }) => without(old, current))),
  };
}

function retirementsIn(file: FileChange): string[] {
  if (!/(^|\/)(change(log|s)|history|news)(\.\w+)?$/i.test(file.path) || roleOf(file.path) !== 'docs') return [];
  const [olds, news] = [new Set(file.before()?.split('\n')), new Set(file.after()?.split('\n'))];
  const added = without(news, olds).filter((line) => line.trim() !== '');
  return added.length > 0
    ? added.filter((line) => /\b(remov|dropp?|revert|no longer)/i.test(line))
    : without(olds, news);
}

/** Data, fixtures and dependencies. */
function mayAlterResults({ path }: FileChange): boolean {
  if (RECORDED_OUTPUT.test(path)) return false;
  return ['other', 'support'].includes(roleOf(path)) || MANIFESTS.test(path);
}

export function stemOf(path: string): string {
  const [name = '', folder = ''] = path.split('/').toReversed();
  const stem = name.split('.')[0] ?? '';
  return /^(index|mod|__init__)$/.test(stem) ? folder : stem;
}

/** `rates` for `tests/test_rates.py`. */
export function subjectStemOf(testPath: string): string {
  return stemOf(testPath).replace(/^(test|spec)_|_(test|spec)$|Tests?$/g, '');
}

function without(items: ReadonlySet<string>, others: ReadonlySet<string>): string[] {
  return [...items].filter((item) => !others.has(item));
}

/** A file without its Rust test module and its Python docstrings. */
export function productionCode(syntax: Syntax): Syntax {
  const isForTests = (item: Syntax): boolean =>
    (item.marks ?? []).some((mark) => /^(cfg\(test\)|test\(\))$/.test(print(mark)));
  const kept = syntax.parts.filter(
    (item) => !isForTests(item) && !(syntax.kind === 'block' && item.kind === 'string' && item !== syntax.parts.at(-1)),
  );
  return { ...syntax, parts: kept.map(productionCode) };
}

/** What a test could name: everything but local variables, imports, and the calls that the code makes. */
function declaredNames(root: Syntax): Set<string> {
  const names = new Set<string>();
  const visit = (syntax: Syntax, isInBody: boolean): void => {
    if (syntax.kind === 'throw' || (syntax.kind === 'assign' && importedModule(part(syntax, 1)) !== undefined)) return;
    if (['function', 'class', 'pair'].includes(syntax.kind) || (syntax.kind === 'name' && !isInBody))
      names.add(syntax.text);
    if (syntax.kind === 'string' && /^\S{2,}$/.test(syntax.text))
      for (const word of wordsIn(syntax.text)) names.add(word);
    if (syntax.kind === 'assign' && part(syntax, 0).kind === 'member') names.add(lastName(part(syntax, 0)));
    if (syntax.kind === 'member' && /^(opts?|options|config|settings|args|flags)$/.test(lastName(part(syntax, 0))))
      names.add(syntax.text);
    syntax.parts.forEach((child, index) => visit(child, syntax.kind === 'function' ? index === 1 : isInBody));
  };
  visit(root, false);
  return new Set([...names].map((name) => name.replace(/[?!=]$/, '')).filter((name) => name.length > 1));
}
