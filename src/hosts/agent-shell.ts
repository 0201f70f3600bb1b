import { CountersignError, messageOf, systemCode } from '../core/errors.js';

/** What the hosts add to the environment of an agent's commands. */
const VARIABLES = {
  markers: [
    'CLAUDECODE',
    'CLAUDE_CODE_SESSION_ID',
    'AI_AGENT',
    'CODEX_THREAD_ID',
    'GEMINI_CLI',
    'COPILOT_CLI',
    'OPENCODE',
    'CURSOR_AGENT',
    'DSH_SHELL',
  ],
  sessionId: ['CLAUDE_CODE_SESSION_ID', 'CODEX_SESSION_ID', 'DSH_SESSION_ID'],
  callId: ['CODEX_TOOL_CALL_ID', 'DSH_COUNTERSIGN_CALL_ID'],
};

/** The variable that shows this shell to be an agent's. */
export function agentMarker(): string | undefined {
  return VARIABLES.markers.find((name) => process.env[name]);
}

/** There are several where one host runs inside another. */
export function agentSessionIds(): string[] {
  return valuesOf(VARIABLES.sessionId);
}

/** The tool call that this command is part of, on a host whose sandbox makes commands relay their work to the hook. */
export function agentCallId(): string | undefined {
  return valuesOf(VARIABLES.callId)[0];
}

function valuesOf(names: readonly string[]): string[] {
  return names.flatMap((name) => process.env[name] || []);
}

/** For a write that an agent's sandbox refused. The usual cure, another state folder, would hide the result from the hooks. */
export function sandboxFailure(error: unknown): string | undefined {
  if (agentMarker() === undefined || !['EROFS', 'EPERM'].includes(systemCode(error) ?? '')) return undefined;
  return `This shell's sandbox refused a write (${messageOf(error)}). Run the command outside the sandbox, with the person's approval.`;
}

export function refuseAgents(command: string): void {
  const marker = agentMarker();
  if (marker === undefined) return;
  throw new CountersignError(
    'refused',
    `\`${command}\` is for a person, and this shell is an agent's (${marker} is set). Run it in your own terminal.`,
  );
}
