import * as v from 'valibot';
import type { Check, CheckKind } from '../check.js';
import type { Found } from '../ecosystem.js';
import { unlessBroken, type Folder } from '../folder.js';
import { isStub, isUnfit } from './unfit.js';

const Names = v.fallback(v.record(v.string(), v.fallback(v.string(), '')), {});
const Text = v.fallback(v.string(), '');
const Manifest = v.object({
  name: Text,
  packageManager: Text,
  scripts: Names,
  dependencies: Names,
  devDependencies: Names,
  peerDependencies: Names,
});

/** `exec` starts an installed program and downloads nothing. `separator` goes before a script's arguments. */
const MANAGERS = [
  { name: 'pnpm', locks: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'], exec: 'pnpm exec', separator: [] },
  { name: 'yarn', locks: ['yarn.lock', '.yarnrc.yml'], exec: 'yarn run', separator: [] },
  { name: 'bun', locks: ['bun.lock', 'bun.lockb'], exec: 'bun run', separator: [] },
  {
    name: 'npm',
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
    exec: 'npx --offline --no --',
    separator: ['--'],
  },
] as const;

type Manager = (typeof MANAGERS)[number];

const SCRIPT_NAMES: Record<CheckKind, readonly string[]> = {
  tests: ['test', 'test:run', 'test:ci', 'test:all', 'test:unit', 'tests'],
  build: ['build', 'compile'],
  typecheck: [
    'typecheck',
    'type-check',
    'check-types',
    'check:types',
    'types:check',
    'test:types',
    'lint:types',
    'tsc',
  ],
  lint: ['lint', 'lint:check', 'check:lint', 'lint:ci', 'eslint'],
};

export type Manifest = v.InferOutput<typeof Manifest>;

export function manifestOf(folder: Folder): Manifest {
  return v.parse(Manifest, { ...(folder.json('package.json') as object) });
}

/** A package.json that is not JSON, such as a template, makes no package. */
export function packagesUnder(root: Folder): { folder: Folder; manifest: Manifest }[] {
  return root
    .projects(['package.json'])
    .flatMap((folder) => unlessBroken(() => [{ folder, manifest: manifestOf(folder) }]));
}

/** Named or locked in the package's folder, or else in the workspace above it. */
export function managerOf(folder: Folder): Manager {
  const [nearest] = folder.upwards().flatMap((each) => {
    const named = MANAGERS.filter(({ name }) => manifestOf(each).packageManager.startsWith(`${name}@`));
    return [...named, ...MANAGERS.filter(({ locks }) => each.has(...locks))];
  });
  return nearest ?? MANAGERS[3];
}

export function findScript(
  folder: Folder,
  kind: CheckKind,
  names: readonly string[] = SCRIPT_NAMES[kind],
): Found | undefined {
  const { scripts } = manifestOf(folder);
  const name = names.find((each) => {
    return !isStub(scripts[each] ?? '') && !isUnfit(everythingRunBy(each, folder), kind);
  });
  if (name === undefined) return undefined;
  const manager = managerOf(folder).name;
  // `bun test` is Bun's own runner, whatever the script says.
  const command = name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`;
  return { command, source: 'package.json', script: scripts[name] };
}

const CALLS_SCRIPTS = /\b(npm|pnpm|yarn|bun|run-[sp]|turbo|lerna|nx)\b|--run\b/;
const REACHES_PACKAGES = /\b(turbo|lerna|nx|workspaces?|cd)\b|\s(-[rwCF]|-ws|--(filter|recursive|prefix|cwd|dir))\b/;

/** A script's text with that of its hooks and of the scripts that it calls, here and in the packages below. */
function everythingRunBy(name: string, folder: Folder): string {
  const own = textsFrom([name], manifestOf(folder).scripts);
  const called = own.filter((text) => REACHES_PACKAGES.test(text)).flatMap(namesCalledBy);
  const below = called.length === 0 ? [] : packagesUnder(folder).filter((each) => each.folder.path !== folder.path);
  return [...own, ...below.flatMap(({ manifest }) => textsFrom(called, manifest.scripts))].join('\n');
}

function textsFrom(entries: readonly string[], scripts: Record<string, string>): string[] {
  const all = Object.keys(scripts);
  const named = (word: string): string[] => {
    return all.filter((name) => name === word || (word.includes(':*') && name.startsWith(word.replace(/\*+$/, ''))));
  };
  const reached = new Set(entries.flatMap(named));
  for (const name of reached) {
    for (const next of [`pre${name}`, `post${name}`, ...namesCalledBy(scripts[name] ?? '')].flatMap(named))
      reached.add(next);
  }
  return [...reached].map((name) => scripts[name] ?? '');
}

/** Every word that could be a script's name. */
function namesCalledBy(script: string): string[] {
  return CALLS_SCRIPTS.test(script) ? script.split(/[\s"'&|;=]+|\bnpm:/) : [];
}

function scriptName(command: string): string | undefined {
  return /^(?:(?:npm|pnpm|yarn)(?: run)?|bun run) ([\w:-]+)$/.exec(command)?.[1];
}

/** The text of the script, where the command does nothing but start one. */
export function scriptStartedBy(command: string, folder: Folder): string | undefined {
  const name = scriptName(command);
  return name === undefined ? undefined : manifestOf(folder).scripts[name];
}

/** A command that runs a script's runner with other arguments. */
export function scriptWithArguments(
  { command }: Check,
  usual: { start: string; args: readonly string[] },
  args: readonly string[],
  folder: Folder,
): string | undefined {
  const name = scriptName(command);
  const manager = MANAGERS.find((each) => command.startsWith(`${each.name} `));
  if (name === undefined || !manager) return undefined;
  if (usual.args.every((arg, index) => arg === args[index])) {
    return [command, ...manager.separator, ...args.slice(usual.args.length)].join(' ');
  }
  // The runner has to be started directly, which would leave out any step that the script takes first.
  if (usual.start.includes('&&') || `pre${name}` in manifestOf(folder).scripts) return undefined;
  const [, variables = '', program = ''] = /^((?:\w+=\S* +)*)(.*)$/.exec(usual.start) ?? [];
  const needsNoInstall = /^(node|bun|npx)( |$)/.test(program);
  return variables + [...(needsNoInstall ? [] : [manager.exec]), program, ...args].join(' ');
}
