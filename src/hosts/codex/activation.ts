import { existsSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { digest } from '../../core/digest.js';
import { CountersignError, messageOf } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { listed, oneLine } from '../../core/text.js';
import { readTextIfPresent } from '../../platform/files.js';
import { mainCheckoutOf, type Project } from '../../platform/project.js';
import { isOurs } from '../entry.js';
import type { Scope } from '../host.js';
import { eventsWithOurs } from '../installing/hook-file.js';
import type { JsonSettings } from '../installing/json-settings.js';
import { codexHome } from './places.js';

/** The parts of a config.toml, or of requirements.toml, that decide whether hooks run. */
interface Config {
  features?: { hooks?: boolean };
  hooks?: { state?: Record<string, { trusted_hash?: string; enabled?: boolean } | undefined> };
  projects?: Record<string, { trust_level?: string } | undefined>;
  allow_managed_hooks_only?: boolean;
}

const SYSTEM_FOLDER = '/etc/codex';

export const TRUST_STEP = 'start codex and trust them at "Hooks need review", or under /hooks';

/** The settings that switch off every hook of Countersign's, each with its cure. */
export function switchesOff(project: Project): string[] {
  // In rising order of precedence.
  const folders = [
    SYSTEM_FOLDER,
    codexHome(),
    ...(isFolderTrusted(project) ? [path.join(project.root, '.codex')] : []),
  ];
  const deciding = folders
    .map((folder) => path.join(folder, 'config.toml'))
    .findLast((file) => readConfig(file).features?.hooks !== undefined);
  const requirements = path.join(SYSTEM_FOLDER, 'requirements.toml');
  const required = readConfig(requirements);
  return [
    ...(deciding && readConfig(deciding).features?.hooks === false
      ? [`"hooks = false" under [features] in ${deciding} switches every hook off. Remove that setting.`]
      : []),
    ...(required.allow_managed_hooks_only || required.features?.hooks === false
      ? [`${requirements} allows none of your own hooks. Ask your administrator to add Countersign's there.`]
      : []),
  ];
}

/** Why Codex would skip Countersign's entries in one scope's file, each with its cure. */
export function reasonsToSkip(project: Project, scope: Scope, settings: JsonSettings): string[] {
  const [{ root }, { file }] = [project, settings];
  const states = userConfig().hooks?.state ?? {};
  const entries = entriesOf(settings);
  const untrusted = entries.filter(({ key, hash }) => states[key]?.trusted_hash !== hash);
  const disabled = entries.filter(({ key }) => states[key]?.enabled === false);
  const named = (some: Entry[]): string =>
    `the hooks in ${file}${some.length < entries.length ? ` for ${listed(some.map(({ event }) => event))}` : ''}`;
  return [
    untrusted.length > 0 && `Codex skips ${named(untrusted)} until you ${TRUST_STEP}.`,
    disabled.length > 0 && `Codex has ${named(disabled)} switched off. Switch them on under /hooks.`,
    scope === 'project' &&
      !isFolderTrusted(project) &&
      `Codex loads no hooks from ${root} until you start it there and trust the folder.`,
    scope === 'project' &&
      !existsSync(path.join(root, '.codex')) &&
      'In a linked worktree, Codex loads the hooks only if it has a .codex folder. Run here: countersign init',
  ].filter((reason) => reason !== false);
}

interface Entry {
  event: string;
  key: string;
  hash: string;
}

/** Codex files its trust under an entry's position, with a digest of the entry. A change to either loses it. */
function entriesOf(settings: JsonSettings): Entry[] {
  return eventsWithOurs(settings).flatMap((event) => {
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    return settings.list(['hooks', event]).flatMap((group, groupIndex) => {
      if (!isObject(group) || !Array.isArray(group.hooks)) return [];
      return group.hooks.flatMap((handler: object, index) => {
        if (!isOurs(handler)) return [];
        const identity = { event_name: name, matcher: group.matcher, hooks: [{ async: false, ...handler }] };
        return { event, key: `${settings.file}:${name}:${groupIndex}:${index}`, hash: `sha256:${digest(identity)}` };
      });
    });
  });
}

/** A linked worktree has the trust of its main checkout. */
function isFolderTrusted(project: Project): boolean {
  const { projects } = userConfig();
  const trustIn = ({ root }: Project): string | undefined => projects?.[root]?.trust_level;
  return (trustIn(project) ?? trustIn(mainCheckoutOf(project) ?? project)) === 'trusted';
}

function userConfig(): Config {
  return readConfig(path.join(codexHome(), 'config.toml'));
}

function readConfig(file: string): Config {
  try {
    return parse(readTextIfPresent(file) ?? '');
  } catch (error) {
    // The lines after the first quote the file, which may hold a key.
    const cause = oneLine(messageOf(error).split('\n')[0] ?? '', 200);
    throw new CountersignError('bad-input', `${file} cannot be read (${cause}). Fix that, or Codex will not start.`);
  }
}
