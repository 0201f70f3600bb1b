/** Mildest first. `note` runs with advice to the agent, and `ask` waits for a person. */
export const DECISIONS = ['allow', 'note', 'ask', 'deny'] as const;

export type Decision = (typeof DECISIONS)[number];

export function strictest(decisions: readonly Decision[]): Decision {
  return DECISIONS.findLast((decision) => decisions.includes(decision)) ?? 'allow';
}

export function stops(decision: Decision): decision is 'ask' | 'deny' {
  return decision === 'ask' || decision === 'deny';
}
