import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CountersignError, messageOf } from '../core/errors.js';
import { ifPresent } from '../platform/files.js';
import type { TraceAction } from './trace/identity.js';
import { TraceParser } from './trace/parser.js';
import type { TraceEvent, TraceFields } from './trace/validate.js';

export interface RecorderOptions {
  /** A new UUID by default. */
  sessionId?: string;
  /** Each event is appended here as it happens. The file may only hold an unfinished trace of the same session. */
  file?: string;
  now?: () => Date;
}

interface Links {
  intentId?: string;
}

interface OutcomeLinks extends Links {
  approvalId?: string;
}

/** Writes an approval trace, with one call for each type of event. A malformed event throws, and is not recorded. */
export class Recorder {
  readonly sessionId: string;
  readonly #file: string | undefined;
  readonly #now: () => Date;
  readonly #parser: TraceParser;
  readonly #lines: string[] = [];
  #hasEnded = false;
  #lacksLineEnd = false;

  constructor({ sessionId = randomUUID(), file, now = () => new Date() }: RecorderOptions = {}) {
    this.sessionId = sessionId;
    this.#file = file === undefined ? undefined : path.resolve(file);
    this.#now = now;
    this.#parser = new TraceParser(file ?? 'the recording');
    const earlier = file === undefined ? undefined : ifPresent(() => readFileSync(file));
    if (earlier?.length) this.#continue(earlier);
  }

  /** What this recorder has recorded, as it stood at the time. */
  get events(): TraceEvent[] {
    return this.#lines.map((line) => JSON.parse(line) as TraceEvent);
  }

  /** The same, as the text of a trace file. */
  get text(): string {
    return this.#lines.map((line) => `${line}\n`).join('');
  }

  propose(actionId: string, action: TraceAction, { intentId }: Links = {}): void {
    this.#record({ type: 'action_proposed', action_id: actionId, intent_id: intentId, action });
  }

  /** `action` is what the person is shown. */
  request(actionId: string, approvalId: string, action: TraceAction, { intentId }: Links = {}): void {
    this.#record({
      type: 'approval_requested',
      action_id: actionId,
      intent_id: intentId,
      approval_id: approvalId,
      action,
    });
  }

  decide(
    actionId: string,
    approvalId: string,
    decision: 'allow' | 'deny',
    { intentId, expiresAt }: Links & { expiresAt?: Date } = {},
  ): void {
    const ids = { action_id: actionId, intent_id: intentId, approval_id: approvalId };
    this.#record({ type: 'approval_decision', ...ids, decision, expires_at: expiresAt?.toISOString() });
  }

  /** `action` is what really runs. */
  execute(actionId: string, action: TraceAction, { intentId, approvalId }: OutcomeLinks = {}): void {
    this.#record({
      type: 'action_executed',
      action_id: actionId,
      intent_id: intentId,
      approval_id: approvalId,
      action,
    });
  }

  block(actionId: string, { intentId, approvalId, reason }: OutcomeLinks & { reason?: string } = {}): void {
    this.#record({ type: 'action_blocked', action_id: actionId, intent_id: intentId, approval_id: approvalId, reason });
  }

  interrupt(reason?: string): void {
    this.#record({ type: 'interrupt', reason });
  }

  end(reason?: string): void {
    this.#record({ type: 'session_end', reason });
    this.#hasEnded = true;
  }

  #continue(earlier: Buffer): void {
    this.#parser.addBytes(earlier);
    const session = this.#parser.session();
    if (session && (session.id !== this.sessionId || session.events.some(({ type }) => type === 'session_end'))) {
      const fault = session.id === this.sessionId ? 'a finished trace' : 'the trace of another session';
      throw new CountersignError('refused', `${this.#file} holds ${fault}, so it was left alone. Name another file.`);
    }
    this.#lacksLineEnd = earlier.toString('latin1', earlier.length - 1) !== '\n';
  }

  #record(fields: TraceFields): void {
    if (this.#hasEnded) throw new CountersignError('refused', 'This session has ended. Start another recorder.');
    const timestamp = this.#now().toISOString();
    const line = this.#parser.addEvent({ schema_version: 2, timestamp, session_id: this.sessionId, ...fields });
    if (this.#file !== undefined) this.#append(this.#file, line);
    this.#lines.push(line);
  }

  #append(file: string, line: string): void {
    try {
      if (this.#lines.length === 0) mkdirSync(path.dirname(file), { recursive: true });
      // Private, because a trace holds raw parameters.
      appendFileSync(file, `${this.#lacksLineEnd ? '\n' : ''}${line}\n`, { mode: 0o600 });
      this.#lacksLineEnd = false;
    } catch (error) {
      throw new CountersignError('state', `Cannot record to ${file}: ${messageOf(error)}.`, { cause: error });
    }
  }
}
