import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { readText } from '../src/platform/files.js';
import { ORDINARY_COMMANDS } from './commands.js';
import { runOnce, type Subject } from './measure.js';
import { countersign, type Bench } from './place.js';

export const SILENCE: RegExp = /^$/;

export function payload(bench: Bench, event: string, fields: object = {}): string {
  const transcript_path = path.join(bench.home, 'transcript.jsonl');
  const common = { session_id: 'bench', transcript_path, cwd: bench.project, permission_mode: 'default' };
  return JSON.stringify({ ...common, hook_event_name: event, ...fields });
}

/** The payload before or after a shell command. The two share their id, as a real call's do. */
export function shellCall(bench: Bench, event: string, id: string, command: string, stdout = 'ok\n'): string {
  const result = event === 'PostToolUse' && { tool_response: { stdout, stderr: '' }, duration_ms: 40 };
  return payload(bench, event, { tool_name: 'Bash', tool_input: { command }, tool_use_id: id, ...result });
}

export function ordinaryCall(bench: Bench, event: string, series: string): (run: number) => string {
  return (run) => shellCall(bench, event, `${series}-${run}`, ORDINARY_COMMANDS[run % ORDINARY_COMMANDS.length] ?? '');
}

/** Has the agent write files, which later calls then watch for a formatter's changes. */
export function writeAsAgent(bench: Bench, installed: (event: string) => Subject['words'], files: number): void {
  for (let n = 0; n < files; n++) {
    const tool_input = { file_path: path.join(bench.project, `module${n}.js`), content: `export default ${n};\n` };
    const call = { tool_name: 'Write', tool_input, tool_use_id: `write-${n}` };
    runOnce(bench, { words: installed('PreToolUse'), input: () => payload(bench, 'PreToolUse', call) });
    writeFileSync(tool_input.file_path, tool_input.content);
    runOnce(bench, { words: installed('PostToolUse'), input: () => payload(bench, 'PostToolUse', call) });
  }
}

/** Runs `init` and starts a session. The result gives the entry in the host's settings, run as the host runs it. */
export function installHooks(bench: Bench): (event: string) => Subject['words'] {
  runOnce(bench, { words: countersign('init', '--host', 'claude-code', '--activate') });
  const { hooks } = JSON.parse(readText(path.join(bench.project, '.claude/settings.local.json'))) as {
    hooks: Record<string, [{ hooks: [{ command: string; args?: string[] }] }]>;
  };
  const installed = (event: string): string[] => {
    const { command = 'false', args } = hooks[event]?.[0].hooks[0] ?? {};
    return args ? [command, ...args] : ['/bin/sh', '-c', command];
  };
  runOnce(bench, { words: installed('SessionStart'), input: () => payload(bench, 'SessionStart') });
  // These start the resident process, as a session's first calls do.
  for (let call = 0; call < 10; call++) {
    for (const event of ['PreToolUse', 'PostToolUse'])
      runOnce(bench, { words: installed(event), input: () => ordinaryCall(bench, event, 'first')(call) });
  }
  return installed;
}
