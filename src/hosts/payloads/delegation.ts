import type { Action } from '../../core/action.js';

/** The prompt in `field`, if the action is a call of the tool that starts a subagent. */
export function delegatedPrompt({ tool, input }: Action, starter: RegExp, field: string): string | undefined {
  const prompt = starter.test(tool) ? (input as Record<string, unknown> | null)?.[field] : undefined;
  return typeof prompt === 'string' ? prompt : undefined;
}
