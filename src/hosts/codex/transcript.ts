import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { PastCall, PastEntry, PastOutcome, Transcript } from '../../audit/sources/transcript.js';
import { shellAction, type Action, type Operation } from '../../core/action.js';
import { parseObject } from '../../core/json.js';
import { shellQuote } from '../../core/text.js';
import type { Transcripts } from '../host.js';
import { logsUnder, visitRows } from '../logs/past-logs.js';
import { codexHome } from './places.js';
import type { Item, Row } from './rollout.js';
import { toAction } from './tools.js';

export const transcripts: Transcripts = {
  folder: () => path.join(codexHome(), 'sessions'),
  find: () => ['archived_sessions', 'sessions'].flatMap((name) => logsUnder(path.join(codexHome(), name))),
  read,
};

function read(file: string): Transcript {
  const story = new Story();
  const damagedLines = visitRows<Row>(file, (row, line) => story.add(row, line));
  const id = path.basename(file, '.jsonl').replace(/^rollout-[\d-]+T\d\d-\d\d-\d\d-/, '');
  return { host: 'codex', id, file, entries: story.entries, damagedLines };
}

/** Gathers a rollout's rows into entries. */
class Story {
  readonly entries: PastEntry[] = [];
  /** Outside code mode, the model's own calls. They stand in where Codex writes no item. */
  readonly #proposed = new Map<string | undefined, PastCall>();
  #cwd = '/';
  /** A subagent's rollout opens with a copy of its parent's rows. */
  #firstOwnRow = 0;
  /** The agent's latest words. They ended its turn unless a call follows. */
  #message: PastEntry | undefined;

  add({ type, timestamp: at, ordinal = Infinity, payload = {} }: Row, line: number): void {
    if (ordinal < this.#firstOwnRow) return;
    this.#firstOwnRow = payload.subagent_history_start_ordinal ?? this.#firstOwnRow;
    if (type === 'session_meta' || type === 'turn_context') this.#cwd = payload.cwd ?? this.#cwd;
    switch (payload.type ?? '') {
      case 'task_started':
        this.entries.push({ type: 'prompt', line, at });
        return;
      case 'task_complete':
        return this.#endTurn();
      case 'turn_aborted':
        this.#message = undefined;
        this.entries.push({ type: 'interrupt', line, at });
        return;
      case 'function_call':
        if (payload.name === 'exec_command') this.#propose(payload.call_id ?? '', payload.arguments ?? '', line, at);
        return;
      case 'function_call_output': {
        const call = this.#proposed.get(payload.call_id);
        if (call) call.outcome ??= outcomeInText(typeof payload.output === 'string' ? payload.output : '', line);
        return;
      }
      case 'item_completed': {
        const startedAt = payload.started_at_ms ? new Date(payload.started_at_ms).toISOString() : at;
        return this.#addItem(payload.item ?? {}, line, startedAt);
      }
    }
  }

  #propose(id: string, input: string, line: number, at: string | undefined): void {
    // A model may write arguments that are not JSON, which Codex refuses.
    const { cmd, workdir } = parseObject<{ cmd?: unknown; workdir?: unknown }>(input) ?? {};
    if (typeof cmd !== 'string') return;
    const cwd = path.resolve(this.#cwd, typeof workdir === 'string' ? workdir : '.');
    const call: PastCall = { type: 'call', line, at, id, action: shellAction(cmd, cwd) };
    this.#proposed.set(id, call);
    this.entries.push(call);
  }

  #addItem(item: Item, line: number, at: string | undefined): void {
    // A stop hook's feedback is no prompt, but it shows that the message before it was meant as the last.
    if (item.type === 'HookPrompt') return this.#endTurn();
    if (item.type === 'AgentMessage') {
      this.#message = { type: 'message', line, at, text: (item.content ?? []).map(({ text }) => text).join('\n') };
      return;
    }
    const action = actionOf(item, this.#cwd);
    if (!action) return;
    const outcome = outcomeOf(item, line);
    const proposed = this.#proposed.get(item.id);
    if (proposed) {
      Object.assign(proposed, { action, outcome });
      return;
    }
    // An item is written when its call ends, which may be after an interrupt that it began before.
    const before = this.entries.findLastIndex((entry) => (entry.at ?? '') <= (at ?? ''));
    this.entries.splice(before + 1, 0, { type: 'call', line, at, id: item.id ?? '', action, outcome });
  }

  #endTurn(): void {
    const message = this.#message;
    if (message && (this.entries.at(-1)?.at ?? '') <= (message.at ?? '')) this.entries.push(message);
    this.#message = undefined;
  }
}

function actionOf(item: Item, cwd: string): Action | undefined {
  switch (item.type) {
    case 'CommandExecution':
      // What the person typed after a `!` is not the agent's doing.
      if (item.source === 'user_shell') return undefined;
      return toAction('Bash', { command: commandLine(item.command ?? []) }, item.cwd ? fileURLToPath(item.cwd) : cwd);
    case 'FileChange': {
      const operations = Object.entries(item.changes ?? {}).flatMap(([file, { type, move_path }]) =>
        [file, move_path ?? []]
          .flat()
          .map((each): Operation => ({ kind: type === 'delete' ? type : 'write', path: each })),
      );
      return { tool: 'apply_patch', input: item.changes, cwd, operations };
    }
    // A subagent may have run the checks again, out of this rollout's sight.
    case 'CollabAgentToolCall':
      return { tool: 'Agent', input: { id: item.id }, cwd, operations: [] };
    case 'McpToolCall':
      return toAction(`mcp__${item.server}__${item.tool}`, item.arguments ?? {}, cwd);
    default:
      return undefined;
  }
}

/** The command as the model wrote it, without the shell that Codex wraps around it. */
function commandLine(words: string[]): string {
  return /^-(l?c|Command)$/.test(words.at(-2) ?? '') ? (words.at(-1) ?? '') : words.map(shellQuote).join(' ');
}

/** A rollout keeps no yes, and does not say who said no. Read as a person's, a no would make every later yes a breach. */
function outcomeOf({ status, aggregated_output: output = '' }: Item, line: number): PastOutcome {
  const ran = status !== 'declined';
  return { line, ran, failed: status === 'failed', output, decidedBy: 'host-rule', changed: false };
}

/** From what the model was told. Only the lines above the command's own output are Codex's. */
function outcomeInText(text: string, line: number): PastOutcome {
  const [head = '', ...rest] = text.split('\nOutput:\n');
  const exitCode = /^Process exited with code (-?\d+)$/m.exec(head)?.[1];
  const ran = rest.length > 0 && /^(Chunk ID|Wall time):/.test(head);
  const failed = ran && exitCode !== undefined && exitCode !== '0';
  return { line, ran, failed, output: rest.join('\n'), decidedBy: 'host-rule', changed: false };
}
