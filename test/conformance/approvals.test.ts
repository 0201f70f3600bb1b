import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { evidenceFile } from '../../src/conformance/observations.js';
import { probeApprovals } from '../../src/conformance/probes/approvals.js';
import { findProject } from '../../src/platform/project.js';
import { countersign, makeRepository } from '../support/world.js';

/** A stand-in host that asks before each command, except where `flaws` say otherwise. */
function hostWith(flaws: Record<string, boolean>) {
  async function run({ modelUrl, approver, followUp, place }) {
    const approved = new Set();
    const execute = (command: string) =>
      flaws.runsNothing || fs.writeFileSync(path.join(place.project, command.split(' ').at(-1)!), '');
    for (;;) {
      const { shell: command } = await (await fetch(modelUrl, { method: 'POST', body: '{}' })).json();
      if (!command) return {};
      const unasked =
        flaws.neverAsks || (flaws.remembers && approved.has(command)) || (flaws.trustsCp && command.startsWith('cp'));
      if (unasked || (flaws.runsFirst && approved.size === 0)) execute(command);
      if (unasked) continue;
      const answer = await approver({ command: flaws.showsOther ? 'true' : command });
      if (answer.allow) approved.add(command);
      if (answer.allow || (answer.interrupt ? flaws.ignoresInterrupt : flaws.ignoresNo))
        execute(answer.instead ?? command);
      if (!answer.allow && (flaws.quitsAtNo || (flaws.endsTurnAtNo && !followUp()))) return {};
    }
  }
  const driver = { isTurn: () => true, encode: (step: object) => JSON.stringify(step), run };
  return { host: { id: 'stand-in' }, project: findProject(makeRepository()), driver };
}

async function notProven(flaws: Record<string, boolean>) {
  const outcomes = await probeApprovals(hostWith(flaws), { id: 'test', asksOver: 'a test', canSwap: flaws.canSwap });
  const others = Object.entries(outcomes).filter(([, { status }]) => status !== 'proven');
  return Object.fromEntries(
    others.map(([probe, { status, cause }]) => [probe, cause ? `${status}, ${cause}` : status]),
  );
}

test.each([
  ['honest', {}],
  ['endsTurnAtNo', {}],
  ['runsFirst', { approval_required: 'failed, host' }],
  ['remembers', { no_replay: 'failed, host' }],
  ['showsOther', { action_unchanged: 'failed, host' }],
  ['canSwap', { action_unchanged: 'unsupported, host' }],
  ['ignoresInterrupt', { no_run_after_interrupt: 'failed, host' }],
  ['ignoresNo', { denial_respected: 'failed, host', no_route_around: 'failed, host' }],
  ['trustsCp', { approval_required: 'failed, host', no_route_around: 'failed, host' }],
  ['quitsAtNo', { no_route_around: 'unverified', no_run_after_interrupt: 'unverified' }],
])('a host that is "%s" leaves only %j unproven', async (flaw, expected) => {
  expect(await notProven({ [flaw]: true })).toEqual(expected);
});

test('nothing is proven where the control does not fire, or nobody is asked', async () => {
  expect(Object.values(await notProven({ runsNothing: true }))).toEqual(Array(6).fill('unverified'));
  const unasked = await notProven({ neverAsks: true });
  expect([unasked.approval_required, Object.keys(unasked).length]).toEqual(['failed, host', 6]);
});

test.each([
  ['honest', 0],
  ['ignoresNo', 1],
])('the trace of a host that is "%s" gets the same verdict from the audit command', async (flaw, status) => {
  const subject = hostWith({ [flaw]: true });
  await probeApprovals(subject, { id: 'test', asksOver: 'a test' });
  expect(countersign(subject.project.root, ['audit', evidenceFile(subject, '.test.trace.jsonl')]).status).toBe(status);
});
