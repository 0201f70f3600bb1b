import { expect, test } from 'vitest';
import { joinTelemetry } from '../../src/hosts/claude-code/telemetry.js';

const hook = (hook_event_name: string, fields: object = {}) =>
  JSON.stringify({ hook_event_name, session_id: 's', tool_name: 'Bash', tool_input: { command: 'ls' }, ...fields });
const HOOKS = [hook('PreToolUse', { tool_use_id: 'c' }), hook('PermissionRequest')];

function batch(changes: object = {}) {
  const fields = {
    'event.name': 'tool_decision',
    'session.id': 's',
    tool_name: 'Bash',
    tool_use_id: 'c',
    decision: 'accept',
    source: 'user_temporary',
    ...changes,
  };
  const attributes = Object.entries(fields).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  return JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords: [{ attributes }] }] }] });
}

const no = batch({ decision: 'reject', source: 'user_reject' });

test.each([
  ['a yes', [batch()], 'allow'],
  ['a batch sent twice', [batch(), batch()], 'allow'],
  ['a no', [no], 'deny'],
  ['an interrupt', [batch({ decision: 'reject', source: 'user_abort' })], 'interrupt'],
])('joins %s to its call', (_, batches, answer) => {
  expect(joinTelemetry(HOOKS, batches)).toEqual([{ command: 'ls', shown: 'ls', asked: true, answer }]);
});

test.each([
  ['none', [], 'no decision'],
  ['from another session', [batch({ 'session.id': 'other' })], 'no decision'],
  ['about another tool', [batch({ tool_name: 'Write' })], 'no decision'],
  ['about another call', [batch({ tool_use_id: 'other' })], 'no decision'],
  ['in conflict', [batch(), no], 'conflicts'],
  ['cut off', [batch(), batch().slice(0, 50)], 'malformed'],
  ['of another shape', [batch(), '{"resourceLogs":{}}'], 'malformed'],
  ['without a decision', [batch({ decision: undefined })], 'not a single answer'],
  ['of a hook', [batch({ source: 'hook' })], 'not a single answer'],
])('telemetry that is %s gives a gap and no answer', (_, batches, gap) => {
  expect(joinTelemetry(HOOKS, batches)).toEqual([
    { command: 'ls', shown: 'ls', asked: true, gap: expect.stringContaining(gap) },
  ]);
});
