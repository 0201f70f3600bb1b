import type { Policy } from '../../policy/schema.js';
import type { Check, CheckKind } from './check.js';
import type { Ecosystem, Found } from './ecosystem.js';
import { ECOSYSTEMS } from './ecosystems/index.js';
import { scriptStartedBy } from './ecosystems/package-scripts.js';
import type { ProjectFiles } from './files.js';
import { Folder } from './folder.js';
import { invocationIn } from './runners.js';

export interface Wanted {
  kind: CheckKind;
  policy: Pick<Policy, 'commands'>;
  /** Relative to the root. With none, the whole project is checked. */
  changedPaths?: readonly string[];
}

const PROSE = /\.(md|mdx|rst|adoc)$/i;

/** The policy's command, else those of the projects that the changes touch, else those of the whole. Runs nothing. */
export function discoverChecks(files: ProjectFiles, { kind, policy, changedPaths = [] }: Wanted): Check[] {
  const root = new Folder(files);
  const setting = kind === 'tests' ? 'test' : kind;
  const command = policy.commands[setting];
  if (command) {
    const found = { command, source: `[commands].${setting}`, script: scriptStartedBy(command, root) };
    return [checkFrom(found, root, kind)];
  }

  const projects = new Projects(root, kind);
  const changed = changedPaths.filter((file) => !PROSE.test(file));
  const owners = changed.map((file) => projects.ownerOf(root.at(file)));
  const touched = owners.filter((owner) => owner !== undefined);
  const dependents = ECOSYSTEMS.flatMap((ecosystem) => {
    return ecosystem.dependents?.(projects.nearest(changed, ecosystem), root) ?? [];
  });
  // A change that belongs to no project, such as a shared lock file, can affect any of them.
  const whole = touched.length < owners.length || touched.length === 0 ? projects.outermost() : [];
  const folders = new Map([...whole, ...touched, ...dependents].map((folder) => [folder.path, folder]));
  const checks = [...folders.values()].flatMap((folder) => projects.checksIn(folder));
  return checks.filter((check) => !checks.some((other) => includes(other, check))).sort(byFolder);
}

function checkFrom({ command, source, script }: Found, folder: Folder, kind: CheckKind): Check {
  const runner = invocationIn(script ?? command)?.runner.name ?? 'shell';
  return { kind, command, folder: folder.path, runner, source, ...(script && { script }) };
}

const RUNS_EVERY_PACKAGE =
  /--workspaces|\s-ws\b|\bpnpm (-r|--recursive)\b|\b(turbo|lerna) |run-many|workspaces (run|foreach)/;

/** A root script that runs each package's script makes those checks needless. */
function includes(outer: Check, inner: Check): boolean {
  const runsAll = RUNS_EVERY_PACKAGE.test(outer.script ?? '') && !/--(filter|scope|since)/.test(outer.script ?? '');
  return runsAll && outer.folder === '.' && inner.folder !== '.' && inner.source.endsWith('package.json');
}

function byFolder(one: Check, other: Check): number {
  return one.folder.localeCompare(other.folder, 'en');
}

/** The folders that may have checks of one kind. A manifest is read only when its folder is asked about. */
class Projects {
  readonly #kind: CheckKind;
  readonly #folders: Map<string, Folder>;
  readonly #checks = new Map<string, Check[]>();

  constructor(root: Folder, kind: CheckKind) {
    const folders = [root, ...root.projects(ECOSYSTEMS.flatMap((ecosystem) => ecosystem.manifests))];
    this.#kind = kind;
    this.#folders = new Map(folders.map((folder) => [folder.path, folder]));
  }

  checksIn(folder: Folder): Check[] {
    if (!this.#folders.has(folder.path)) return [];
    let checks = this.#checks.get(folder.path);
    if (!checks) {
      checks = ECOSYSTEMS.flatMap((ecosystem) => (ecosystem.fallback ? [] : this.#ask(ecosystem, folder)));
      if (checks.length === 0) checks = ECOSYSTEMS.flatMap((each) => (each.fallback ? this.#ask(each, folder) : []));
      this.#checks.set(folder.path, checks);
    }
    return checks;
  }

  /** The nearest folder, at or above this path, that has a check. */
  ownerOf(place: Folder): Folder | undefined {
    return place.upwards().find((folder) => this.checksIn(folder).length > 0);
  }

  /** The ecosystem's projects that hold these files, whether or not they have checks. */
  nearest(files: readonly string[], { manifests }: Ecosystem): Folder[] {
    const root = this.#folders.get('.');
    return files.flatMap((file) => {
      const above = root?.at(file).upwards() ?? [];
      return above.find((folder) => this.#folders.has(folder.path) && folder.has(...manifests)) ?? [];
    });
  }

  /** The projects with checks that lie in no other such project. */
  outermost(): Folder[] {
    return [...this.#folders.values()].filter((folder) => {
      const top = folder.upwards().findLast((each) => this.checksIn(each).length > 0);
      return top?.path === folder.path;
    });
  }

  #ask(ecosystem: Ecosystem, folder: Folder): Check[] {
    const found = ecosystem.find(folder, this.#kind);
    return found ? [checkFrom({ ...found, source: folder.fromRoot(found.source) }, folder, this.#kind)] : [];
  }
}
