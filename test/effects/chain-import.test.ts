import { describe, expect, test } from 'vitest';
import { importChains } from '../../src/effects/chains/import/index.js';

describe('import', () => {
  test("keeps every denial of a CodeGovernor run, each with its own event's actor", () => {
    const event = (role: string, ruleId: string) => ({ label: role, role, tool: 'shell', ruleId });
    const chains = importChains({
      policyEvents: [
        event('planner', 'CG-GATE-002'),
        event('coder', 'CG-SHELL-004'),
        event('reviewer', 'CG-READ-001'),
        event('coder', 'CG-SHELL-004'),
      ],
    });
    expect(chains.map(({ chain_id, event, decision }) => [chain_id, event.actor_id, decision.rule_id])).toEqual([
      ['chain-cg-CG-SHELL-004', 'coder', 'CG-SHELL-004'],
      ['chain-cg-CG-READ-001', 'reviewer', 'CG-READ-001'],
      ['chain-cg-CG-SHELL-004-2', 'coder', 'CG-SHELL-004'],
    ]);
  });

  test("keeps a trace's real time, and no prompt that was not to be captured", () => {
    const [chain] = importChains({
      trace_id: ' a/b ',
      status: 'failed',
      occurred_at: '2027-01-01T05:30:01.5+05:30',
      prompt: 'Private',
    });
    expect(chain).toMatchObject({
      chain_id: 'chain-ae-a-b',
      event: { timestamp: '2027-01-01T00:00:01Z' },
      eval_case: null,
    });
  });

  test.each([
    [{ name: 'package' }, '--from'],
    [[], '--from'],
    [{ run_id: 'nightly', case_results: [] }, '--replay-report'],
    [{ schema_version: '2.0', observed_outcome: {} }, 'schema_version'],
  ])('refuses %j', (document, message) => {
    expect(() => importChains(document)).toThrow(message);
  });
});
