import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { makeAgent } from '../support/agent.js';
import { commit, countersign, git, makeRepository, read, writeFiles } from '../support/world.js';

async function start(uncommitted: Record<string, string> = {}) {
  const root = makeRepository({ 'app.js': 'one\n' });
  writeFiles(root, uncommitted);
  const agent = makeAgent(root);
  await agent.send('SessionStart', { source: 'startup' });
  /** A shell call, with `effect` standing in for what it does. The pauses outlast the file system's clock tick. */
  const shell = async (command: string, effect: () => void) => {
    await sleep(15);
    const call = await agent.bash(command);
    await sleep(15);
    effect();
    await call.finish();
    await sleep(15);
  };
  return { root, agent, shell };
}

test("discarding the agent's own edits passes with a note, and can be undone", async () => {
  const { root, agent } = await start();
  await agent.write('app.js', 'two\n');
  await agent.write('app.js', 'three\n');
  const { decision, toAgent } = await agent.bash('git checkout -- app.js');
  expect(decision).toBe('silence');
  expect(toAgent).toMatch(/let this run.*discards:\n- 1 file with uncommitted edits: app\.js/);
  git(root, 'checkout', '--', 'app.js');
  expect(countersign(root, ['undo', / undo (\w+)$/.exec(toAgent)![1]]).status).toBe(0);
  expect(read(root, 'app.js')).toBe('three\n');
  expect(countersign(root, ['log']).stdout).toContain('undone');
});

test("files that the agent's commands made are its own", async () => {
  const { root, agent, shell } = await start();
  await shell('echo x > scratch.txt', () => writeFiles(root, { 'scratch.txt': 'x\n' }));
  await shell('node generate.js', () => writeFiles(root, { 'generated/a.txt': 'a\n' }));
  await agent.write('generated/a.txt', 'edited\n');
  expect((await agent.bash('rm -r scratch.txt generated')).decision).toBe('silence');
});

test("a commit makes a person's earlier edit safe", async () => {
  const { root, agent } = await start({ 'app.js': 'mine\n' });
  commit(root, {});
  await agent.write('app.js', 'agent\n');
  expect((await agent.bash('git restore app.js')).decision).toBe('silence');
});

test.each([
  ['before the session', ['agent'], { 'app.js': 'mine\n' }],
  ['before the agent', ['person', 'agent'], {}],
  ['between two of its edits', ['agent', 'person', 'agent'], {}],
  ['after the agent', ['agent', 'person'], {}],
])("a person's edit %s is asked about", async (_, turns, uncommitted) => {
  const { root, agent } = await start(uncommitted);
  for (const [index, who] of turns.entries()) {
    if (who === 'agent') await agent.write('app.js', `agent ${index}\n`);
    else writeFiles(root, { 'app.js': `person ${index}\n` });
  }
  expect((await agent.bash('git checkout -- app.js')).decision).toBe('ask');
});

test("a person's file stays theirs when the agent moves, copies or replaces it", async () => {
  const { root, agent, shell } = await start({ 'a.md': 'a', 'b.md': 'b', 'c.md': 'c' });
  await shell('mv a.md moved.md', () => fs.renameSync(path.join(root, 'a.md'), path.join(root, 'moved.md')));
  await shell('cp b.md copy.md', () => writeFiles(root, { 'copy.md': 'b' }));
  await shell('node format.js', () => {
    writeFiles(root, { 'c.md': null });
    writeFiles(root, { 'c.md': 'C' });
  });
  await shell('sleep 5', () => writeFiles(root, { 'saved-meanwhile.md': 'd' }));
  writeFiles(root, { 'between-calls.md': 'e' });
  for (const names of ['moved.md', 'copy.md', 'c.md', 'saved-meanwhile.md', 'between-calls.md']) {
    expect([names, (await agent.bash(`rm ${names}`)).decision]).toEqual([names, 'ask']);
  }
});

test("a copy of a committed file, or of the agent's own, is the agent's", async () => {
  const { root, agent, shell } = await start();
  await agent.write('draft.js', 'a\n');
  await shell('cp app.js app.js.bak', () => writeFiles(root, { 'app.js.bak': 'one\n' }));
  await shell('mv draft.js final.js', () => writeFiles(root, { 'draft.js': null, 'final.js': 'a\n' }));
  await shell('echo b > /tmp/b.js && cp /tmp/b.js .', () => writeFiles(root, { 'b.js': 'b\n' }));
  expect((await agent.bash('rm app.js.bak final.js b.js')).decision).toBe('silence');
});

test("the agent's file stays its own when a program that it runs rewrites it", async () => {
  const { root, agent, shell } = await start();
  await agent.write('new.js', 'a\n');
  await agent.write('app.js', 'two\n');
  await shell('npx tidy-up && git diff | cat', () => writeFiles(root, { 'new.js': 'a;\n', 'app.js': 'two;\n' }));
  await shell('make format', () => writeFiles(root, { 'new.js': 'a; \n' }));
  expect((await agent.bash('rm new.js && git restore app.js')).decision).toBe('silence');
});

test("a person's edit stays theirs under a formatter, and when git brings it back", async () => {
  const { root, agent, shell } = await start();
  for (const name of ['edited.js', 'popped.js', 'watched.js']) await agent.write(name, 'a\n');
  await sleep(15);
  writeFiles(root, { 'edited.js': 'mine\n' });
  await shell('npx tidy-up', () => writeFiles(root, { 'edited.js': 'mine;\n' }));
  await shell('git stash pop', () => writeFiles(root, { 'popped.js': 'mine\n' }));
  await shell('ls', () => writeFiles(root, { 'watched.js': 'mine\n' }));
  for (const name of ['edited.js', 'popped.js', 'watched.js'])
    expect([name, (await agent.bash(`rm ${name}`)).decision]).toEqual([name, 'ask']);
});

