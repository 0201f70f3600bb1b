import { messageOf } from '../../core/errors.js';
import type { Installation, Scope } from '../host.js';
import { JsonSettings } from './json-settings.js';

export function nothingFound(): Installation {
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
  noteFailure(found, () => look(new JsonSettings(file)));
}

export function reinstallCure(host: string, scope: Scope): string {
  return `Run: countersign init${scope === 'user' ? ' --user' : ''} --host ${host}`;
}
