import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { runProcess } from '../../src/platform/process.js';
import { CHECKOUT, makeFolder } from '../support/world.js';

const cwd = makeFolder();
/** Prints the id of a grandchild that ignores polite signals and holds the pipes. */
const STUBBORN = `(trap '' TERM INT HUP; exec sleep 300) & echo $!`;

/** A killed process that nothing has reaped yet still has an id. */
function isAlive(id: string) {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', id.trim()], { encoding: 'utf8' }).stdout.trim());
}

function expectGone(id: string) {
  expect(id).toMatch(/^\d+\s*$/);
  return expect.poll(() => isAlive(id), { timeout: 10_000 }).toBe(false);
}

test('merges both streams in order, with the exit code and no input', async () => {
  const result = await runProcess('echo one; echo två >&2; cat; echo three; exit 3', { cwd });
  expect(result).toMatchObject({ exitCode: 3, signal: null, timedOut: false, output: 'one\ntvå\nthree\n' });
});

test('passes an argument list on untouched', async () => {
  expect((await runProcess(['echo', '$(exit 1); *'], { cwd })).output).toBe('$(exit 1); *\n');
});

test('a missing program exits 127, and one that cannot start is an error', async () => {
  expect((await runProcess(['no-such-program'], { cwd })).exitCode).toBe(127);
  await expect(runProcess([cwd], { cwd })).rejects.toMatchObject({ code: 'bad-input' });
});

test('keeps the two ends of a long output, and streams all of it', async () => {
  let streamed = 0;
  const line = 'echo first; yes 123456789 | head -c 30000000; echo last';
  const { output } = await runProcess(line, { cwd, onOutput: (text) => (streamed += text.length) });
  expect(streamed).toBe(30_000_011);
  expect(output.length).toBeLessThan(9_000_000);
  expect([output.slice(0, 6), output.slice(-5), output.includes('left out]')]).toEqual(['first\n', 'last\n', true]);
});

test('a normal exit leaves no grandchild', async () => {
  const result = await runProcess(STUBBORN, { cwd });
  expect(result.exitCode).toBe(0);
  await expectGone(result.output);
});

test('a timeout kills the tree', async () => {
  // The time is up once the tree is there, however long that takes.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  const timeoutMs = 3_600_000;
  const onOutput = () => void vi.advanceTimersByTime(timeoutMs);
  const result = await runProcess(`${STUBBORN}; wait`, { cwd, timeoutMs, onOutput });
  vi.useRealTimers();
  expect(result).toMatchObject({ timedOut: true, exitCode: null, signal: 'SIGKILL' });
  await expectGone(result.output);
});

const DETACH = `const child = require('child_process').spawn('sleep', ['300'], { detached: true, stdio: 'inherit' });
console.log(String(child.pid));`;

test('an abort also kills a descendant that left the process group', async () => {
  const controller = new AbortController();
  const options = { cwd, signal: controller.signal, onOutput: () => controller.abort() };
  const result = await runProcess([process.execPath, '-e', DETACH], options);
  expect(result).toMatchObject({ aborted: true, timedOut: false });
  await expectGone(result.output);
});

test('a daemon that holds the pipes does not hang the run', async () => {
  const result = await runProcess([process.execPath, '-e', `${DETACH} child.unref();`], { cwd });
  process.kill(Number(result.output));
  expect(result.exitCode).toBe(0);
});

test.each(['SIGTERM', 'SIGINT', 'SIGHUP'] as const)('%s to us kills every tree, and then us', async (signal) => {
  const script = `import { runProcess } from ${JSON.stringify(path.join(CHECKOUT, 'src/platform/process.ts'))};
    const options = { cwd: '.', onOutput: (text) => process.stdout.write(text) };
    await Promise.all([runProcess('sleep 300', options), runProcess(${JSON.stringify(`${STUBBORN}; wait`)}, options)]);`;
  const parent = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { cwd: CHECKOUT });
  const [id] = await once(parent.stdout, 'data');
  parent.kill(signal);
  expect(await once(parent, 'exit')).toEqual([null, signal]);
  await expectGone(String(id));
});
