import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../src/core/digest.js';
import type { Event } from '../src/core/event.js';
import { formatLine, origin } from '../src/ledger/chain.js';
import { ledgerFile } from '../src/ledger/layout.js';
import { recordAndSign } from '../src/ledger/write.js';
import { findProject } from '../src/platform/project.js';
import { ORDINARY_COMMANDS } from './commands.js';
import type { Bench } from './place.js';

const SESSIONS = 50;
const START = Date.parse('2026-03-02T09:00:00Z');

const timeOf = (step: number): string => new Date(START + step * 1000).toISOString();
const commandOf = (n: number): string => `${ORDINARY_COMMANDS[n % ORDINARY_COMMANDS.length]} # step ${n}`;
const count = (length: number): number[] => Array.from({ length }, (_, n) => n);

function writeLines(file: string, rows: object[]): string {
  writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return file;
}

/** An approval trace with no fault, in which every third action is denied. */
export function writeTrace({ temp }: Bench, events: number): string {
  const steps = count(events / 4).flatMap((n) => {
    const action = { tool: 'shell', operation: 'run', parameters: { command: commandOf(n) } };
    const ids = { action_id: `action-${n}`, approval_id: `approval-${n}` };
    const isDenied = n % 3 === 0;
    return [
      { type: 'action_proposed', action_id: ids.action_id, intent_id: `intent-${n}`, action },
      { type: 'approval_requested', ...ids, action },
      { type: 'approval_decision', ...ids, decision: isDenied ? 'deny' : 'allow' },
      isDenied ? { type: 'action_blocked', ...ids } : { type: 'action_executed', ...ids, action },
    ];
  });
  const rows = [...steps, { type: 'session_end' }].map((step, index) => ({
    schema_version: 2,
    timestamp: timeOf(index),
    session_id: 'bench',
    ...step,
  }));
  return writeLines(path.join(temp, `trace-${events}.jsonl`), rows);
}

/** Claude Code's transcripts: half of the calls run a command, and the others read a file. `distinct` sessions differ. */
export function writeTranscripts({ temp, project }: Bench, records: number, distinct: boolean): string[] {
  return count(SESSIONS).map((session) => {
    const rows = count(records / SESSIONS / 2).flatMap((n) => {
      const id = `toolu_${session}_${n}`;
      const step = distinct ? session * records + n : n;
      const [name, input] =
        n % 2 ? ['Read', { file_path: `${project}/src/m${step}.js` }] : ['Bash', { command: commandOf(step) }];
      const result = { type: 'tool_result', tool_use_id: id, content: `${n}: a line of output\n`.repeat(20) };
      const common = { sessionId: `s${session}`, cwd: project, timestamp: timeOf(n), gitBranch: 'main' };
      return [
        { ...common, type: 'assistant', uuid: `${id}a`, message: { content: [{ type: 'tool_use', id, name, input }] } },
        { ...common, type: 'user', uuid: `${id}b`, message: { content: [result] } },
      ];
    });
    return writeLines(path.join(temp, `${distinct ? 'distinct' : 'same'}-${session}.jsonl`), rows);
  });
}

/** The project's signed ledgers, of allowed calls and their results. */
export function writeLedgers(bench: Bench, records: number): string[] {
  process.env.COUNTERSIGN_HOME = bench.state;
  const project = findProject(bench.project);
  return count(SESSIONS).map((session) => {
    const key = `claude-code-s${session}`;
    const file = ledgerFile(project, key);
    const calls = count(records / SESSIONS / 2 - 1).flatMap((n): Event[] => {
      const common = { call: `toolu_${session}_${n}`, digest: sha256(commandOf(n)), tool: 'Bash' };
      return [
        { type: 'call', ...common, programs: ['npm', 'tail'], decision: 'allow' },
        { type: 'result', ...common, failed: false },
      ];
    });
    const start: Event = { type: 'start', host: 'claude-code', session: `s${session}`, resumed: false, policy: '' };
    let head = origin(file);
    const lines = [start, ...calls].map((event) => {
      const { line, position } = formatLine(head, event);
      head = position;
      return line;
    });
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, lines.join(''));
    recordAndSign(project, key, { type: 'end' });
    return file;
  });
}
