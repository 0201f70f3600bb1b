import { existsSync } from 'node:fs';
import path from 'node:path';
import { shellQuote } from '../core/text.js';
import { PACKAGE_ROOT } from './package.js';
import { stateFolder } from './state.js';

/** Marks a hook entry whose failure must not block, because it would drop a prompt or trap the agent. */
export const ADVISORY = '--advisory';

export const ENTRY_IN_PACKAGE = 'dist/lib/countersign.cjs';

export const REMOVE_BY_HAND: string =
  'If this keeps happening, a person can run `countersign init` again, or remove the hook by hand: delete the entries ' +
  "that name countersign from the agent's settings (such as .claude/settings.local.json; `countersign doctor` names the files).";

/** The one path that hosts' settings name. Upgrades rewrite the file, and never move it. */
export function launcherFile(): string {
  return path.join(stateFolder(), 'bin', process.platform === 'win32' ? 'countersign.cjs' : 'countersign');
}

/** The program and first arguments that start the launcher with no shell. */
export function launcherCommand(): [program: string, ...args: string[]] {
  return process.platform === 'win32' ? ['node', launcherFile()] : [launcherFile()];
}

/** Finds a program the way that a shell would. */
export function findOnPath(
  name: string,
  folders: string[] = (process.env.PATH ?? '').split(path.delimiter),
): string | undefined {
  const names = process.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`] : [name];
  return folders
    .filter(Boolean)
    .flatMap((folder) => names.map((file) => path.join(folder, file)))
    .find(existsSync);
}

/** How to run Countersign from a shell here, for messages that tell someone to. */
export function ownCommand(): string {
  // A package runner puts the command on the PATH only while it runs.
  const lasting = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => !folder.includes('node_modules'));
  if (findOnPath('countersign', lasting)) return 'countersign';
  const words = existsSync(launcherFile()) ? launcherCommand() : ['node', path.join(PACKAGE_ROOT, ENTRY_IN_PACKAGE)];
  return words.map(shellQuote).join(' ');
}
