import { readObject } from '../../platform/files.js';
import type { Confinement } from '../../platform/sandbox.js';
import { lastRow } from '../logs/log-rows.js';
import { settingsFiles } from './places.js';

/** The row by which the host tells the model of its sandbox. It is empty when the sandbox has been switched off. */
const NOTICE = 'sandbox_instructions';

/**
 * Hooks run outside the host's Bash sandbox, and the host offers no way into it. No payload mentions it. The transcript
 * does, also where it was switched on by a flag, the SDK or a device policy. The settings stand in for a missing one.
 */
export function sandboxOf(project: string, transcript: string | null | undefined): Confinement {
  return isOnInSettings(project) || (transcript && isOnInTranscript(transcript)) ? 'unreachable' : undefined;
}

function isOnInSettings(project: string): boolean {
  const settings = settingsFiles(project).map(({ file }) => readObject<{ sandbox?: { enabled?: unknown } }>(file));
  return settings.map((one) => one?.sandbox?.enabled).findLast((enabled) => typeof enabled === 'boolean') ?? false;
}

function isOnInTranscript(transcript: string): boolean {
  type Row = { attachment?: { type?: string; content?: string } };
  const notice = lastRow<Row>(transcript, `"${NOTICE}"`, ({ attachment }) => attachment?.type === NOTICE);
  return Boolean(notice?.attachment?.content);
}
