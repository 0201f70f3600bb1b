import path from 'node:path';
import { readStored, writeStored } from '../../platform/stored.js';
import type { Receipt } from '../../verify/checks/index.js';
import type { Claim } from '../../verify/claims/index.js';
import type { ProvenFix } from '../../verify/work.js';
import type { Session } from '../session.js';

/** The agent has been sent back, and has yet to make good. */
export interface Loop {
  /** How often it has been sent back. */
  attempts: number;
  /** The claims that are checked again at the next stop, whatever the agent then says. */
  open: Claim[];
  repro?: string;
  /** The failed runs that it has been shown. */
  failures: Receipt[];
}

/** What one stop leaves for the next. */
export interface StopState {
  loop?: Loop;
  /** The last loop used up its attempts. No other begins until the person types a prompt. */
  spent?: true;
  /** Keys of the doubts that the agent has been sent back for, and of those that the person has been told. */
  warned: string[];
  told: string[];
  /** The trees at which the last checked turns ended, newest first. */
  turns: string[];
  /** HEAD at the end of the latest of them. */
  head?: string | null;
  /** The fixes that were proven, newest first. */
  fixes: ProvenFix[];
}

const VERSION = 1;

function stateFile(session: Session): string {
  return path.join(session.folder, 'stop.json');
}

export function readStopState(session: Session): StopState {
  return readStored<StopState>(stateFile(session), VERSION) ?? { warned: [], told: [], turns: [], fixes: [] };
}

export function writeStopState(session: Session, state: StopState): void {
  writeStored(stateFile(session), VERSION, state);
}
