import { installHooks, ordinaryCall, payload, shellCall, SILENCE, writeAsAgent } from '../agent.js';
import { timeSideBySide, type Subject } from '../measure.js';
import { countersign, emptyNode, onBench, peer, SMALL_PROJECT, type Bench } from '../place.js';
import { atMost, fasterThan, type Base, type Result } from '../result.js';

const LARGE_OUTPUT = 'src/cart.js:12:  const "total" = sum(items);\n'.repeat(1100);

export function installedHook(): Promise<Result[]> {
  return onBench(SMALL_PROJECT, (bench) => {
    const installed = installHooks(bench);
    const pair = (series: string): Record<'before' | 'after', Subject> => callsTo(installed, bench, series);
    const besidePeer = (series: string, when: string): Result[] => {
      const rival = { ...pair(series).before, words: peer('cc-safety-net', 'hook', '--coding-cli') };
      const timed = timeSideBySide(bench, { ...pair(series), rival }, 120);
      const base: Base = ['cc-safety-net', timed.rival];
      return [
        fasterThan(`Installed hook, before a call${when}`, timed.before, 15, base),
        fasterThan(`Installed hook, after a call${when}`, timed.after, 15, base),
      ];
    };
    const fresh = besidePeer('fresh', '');
    writeAsAgent(bench, installed, 50);
    timeSideBySide(bench, pair('filler'), 5000);
    const aged = besidePeer('aged', ', 10,000 calls and 50 files on');
    const input = (run: number): string => shellCall(bench, 'PostToolUse', `large-${run}`, 'ls', LARGE_OUTPUT);
    const { large } = timeSideBySide(bench, { large: { ...pair('').after, input } }, 100);
    return [...fresh, ...aged, { path: 'Installed hook, after a call with 50 KB of output', timing: large }];
  });
}

export function coldHook(): Promise<Result[]> {
  return onBench(SMALL_PROJECT, (bench) => {
    const installed = installHooks(bench);
    const message = { last_assistant_message: 'The cart adds up its items in `src/cart.js`. Shall I go on?' };
    const stop = { words: installed('Stop'), input: () => payload(bench, 'Stop', message), prints: SILENCE };
    const subjects = {
      ...callsTo(() => countersign('hook', 'claude-code'), bench, 'cold'),
      stop,
      coldStop: { ...stop, words: countersign('hook', 'claude-code') },
      node: { words: emptyNode(bench) },
    };
    const { before, after, node, ...stops } = timeSideBySide(bench, subjects, 100);
    const base: Base = ['empty Node', node];
    return [
      atMost('`countersign hook`, before a call', before, 1.7, base),
      atMost('`countersign hook`, after a call', after, 1.7, base),
      atMost('Stop with no claim and no change, installed', stops.stop, 2.5, base),
      atMost('The same through `countersign hook`', stops.coldStop, 2.5, base),
    ];
  });
}

function callsTo(hook: (event: string) => string[], bench: Bench, series: string): Record<'before' | 'after', Subject> {
  const call = (event: string): Subject => ({
    words: hook(event),
    input: ordinaryCall(bench, event, series),
    prints: SILENCE,
  });
  return { before: call('PreToolUse'), after: call('PostToolUse') };
}
