import path from 'node:path';
import { digest } from '../../core/digest.js';
import { readStored, writeStored } from '../../platform/stored.js';
import type { BeforeToolEvent, Brief } from '../events.js';
import type { Session } from '../session.js';
import { bindingsFolder, leaseIdsIn } from './names.js';
import { readLease } from './store.js';

/*
 * A host names a subagent only once it has started, and several start at once. So the lease is first noted under what
 * the subagent is started with, and is bound to the subagent itself at its first call. A binding never changes.
 */

/** The id of a subagent's lease, or null if it has none. */
export type Binding = { lease: string | null };

type Key = { call: string } | { prompt: string } | { subagent: string };

const VERSION = 1;

function fileOf(session: Session, key: Key): string {
  return path.join(bindingsFolder(session), `${digest(key).slice(0, 32)}.json`);
}

function read(session: Session, key: Key): Binding | undefined {
  return readStored<Binding>(fileOf(session, key), VERSION);
}

/** Notes that the subagent which this call starts is to hold the lease. */
export function handOut(session: Session, { callId, delegates }: BeforeToolEvent, lease: string): void {
  if (callId !== undefined) writeStored(fileOf(session, { call: callId }), VERSION, { lease });
  if (delegates !== undefined) writeStored(fileOf(session, { prompt: delegates }), VERSION, { lease });
}

export function boundTo(session: Session, subagent: string): Binding | undefined {
  return read(session, { subagent });
}

export function bind(session: Session, subagent: string, brief: Brief): Binding {
  const earlier = boundTo(session, subagent);
  if (earlier) return earlier;
  const lease = leaseFor(session, brief) ?? null;
  writeStored(fileOf(session, { subagent }), VERSION, { lease });
  if (lease) session.record({ type: 'lease', lease, step: 'bound', detail: `subagent ${subagent}` });
  return { lease };
}

/** A parent's lease comes first, since a skill can start a subagent with no call that hands one out. */
function leaseFor(session: Session, brief: Brief): string | null | undefined {
  if ('prompt' in brief)
    return read(session, brief)?.lease ?? leaseIdsIn(brief.prompt).find((id) => readLease(session.project, id));
  const inherited = brief.parent === undefined ? undefined : boundTo(session, brief.parent)?.lease;
  return inherited ?? read(session, { call: brief.call })?.lease;
}
