import path from 'node:path';
import type { Check } from './check.js';
import type { Ecosystem, Selection } from './ecosystem.js';
import { packagesUnder, scriptWithArguments } from './ecosystems/package-scripts.js';
import type { ProjectFiles } from './files.js';
import { Folder } from './folder.js';
import { isUnder } from './layout.js';
import { invocationIn } from './runners.js';
import { isQuotable } from './words.js';

const MAX_NAMES = 200;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__)\//;
const TEST_MARK = /^test[_-]|[._-](test|spec)s?$|(?<=[a-z\d])(Tests?|Spec)$/;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb)$/;

/**
 * The same check on the named test files, folders, packages or tests. Undefined where its runner cannot select them,
 * or where none of them is its own. The names are an agent's text, and only ever become quoted values.
 */
export function narrowCheck(check: Check, names: readonly string[], files: ProjectFiles): Check | undefined {
  if (check.kind !== 'tests' || names.length > MAX_NAMES) return undefined;
  const root = new Folder(files);
  const folder = root.at(check.folder);
  const invocation = invocationIn(check.script ?? check.command);
  const scope = { root, folder, ecosystem: invocation?.ecosystem, tests: root.paths().filter(isTestFile) };
  const selections = names.flatMap((name) => interpret(name.trim(), scope) ?? []);
  if (selections.some(({ paths }) => paths.includes('.'))) return check;

  const selection = unite(selections);
  if (!selection || !invocation || ![...selection.paths, ...selection.names].every(isQuotable)) return undefined;
  const args = invocation.runner.select(invocation.args, selection, folder);
  if (!args) return undefined;
  const line = [invocation.start, ...args].join(' ');
  if (!check.script) return { ...check, command: line };
  const command = scriptWithArguments(check, invocation, args, folder);
  return command === undefined ? undefined : { ...check, command, script: line };
}

interface Scope {
  root: Folder;
  folder: Folder;
  ecosystem: Ecosystem | undefined;
  /** Every test file of the project, from the root. */
  tests: readonly string[];
}

/** What one name means to this check. Undefined if it names a part of the project that is another check's. */
function interpret(name: string, scope: Scope): Selection | undefined {
  if (name === '') return undefined;
  const [place = '', ...within] = name.split('::');
  const places = within.length > 0 && !CODE.test(place) ? [] : locate(place, scope);
  if (places.length === 0) return { paths: [], names: [name] };
  const paths = places.flatMap((each) => toOwnPath(each, scope) ?? []);
  return paths.length === 0 ? undefined : { paths, names: within.slice(-1) };
}

/** The paths, from the root, that a name stands for: itself, a package, the end of a path, or a test's subject. */
function locate(name: string, { root, folder, tests }: Scope): string[] {
  const given = path.posix.normalize(name.replaceAll('\\', '/').replace(/\/(\.\.\.)?$|:\d+$/, ''));
  const exact = [folder.fromRoot(given), given].find((file) => root.has(file) || root.at(file).paths().length > 0);
  if (exact !== undefined && (given.includes('/') || root.has(exact) || tests.some((file) => isUnder(exact, file)))) {
    const ofSubject = root.has(exact) && !isTestFile(exact) ? testsOf(path.posix.parse(exact).name, tests) : [];
    return ofSubject.length > 0 ? ofSubject : [exact];
  }
  const packages = packagesUnder(root).flatMap(({ folder: home, manifest }) =>
    manifest.name === name ? home.path : [],
  );
  const ends = tests.flatMap((file) => {
    const at = `/${file}/`.indexOf(`/${given}/`);
    return at === -1 ? [] : file.slice(0, at + given.length);
  });
  return packages.length > 0 ? packages : [...new Set([...ends, ...testsOf(given, tests)])];
}

function testsOf(subject: string, tests: readonly string[]): string[] {
  return tests.filter((file) => {
    const stem = path.posix.parse(file).name;
    return stem === subject || stem.replace(TEST_MARK, '') === subject;
  });
}

/** A place as the runner takes it. One with no tests of its own, such as a data file, stands for the whole check. */
function toOwnPath(place: string, { root, folder, ecosystem, tests }: Scope): string | undefined {
  if (isUnder(place, folder.path)) return '.';
  if (!isUnder(folder.path, place)) return undefined;
  const inside = tests.filter((file) => isUnder(place, file));
  const isPackage = root.at(place).has(...(ecosystem?.manifests ?? []));
  if (isPackage || inside.some((file) => ecosystem?.sources?.test(file))) return folder.to(place);
  return inside.length === 0 ? '.' : undefined;
}

function isTestFile(file: string): boolean {
  return CODE.test(file) && (TEST_FOLDER.test(file) || TEST_MARK.test(path.posix.parse(file).name));
}

/** Runners intersect paths with names, so a mix of whole files and single tests cannot be asked for. */
function unite(selections: readonly Selection[]): Selection | undefined {
  const shapes = new Set(selections.map(({ paths, names }) => `${paths.length > 0} ${names.length > 0}`));
  if (shapes.size !== 1) return undefined;
  const all = (field: keyof Selection): string[] => [...new Set(selections.flatMap((each) => each[field]))];
  return { paths: all('paths'), names: all('names') };
}
