/*
 * Inside a host's sandbox, Countersign's commands cannot write the state folder. Such a command prints what it was
 * asked to do, and the hook that follows the call does it. Only the request crosses over, never a result:
 * an agent that prints one by itself gains no more than by running the command.
 */
import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { succeeds } from '../../core/errors.js';
import type { Session } from '../session.js';
import type { Errand } from './errands.js';

/** Names the tool call, so that a request in a file or a page that the agent merely prints is not served. */
function prefixFor(callId: string): string {
  return `[countersign-relay ${callId}] `;
}

/** The line to print in place of doing `errand`, or undefined where this process can do it itself. */
export function relayLine(
  session: Session | undefined,
  callId: string | undefined,
  errand: Errand,
): string | undefined {
  if (!session || !callId || isWritable(session.folder)) return undefined;
  return prefixFor(callId) + Buffer.from(JSON.stringify(errand)).toString('base64url');
}

/** The requests in a call's output, as JSON text. */
export function requestsIn(output: string, callId: string): string[] {
  const encoded = output
    .split(prefixFor(callId))
    .slice(1)
    .map((rest) => /^[\w-]*/.exec(rest)?.[0] ?? '');
  return [...new Set(encoded)].map((text) => Buffer.from(text, 'base64url').toString());
}

/** By trying, since some sandboxes refuse a write that the file's permissions allow. */
function isWritable(folder: string): boolean {
  const probe = path.join(folder, `${randomUUID()}.tmp`);
  return succeeds(() => {
    writeFileSync(probe, '');
    rmSync(probe);
  });
}
