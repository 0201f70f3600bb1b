import { setTimeout as sleep } from 'node:timers/promises';
import { writeProjectFiles } from '../../src/hosts/driving/place.js';
import { installHooks, payload, shellCall, SILENCE } from '../agent.js';
import { runOnce, timeSideBySide, type Subject } from '../measure.js';
import { emptyNode, onBench, SMALL_PROJECT } from '../place.js';
import { within, type Base, type Result } from '../result.js';

export function largeRepository(): Promise<Result[]> {
  const modules = Array.from({ length: 50_000 }, (_, n) => [
    `packages/p${n % 50}/src/d${n % 1000}/m${n}.js`,
    `export const value = ${n % 100};\n`,
  ]);
  return onBench({ ...SMALL_PROJECT, ...Object.fromEntries(modules) }, async (bench) => {
    // Git reads again each file that is as new as its index, until a later `git status` has rewritten the index.
    await sleep(1100);
    const status = { words: ['git', 'status'] };
    runOnce(bench, status);
    const installed = installHooks(bench);
    const event = (name: string, input: (run: number) => string, prints = SILENCE): Subject => ({
      words: installed(name),
      input,
      prints,
    });
    const call = (command: string) => (run: number) => shellCall(bench, 'PreToolUse', `${command} ${run}`, command);
    const stop = (message: string) => () => payload(bench, 'Stop', { last_assistant_message: message });
    const clean = timeSideBySide(
      bench,
      {
        status,
        node: { words: emptyNode(bench) },
        harmless: event('PreToolUse', call('git reset --hard')),
        start: event('SessionStart', (run) => payload(bench, 'SessionStart', { session_id: `new-${run}` })),
        stop: event('Stop', stop('The tax is added in `src/tax.js`.')),
        claim: event('Stop', stop('Everything is committed.'), /committed/),
      },
      20,
    );
    writeProjectFiles(bench, { 'src/tax.js': '// An hour of work.\n' });
    const dirty = timeSideBySide(bench, { status, loss: event('PreToolUse', call('git reset --hard'), /"ask"/) }, 20);

    const base: Base = ['`git status`', clean.status];
    const decision = (statusMs: number): { text: string; ms: number } => ({ text: '1× + 20 ms', ms: statusMs + 20 });
    const snapshot = { text: "3× + Node's start", ms: 3 * clean.status.median + clean.node.median };
    return [
      within('50,000 files: `git reset --hard`, allowed', clean.harmless, decision(clean.status.median), base),
      within('50,000 files: the same, asked and saved for undo', dirty.loss, decision(dirty.status.median), [
        '`git status`',
        dirty.status,
      ]),
      within('50,000 files: baseline at start', clean.start, snapshot, base),
      within('50,000 files: stop, unchanged, no claim', clean.stop, snapshot, base),
      within('50,000 files: stop, unchanged, a claim', clean.claim, snapshot, base),
    ];
  });
}
