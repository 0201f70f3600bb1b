import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { attempt } from '../../core/errors.js';
import { covers } from '../../guard/user-rules/paths.js';
import { CHANGE_TYPES, type ChangeType, type ProofSettings } from '../../policy/proofs-schema.js';
import type { FileChange } from '../changes.js';
import { roleOf } from '../tamper/paths.js';
import { unseenPaths, type Work } from '../work.js';

/** Files that say nothing but which dependencies to install. */
export const DEPENDENCY_FILE: RegExp =
  /(^|\/)([^/]*\.lock(b|file)?|[^/]*-(lock|shrinkwrap)\.(json|ya?ml)|go\.(mod|sum)|Gemfile|Pipfile|libs\.versions\.toml|requirements(\/?[^/]*)\.(txt|in))$/;

/** Manifests that also hold other settings, and that can be read. */
const MANIFEST = /(^|\/)(package\.json|composer\.json|Cargo\.toml|pyproject\.toml)$/;
/** Those that cannot: any change to one may be to a dependency. */
const BUILD_SCRIPT = /(^|\/)(pom\.xml|build\.gradle(\.kts)?|setup\.(py|cfg)|[^/]+\.(gemspec|csproj))$/;
const DEPENDENCY_KEY = /dependenc|^(overrides|resolutions|require(s|-dev)?|patch)$/i;
const VERSION_KEY = /^(((workspace\.)?package|project|tool\.poetry)\.)?version$/;
const VERSION_FILE = /(^|\/)(VERSION|version\.(txt|rb)|_*version_*\.py)$/;

const MIGRATION = /(^|\/)(migrations?|db\/migrate|alembic\/versions|db\/changelog)\/|(^|\/)schema\.(prisma|rb|sql)$/i;
const USER_INTERFACE = /\.(css|scss|sass|less|html?|[jt]sx|vue|svelte|astro|erb|hbs|xib|storyboard)$/;

/** Every type that the work belongs to. A stylesheet, say, is both `ui` and `code`. */
export function inferChangeTypes(work: Work | undefined, globs: ProofSettings['change_types']): ChangeType[] {
  // Without git, nothing shows that the code is untouched.
  if (!work) return ['code'];
  const root = work.git.folder;
  const { files } = work.changes;
  const paths = [...files.flatMap((file) => [file.path, file.oldPath ?? file.path]), ...unseenPaths(work)];
  const found = new Set([...paths.flatMap(typesOfPath), ...files.flatMap(typesOfManifest)]);
  if (work.history.committed) found.add('commit');
  const isNamed = (glob: string): boolean => paths.some((file) => covers(glob, path.join(root, file), root));
  return CHANGE_TYPES.filter((type) => found.has(type) || globs[type].some(isNamed));
}

function typesOfPath(file: string): ChangeType[] {
  if (DEPENDENCY_FILE.test(file)) return ['dependency'];
  if (VERSION_FILE.test(file)) return ['release', 'code'];
  const role = roleOf(file);
  if (role === 'docs') return ['docs'];
  const types: ChangeType[] = ['code'];
  if (role === 'test' || role === 'support') return types;
  if (BUILD_SCRIPT.test(file)) types.push('dependency');
  if (MIGRATION.test(file)) types.push('migration');
  if (USER_INTERFACE.test(file)) types.push('ui');
  return types;
}

function typesOfManifest(file: FileChange): ChangeType[] {
  if (!MANIFEST.test(file.path) || roleOf(file.path) === 'support') return [];
  const [before, after] = [file.before(), file.after()].map((text) => settingsIn(file.path, text));
  if (!before || !after) return ['dependency'];
  const changed = [...before.keys(), ...after.keys()].filter((key) => before.get(key) !== after.get(key));
  const types: ChangeType[] = [];
  if (changed.some((key) => key.split('.').some((part) => DEPENDENCY_KEY.test(part)))) types.push('dependency');
  if (changed.some((key) => VERSION_KEY.test(key) && before.has(key) && after.has(key))) types.push('release');
  return types;
}

/** Each value under its dotted key. Undefined for a manifest that does not parse. */
function settingsIn(file: string, text: string | undefined): Map<string, string> | undefined {
  if (text === undefined) return new Map();
  return attempt(() => new Map(flattened(file.endsWith('.json') ? JSON.parse(text) : parseToml(text), [])));
}

function flattened(value: unknown, at: string[]): [key: string, value: string][] {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    return [[at.join('.'), JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, inner]) => flattened(inner, [...at, key]));
}
