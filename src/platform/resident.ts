import { existsSync } from 'node:fs';
import path from 'node:path';
import { ageOf, readTextIfPresent } from './files.js';
import { isAlive } from './liveness.js';
import { stateFolder } from './state.js';

/** How to reach the resident process. Only its user can read it, and each process has new secrets. */
export interface Address {
  /** The name of the copy of Countersign that it runs. */
  build: string;
  pid: number;
  port: number;
  clientSecret: string;
  serverSecret: string;
}

const VERSION = '1';

/** The resident touches its address every few seconds, unless it is deciding, which takes 20 at most. */
const STALLED_MS = 30_000;

/** Fixed places, since the PATH may lead into a project. The Bash that macOS ships is old, so it comes late. */
const BASH_PLACES = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin', '/bin', '/run/current-system/sw/bin'];

/** The resident's client is a Bash script. */
export function findBash(): string | undefined {
  return BASH_PLACES.map((folder) => `${folder}/bash`).find((file) => existsSync(file));
}

export const ADDRESS_IN_STATE = 'resident/address';

export function addressFile(): string {
  return path.join(stateFolder(), ADDRESS_IN_STATE);
}

/** One line of words, for the client to read. */
export function formatAddress({ build, pid, port, clientSecret, serverSecret }: Address): string {
  return `${[VERSION, build, pid, port, clientSecret, serverSecret].join(' ')}\n`;
}

/** The resident process, if one is alive and has not stalled. */
export function runningResident(): Pick<Address, 'build' | 'pid'> | undefined {
  const [version, build = '', pid] = readTextIfPresent(addressFile())?.split(' ') ?? [];
  if (version !== VERSION || !isAlive(Number(pid))) return undefined;
  return wasTouchedWithin(addressFile(), STALLED_MS) ? { build, pid: Number(pid) } : undefined;
}

/** A clock that was set back must not make a file recent for hours. */
export function wasTouchedWithin(file: string, milliseconds: number): boolean {
  return Math.abs(ageOf(file)) < milliseconds;
}
