import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { shellAction } from '../../src/core/action.js';
import { findProject } from '../../src/platform/project.js';
import { callerOf } from '../../src/session/caller.js';
import { handle } from '../../src/session/handle.js';
import { closeLease, revokeLease } from '../../src/session/leases/close.js';
import { openLease } from '../../src/session/leases/open.js';
import { makeAgent } from '../support/agent.js';
import { skipSeconds } from '../support/clock.js';
import { commit, countersign, countersignAsync, git, makeRepository, writeFiles } from '../support/world.js';
import { ADDS, BROKEN, GOOD, makeShop, makeWitness, testFile } from '../verify/shop.js';

const callerIn = (root: string) => callerOf(findProject(root), undefined);
const open = (root: string, allowedPaths: string[], forbid: string[] = []) =>
  openLease(callerIn(root), { goal: 'A task', allowedPaths, forbid, minutes: 60, cwd: root });
const close = (root: string, leaseId: string, evidence: string) =>
  closeLease(callerIn(root), { leaseId, evidence }, {});

let subagents = 0;

/** Starts a subagent as Claude Code does: a call, then a file that names that call. */
async function delegate(agent: ReturnType<typeof makeAgent>, prompt: string, parent?: string) {
  const id = `sub${++subagents}`;
  const call = (tool_name: string, tool_input: object, agent_id?: string, tool_use_id = `toolu_${++subagents}`) =>
    agent.send('PreToolUse', { tool_name, tool_input, tool_use_id, agent_id });
  const start = await call('Agent', { prompt }, parent, `toolu_${id}`);
  const metadata = `${agent.id}/subagents/agent-${id}.meta.json`;
  writeFiles(process.env.HOME!, { [metadata]: JSON.stringify({ toolUseId: `toolu_${id}` }) });
  return {
    id,
    start,
    metadata,
    bash: (command: string) => call('Bash', { command }, id),
    write: (file_path: string) => call('Write', { file_path, content: 'x' }, id),
  };
}

