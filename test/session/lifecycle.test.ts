import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findProject } from '../../src/platform/project.js';
import { snapshotGit } from '../../src/platform/snapshot.js';
import { findSession } from '../../src/session/session.js';
import { makeAgent } from '../support/agent.js';
import { commit, countersign, git, makeFolder, makeRepository, writeFiles } from '../support/world.js';

const SHARED = '[guard]\nshared_branches = ["team/*"]\n';
const LOOSE = '[guard]\nrebuildable = ["notes.md"]\n';

async function started(root: string) {
  const agent = makeAgent(root);
  const { toPerson } = await agent.send('SessionStart', { source: 'startup' });
  return { agent, toPerson, session: () => findSession(findProject(root), agent.key)! };
}

test('the baseline survives a commit, a compaction and a resume', async () => {
  const root = makeRepository();
  writeFiles(root, { 'notes.md': 'at the start' });
  const { agent, session } = await started(root);
  commit(root, { 'notes.md': 'later' });
  for (const source of ['compact', 'resume']) await agent.send('SessionStart', { source });
  expect(snapshotGit(findProject(root)).text(['cat-file', 'blob', `${session().baseline!.tree}:notes.md`])).toBe(
    'at the start',
  );
});

test('a session starts outside git, and one that missed its start gets a baseline at the next prompt', async () => {
  expect((await started(makeFolder())).toPerson).toBeUndefined();
  const root = makeRepository();
  const agent = makeAgent(root);
  await agent.send('UserPromptSubmit', { prompt: 'Go.' });
  expect(findSession(findProject(root), agent.key)!.baseline).toBeDefined();
});

test('outside git the person hears once that changes are unproven, and `git init` brings a baseline', async () => {
  const root = makeFolder();
  const { agent, session } = await started(root);
  const turn = async (file: string) => {
    await agent.send('UserPromptSubmit', { prompt: 'Go.' });
    writeFiles(root, { [file]: '1' });
    return (await agent.send('Stop', { last_assistant_message: `I added \`${file}\`.` })).toPerson;
  };
  expect(await turn('a.js')).toBe('Countersign: Unproven: "I added `a.js`." There is no git baseline to compare with.');
  expect(await turn('b.js')).toBeUndefined();
  git(root, 'init', '-q');
  expect(await turn('c.js')).toBeUndefined();
  expect(session().baseline).toBeDefined();
});

test("a start drops the working state of sessions over 60 days old, and keeps their ledgers and the others' baselines", async () => {
  const root = makeRepository();
  const project = findProject(root);
  writeFiles(root, { 'notes.md': 'old' });
  const old = await started(root);
  const oldTree = old.session().baseline!.tree;
  const longAgo = new Date(Date.now() - 61 * 24 * 3600 * 1000);
  for (const name of fs.readdirSync(project.state, { recursive: true }))
    fs.utimesSync(path.join(project.state, name), longAgo, longAgo);
  writeFiles(root, { 'notes.md': 'new' });
  const recent = await started(root);
  expect(old.session()).toBeUndefined();
  expect(old.agent.records()).toMatchObject([{ type: 'start' }]);
  const notesIn = (tree) => snapshotGit(project).ask(['cat-file', 'blob', `${tree}:notes.md`]);
  expect([notesIn(oldTree), notesIn(recent.session().baseline!.tree)]).toEqual([undefined, 'new']);
});

test("a cloned project's policy only tightens, until a person trusts it", async () => {
  const root = makeRepository({ 'countersign.toml': `${LOOSE}shared_branches = ["team/*"]\n` });
  writeFiles(root, { 'notes.md': 'mine' });
  const { agent, session } = await started(root);
  expect(session().policy.guard).toEqual({ shared_branches: ['team/*'], rebuildable: [] });
  expect((await agent.bash('rm notes.md')).decision).toBe('ask');
  countersign(root, ['trust', '--activate']);
  await agent.send('UserPromptSubmit', { prompt: 'Go on.' });
  expect((await agent.bash('rm notes.md')).decision).toBe('silence');
});

test('a changed policy loosens nothing, in this session or the next, and the person is told once', async () => {
  const root = makeRepository({ 'countersign.toml': SHARED });
  countersign(root, ['trust', '--activate']);
  const first = await started(root);
  writeFiles(root, { 'countersign.toml': LOOSE, 'notes.md': 'mine' });
  expect((await first.agent.bash('rm notes.md')).decision).toBe('ask');
  const next = await started(root);
  expect(next.toPerson).toContain('countersign.toml has changed');
  expect(next.session().policy.guard).toEqual({ shared_branches: ['team/*'], rebuildable: [] });
  expect((await next.agent.bash('ls')).toPerson).toBeUndefined();
});

test('comments, line endings and a byte-order mark need no new trust', async () => {
  const root = makeRepository({ 'countersign.toml': LOOSE });
  countersign(root, ['trust', '--activate']);
  writeFiles(root, { 'countersign.toml': `\ufeff# Ours\n\n${LOOSE}`.replaceAll('\n', '\r\n') });
  expect((await started(root)).session().trust).toBe('trusted');
});

test('a broken policy keeps the last good one, tells the person, and never blocks ls', async () => {
  const root = makeRepository({ 'countersign.toml': SHARED });
  await started(root);
  writeFiles(root, { 'countersign.toml': '[guard\n' });
  const { agent, toPerson, session } = await started(root);
  expect(toPerson).toMatch(/countersign.toml: line 1.*last good version/);
  expect(session().policy.guard.shared_branches).toEqual(['team/*']);
  expect((await agent.bash('ls')).decision).toBe('silence');
});

test.each([
  [true, { decision: 'block', reason: expect.stringContaining('cannot enter the sandbox') }],
  [false, { decision: 'silence' }],
])("with Claude Code's sandbox set to %s, a hook runs the tests only if it is off", async (enabled, reply) => {
  const root = makeRepository({
    '.gitignore': 'ran',
    'countersign.toml': '[commands]\ntest = "touch ran"\n',
    '.claude/settings.json': JSON.stringify({ sandbox: { enabled } }),
  });
  countersign(root, ['trust', '--activate']);
  const { agent } = await started(root);
  expect(await agent.send('Stop', { last_assistant_message: 'All tests pass.' })).toMatchObject(reply);
  expect(fs.existsSync(path.join(root, 'ran'))).toBe(!enabled);
});
