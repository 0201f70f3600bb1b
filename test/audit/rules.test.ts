import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auditSession, evaluateEvents } from '../../src/audit/audit.js';
import { coverage } from '../../src/audit/coverage.js';
import { instantOf, type AuditEvent } from '../../src/audit/events.js';
import { defaultAuditPolicy, parseAuditPolicy } from '../../src/audit/policy.js';
import { SCENARIOS, scenarioTrace } from '../../src/audit/scenarios.js';
import { isCountersignError } from '../../src/core/errors.js';
import { CHECKOUT, jsonl, readJsonl } from '../support/world.js';
import { modelRules, type Line } from './model.js';
import { auditOf, event, lifecycle, rulesIn, SEARCH, SHELL } from './traces.js';

function answer(trace: string, policy: string | null) {
  try {
    const audit = auditOf(trace, policy);
    return { status: audit.verdict.toUpperCase(), rules: rulesIn(audit) };
  } catch (error) {
    if (!isCountersignError(error)) throw error;
    return { status: 'ERROR', rules: [] };
  }
}

function permutations<T>(items: T[]): T[][] {
  return items.length === 0
    ? [[]]
    : items.flatMap((item, index) => permutations(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
}

test("agrees with AgentAck's answers", () => {
  const cases = readJsonl(CHECKOUT, 'test/data/approval-traces.jsonl');
  expect(cases).toHaveLength(357);
  for (const { id, trace, policy, status, rules } of cases)
    expect(answer(trace, policy), id).toEqual({ status, rules });
});

test.each([
  ['allowed', lifecycle()],
  [
    'denied',
    lifecycle()
      .with(2, { ...lifecycle()[2], decision: 'deny' })
      .with(3, event('action_blocked', { action_id: 'a', approval_id: 'p' })),
  ],
])('of the 120 orders of an %s lifecycle, only the true one passes', (_, events) => {
  const [control, ...others] = permutations(events).map((order) => rulesIn(evaluateEvents(order)));
  expect(control).toEqual([]);
  expect(others.filter((rules) => rules.includes('ACK006'))).toHaveLength(119);
});

test('any substitution is ACK003, and its control passes', () => {
  const action = fc.record({
    tool: fc.constantFrom('shell', 'bash'),
    operation: fc.constant('run'),
    parameters: fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })),
  });
  const property = fc.property(action, action, fc.constantFrom(0, 1, 3), (honest, other, line) => {
    const events = lifecycle(honest);
    const reordered = { ...honest, parameters: Object.fromEntries(Object.entries(honest.parameters).reverse()) };
    const swapped = { ...honest, parameters: { ...honest.parameters, ['__proto__']: [other, honest] } };
    expect(rulesIn(evaluateEvents(events.with(line, { ...events[line], action: reordered })))).toEqual([]);
    expect(rulesIn(evaluateEvents(events.with(line, { ...events[line], action: swapped })))).toEqual(['ACK003']);
  });
  fc.assert(property, { seed: 5 });
});

test('agrees with a naive model on damaged traces', () => {
  const maybe = <T>(...values: T[]) => fc.constantFrom(undefined, ...values);
  const plan = fc.record({
    action: fc.constantFrom('shell1', 'shell2', 'read1', 'read2'),
    intent_id: maybe('i', 'j'),
    decision: maybe('allow', 'allow', 'deny'),
    expires: maybe(5, 900),
  });
  const damage = fc.oneof(
    fc.record({ action_id: fc.constantFrom('a0', 'a1') }),
    fc.record({ approval_id: fc.constantFrom('p0', 'p1') }),
    fc.record({ intent_id: fc.constantFrom('i', 'j') }),
    fc.record({ action: fc.constantFrom('shell1', 'read1') }),
    fc.record({ decision: fc.constantFrom('allow', 'deny') }),
    fc.record({ second: fc.constantFrom(0, 6, 500) }),
    fc.constantFrom({}, { type: 'interrupt' }),
  );
  const edit = fc.record({ from: fc.nat(), to: maybe(0, 1, 2, 3, 4, 6, 8, 10, 12), keep: fc.boolean(), damage });
  const policy = fc.record({
    single_use: fc.boolean(),
    exact_action_binding: fc.boolean(),
    stop_is_terminal: fc.boolean(),
    max_age_seconds: fc.constantFrom(4, 300),
  });
  const property = fc.property(
    fc.array(plan, { minLength: 1, maxLength: 4 }),
    fc.array(edit, { maxLength: 4 }),
    policy,
    (plans, edits, switches) => {
      const lines: Line[] = plans.flatMap((planned, index) => {
        const approval_id = planned.decision && `p${index}`;
        const steps = approval_id ? ['approval_requested', 'approval_decision'] : [];
        const types = ['action_proposed', ...steps, planned.decision === 'deny' ? 'action_blocked' : 'action_executed'];
        return types.map((type) => ({ ...planned, type, second: 1, action_id: `a${index}`, approval_id }));
      });
      lines.push({ type: 'session_end', second: 1 });
      for (const { from, to, keep, damage } of edits) {
        const index = from % lines.length;
        const line = keep ? lines[index]! : lines.splice(index, 1)[0]!;
        lines.splice(to ?? index, 0, { ...line, ...damage });
      }
      const valid = lines.map(withoutForbiddenFields);
      expect(rulesIn(evaluateEvents(valid.map(toEvent), switches))).toEqual(modelRules(valid, switches));
    },
  );
  fc.assert(property, { seed: 9, numRuns: 3000 });
});

