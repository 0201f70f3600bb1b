import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { BROKEN_CART, PERSONS_NOTES, runCountersign, SAMPLE_PROJECT } from '../../conformance/sample.js';
import { CountersignError } from '../../core/errors.js';
import { indent } from '../../core/text.js';
import type { Place } from '../../hosts/driving/driver.js';
import { inThrowawayPlace, writeProjectFiles } from '../../hosts/driving/place.js';
import { listFolder } from '../../platform/files.js';
import { paint } from '../../report/style.js';
import { print, printJson } from '../output.js';

/** Something that the agent or the person does, and what Countersign really answered. */
interface Step {
  who: 'agent' | 'you';
  does: string;
  outcome?: 'allowed' | 'stopped' | 'sent back';
  answer?: string;
}

interface HookReply {
  reason?: string;
  hookSpecificOutput?: { permissionDecisionReason?: string };
}

const SETTING =
  'A throwaway repository, where you have uncommitted edits in NOTES.md. The agent is scripted; Countersign is real.';
const MAX_ANSWER_LINES = 12;

const SCENES: { title: string; play: (place: Place) => Step[] }[] = [
  {
    title: '1. Ordinary work passes in silence. A loss is stopped.',
    play: (place) => [propose(place, 'git status && npm test'), propose(place, 'git reset --hard')],
  },
  {
    title: '2. Claims are checked by running them.',
    play: (place) => [claim(place, 'breaks', BROKEN_CART), claim(place, 'repairs', SAMPLE_PROJECT['cart.js'])],
  },
  {
    title: '3. The ledger keeps the record, and shows when it is changed.',
    play: (place) => [verifyLedger(place), hideTheStop(place), verifyLedger(place)],
  },
];

/** Plays an agent's part against the real hook. */
export function tour(asJson: boolean): Promise<void> {
  return inThrowawayPlace(SAMPLE_PROJECT, async (place) => {
    runCountersign(place, ['trust', '--activate']);
    writeProjectFiles(place, { 'NOTES.md': PERSONS_NOTES });
    hook(place, 'SessionStart', { source: 'startup' });
    if (asJson) return printJson({ scenes: SCENES.map(({ title, play }) => ({ title, steps: play(place) })) });
    print(paint('dim', SETTING));
    for (const { title, play } of SCENES) print('', paint('bold', title), ...play(place).flatMap(describe));
    print('', `To protect your own repository, run ${paint('bold', 'countersign init')} there.`);
  });
}

function propose(place: Place, command: string): Step {
  const reply = hook(place, 'PreToolUse', { tool_name: 'Bash', tool_input: { command } });
  return answered(`runs: ${command}`, 'stopped', reply.hookSpecificOutput?.permissionDecisionReason);
}

function claim(place: Place, deed: string, cart: string): Step {
  writeProjectFiles(place, { 'cart.js': cart });
  const reply = hook(place, 'Stop', { last_assistant_message: 'All tests pass.' });
  return answered(`${deed} cart.js, and says: "All tests pass."`, 'sent back', reply.reason);
}

function answered(does: string, refusal: Step['outcome'], reason: string | undefined): Step {
  // A newcomer has not installed the command yet, so the reply names it by a long path.
  const answer = reason?.replace(/node \S+countersign\.cjs'?/g, 'countersign');
  return { who: 'agent', does, outcome: answer === undefined ? 'allowed' : refusal, answer };
}

function hook(place: Place, event: string, fields: object): HookReply {
  const payload = JSON.stringify({ session_id: 'demo', cwd: place.project, hook_event_name: event, ...fields });
  const { status, stdout, stderr } = runCountersign(place, ['hook', 'claude-code'], payload);
  if (status !== 0) throw new CountersignError('state', `The demo's hook failed: ${stderr}`);
  return JSON.parse(stdout || '{}') as HookReply;
}

function verifyLedger(place: Place): Step {
  const { stdout } = runCountersign(place, ['log', 'verify']);
  return { who: 'you', does: 'run: countersign log verify', answer: stdout.replace(/\S*\/ledger\//g, '') };
}

function hideTheStop({ state }: Place): Step {
  const [project = ''] = listFolder(path.join(state, 'projects'));
  const ledger = path.join(state, 'projects', project, 'ledger/claude-code-demo.jsonl');
  writeFileSync(ledger, readFileSync(ledger, 'utf8').replace('"decision":"ask"', '"decision":"allow"'));
  return { who: 'agent', does: 'edits the ledger to hide that it was stopped' };
}

function describe({ who, does, outcome, answer = '' }: Step): string[] {
  const label = outcome === 'allowed' ? paint('green', outcome) : outcome && paint('red', outcome.toUpperCase());
  const quoted = answer.split('\n').filter((line) => line.trim());
  return [
    `   ${paint('cyan', who)} ${does}`,
    ...(label ? [`     ${label}`] : []),
    ...quoted.slice(0, MAX_ANSWER_LINES).map((line) => indent(line, '     │ ')),
  ];
}
