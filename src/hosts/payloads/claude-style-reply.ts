import type { Reply } from '../../session/events.js';

/** A reply in the shape that Claude Code defined and Codex took over. No objection is silence: an `allow` would skip the host's own prompt. */
export function claudeStyleReply(hookEventName: string, { hold, toAgent, toPerson }: Reply): object | undefined {
  if (hold?.kind === 'send-back') return { decision: 'block', reason: hold.reason, systemMessage: toPerson };
  if (!hold && !toAgent) return toPerson ? { systemMessage: toPerson } : undefined;
  const decision = hold && { permissionDecision: hold.kind, permissionDecisionReason: hold.reason };
  return { hookSpecificOutput: { hookEventName, additionalContext: toAgent, ...decision }, systemMessage: toPerson };
}