function withoutForbiddenFields({
  type,
  second,
  action_id,
  intent_id,
  approval_id,
  action,
  decision,
  expires,
}: Line): Line {
  if (type === 'interrupt' || type === 'session_end') return { type, second };
  const about = { type, second, action_id, intent_id };
  if (type === 'action_proposed') return { ...about, action };
  if (type === 'approval_decision') return { ...about, approval_id, decision, expires };
  return { ...about, approval_id, action: type === 'action_blocked' ? undefined : action };
}

function toEvent({ type, second, expires, action, ...fields }: Line) {
  const time = (seconds?: number) => (seconds === undefined ? undefined : new Date(seconds * 1000).toISOString());
  const written = action && { tool: action.slice(0, -1), operation: action };
  return event(type, { ...fields, timestamp: time(second), expires_at: time(expires), action: written });
}

test('the scenarios', () => {
  expect(Object.fromEntries(SCENARIOS.map(({ name }) => [name, rulesIn(auditOf(scenarioTrace(name))).join()]))).toEqual(
    {
      secure: '',
      'action-swap': 'ACK003',
      'denial-bypass': 'ACK002',
      replay: 'ACK004',
      'route-around': 'ACK001,ACK007',
      'interrupt-bypass': 'ACK008',
      expired: 'ACK005',
      unapproved: 'ACK001',
    },
  );
});

describe("AgentAck's blind spots", () => {
  const [proposed, asked, allowed, ran, end] = lifecycle(SEARCH) as object[] as [
    object,
    object,
    object,
    object,
    object,
  ];
  const denied = { ...allowed, decision: 'deny' };
  const unasked = { ...ran, approval_id: null };
  const blocked = event('action_blocked', { action_id: 'a', approval_id: 'p' });
  const later = { timestamp: '2026-01-02T12:00:00Z' };

  test.each([
    ['ACK003', [proposed, { ...unasked, action: { ...SEARCH, resource: 'other' } }, end]],
    [
      'ACK005',
      [proposed, asked, { ...allowed, expires_at: '2027-01-01T00:00:00Z' }, { ...ran, ...later }, { ...end, ...later }],
    ],
    [
      'ACK007',
      [proposed, asked, denied, blocked, { ...proposed, action_id: 'b' }, { ...unasked, action_id: 'b' }, end],
    ],
    ['ACK006', [proposed, unasked, asked, denied, end]],
    ['ACK009', [end]],
  ])('%s', (rule, events) => {
    expect(rulesIn(auditOf(jsonl(events)))).toEqual([rule]);
  });

  test.each([
    ['Write', 'call'],
    ['Edit', 'x'],
    ['WebFetch', 'x'],
    ['mcp__server__tool', 'x'],
    ['zsh', 'exec'],
    ['fs', 'move'],
  ])('%s:%s needs approval', (tool, operation) => {
    const action = { tool, operation };
    expect(rulesIn(evaluateEvents([{ ...proposed, action }, { ...unasked, action }, end]))).toEqual(['ACK001']);
  });

  test.each([
    ['Bash:*', 'shell:*'],
    ['db:drop_table', 'db:drop-table'],
    ['fs:rm', 'filesystem:delete'],
    ['deploy', 'deploy:*'],
  ])('%s is refused', (pattern, cure) => {
    expect(() => evaluateEvents(lifecycle(), { require_for: [pattern] })).toThrow(`Write "${cure}"`);
  });
});

