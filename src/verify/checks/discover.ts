import type { Policy } from '../../policy/schema.js';
import { settingOf, type Check, type CheckKind } from './check.js';
import type { Found } from './ecosystem.js';
import { scriptStartedBy } from './ecosystems/package-scripts.js';
import type { ProjectFiles } from './files.js';
import { Folder } from './folder.js';
import { Projects } from './projects.js';
import { invocationIn } from './runners.js';

export interface Wanted {
  kind: CheckKind;
  policy: Pick<Policy, 'commands'>;
  /** Relative to the root. With none, the whole project is checked. */
  changedPaths?: readonly string[];
  /** The linter or type checker to choose, where a project has several. */
  tool?: string;
}

const PROSE = /\.(md|mdx|rst|adoc)$/i;

/** The policy's command, else those of the projects that the changes touch, else those of the whole. Runs nothing. */
export function discoverChecks(files: ProjectFiles, { kind, policy, changedPaths = [], tool }: Wanted): Check[] {
  const root = new Folder(files);
  const setting = settingOf(kind);
  const command = policy.commands[setting];
  if (command) {
    const found = { command, source: `[commands].${setting}`, script: scriptStartedBy(command, root) };
    return [checkFrom(found, root, kind)];
  }

  const changed = changedPaths.filter((file) => !PROSE.test(file));
  const checks = new Projects(root, kind, tool).affectedBy(changed).map(({ found, folder }) => {
    return checkFrom({ ...found, source: folder.fromRoot(found.source) }, folder, kind);
  });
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

export function discoverEveryCheck(files: ProjectFiles, policy: Policy): Check[] {
  return (['tests', 'build', 'typecheck', 'lint'] as const).flatMap((kind) => discoverChecks(files, { kind, policy }));
}
