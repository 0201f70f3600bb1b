import path from 'node:path';
import type { Check } from './check.js';
import type { Selection } from './ecosystem.js';
import { packageName, scriptWithArguments } from './ecosystems/package-scripts.js';
import type { ProjectFiles } from './files.js';
import { Folder } from './folder.js';
import { invocationIn } from './runners.js';
import { isQuotable } from './words.js';

const MAX_NAMES = 200;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__)\//;
const TEST_MARK = /^test[_-]|[._-](test|spec)s?$|(?<=[a-z\d])(Tests?|Spec)$/;

/**
 * The same check on the named test files, folders, packages or tests. Undefined where its runner cannot select them,
 * or where they all lie outside its folder. The names are an agent's text, and only ever become quoted values.
 */
export function narrowCheck(check: Check, names: readonly string[], files: ProjectFiles): Check | undefined {
  if (check.kind !== 'tests' || names.length > MAX_NAMES) return undefined;
  const root = new Folder(files);
  const folder = root.at(check.folder);
  const selections = names.flatMap((name) => interpret(name.trim(), folder, root) ?? []);
  if (selections.some(({ paths }) => paths.includes('.'))) return check;

  const selection = unite(selections);
  const invocation = invocationIn(check.script ?? check.command);
  if (!selection || !invocation || ![...selection.paths, ...selection.names].every(isQuotable)) return undefined;
  const args = invocation.runner.select(invocation.args, selection, folder);
  if (!args?.every(isQuotable)) return undefined;
  const line = [invocation.start, ...args].join(' ');
  if (!check.script) return { ...check, command: line };
  const command = scriptWithArguments(check, invocation, args, folder);
  return command === undefined ? undefined : { ...check, command, script: line };
}

/** What one name means in this folder. Undefined if it names a part of the project outside the folder. */
function interpret(name: string, folder: Folder, root: Folder): Selection | undefined {
  if (name === '') return undefined;
  if (name === packageName(folder)) return { paths: ['.'], names: [] };
  const [place = '', ...within] = name.split('::');
  const paths = locate(place, folder, root);
  if (paths.length === 0 || (within.length > 0 && !path.posix.extname(place))) return { paths: [], names: [name] };
  const inside = paths.map((file) => folder.to(file)).map((file) => (/^\.\.(\/\.\.)*$/.test(file) ? '.' : file));
  const own = inside.filter((file) => !file.startsWith('../'));
  return own.length === 0 ? undefined : { paths: own, names: within.slice(-1) };
}

/** The paths, from the root, that a name stands for: itself, the end of a longer path, or a test file's subject. */
function locate(name: string, folder: Folder, root: Folder): string[] {
  const given = path.posix.normalize(name.replaceAll('\\', '/').replace(/\/(\.\.\.)?$|:\d+$/, ''));
  const exact = [folder.fromRoot(given), given].find((file) => root.has(file) || root.at(file).paths().length > 0);
  if (exact !== undefined && name !== '' && (given.includes('/') || exact === folder.path || holdsTests(root, exact))) {
    return [exact];
  }
  const found = root.paths().flatMap((file) => {
    if (file.endsWith(`/${given}`)) return file;
    if (!isTestFile(file)) return [];
    const stem = path.posix.parse(file).name;
    if (stem === given || stem.replace(TEST_MARK, '') === given) return file;
    const at = `/${file}`.indexOf(`/${given}/`);
    return at === -1 ? [] : file.slice(0, at + given.length);
  });
  return [...new Set(found)];
}

function holdsTests(root: Folder, place: string): boolean {
  return root.has(place) || root.paths().some((file) => file.startsWith(`${place}/`) && isTestFile(file));
}

function isTestFile(file: string): boolean {
  const { name, ext } = path.posix.parse(file);
  return /^\.([cm]?[jt]sx?|py|go|rs|java|kt|rb)$/.test(ext) && (TEST_FOLDER.test(file) || TEST_MARK.test(name));
}

/** Runners intersect paths with names, so a mix of whole files and single tests cannot be asked for. */
function unite(selections: readonly Selection[]): Selection | undefined {
  const shapes = new Set(selections.map(({ paths, names }) => `${paths.length > 0} ${names.length > 0}`));
  if (shapes.size !== 1) return undefined;
  const all = (field: keyof Selection): string[] => [...new Set(selections.flatMap((each) => each[field]))];
  return { paths: all('paths'), names: all('names') };
}
