import type { FileChange } from '../../changes.js';
import { importedModule } from '../model/statements.js';
import type { CodeFile } from '../model/types.js';
import { isGenerated, roleOf } from '../paths.js';
import { argumentsOf, descendants, lastName, part, print, type Syntax } from '../syntax/tree.js';
import { functionsIn, productionCode, type NamedFunction } from './functions.js';
import { groupBy, wordsIn } from './pairing.js';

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
  /** `name/2` for each method that has lost a form with two parameters. */
  removedOverloads: Set<string>;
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
/** Hidden files and folders, such as `.gitignore`, other than those that set the environment or a version. */
const TOOL_SETTINGS = /(^|\/)\.(?!env|[\w-]*version|nvmrc|babelrc|swcrc)/;
export const WARNING = /warn|deprecat/i;
export const RECORDED_OUTPUT = /\.(snap|golden|ambr|approved\.\w+)$|(^|\/)(golden|__snapshots__)\//;

/** One version of a source file. Where no parser reads its language, every word counts as a name. */
interface Version {
  code: string;
  words: Set<string>;
  names: Set<string>;
}

export function summariseSource(files: readonly FileChange[], sources: readonly CodeChange[]): SourceChanges {
  const edits = sources.map(({ change, before, after }) => ({
    old: versionOf(before, change.before()),
    current: versionOf(after, change.after()),
  }));
  const gained = (field: 'words' | 'names'): Set<string> =>
    new Set(edits.flatMap(({ old, current }) => without(current[field], old[field])));
  const lost = (field: 'words' | 'names'): Set<string> =>
    new Set(edits.flatMap(({ old, current }) => without(old[field], current[field])));
  const deletedFiles = sources.flatMap(({ change }) => (change.status === 'deleted' ? stemOf(change.path) : []));
  const codeChanged = edits.some(({ old, current }) => old.code !== current.code);
  return {
    mayAlterResults: codeChanged || files.some(mayAlterResults),
    removedNames: new Set(without(new Set([...lost('names'), ...deletedFiles]), gained('names'))),
    removedOverloads: new Set(sources.flatMap(removedOverloadsIn)),
    addedWords: gained('words'),
    removedWords: lost('words'),
    droppedWarning: edits.some(
      ({ old, current }) => old.code.split(WARNING).length > current.code.split(WARNING).length,
    ),
    retiredWords: wordsIn(codeChanged ? files.flatMap(retirementsIn).join(' ').toLowerCase() : ''),
  };
}

function versionOf(file: CodeFile | undefined, text: string = ''): Version {
  const code = file ? print(productionCode(file)) : text;
  const words = wordsIn(code);
  return { code, words, names: file ? declaredNames(productionCode(file)) : words };
}

function removedOverloadsIn({ before, after }: CodeChange): string[] {
  if (!before || !after || !after.path.endsWith('.java')) return [];
  const formOf = ({ name, code }: NamedFunction): string => `${name}/${part(code, 0).parts.length}`;
  const fewer = (key: (method: NamedFunction) => string): NamedFunction[] => {
    const kept = groupBy(functionsIn(after), key);
    return [...groupBy(functionsIn(before), key)].flatMap(([name, same]) =>
      same.length > (kept.get(name)?.length ?? 0) ? same : [],
    );
  };
  // A method that only gained a parameter has as many forms as it had, and is still there to be tested.
  const thinned = new Set(fewer(({ name }) => name));
  return fewer(formOf)
    .filter((method) => thinned.has(method))
    .map(formOf);
}

export function callsRemovedOverload(code: Syntax, { removedOverloads }: SourceChanges): boolean {
  return descendants(code).some(
    (call) => call.kind === 'call' && removedOverloads.has(`${lastName(call)}/${argumentsOf(call).length}`),
  );
}

function retirementsIn(file: FileChange): string[] {
  if (!/(^|\/)(change(log|s)|history|news)(\.\w+)?$/i.test(file.path) || roleOf(file.path) !== 'docs') return [];
  const [olds, news] = [new Set(file.before()?.split('\n')), new Set(file.after()?.split('\n'))];
  const added = without(news, olds).filter((line) => line.trim() !== '');
  return added.length > 0
    ? added.filter((line) => /\b(remov|dropp?|revert|no longer)/i.test(line))
    : without(olds, news);
}

/** Data, fixtures, dependencies and a build's output. */
function mayAlterResults({ path }: FileChange): boolean {
  if (RECORDED_OUTPUT.test(path) || TOOL_SETTINGS.test(path)) return false;
  return ['other', 'support'].includes(roleOf(path)) || MANIFESTS.test(path) || isGenerated(path);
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
