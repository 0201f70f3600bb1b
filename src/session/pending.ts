import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { digest, sha256 } from '../core/digest.js';
import { parseObject } from '../core/json.js';
import { ifPresent, listFolder, makePrivateFolder } from '../platform/files.js';
import type { Authoring } from './authorship/recording.js';
import type { ToolCall } from './events.js';
import type { Session } from './session.js';

/** A call that was judged, and has not been seen to finish. */
export interface PendingCall {
  call: string;
  subagent?: string;
  /** The action's digest and directory when it was judged. */
  digest: string;
  cwd: string;
  /** The question that the host was to ask. */
  request?: string;
  /** The scripts that the person was shown, or had approved. */
  scripts?: { path: string; sha256: string }[];
  /** The sealed effect that the call carries out. */
  manifest?: string;
  /** The Countersign commands that it runs, such as `attest`. */
  ownCommands?: string[];
  authoring: Authoring;
}

export interface FoundCall extends PendingCall {
  /** By the file system's clock, which is the one that dates the files that the call writes. */
  startedAt: number;
  remove(): void;
}

const ASKED = '.asked';

/** Where a host gives calls no id, the input stands in for one. */
export function callName({ callId, action }: ToolCall): string {
  return callId ?? digest([action.tool, action.input]).slice(0, 16);
}

function callsFolder(session: Session): string {
  return path.join(session.folder, 'calls');
}

function prefixOf(call: string): string {
  return sha256(call).slice(0, 16);
}

/** The model picks call ids and may repeat one, so the name holds the digest too. */
export function savePending(session: Session, pending: PendingCall): void {
  const name = `${prefixOf(pending.call)}-${pending.digest.slice(0, 16)}${pending.request ? ASKED : ''}`;
  writeFileSync(path.join(makePrivateFolder(callsFolder(session)), name), JSON.stringify(pending), { mode: 0o600 });
}

export function pendingWithId(session: Session, call: string): FoundCall[] {
  const prefix = prefixOf(call);
  return readPending(session, (name) => name.startsWith(prefix));
}

export function pendingCalls(session: Session): FoundCall[] {
  return readPending(session, () => true);
}

export function pendingQuestions(session: Session): FoundCall[] {
  return readPending(session, (name) => name.endsWith(ASKED));
}

export function clearPending(session: Session): void {
  rmSync(callsFolder(session), { recursive: true, force: true });
}

function readPending(session: Session, wanted: (name: string) => boolean): FoundCall[] {
  const files = listFolder(callsFolder(session))
    .filter(wanted)
    .map((name) => path.join(callsFolder(session), name));
  return files.flatMap((file) => {
    const found = ifPresent(() => ({ text: readFileSync(file, 'utf8'), startedAt: statSync(file).mtimeMs }));
    // It is cut short if its hook was killed, or the disk was full.
    const pending = found && parseObject<PendingCall>(found.text);
    return pending ? { ...pending, startedAt: found.startedAt, remove: () => rmSync(file, { force: true }) } : [];
  });
}
