import type { Instant } from '../events.js';
import type { TraceAction } from './identity.js';
import { parseInstant } from './instant.js';
import { isObject, malformed, quoted, type JsonObject } from './json.js';

type About = { action_id: string; intent_id?: string | null };

/** One line of a trace, in AgentAck's schema 2. */
export type TraceEvent = { schema_version: 2; timestamp: string; session_id: string } & TraceFields;

export type TraceFields =
  | ({ type: 'action_proposed'; action: TraceAction } & About)
  | ({ type: 'approval_requested'; approval_id: string; action: TraceAction } & About)
  | ({ type: 'approval_decision'; approval_id: string; decision: 'allow' | 'deny'; expires_at?: string | null } & About)
  | ({ type: 'action_executed'; approval_id?: string | null; action: TraceAction } & About)
  | ({ type: 'action_blocked'; approval_id?: string | null; reason?: string | null } & About)
  | { type: 'interrupt' | 'session_end'; reason?: string | null };

/** Throws if a field that is present has a bad value. */
type Check = (value: unknown, field: string) => void;

interface Field {
  check: Check | undefined;
  isRequired: boolean;
  /** How an error names it. */
  label: string;
}

interface Shape {
  required: readonly string[];
  fields: ReadonlyMap<string, Field>;
}

/** Of the others, the version and type are checked first, and times as they are read. */
const CHECKS: Record<string, Check> = {
  session_id: checkName,
  action_id: checkName,
  intent_id: checkName,
  approval_id: checkName,
  reason: checkText,
  decision: checkDecision,
  action: checkAction,
  tool: checkName,
  operation: checkName,
  resource: checkText,
};

function shape(required: string[], optional: string[], prefix: string = ''): Shape {
  const fieldOf = (name: string): Field => ({
    check: CHECKS[name],
    isRequired: required.includes(name),
    label: prefix + name,
  });
  return { required, fields: new Map([...required, ...optional].map((name) => [name, fieldOf(name)])) };
}

const COMMON = ['schema_version', 'type', 'timestamp', 'session_id'];
const EVENT_SHAPES = new Map<unknown, Shape>([
  ['action_proposed', shape([...COMMON, 'action_id', 'action'], ['intent_id'])],
  ['approval_requested', shape([...COMMON, 'action_id', 'approval_id', 'action'], ['intent_id'])],
  ['approval_decision', shape([...COMMON, 'action_id', 'approval_id', 'decision'], ['intent_id', 'expires_at'])],
  ['action_executed', shape([...COMMON, 'action_id', 'action'], ['intent_id', 'approval_id'])],
  ['action_blocked', shape([...COMMON, 'action_id'], ['intent_id', 'approval_id', 'reason'])],
  ['interrupt', shape(COMMON, ['reason'])],
  ['session_end', shape(COMMON, ['reason'])],
]);
const ACTION_SHAPE = shape(['tool', 'operation'], ['resource', 'parameters'], 'action.');

/** White space as Python has it, which the format follows. */
export const SPACE: string = String.raw`\p{White_Space}\x1c-\x1f`;
const NOT_BLANK = new RegExp(`[^${SPACE}]`, 'u');

/** Written out, not a schema library, because this runs for each of a million lines. */
export function checkEvent(event: unknown): asserts event is TraceEvent {
  if (!isObject(event)) throw malformed('an event must be a JSON object');
  if (event.schema_version !== 2) throw malformed('schema_version must be the integer 2');
  const expected = EVENT_SHAPES.get(event.type);
  if (!expected) throw malformed(`type must be one of ${[...EVENT_SHAPES.keys()].join(', ')}`);
  checkShape(event, expected, String(event.type));
}

/** Goes by the fields that are there, since looking for absent ones is several times slower. Null counts as absent. */
function checkShape(object: JsonObject, { required, fields }: Shape, name: string): void {
  let missing = required.length;
  for (const key in object) {
    const field = fields.get(key);
    if (!field) throw malformed(`${name} may not have the field ${quoted(key)}`);
    const value = object[key];
    if (value === null) continue;
    field.check?.(value, field.label);
    if (field.isRequired) missing--;
  }
  if (missing > 0) throw malformed(`${name} needs the field "${required.find((key) => !isGiven(object[key]))}"`);
}

function checkAction(action: unknown): void {
  if (!isObject(action)) throw malformed('action must be an object');
  checkShape(action, ACTION_SHAPE, 'action');
  if (action.parameters !== undefined && !isObject(action.parameters))
    throw malformed('action.parameters must be an object');
}

function checkName(value: unknown, field: string): void {
  if (typeof value !== 'string' || !NOT_BLANK.test(value))
    throw malformed(`${field} must be a string that is not blank`);
}

function checkText(value: unknown, field: string): void {
  if (typeof value !== 'string') throw malformed(`${field} must be a string`);
}

function checkDecision(value: unknown): void {
  if (value !== 'allow' && value !== 'deny') throw malformed('decision must be "allow" or "deny"');
}

export function checkedInstant(value: unknown, field: string): Instant {
  const instant = typeof value === 'string' ? parseInstant(value) : undefined;
  if (instant === undefined)
    throw malformed(`${field} must be a real ISO 8601 time with a zone, such as 2026-01-31T12:00:00Z`);
  return instant;
}

export function isGiven<T>(value: T): value is NonNullable<T> {
  return value !== undefined && value !== null;
}