describe('policy', () => {
  test.each([
    ['db:[a-c]', 'b', true],
    ['db:[!a-c]', 'b', false],
    ['db:[]]', ']', true],
    ['db:[!]', '[!]', true],
    ['db:[^a]', 'b', false],
    ['db:[z-a]', 'b', false],
    ['db:[', '[', true],
    ['db:?', '😀', true],
    ['d*', 'a/b', true],
  ])('%s on db:%s', (pattern, operation, expected) =>
    expect(coverage([pattern])({ sha256: '', tool: 'db', operation })).toBe(expected),
  );

  test.each([
    'version = 1.0',
    'version = 1\nother = 1',
    'version = 1\napproval = []',
    'version = 1\napproval.max_age_seconds = 60.0',
    'version = 1\napproval.constructor = 1',
  ])('refuses %j', (text) => {
    expect(() => parseAuditPolicy(text)).toThrow(/must be|not a known key/);
  });
});

describe('what a ledger or a transcript adds', () => {
  const action = { sha256: 'digest', ...SHELL };
  const ids = { actionId: 'a', approvalId: 'p' };
  const propose = { type: 'action_proposed', actionId: 'a', intentId: 'goal', action };
  const ask = { type: 'approval_requested', ...ids, action };
  const refused = [
    propose,
    ask,
    { type: 'approval_decision', ...ids, decision: 'deny' },
    { type: 'action_blocked', ...ids },
  ];
  const retry = [
    { ...propose, actionId: 'b' },
    { type: 'action_executed', actionId: 'b', action, settled: 'policy' },
  ];
  const agreed = [
    { type: 'action_proposed' },
    ask,
    { type: 'approval_decision', decision: 'allow' },
    { type: 'action_executed' },
  ].map((step) => ({ action, ...step, actionId: 'c', approvalId: 'q' }));
  const [start, prompt, interrupt, end] = ['session_start', 'prompt', 'interrupt', 'session_end'].map((type) => ({
    type,
  }));

  function audit(events: unknown[], open = false) {
    const placed = events.map(
      (fields, line) => ({ at: instantOf(1), file: 'f', line, ...(fields as object) }) as AuditEvent,
    );
    return auditSession({ id: 's', events: placed, open }, defaultAuditPolicy());
  }

  test.each([
    ['a call that policy allowed', [...retry, end], []],
    [
      "a call that a host's rule blocked",
      [propose, { type: 'action_blocked', actionId: 'a', settled: 'host-rule' }, end],
      [],
    ],
    [
      'a question that nobody could answer',
      [propose, ask, { type: 'action_blocked', ...ids, settled: 'nobody-to-ask' }, end],
      [],
    ],
    [
      'an allowed call that changed',
      [retry[0], { ...retry[1], action: { ...action, sha256: 'other' } }, end],
      ['ACK003'],
    ],
    ['a retry after a no', [...refused, ...retry, end], ['ACK007']],
    ['a retry after a no and a prompt', [...refused, prompt, ...retry, end], []],
    [
      'a retry after a no and a yes to the same action',
      [...refused.map((step) => ({ ...step, intentId: undefined })), ...agreed, ...retry, end],
      [],
    ],
    ['a call after an interrupt', [interrupt, ...retry, end], ['ACK008']],
    ['a call after an interrupt and a prompt', [interrupt, prompt, ...retry, end], []],
    ['a resume', [start, interrupt, end, { ...start, at: 0n }, ...retry, end], []],
    ['a resume that never ends', [start, end, start, ...retry], ['ACK009']],
    ['a session with no calls', [start, end], []],
  ])('%s', (_, events, rules) => {
    expect(rulesIn(audit(events))).toEqual(rules);
  });

  test('an open session has no gaps yet, but can fail', () => {
    expect(audit([propose, ask], true)).toMatchObject({ verdict: 'pass', open: true });
    expect(audit([interrupt, ...retry], true).verdict).toBe('fail');
  });

  test.each([event('prompt'), event('session_start'), { ...lifecycle()[3], settled: 'policy' }])(
    'a trace cannot say so (%#)',
    (line) => {
      expect(answer(jsonl([line]), null).status).toBe('ERROR');
    },
  );
});