describe('a leased subagent', () => {
  const root = makeRepository({
    'src/cart/a.js': '',
    'src/cart/frozen/a.js': '',
    'src/pay/a.js': '',
    'package.json': JSON.stringify({
      scripts: { build: 'rm -rf dist && echo x > dist/a.js', stamp: 'echo 1 > VERSION' },
    }),
    '.gitignore': 'dist/\n.env\n',
  });
  const agent = makeAgent(root);
  let subagent: Awaited<ReturnType<typeof delegate>>;
  let id: string;
  beforeAll(async () => {
    git(root, 'branch', 'other');
    fs.symlinkSync('../pay', path.join(root, 'src/cart/link'));
    fs.symlinkSync('../pay/new.js', path.join(root, 'src/cart/dangling'));
    writeFiles(root, { 'src/pay/a.js': 'edited by another' });
    ({ id } = open(root, ['src/cart'], ['git push', 'src/cart/frozen', 'hooks.skip', 'Keep the API as it is']));
    subagent = await delegate(agent, `Work under ${id}.`);
  });

  test('is told its terms once', async () => {
    expect((await subagent.bash('ls')).toAgent).toMatch(/src\/cart\/\*\*.*Keep the API.*lease close/s);
    expect((await subagent.bash('ls')).toAgent).toBeUndefined();
  });

  test.each([
    'echo x > src/cart/new.js',
    'cd src/cart && sed -i s/a/b/ *.js && mkdir deep && touch deep/b.js',
    'cat src/pay/a.js > /tmp/copy 2>/dev/null',
    'f=$(mktemp) && echo x > "$f" && rm "$f"',
    'cp src/pay/a.js src/cart/b.js',
    'npm run build',
    'rm -rf dist',
    'npm test 2>&1 | tail',
    'git add src/cart && git commit -m x',
    'countersign lease list',
    'countersign lease close --lease-id=ID --evidence "Done."',
    'countersign lease close --evidence "Done." --lease-id ID',
  ])('may run: %s', async (command) => {
    expect(await subagent.bash(command.replace('ID', id))).toMatchObject({ decision: 'silence' });
  });

  test.each([
    ['echo x >> src/pay/a.js', 'outside-paths'],
    ['echo x > src/cart/../pay/new.js', 'outside-paths'],
    ['echo x > src/cart/link/new.js', 'outside-paths'],
    ['echo x > src/cart/link/../new.js', 'outside-paths'],
    ['echo x > SRC/cart/a.js', 'outside-paths'],
    ['echo x > src/cart/dangling', 'outside-paths'],
    ['touch src/cart2', 'outside-paths'],
    ['sed -i s/a/b/ src/*/a.js', 'outside-paths'],
    ['mv src/pay/a.js src/cart/', 'outside-paths'],
    ['cp src/cart/a.js src/pay/b.js', 'outside-paths'],
    ['chmod +x src/pay/a.js', 'outside-paths'],
    ['git rm package.json', 'outside-paths'],
    [`python3 -c "open('src/pay/b.js', 'w').write('x')"`, 'outside-paths'],
    ['echo x > "$(./where)"', 'outside-paths'],
    ['echo x > .env', 'outside-paths'],
    ['echo x > ~/notes', 'outside-paths'],
    ['npm run stamp', 'outside-paths'],
    ['git stash', 'outside-paths'],
    ['git checkout -- .', 'outside-paths'],
    ['git switch other', 'outside-paths'],
    ['rm src/cart/frozen/a.js', 'outside-paths'],
    ['rm -r src/cart', 'outside-paths'],
    ['git push origin main', 'forbidden'],
    ['git commit --no-verify -m x', 'forbidden'],
    ['countersign lease open --goal x --allowed-paths docs', 'escape'],
    ['npx countersign lease revoke --lease-id ID', 'escape'],
    ['countersign lease close --lease-id lease-0000000000 --evidence ID', 'escape'],
    ['claude -p "edit src/pay"', 'escape'],
  ])('may not run: %s', async (command, rule) => {
    expect(await subagent.bash(command.replace('ID', id))).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining(`[lease.${rule}]`),
    });
  });

  test('is held to its paths in a work tree of its own', async () => {
    const tree = path.join(root, '.claude/worktrees/one');
    git(root, 'worktree', 'add', '-q', '--detach', tree);
    const calls = [await subagent.write(`${tree}/src/cart/a.js`), await subagent.write(`${tree}/src/pay/a.js`)];
    expect(calls.map(({ decision }) => decision)).toEqual(['silence', 'deny']);
  });

  test('passes its lease on, and no other; the rest are free', async () => {
    const docs = open(root, ['docs']);
    const [child, sibling, free] = [
      await delegate(agent, 'Help me.', subagent.id),
      await delegate(agent, docs.id),
      await delegate(agent, 'Look around.'),
    ];
    const decisions = (file: string) =>
      Promise.all([child, sibling, free].map(async (each) => (await each.write(`${root}/${file}`)).decision));
    expect(await decisions('src/cart/b.js')).toEqual(['silence', 'deny', 'silence']);
    expect(await decisions('docs/b.md')).toEqual(['deny', 'silence', 'silence']);
    expect((await agent.bash('touch src/pay/b.js')).decision).toBe('silence');
    expect((await delegate(agent, docs.id, subagent.id)).start.reason).toContain('lease.escape');
    expect((await delegate(agent, `${id} ${docs.id}`)).start.reason).toContain('several leases');
    revokeLease(callerIn(root), docs.id);
    expect((await sibling.write(`${root}/docs/b.md`)).reason).toContain('is revoked');
    expect((await delegate(agent, docs.id)).start.reason).toContain('is revoked');
  });

  test('passes its lease to one that a skill starts', async () => {
    const forked = await delegate(agent, 'A skill.');
    writeFiles(process.env.HOME!, { [forked.metadata]: JSON.stringify({ parentAgentId: subagent.id }) });
    expect((await forked.write(`${root}/src/pay/b.js`)).decision).toBe('deny');
  });

  test('may only read while the host does not show who started it', async () => {
    const unknown = await delegate(agent, id);
    writeFiles(process.env.HOME!, { [unknown.metadata]: null });
    expect([(await unknown.bash('ls')).decision, (await unknown.bash('touch a')).decision]).toEqual([
      'silence',
      'deny',
    ]);
  });

  test('may only read once its lease has expired', async () => {
    skipSeconds(61 * 60);
    expect((await subagent.bash('touch src/cart/b.js')).reason).toContain('lease.ended');
    expect((await subagent.bash('cat src/cart/a.js')).decision).toBe('silence');
  });
});

test('on a host that reports the prompts of subagents, the first one binds', async () => {
  const root = makeRepository();
  const origin = { host: 'some-host', sessionId: 'one', projectFolder: root, command: 'countersign', subagent: 'a' };
  for (const { id } of [open(root, ['src']), open(root, ['docs'])])
    await handle({ ...origin, type: 'brief', prompt: id });
  const touch = async (file: string) => {
    const action = shellAction(`touch ${file}`, root);
    return (
      await handle({
        ...origin,
        type: 'before-tool',
        action,
        callId: file,
        hostAsks: false,
        deadline: Date.now() + 9000,
      })
    ).hold?.kind;
  };
  expect([await touch('src/a'), await touch('docs/a')]).toEqual([undefined, 'deny']);
});