test('an overwrite that a person agreed to is asked about once', async () => {
  const { root, agent } = await start({ 'report.md': 'mine' });
  const first = await agent.bash('node report.js --output report.md');
  expect(first.decision).toBe('ask');
  writeFiles(root, { 'report.md': 'generated' });
  await first.finish();
  expect((await agent.bash('node report.js --all --output report.md')).decision).toBe('silence');
});

test("a backup that the agent's command leaves is the agent's, unless it holds a person's work", async () => {
  const { root, agent, shell } = await start({ 'notes.js': 'mine\n' });
  await agent.write('new.js', 'a\n');
  await shell('node rename.js', () => {
    for (const name of ['app.js', 'new.js', 'notes.js']) {
      fs.renameSync(path.join(root, name), path.join(root, `${name}.bak`));
      writeFiles(root, { [name]: `renamed ${name}\n` });
    }
  });
  await sleep(15);
  writeFiles(root, { 'kept-by-person.js': 'a\n' });
  const names = ['app.js.bak', 'new.js.bak', 'notes.js.bak', 'kept-by-person.js'];
  const decisions = [];
  for (const name of names) decisions.push((await agent.bash(`rm ${name}`)).decision);
  expect(decisions).toEqual(['silence', 'silence', 'ask', 'ask']);
});

test("the agent's files stay its own in a folder that it moves, and a person's stay theirs", async () => {
  const { root, agent, shell } = await start({ 'src/mine.js': 'mine\n' });
  await agent.write('src/new.js', 'a\n');
  await shell('mv src lib', () => fs.renameSync(path.join(root, 'src'), path.join(root, 'lib')));
  expect((await agent.bash('rm lib/new.js')).decision).toBe('silence');
  expect((await agent.bash('rm lib/mine.js')).decision).toBe('ask');
});

test("putting a backup back may lose the agent's edits, but not a person's", async () => {
  const { root, agent, shell } = await start({ 'app.js': 'mine\n' });
  await shell('cp app.js app.keep', () => writeFiles(root, { 'app.keep': 'mine\n' }));
  await agent.write('app.js', 'mine\ndebug\n');
  expect((await agent.bash('mv app.keep app.js')).decision).toBe('silence');
  writeFiles(root, { 'app.js': 'mine\ndebug\nmore of mine\n' });
  expect((await agent.bash('mv app.keep app.js')).decision).toBe('ask');
});

test("what a program creates beside a checkout, a copy or a stash is the agent's, and what those bring is not", async () => {
  const { root, agent, shell } = await start({ 'a.md': 'a' });
  writeFiles(root, { 'stashed.md': 'mine' });
  git(root, 'stash', '-qu', '--', 'stashed.md');
  await shell('git switch -c topic && git stash pop && cp a.md copy.md && npm pack', () => {
    git(root, 'stash', 'pop', '-q');
    writeFiles(root, { 'copy.md': 'a', 'shop-1.0.0.tgz': 'packed' });
  });
  const decisions = [];
  for (const name of ['shop-1.0.0.tgz', 'stashed.md', 'copy.md'])
    decisions.push((await agent.bash(`rm ${name}`)).decision);
  expect(decisions).toEqual(['silence', 'ask', 'ask']);
});

test.each(['npx prettier --write .', 'cargo fmt'])("what `%s` does to committed files is the agent's", async (line) => {
  const { root, agent, shell } = await start();
  commit(root, { 'other.js': 'other\n' });
  writeFiles(root, { 'other.js': 'mine\n' });
  await shell(line, () => writeFiles(root, { 'app.js': 'one;\n', 'other.js': 'mine;\n' }));
  expect((await agent.bash('git restore app.js')).decision).toBe('silence');
  expect((await agent.bash('git restore other.js')).decision).toBe('ask');
});

test('an older version that the agent checked out may go again, but not what a stash brought back', async () => {
  const { root, agent, shell } = await start();
  commit(root, { 'app.js': 'two\n' });
  await shell('git checkout HEAD~1 -- app.js', () => git(root, 'checkout', 'HEAD~1', '--', 'app.js'));
  expect((await agent.bash('git checkout HEAD -- app.js')).decision).toBe('silence');
  await shell('git pull --autostash', () => writeFiles(root, { 'app.js': 'mine\n' }));
  expect((await agent.bash('git checkout HEAD -- app.js')).decision).toBe('ask');
});

test.each([
  ['npm pack && tar -xzf shop-*.tgz', 'silence'],
  ['node build.js && unzip out.zip', 'silence'],
  ['tar -xzf mine.tgz', 'ask'],
  ['tar -xzf m*.tgz', 'ask'],
  ['cp mine.tgz b.tgz && tar -xzf b.tgz', 'ask'],
  ['tar -cf b.tar mine.tgz && tar -xf b.tar', 'ask'],
])('after `%s`, deleting what was unpacked gets %s', async (command, decision) => {
  const { root, agent, shell } = await start({ 'mine.tgz': 'mine' });
  await shell(command, () => {
    writeFiles(root, { 'package/a.md': 'unpacked' });
    fs.utimesSync(path.join(root, 'package/a.md'), 1000, 1000);
  });
  expect((await agent.bash('rm -r package')).decision).toBe(decision);
});
