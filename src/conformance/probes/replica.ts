import { copyFileSync, cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { shellQuote } from '../../core/text.js';
import type { Place } from '../../hosts/driving/driver.js';
import { JsonSettings } from '../../hosts/installing/json-settings.js';
import { hasHooks } from '../../hosts/installing/plan.js';
import { replicateRuntime } from '../../hosts/runtime.js';
import { readObject, readText } from '../../platform/files.js';
import { launcherFile } from '../../platform/launcher.js';
import { mainCheckoutOf } from '../../platform/project.js';
import { stateFolder } from '../../platform/state.js';
import { runCountersign } from '../sample.js';
import type { Survey } from '../survey.js';

export interface Replica {
  /** The folder that the host loads skills from. */
  skills: string;
  /** The folder that it must be told to load as a plugin. */
  plugin?: string;
}

const PLUGIN_PARTS = ['package.json', '.claude-plugin', 'skills', 'dist'];

/**
 * Installs Countersign in a throwaway place as it is installed for the user: the same hook entries, launcher, copy and
 * skill, with whatever is wrong with them. Nothing else of their settings comes along, neither a key nor another hook.
 * Where they have no install, it is a fresh one.
 */
export function replicateInstall(found: Survey, place: Place): Replica {
  if (found.plugin) return replicatePlugin(found.plugin, place);
  const { host, files, skill } = found;
  const scope = files.length > 0 && !isInProject(found) ? ['--user'] : [];
  const fresh = (JSON.parse(run(place, ['init', '--host', host.id, ...scope])) as { files: string[] }).files;
  if (scope.length > 0) run(place, ['trust']);
  const freshSkill = fresh.find((file) => path.basename(file) === 'SKILL.md') ?? '';
  if (files.length > 0) {
    replicateRuntime(place.state);
    for (const file of files) {
      const twin = fresh.find((candidate) => path.basename(candidate) === path.basename(file));
      if (twin) replicateHooks(file, twin, place);
    }
    // A person's own skill would not be recognised in the request, so ours stands in for it.
    if (!skill) rmSync(freshSkill);
    else if (skill.status !== 'theirs') copyFileSync(skill.file, freshSkill);
  }
  return { skills: path.dirname(path.dirname(freshSkill)) };
}

/** A linked worktree may have its hooks from the main checkout. */
function isInProject({ host, project, files }: Survey): boolean {
  if (hasHooks(host, project, 'project')) return true;
  const main = mainCheckoutOf(project);
  return (
    main !== undefined && hasHooks(host, main, 'project') && files.some((file) => file.startsWith(main.root + path.sep))
  );
}

/** It goes where `init` puts its copy, which is where a probe makes the hook crash. */
function replicatePlugin(original: string, place: Place): Replica {
  const plugin = path.join(place.state, 'runtime/plugin');
  for (const part of PLUGIN_PARTS.filter((name) => existsSync(path.join(original, name))))
    cpSync(path.join(original, part), path.join(plugin, part), { recursive: true });
  run(place, ['trust']);
  return { skills: path.join(plugin, 'skills'), plugin };
}

function run(place: Place, args: string[]): string {
  const { status, stdout, stderr } = runCountersign(place, [...args, '--activate', '--json']);
  if (status !== 0)
    throw new CountersignError('refused', `Could not install in a throwaway home. ${stderr.slice(-300)}`);
  return stdout;
}

function replicateHooks(file: string, twin: string, place: Place): void {
  const [original, replica] = [launcherFile(), path.join(place.state, path.relative(stateFolder(), launcherFile()))];
  // The launcher's path stands alone, in a plugin's code, or in a shell line.
  const relocated = (text: string): string => {
    if (text === original) return replica;
    const spell = [JSON.stringify, shellQuote, String].find((spelling) => text.includes(spelling(original)));
    return spell ? text.replaceAll(spell(original), () => spell(replica)) : text;
  };
  if (path.extname(file) !== '.json') {
    // Only a file that is wholly Countersign's, such as its plugin.
    if (path.basename(file).includes('countersign')) writeFileSync(twin, relocated(readText(file)));
    return;
  }
  const hooks = onlyOurs(new JsonSettings(file).get(['hooks']), relocated);
  writeFileSync(twin, JSON.stringify({ ...readObject<object>(twin), hooks }));
}

/** Keeps the list items that name the launcher, at any depth, and points them at the replica's. */
function onlyOurs(value: unknown, relocated: (text: string) => string): unknown {
  const namesLauncher = (item: unknown): boolean =>
    typeof item === 'string' ? relocated(item) !== item : isObject(item) && Object.values(item).some(namesLauncher);
  if (typeof value === 'string') return relocated(value);
  if (Array.isArray(value))
    return value.filter((item) => !isObject(item) || namesLauncher(item)).map((item) => onlyOurs(item, relocated));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, onlyOurs(item, relocated)]));
}
