import { isUtf8 } from 'node:buffer';
import { sha256 } from '../../core/digest.js';
import { CountersignError, isCountersignError, messageOf } from '../../core/errors.js';
import { withCommas } from '../../core/text.js';
import type { ActionIdentity, AuditEvent, Session } from '../events.js';
import { identityText, type TraceAction } from './identity.js';
import { isSame, malformed, parseStrictly, quoted } from './json.js';
import { checkedInstant, checkEvent, isGiven, type TraceEvent } from './validate.js';

const MAX_EVENTS = 2_000_000;
const MAX_LINE_MEGABYTES = 16;
const MAX_LINE_BYTES = MAX_LINE_MEGABYTES * 2 ** 20;
const LINE_FEED = 0x0a;
const LONE_BRACKET = /^[[{]\s*$/;
const BLANK = /^[ \t-\r]*$/;

/** Turns one trace into a session, a piece at a time. Any fault throws, with its line and cause. */
export class TraceParser {
  readonly #file: string;
  readonly #events: AuditEvent[] = [];
  #sessionId: string | undefined;
  #linesRead = 0;
  #partialLine: Buffer[] = [];
  #partialBytes = 0;
  /** An action is usually proposed, shown and run in a row, so one digest serves all three. */
  #lastAction: { action: TraceAction; identity: ActionIdentity; display: string } | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  addBytes(chunk: Buffer): void {
    const end = chunk.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) {
      this.#partialLine.push(chunk.subarray(0, end - 1));
      this.#flush();
    }
    this.#partialLine.push(chunk.subarray(end));
    this.#partialBytes += chunk.length - end;
    if (this.#partialBytes > MAX_LINE_BYTES) throw this.#located(lineTooLong());
  }

  /** Adds an event that is still an object, under the same checks, and returns its line. */
  addEvent(event: unknown): string {
    let line: string;
    try {
      line = JSON.stringify(event ?? null, refuseLossyValue);
    } catch (error) {
      throw this.#located(malformed(`the event cannot be written as JSON (${messageOf(error)})`));
    }
    this.#addLine(line);
    return line;
  }

  /** What has been read, taking the last line as complete. Undefined if that holds no event. */
  session(): Session | undefined {
    if (this.#partialBytes > 0) this.#flush();
    return this.#sessionId === undefined ? undefined : { id: this.#sessionId, events: this.#events };
  }

  finish(): Session {
    const session = this.session();
    if (!session) throw malformed(`${this.#file} holds no events.`);
    return session;
  }

  #flush(): void {
    const bytes = Buffer.concat(this.#partialLine);
    this.#partialLine = [];
    this.#partialBytes = 0;
    if (isUtf8(bytes)) {
      for (const line of bytes.toString().split('\n')) this.#addLine(line);
      return;
    }
    this.#linesRead += bytes
      .toString('latin1')
      .split('\n')
      .findIndex((line) => !isUtf8(Buffer.from(line, 'latin1')));
    throw this.#located(malformed('not valid UTF-8. Save the trace in that encoding'));
  }

  #addLine(line: string): void {
    const text = this.#linesRead === 0 ? line.replace(/^\ufeff/, '') : line;
    try {
      if (text.length > MAX_LINE_BYTES) throw lineTooLong();
      if (text.startsWith('{"') || holdsJson(text)) this.#accept(parseStrictly(text));
    } catch (error) {
      throw isCountersignError(error) ? this.#located(error) : error;
    }
    this.#linesRead++;
  }

  #accept(written: unknown): void {
    checkEvent(written);
    if (written.session_id !== (this.#sessionId ?? written.session_id)) {
      throw malformed(`session_id changes to ${quoted(written.session_id)}. A trace holds one session`);
    }
    if (this.#events.length === MAX_EVENTS) {
      throw new CountersignError('too-large', `the trace is past the limit of ${withCommas(MAX_EVENTS)} events`);
    }
    this.#events.push(this.#toAuditEvent(written));
    this.#sessionId = written.session_id;
  }

  #toAuditEvent(written: TraceEvent): AuditEvent {
    const at = checkedInstant(written.timestamp, 'timestamp');
    const file = this.#file;
    const line = this.#linesRead + 1;
    if (!('action_id' in written)) return { type: written.type, at, file, line };
    const { type, action_id: actionId } = written;
    const intentId = written.intent_id ?? undefined;
    if (type === 'approval_decision') {
      const { approval_id: approvalId, decision, expires_at: expiry } = written;
      const expiresAt = isGiven(expiry) ? checkedInstant(expiry, 'expires_at') : undefined;
      return { type, at, file, line, actionId, intentId, approvalId, decision, expiresAt };
    }
    const approvalId = 'approval_id' in written ? (written.approval_id ?? undefined) : undefined;
    if (type === 'action_blocked') return { type, at, file, line, actionId, intentId, approvalId };
    const { identity: action, display } = this.#identify(written.action);
    return { type, at, file, line, actionId, intentId, approvalId, action, display } as AuditEvent;
  }

  #identify(action: TraceAction): { identity: ActionIdentity; display: string } {
    if (!this.#lastAction || !isSame(this.#lastAction.action, action)) {
      const identity = { sha256: sha256(identityText(action)), tool: action.tool, operation: action.operation };
      this.#lastAction = { action, identity, display: displayOf(action) };
    }
    return this.#lastAction;
  }

  #located({ code, message }: CountersignError): CountersignError {
    return new CountersignError(code, `${this.#file}, line ${this.#linesRead + 1}: ${message}.`);
  }
}

/** False for a blank line. A lone bracket gets its own cause, as it starts a file that was saved as indented JSON. */
function holdsJson(line: string): boolean {
  if (LONE_BRACKET.test(line))
    throw malformed('not valid JSON. A trace has one whole event on each line, and no list around them');
  return !BLANK.test(line);
}

function lineTooLong(): CountersignError {
  return new CountersignError('too-large', `the line is past the limit of ${MAX_LINE_MEGABYTES} MB`);
}

/** `JSON.stringify` would write these as `null` or `{}`, and two different actions would then share a digest. */
function refuseLossyValue(key: string, value: unknown): unknown {
  const isLossy =
    typeof value === 'number'
      ? !Number.isFinite(value)
      : value instanceof Map || value instanceof Set || typeof value === 'function';
  if (isLossy) throw new TypeError(`${quoted(key)} is not a JSON value`);
  return value;
}

/** The command where there is one. Other parameters are never shown, as they may hold anything. */
function displayOf({ tool, operation, resource, parameters }: TraceAction): string {
  const command = parameters?.command ?? parameters?.cmd ?? parameters?.argv;
  if (typeof command === 'string') return command;
  if (Array.isArray(command)) return command.filter((word) => typeof word !== 'object').join(' ');
  return `${tool}:${operation} ${resource ?? ''}`;
}
