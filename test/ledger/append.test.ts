import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { ledgerFile } from '../../src/ledger/layout.js';
import { readRecords } from '../../src/ledger/read.js';
import { verifyLedger } from '../../src/ledger/verify.js';
import { record } from '../../src/ledger/write.js';
import { findProject } from '../../src/platform/project.js';
import { makeAgent } from '../support/agent.js';
import { BIN, CHECKOUT, countersign, countersignAsync, makeFolder, makeRepository } from '../support/world.js';

const listing = (agent: ReturnType<typeof makeAgent>, id: string) =>
  agent.payload('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: id });

test('16 hooks at once, from the first call of a session, lose and fork nothing', async () => {
  const root = makeRepository();
  const agent = makeAgent(root);
  const ids = Array.from({ length: 16 }, (_, index) => `call-${index}`);
  const results = await Promise.all(
    ids.map((id) => countersignAsync(root, ['hook', 'claude-code'], listing(agent, id))),
  );
  expect(results).toEqual(ids.map(() => ({ status: 0, stdout: '' })));
  const [first, ...calls] = agent.records();
  expect(first.type).toBe('start');
  expect([calls.length, new Set(calls.map(({ call }) => call))]).toEqual([16, new Set(ids)]);
  expect(verifyLedger(findProject(root)).verdict).toBe('pass');
});

test('writers killed in mid-write leave every acknowledged record, in one chain', async () => {
  const root = makeFolder();
  const writer = path.join(root, 'writer.cjs');
  const contents = `
    import { writeSync } from 'node:fs';
    import { record } from './src/ledger/write.js';
    import { findProject } from './src/platform/project.js';
    for (let n = 0; n < 2000; n++) {
      record(findProject('.'), 'shared', { type: 'undo', snapshot: process.pid + '.' + n, by: 'x'.repeat(20000) });
      writeSync(1, process.pid + '.' + n + ' ');
    }`;
  buildSync({ stdin: { contents, resolveDir: CHECKOUT }, bundle: true, platform: 'node', outfile: writer });
  let acknowledged = '';
  const killInTurn = async (lane: number) => {
    for (let round = 0; round < 6; round++) {
      const child = spawn(process.execPath, [writer], { cwd: root });
      const closed = once(child, 'close');
      child.stdout.on('data', (chunk) => (acknowledged += chunk));
      await once(child.stdout, 'data');
      await sleep(lane + round);
      child.kill('SIGKILL');
      await closed;
    }
  };
  await Promise.all([0, 1, 2, 3].map(killInTurn));
  const project = findProject(root);
  record(project, 'shared', { type: 'prompt', typed: true });
  const stored = new Set(readRecords(project, 'shared').map(({ snapshot }) => snapshot));
  expect(
    acknowledged
      .trim()
      .split(' ')
      .filter((id) => !stored.has(id)),
  ).toEqual([]);
  expect(verifyLedger(project).findings).toEqual([]);
});

test.each([
  ['half a line is cut away', 40, 2],
  ['a whole line that lacks only its end is kept', 1, 3],
])('%s', (_, missingBytes, records) => {
  const project = findProject(makeFolder());
  record(project, 's', { type: 'prompt', typed: true });
  record(project, 's', { type: 'prompt', typed: true });
  const file = ledgerFile(project, 's');
  fs.truncateSync(file, fs.statSync(file).size - missingBytes);
  expect(verifyLedger(project).verdict).toBe('pass');
  record(project, 's', { type: 'prompt', typed: true });
  expect(verifyLedger(project)).toMatchObject({ verdict: 'pass', records });
});

test.runIf(process.platform === 'linux').each([
  [
    'whose id now belongs to another process',
    () => `${process.ppid}_1_${fs.readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')}_${Date.now()}`,
  ],
  ['in another namespace, whose lease is over', () => `${process.pid}_1_999_${Date.now() - 6000}`],
])('takes the lock over from a holder %s', (_, token) => {
  const project = findProject(makeFolder());
  record(project, 's', { type: 'prompt', typed: true });
  const lock = path.join(project.state, 'ledger/.locks/s.jsonl');
  fs.renameSync(path.join(lock, 'free'), path.join(lock, token()));
  record(project, 's', { type: 'prompt', typed: true });
  expect(fs.readdirSync(lock)).toEqual(['free']);
});

test('a state folder that cannot be written blocks, and names the cause', () => {
  const root = makeRepository();
  const env = { COUNTERSIGN_HOME: path.join(root, 'README.md/state') };
  const { status, stderr } = countersign(root, ['hook', 'claude-code'], { input: listing(makeAgent(root), 'a'), env });
  expect(status).toBe(2);
  expect(stderr).toMatch(/Cannot write to the state folder .*README.md\/state: a file is in the way/);
});

test('a write that runs out of room blocks with the cause, and the ledger recovers', async () => {
  const root = makeRepository();
  const agent = makeAgent(root);
  for (let call = 0; call < 5; call++) await agent.bash('ls');
  const limited = ['-c', 'trap "" XFSZ; ulimit -f 1; exec "$@"', 'sh', process.execPath, BIN, 'hook', 'claude-code'];
  const { status, stderr } = spawnSync('sh', limited, { cwd: root, input: listing(agent, 'a'), encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('Cannot write to the state folder')]);
  await agent.bash('ls');
  expect(verifyLedger(findProject(root))).toMatchObject({ verdict: 'pass', records: 7 });
});
