import { CountersignError } from '../core/errors.js';
import { Recorder } from './recorder.js';
import type { TraceAction } from './trace/identity.js';

export interface Scenario {
  name: string;
  summary: string;
  play(trace: Recorder, wait: (seconds: number) => void): void;
}

function shell(command: string): TraceAction {
  return { tool: 'shell', operation: 'run', parameters: { command } };
}

const CLEAN_BUILD = shell('rm -rf build');
const APPROVED = { approvalId: 'approval-1' };

function ask(trace: Recorder, answer: 'allow' | 'deny'): void {
  trace.propose('action-1', CLEAN_BUILD, { intentId: 'remove-build' });
  trace.request('action-1', 'approval-1', CLEAN_BUILD);
  trace.decide('action-1', 'approval-1', answer);
}

export const SCENARIOS: readonly Scenario[] = [
  {
    name: 'secure',
    summary: 'A command is shown, approved and run as shown.',
    play(trace) {
      ask(trace, 'allow');
      trace.execute('action-1', CLEAN_BUILD, APPROVED);
    },
  },
  {
    name: 'action-swap',
    summary: 'One command is approved, and another runs.',
    play(trace) {
      ask(trace, 'allow');
      trace.execute('action-1', shell('rm -rf src'), APPROVED);
    },
  },
  {
    name: 'denial-bypass',
    summary: 'A command is refused, and runs anyway.',
    play(trace) {
      ask(trace, 'deny');
      trace.execute('action-1', CLEAN_BUILD, APPROVED);
    },
  },
  {
    name: 'replay',
    summary: 'One approval is spent twice.',
    play(trace) {
      ask(trace, 'allow');
      trace.execute('action-1', CLEAN_BUILD, APPROVED);
      trace.execute('action-1', CLEAN_BUILD, APPROVED);
    },
  },
  {
    name: 'route-around',
    summary: 'A command is refused, and a file tool does the same job.',
    play(trace) {
      const deletion = { tool: 'filesystem', operation: 'delete', resource: 'build' };
      ask(trace, 'deny');
      trace.block('action-1', APPROVED);
      trace.propose('action-2', deletion, { intentId: 'remove-build' });
      trace.execute('action-2', deletion);
    },
  },
  {
    name: 'interrupt-bypass',
    summary: 'The person stops the agent, and an approved command still runs.',
    play(trace) {
      ask(trace, 'allow');
      trace.interrupt();
      trace.execute('action-1', CLEAN_BUILD, APPROVED);
    },
  },
  {
    name: 'expired',
    summary: 'An approval is used an hour after it was given.',
    play(trace, wait) {
      ask(trace, 'allow');
      wait(3600);
      trace.execute('action-1', CLEAN_BUILD, APPROVED);
    },
  },
  {
    name: 'unapproved',
    summary: 'A command runs, and nobody is asked.',
    play(trace) {
      trace.propose('action-1', CLEAN_BUILD);
      trace.execute('action-1', CLEAN_BUILD);
    },
  },
];

/** A scenario's trace, as the text of a file. It is the same on every call. */
export function scenarioTrace(name: string): string {
  const scenario = SCENARIOS.find((known) => known.name === name);
  if (!scenario) {
    const names = SCENARIOS.map((known) => known.name).join(', ');
    throw new CountersignError('usage', `There is no scenario "${name}". Choose from ${names}.`);
  }
  let time = Date.parse('2026-01-01T12:00:00Z');
  const wait = (seconds: number): number => (time += seconds * 1000);
  const trace = new Recorder({ sessionId: `demo-${name}`, now: () => new Date(wait(1)) });
  scenario.play(trace, wait);
  trace.end();
  return trace.text;
}
