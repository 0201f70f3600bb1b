import { DECISIONS } from '../core/decision.js';
import type { Answerer, CallEvent, ClaimRecord, Event, ReceiptRecord, VerifyEvent } from '../core/event.js';
import type { Finding } from '../core/finding.js';
import { isObject } from '../core/json.js';
import { VERDICTS } from '../core/verdict.js';
import { LEDGER_VERSION, type Link } from './chain.js';

// Plain predicates, and no schema library: hooks load this, and it runs on every record that is read.
type Check = (value: unknown) => boolean;

/** The compiler holds each shape to its type, so that no field can go unchecked. */
type Shape<Type> = Record<Exclude<keyof Type, 'type'>, Check>;

const text: Check = (value) => typeof value === 'string';
const number: Check = (value) => typeof value === 'number';
const flag: Check = (value) => typeof value === 'boolean';
const time: Check = (value) => typeof value === 'string' && !Number.isNaN(Date.parse(value));

function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

function oneOf(...choices: unknown[]): Check {
  return (value) => choices.includes(value);
}

function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

function object<Type>(shape: Shape<NonNullable<Type>>): Check {
  const fields = Object.entries<Check>(shape);
  return (value) => isObject(value) && fields.every(([name, check]) => check(value[name]));
}

const verdict = oneOf(...VERDICTS);
const ANSWERER: Shape<Answerer> = { by: text, channel: text, person: flag };

const finding = object<Finding>({
  rule: text,
  severity: oneOf('low', 'medium', 'high', 'critical'),
  message: text,
  remedy: text,
  file: optional(text),
  line: optional(number),
  evidence: optional(text),
});

const receipt = object<ReceiptRecord>({
  command: text,
  outcome: text,
  exitCode: (value) => value === null || number(value),
  durationMs: number,
  counts: optional(object<ReceiptRecord['counts']>({ passed: number, failed: number, skipped: number })),
  treeDigest: optional(text),
  excerpt: optional(text),
});

const claim = object<ClaimRecord>({
  kind: text,
  verdict,
  text: optional(text),
  reason: optional(text),
  obstacle: optional(text),
  receipts: optional(listOf(receipt)),
});

const EVENTS: { [Type in Event['type']]: Shape<Extract<Event, { type: Type }>> } = {
  start: { host: text, session: text, resumed: flag, policy: text, baseline: optional(text) },
  prompt: { typed: flag },
  call: {
    call: text,
    digest: text,
    tool: text,
    programs: listOf(text),
    decision: oneOf(...DECISIONS),
    subagent: optional(text),
    text: optional(text),
    findings: optional(listOf(finding)),
    request: optional(text),
    undo: optional(text),
    grant: optional(
      object<CallEvent['grant']>({ ...ANSWERER, request: text, digest: text, grantedAt: time, expiresAt: time }),
    ),
  },
  answer: { ...ANSWERER, request: text, call: text, answer: oneOf('yes', 'no') },
  unanswered: { request: text, call: text },
  result: { call: text, digest: text, tool: text, failed: optional(flag), changed: optional(text) },
  verify: {
    verdict,
    claims: listOf(claim),
    findings: listOf(finding),
    trees: optional(object<VerifyEvent['trees']>({ before: text, after: text })),
    proofs: optional(listOf(object<{ name: string; status: string }>({ name: text, status: text }))),
    outcome: optional(oneOf('sent-back', 'deferred', 'told-person')),
    attempt: optional(number),
  },
  attest: { ...ANSWERER, proof: text, evidence: text, tree: text, attestedAt: time },
  lease: { lease: text, step: oneOf('opened', 'bound', 'kept-open', 'closed', 'revoked'), detail: text },
  effect: {
    stage: oneOf(
      'prepared',
      'sealed',
      'revoked',
      'committing',
      'witnessed',
      'denied',
      'unknown',
      'pending',
      'unwitnessed',
      'mismatched',
      'not-done',
    ),
    manifest: optional(text),
    summary: text,
    by: text,
    rule: optional(text),
    reason: optional(text),
    chain: optional(text),
  },
  undo: { snapshot: text, by: text },
  interrupt: {},
  stop: {},
  end: {},
};

const LINK: Shape<Link> = { v: oneOf(LEDGER_VERSION), seq: number, at: time, prev: text, hash: text };
const RECORDS = new Map(Object.entries(EVENTS).map(([type, shape]) => [type, object<Link>({ ...LINK, ...shape })]));

/** Whether a line has the fields that its type promises. Anyone may have edited the file. */
export function isWellFormed(record: Link & Event): boolean {
  return RECORDS.get(record.type)?.(record) ?? false;
}
