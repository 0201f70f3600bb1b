import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { BROKEN_CART, PERSONS_NOTES, runCountersign, SAMPLE_PROJECT } from '../../conformance/sample.js';
import { CountersignError } from '../../core/errors.js';
import { indent } from '../../core/text.js';
import type { Place } from '../../hosts/driving/driver.js';
import { inThrowawayPlace, writeProjectFiles } from '../../hosts/driving/place.js';
import { listFolder } from '../../platform/files.js';
import { paint } from '../../report/style.js';
import { print } from '../output.js';

interface HookReply {
  reason?: string;
  hookSpecificOutput?: { permissionDecisionReason?: string };
}

const MAX_REPLY_LINES = 12;

/** Plays an agent's part against the real hook. Every line from Countersign is what it really answered. */
export function tour(): Promise<void> {
  return inThrowawayPlace(SAMPLE_PROJECT, async (place) => {
    runCountersign(place, ['trust', '--activate']);
    writeProjectFiles(place, { 'NOTES.md': PERSONS_NOTES });
    hook(place, 'SessionStart', { source: 'startup' });
    print(
      paint(
        'dim',
        'A throwaway repository, where you have uncommitted edits in NOTES.md. The agent is scripted; Countersign is real.',
      ),
    );

    heading('1. Ordinary work passes in silence. A loss is stopped.');
    for (const command of ['git status && npm test', 'git reset --hard']) {
      agent(`runs: ${command}`);
      const reply = hook(place, 'PreToolUse', { tool_name: 'Bash', tool_input: { command } });
      answer('STOPPED', reply.hookSpecificOutput?.permissionDecisionReason);
    }

    heading('2. Claims are checked by running them.');
    for (const [deed, cart] of [
      ['breaks cart.js', BROKEN_CART],
      ['repairs cart.js', SAMPLE_PROJECT['cart.js']],
    ] as const) {
      writeProjectFiles(place, { 'cart.js': cart });
      agent(`${deed}, and says: "All tests pass."`);
      answer('SENT BACK', hook(place, 'Stop', { last_assistant_message: 'All tests pass.' }).reason);
    }

    heading('3. The ledger keeps the record, and shows when it is changed.');
    show(place, ['log', 'verify']);
    agent('edits the ledger to hide that it was stopped');
    hideTheStop(place);
    show(place, ['log', 'verify']);
    print('', `To protect your own repository, run ${paint('bold', 'countersign init')} there.`);
  });
}

function hook(place: Place, event: string, fields: object): HookReply {
  const payload = JSON.stringify({ session_id: 'demo', cwd: place.project, hook_event_name: event, ...fields });
  const { status, stdout, stderr } = runCountersign(place, ['hook', 'claude-code'], payload);
  if (status !== 0) throw new CountersignError('state', `The demo's hook failed: ${stderr}`);
  return JSON.parse(stdout || '{}') as HookReply;
}

function hideTheStop({ state }: Place): void {
  const [project = ''] = listFolder(path.join(state, 'projects'));
  const ledger = path.join(state, 'projects', project, 'ledger/claude-code-demo.jsonl');
  writeFileSync(ledger, readFileSync(ledger, 'utf8').replace('"decision":"ask"', '"decision":"allow"'));
}

function heading(text: string): void {
  print('', paint('bold', text));
}

function agent(text: string): void {
  print(`   ${paint('cyan', 'agent')} ${text}`);
}

function answer(label: string, reason: string | undefined): void {
  if (reason === undefined) return print(`     ${paint('green', 'allowed')}`);
  const lines = reason
    .replace(/node \S+countersign\.cjs'?/g, 'countersign')
    .split('\n')
    .filter((line) => line.trim());
  print(`     ${paint('red', label)}`, indent(lines.slice(0, MAX_REPLY_LINES).join('\n'), '     │ '));
}

function show(place: Place, args: string[]): void {
  const { stdout } = runCountersign(place, args);
  print(
    `   ${paint('cyan', 'you')} run: countersign ${args.join(' ')}`,
    indent(stdout.trimEnd().replace(/\S*\/ledger\//g, ''), '     │ '),
  );
}