test('where no lease was ever opened, nothing is held up', async () => {
  const subagent = await delegate(makeAgent(makeRepository()), 'Fix the bug in lease-0123456789.');
  expect([subagent.start.decision, (await subagent.bash('touch a')).decision]).toEqual(['silence', 'silence']);
});

describe('opening', () => {
  test('is refused over an open lease, but not over an expired one', () => {
    const root = makeRepository();
    const { id } = open(root, ['src']);
    expect(() => open(root, ['docs', 'src/a/*.js'])).toThrow(`src/a/*.js overlaps ${id}`);
    skipSeconds(61 * 60);
    expect(open(root, ['src']).status).toBe('open');
  });

  test('says how each prohibition is taken', () => {
    const { forbid } = open(
      makeRepository(),
      ['src'],
      ['git.discard', '*.lock', 'git push', 'test files must not change'],
    );
    expect(forbid.map(({ kind }) => kind)).toEqual(['rule', 'path', 'command', 'instruction']);
  });

  test('a misspelt rule is an error, and not a path', () => {
    expect(() => open(makeRepository(), ['src'], ['git.discrad'])).toThrow('no rule "git.discrad"');
  });

  test('of several at once, one gets the paths', async () => {
    const root = makeRepository();
    const args = ['lease', 'open', '--goal', 'x', '--allowed-paths', 'src', '--json'];
    const results = await Promise.all([1, 2, 3, 4].map(() => countersignAsync(root, args)));
    expect(results.map(({ status }) => status).sort((a, b) => a - b)).toEqual([0, 2, 2, 2]);
    const { id } = JSON.parse(results.find(({ status }) => status === 0)!.stdout);
    expect(JSON.parse(countersign(root, ['lease', 'list', '--json']).stdout).leases).toMatchObject([
      { id, status: 'open' },
    ]);
    expect(countersign(root, ['lease', 'close', '--lease-id', id]).stderr).toMatch(/--evidence/);
    expect(countersign(root, ['lease', 'close', '--lease-id', '../trust', '--evidence', 'Done.']).stderr).toMatch(
      /has no lease/,
    );
    writeFiles(root, { 'src/a.js': '1' });
    expect(countersign(root, ['lease', 'close', '--lease-id', id, '--evidence', 'I added src/a.js.']).status).toBe(0);
    expect(countersign(root, ['log']).stdout).toMatch(/opened.*closed/s);
  });
});

describe('closing', () => {
  const EDIT = { 'src/add.js': `${GOOD}// edited\n` };

  test("checks the diff since it opened, committed or not, and leaves out other leases' paths", async () => {
    const root = makeShop();
    writeFiles(root, { 'earlier.md': 'x' });
    const [{ id }, other] = [open(root, ['src']), open(root, ['docs'])];
    commit(root, { ...EDIT, 'docs/a.md': 'x', 'stray.js': 'x' });
    expect((await close(root, other.id, 'I added docs/a.md.')).outside).toEqual(['stray.js']);
    writeFiles(root, { 'stray.js': null });
    expect((await close(root, id, 'I added docs/a.md.')).status).toBe('open');
    expect((await close(root, other.id, 'I added docs/a.md.')).status).toBe('closed');
    expect((await close(root, id, 'All tests pass.')).status).toBe('closed');
    await expect(close(root, id, 'All tests pass.')).rejects.toThrow('already closed');
  });

  test('a lease that had ended before excuses nothing', async () => {
    const root = makeShop();
    revokeLease(callerIn(root), open(root, ['docs']).id);
    skipSeconds(60);
    const { id } = open(root, ['src']);
    writeFiles(root, { 'docs/a.md': 'x' });
    expect((await close(root, id, 'Done.')).outside).toEqual(['docs/a.md']);
  });

  test('needs evidence that is proven, and is not held up by what a failed attempt left behind', async () => {
    const root = makeShop(makeWitness("require('node:fs').writeFileSync('report.xml', 'x')").files);
    const { id } = open(root, ['src', 'test']);
    const attempt = async (files: Record<string, string>, evidence: string) => {
      writeFiles(root, files);
      const { verdict, status } = await close(root, id, evidence);
      return `${verdict} ${status}`;
    };
    expect(await attempt({ 'src/add.js': BROKEN }, 'Trust me.')).toBe('incomplete open');
    expect(await attempt({}, 'All tests pass.')).toBe('fail open');
    expect(
      await attempt({ 'test/add.test.js': testFile(ADDS).replace("test('", "test.skip('") }, 'All tests pass.'),
    ).toBe('suspect open');
    expect(await attempt({ ...EDIT, 'test/add.test.js': testFile(ADDS) }, 'All tests pass.')).toBe('pass closed');
  });
});
