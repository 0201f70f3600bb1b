import { messageOf } from '../../core/errors.js';
import type { Installation, Scope } from '../host.js';
import { readForEdit } from './file-edit.js';
import { JsonSettings } from './json-settings.js';

/** An installation while it is being looked at, file by file. */
export interface Inspection extends Installation {
  configuration: Record<string, unknown>;
}

export function newInspection(): Inspection {
  return { files: [], faults: [], obstacles: [], configuration: {} };
}

/** A file that cannot be read is a fault, and must not hide what the other files show. */
export function noteFailure(found: Installation, look: () => void): void {
  try {
    look();
  } catch (error) {
    if (!found.faults.includes(messageOf(error))) found.faults.push(messageOf(error));
  }
}

export function examineSettings(found: Installation, file: string, look: (settings: JsonSettings) => void): void {
  noteFailure(found, () => look(new JsonSettings(file, readForEdit(file))));
}

export function reinstallCure(host: string, scope: Scope): string {
  return `Run: countersign init${scope === 'user' ? ' --user' : ''} --host ${host}`;
}

export function outdatedHooks(file: string, host: string, scope: Scope): string {
  return `The hooks in ${file} are incomplete or out of date. ${reinstallCure(host, scope)}`;
}
