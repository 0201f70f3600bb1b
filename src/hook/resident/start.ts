import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { makePrivateFolder, readTextIfPresent } from '../../platform/files.js';
import { launcherFile } from '../../platform/launcher.js';
import { PACKAGE_ROOT } from '../../platform/package.js';
import { addressFile, findBash, runningResident, wasTouchedWithin } from '../../platform/resident.js';
import { stateFolder } from '../../platform/state.js';
import { allowsResident } from '../../policy/load.js';

/** `init` names each copy of Countersign after its content. */
export const BUILD: string = path.basename(PACKAGE_ROOT);

/** Parallel calls start one process, and a process that cannot start is not tried on every call. */
const BETWEEN_STARTS_MS = 2000;

/** V8 then collects sooner, which keeps the memory flat. */
const NODE_FLAGS = ['--optimize-for-size'];

/** After a cold call through the launcher, starts the resident process for the next one. It never fails. */
export function startResident(): void {
  try {
    const isInstalledCopy = path.basename(path.dirname(PACKAGE_ROOT)) === 'runtime';
    if (!isInstalledCopy || runningResident()?.build === BUILD) return;
    const attempt = path.join(path.dirname(addressFile()), 'started');
    if (wasTouchedWithin(attempt, BETWEEN_STARTS_MS) || !findBash() || !isLaunched()) return;
    makePrivateFolder(path.dirname(attempt));
    writeFileSync(attempt, '');
    if (allowsResident()) spawnResident();
  } catch {
    // The cold path goes on serving.
  }
}

/** Whether the launcher runs this copy. After an upgrade it runs another. */
export function isLaunched(): boolean {
  return readTextIfPresent(launcherFile())?.includes(BUILD) === true;
}

/** It gets none of the host's pipes, keys or folders, and is in no process group of the host's. */
function spawnResident(): void {
  const { HOME, XDG_CONFIG_HOME, LD_LIBRARY_PATH } = process.env;
  const env = { HOME, XDG_CONFIG_HOME, LD_LIBRARY_PATH, COUNTERSIGN_HOME: stateFolder() };
  const args = [...NODE_FLAGS, path.join(import.meta.dirname, 'resident.cjs')];
  spawn(process.execPath, args, { cwd: '/', env, stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
