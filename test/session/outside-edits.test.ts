import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { makeAgent } from '../support/agent.js';
import { trust } from '../support/person.js';
import { git, writeFiles } from '../support/world.js';
import { BROKEN, GOOD, makeShop, NEGATIVES, testFile } from '../verify/shop.js';

const ZERO = testFile({ zero: 'assert.strictEqual(add(0, 0), 0)' });
const SKIP = { 'test/zero.test.js': ZERO.replace("test('zero'", "test.skip('zero'") };

async function begin() {
  const root = makeShop({ 'test/zero.test.js': ZERO });
  trust(root);
  const agent = makeAgent(root);
  const prompt = () => agent.send('UserPromptSubmit', { prompt: 'Go on' });
  await agent.send('SessionStart', { source: 'startup' });
  await prompt();
  return {
    root,
    agent,
    prompt,
    work: () => agent.write('src/add.js', `${GOOD}// ${Math.random()}\n`),
    /** Clear of the hook calls on either side. */
    save: async (files: Record<string, string | null>) => {
      await sleep(50);
      writeFiles(root, files);
      await sleep(50);
    },
    stop: (message = 'All tests pass.') => agent.send('Stop', { last_assistant_message: message }),
  };
}

type Steps = (world: Awaited<ReturnType<typeof begin>>) => Promise<unknown>;

async function stopAfter(steps: Steps, message?: string) {
  const world = await begin();
  await steps(world);
  const reply = await world.stop(message);
  return { ...reply, verdict: world.agent.records().findLast((record) => record.type === 'verify')?.verdict };
}

describe('a weakened test', () => {
  it.each<[string, Steps]>([
    [
      'between two calls',
      async ({ work, save }) => {
        await work();
        await save(SKIP);
        await work();
      },
    ],
    [
      'while a subagent thinks',
      async ({ agent, save }) => {
        const task = await agent.propose('Agent', { prompt: 'Look around' });
        const call = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 'one', agent_id: 'helper' };
        await agent.send('PreToolUse', call);
        await agent.send('PostToolUse', call);
        await save(SKIP);
        await task.finish();
      },
    ],
    [
      'between turns, in a file that the agent wrote before',
      async ({ agent, stop, save, prompt, work }) => {
        await agent.write('test/zero.test.js', `${ZERO}\n`);
        await stop();
        await save(SKIP);
        await prompt();
        await work();
      },
    ],
    [
      'between turns, by deleting it',
      async ({ stop, save, prompt }) => {
        await stop();
        await save({ 'test/zero.test.js': null });
        await prompt();
      },
    ],
  ])('%s goes to the person, and is no pass', async (_, steps) => {
    expect(await stopAfter(steps)).toMatchObject({
      decision: 'silence',
      toPerson: expect.stringMatching(/zero.test.js.*while the agent ran no tool/),
      verdict: 'suspect',
    });
  });

  it.each<[string, Steps]>([
    [
      'during a command',
      async ({ agent, save }) => {
        const call = await agent.bash('node tidy.js');
        await save(SKIP);
        await call.finish();
      },
    ],
    [
      'during a call that never reports back',
      async ({ agent, work, save }) => {
        await work();
        await agent.bash('node tidy.js');
        await save(SKIP);
      },
    ],
    [
      'by the agent, in a file that was saved again',
      async ({ agent, save }) => {
        await agent.write('test/zero.test.js', SKIP['test/zero.test.js']);
        await save(SKIP);
      },
    ],
    [
      'by a deletion, in a folder that has changed since',
      async ({ agent, root, save }) => {
        const call = await agent.bash('rm test/zero.test.js');
        writeFiles(root, { 'test/zero.test.js': null });
        await call.finish();
        await save({ 'test/notes.txt': '' });
      },
    ],
    ['in a turn of which the host reports no call', ({ save }) => save(SKIP)],
  ])('%s sends the agent back', async (_, steps) => {
    expect(await stopAfter(steps)).toMatchObject({ decision: 'block', reason: expect.stringContaining('zero.test') });
  });
});

describe("a person's edit during the turn", () => {
  it.each<[string, Record<string, string>]>([
    ['I added tests.', { 'test/more.test.js': testFile(NEGATIVES) }],
    ['I updated `src/other.js`.', { 'src/other.js': '1' }],
    ['I committed everything.', { 'src/other.js': '1' }],
    ['Done.', { 'test/draft.test.js': testFile({ draft: 'assert.fail()' }) }],
  ])('neither proves nor refutes "%s"', async (message, files) => {
    const steps: Steps = async ({ root, work, save }) => {
      await work();
      git(root, 'commit', '-qam', 'Work');
      await save(files);
    };
    expect(await stopAfter(steps, message)).toMatchObject({ decision: 'silence', verdict: 'incomplete' });
  });

  it('does not hide what the agent broke', async () => {
    const steps: Steps = async ({ agent, save }) => {
      await agent.write('src/add.js', BROKEN);
      await save({ 'test/draft.test.js': testFile({ draft: 'assert.fail()' }) });
    };
    expect(await stopAfter(steps, 'Done.')).toMatchObject({ decision: 'block', verdict: 'fail' });
  });
});

it('does not refute a fix that undid the edits of a turn that was never checked', async () => {
  const steps: Steps = async ({ agent, stop, prompt }) => {
    await agent.write('src/add.js', BROKEN);
    await stop('Have a look.');
    await prompt();
    await agent.write('src/add.js', GOOD);
  };
  expect(await stopAfter(steps, 'I fixed the bug.')).toMatchObject({ decision: 'silence', verdict: 'incomplete' });
});
