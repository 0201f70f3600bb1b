import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import * as library from '../../src/index.js';
import { makeAgent } from '../support/agent.js';
import { CHECKOUT, makeRepository, read, writeFiles } from '../support/world.js';

async function stoppedDeletion() {
  const cwd = makeRepository();
  writeFiles(cwd, { 'idea.md': 'Only here' });
  const agent = makeAgent(cwd);
  await agent.send('SessionStart', { source: 'startup' });
  return { cwd, agent, request: (await agent.bash('rm idea.md')).request };
}

test('the library page names every function', () => {
  const page = read(CHECKOUT, 'docs/library.md');
  expect(Object.keys(library).filter((name) => !new RegExp(`\`(await )?${name}\\b`).test(page))).toEqual([]);
});

test("guard resolves paths from `cwd`, and takes a policy in place of the project's", async () => {
  const root = makeRepository();
  writeFiles(root, { 'notes/idea.md': 'Only here' });
  const cwd = path.relative('.', path.join(root, 'notes'));
  expect((await library.guard('rm idea.md', { cwd })).decision).toBe('ask');
  const policy = library.parsePolicy('[guard]\nrebuildable = ["notes/**"]');
  expect((await library.guard('rm idea.md', { cwd, policy })).decision).toBe('allow');
});

test('a mistyped folder is an error, and not an empty project that passes', async () => {
  const cwd = path.join(makeRepository(), 'nope');
  await expect(library.guard('ls', { cwd })).rejects.toThrow('is not a folder');
  await expect(library.scanSecrets({ cwd })).rejects.toThrow('is not a folder');
  expect(() => library.verifyLedger({ cwd })).toThrow('is not a folder');
});

test('a yes lets the call run once, the ledger shows it, and undo brings the file back', async () => {
  const { cwd, agent, request } = await stoppedDeletion();
  expect(library.waitingRequests().map(({ id }) => id)).toContain(request);
  await library.approveRequest(request, { by: 'Asha' });
  const retry = await agent.bash('rm idea.md');
  expect(retry.decision).toBe('silence');
  fs.rmSync(path.join(cwd, 'idea.md'));
  await retry.finish();

  library.undo(library.savedWork({ cwd })[0]!.id, { cwd });
  expect(read(cwd, 'idea.md')).toBe('Only here');
  const records = library.readLedger({ cwd }).flatMap((session) => session.records);
  expect(records).toContainEqual(expect.objectContaining({ answer: 'yes', by: 'Asha', person: false }));
  expect(records).toContainEqual(expect.objectContaining({ type: 'undo' }));
  expect(library.verifyLedger({ cwd }).verdict).toBe('pass');
  expect(library.auditLedger({ cwd }).flatMap(({ findings }) => findings)).toEqual([]);
});

test("a no holds, and an agent's shell can give no answer", async () => {
  const { agent, request } = await stoppedDeletion();
  await library.denyRequest(request, { by: 'Asha' });
  vi.stubEnv('CLAUDECODE', '1');
  await expect(library.approveRequest(request, { by: 'Asha' })).rejects.toMatchObject({ code: 'refused' });
  expect((await agent.bash('rm idea.md')).decision).toBe('deny');
});
