import path from 'node:path';
import { attempt } from '../../core/errors.js';
import { singleQuoted } from '../../core/text.js';
import type { Call } from '../../shell/machine.js';
import { childScope } from '../../shell/shells.js';
import { locateOne } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { sourceOf } from './code.js';
import { inFolder } from './handler.js';

/** A package.json, deno.json or composer.json. */
interface Manifest {
  name?: unknown;
  scripts?: Record<string, unknown>;
  tasks?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
}

interface Scripts {
  /** By name, the shell commands of each. */
  scripts: ReadonlyMap<string, string[]>;
  /** A name that no script has runs nothing. */
  run(name: string, args: readonly string[]): void;
}

export function parseManifest(text: string | undefined): Manifest {
  return attempt(() => JSON.parse(text ?? '') as Manifest | null) ?? {};
}

/** The scripts of the nearest manifest of that name. Undefined if the call's folder is not known. */
export function scriptsAround(simulation: Simulation, call: Call, fileName: string): Scripts | undefined {
  const { disk, shell } = simulation;
  let folder = locateOne(simulation, '.', call);
  if (folder === undefined) return undefined;
  while (disk.kindOf(path.join(folder, fileName)) !== 'file' && folder !== path.dirname(folder))
    folder = path.dirname(folder);
  const manifest = parseManifest(sourceOf(simulation, path.join(folder, fileName), call)?.text);
  const declared = Object.entries({ ...manifest.tasks, ...manifest.scripts, ...simulation.addedScripts });
  const scripts = new Map(
    declared.map(([name, script]) => [name, [script].flat().filter((line) => typeof line === 'string')]),
  );
  const site = { scope: childScope(inFolder(simulation, call, folder)), frame: { ...call.frame, stored: true } };
  return {
    scripts,
    run(name, args) {
      for (const line of scripts.get(name) ?? []) shell.spawn([line, ...args.map(singleQuoted)].join(' '), site);
    },
  };
}
