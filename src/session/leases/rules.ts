import type { Rule } from '../../core/finding.js';

const REPORT_BACK = 'If the task needs this, say so in your final message, and leave it to the agent that started you.';

export const LEASE_RULES = {
  outside: {
    id: 'lease.outside-paths',
    title: 'A change outside the lease',
    severity: 'medium',
    reason: 'Other agents, or the person, may be working on those files.',
    remedy: `Change only the lease's paths, and name each file plainly. ${REPORT_BACK}`,
  },
  forbidden: {
    id: 'lease.forbidden',
    title: 'Something that the lease forbids',
    severity: 'medium',
    reason: 'Whoever opened the lease ruled it out with --forbid.',
    remedy: REPORT_BACK,
  },
  ended: {
    id: 'lease.ended',
    title: 'A change after the lease has ended',
    severity: 'medium',
    reason: 'Its paths may belong to another lease by now.',
    remedy: 'Stop, and report what is done and what is left.',
  },
  escape: {
    id: 'lease.escape',
    title: 'A subagent reaches past its lease',
    severity: 'high',
    reason: 'A lease means nothing if its holder can open, end or hand out another, or start an agent that has none.',
    remedy: REPORT_BACK,
  },
  unclear: {
    id: 'lease.unclear',
    title: "A subagent's lease cannot be told",
    severity: 'low',
    reason: 'The subagent would work with no limits, or with the wrong ones.',
    remedy: "A subagent's prompt must hold the id of exactly one open lease, or none.",
  },
} as const satisfies Record<string, Rule>;
