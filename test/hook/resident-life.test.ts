import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { launcherFile } from '../../src/platform/launcher.js';
import { isAlive } from '../../src/platform/liveness.js';
import { addressFile, runningResident } from '../../src/platform/resident.js';
import { userPolicyFile } from '../../src/platform/state.js';
import { makeAgent } from '../support/agent.js';
import { useBasicPath } from '../support/path.js';
import { sayYes } from '../support/person.js';
import { CHECKOUT, countersign, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';
import {
  callInstalled,
  ends,
  eventually,
  gitThatFirst,
  install,
  makeClientPatient,
  startResident,
} from './installed.js';

useBasicPath();
const root = makeRepository({ 'app.js': 'one\n' });
writeFiles(root, { 'app.js': 'edited\n' });
const agent = makeAgent(root);
const bash = (command: string) =>
  agent.payload('PreToolUse', { tool_name: 'Bash', tool_input: { command }, tool_use_id: 'call' });
const LOSS = bash('git reset --hard');
const ASKED = { status: 0, stdout: expect.stringContaining('"ask"') };
const addressWords = () => fs.readFileSync(addressFile(), 'utf8').trim().split(' ');
const onLinux = test.runIf(process.platform === 'linux');

let state: string;
beforeEach(() => void (state = install()));
afterEach(() => fs.rmSync(state, { recursive: true, force: true, maxRetries: 3 }));

describe('it ends', () => {
  test('with its state folder, and does not bring that back', async () => {
    const pid = await startResident();
    fs.rmSync(state, { recursive: true });
    await ends(pid);
    expect(fs.existsSync(state)).toBe(false);
  });

  test('at an upgrade, and the new version starts its own', async () => {
    const pid = await startResident();
    const next = makeFolder('next');
    fs.cpSync(path.join(CHECKOUT, 'dist'), path.join(next, 'dist'), { recursive: true });
    writeFiles(next, { 'package.json': '{ "version": "9.0.0" }' });
    const init = [path.join(next, 'dist/lib/countersign.cjs'), 'init', '--activate'];
    expect(await once(spawn(process.execPath, init, { cwd: makeRepository() }), 'close')).toEqual([0, null]);
    await ends(pid);
    await startResident();
    expect(read(state, `runtime/${runningResident()!.build}/package.json`)).toContain('9.0.0');
  });

  test('when it has been idle for ten minutes', async () => {
    const clock = makeFolder('clock');
    const hurry = `const { now } = Date; Date.now = () => now() + Number(require('fs').readFileSync(__dirname + '/ahead'))`;
    writeFiles(clock, { 'clock.cjs': hurry, ahead: '0' });
    fs.mkdirSync(path.dirname(addressFile()));
    const [build] = fs.readdirSync(path.join(state, 'runtime'));
    const resident = path.join(state, 'runtime', build!, 'dist/lib/resident.cjs');
    const child = spawn(process.execPath, ['--require', path.join(clock, 'clock.cjs'), resident]);
    await eventually(() => expect(runningResident()?.pid).toBe(child.pid));
    writeFiles(clock, { ahead: String(10 * 60_000) });
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect(fs.existsSync(addressFile())).toBe(false);
  });

  test('when the setting turns it off, as doctor shows', async () => {
    countersign(root, ['init', '--activate']);
    const pid = await startResident();
    expect(countersign(root, ['doctor']).stdout).toContain(`Process ${pid} answers`);
    writeFiles('/', { [userPolicyFile()]: '[hook]\nresident = false\n' });
    onTestFinished(() => fs.rmSync(userPolicyFile()));
    await ends(pid);
    expect(await callInstalled(LOSS)).toMatchObject({ ...ASKED, cold: true });
    expect(countersign(root, ['doctor']).stdout).toContain('Off, so each hook call starts Node');
    expect(runningResident()).toBeUndefined();
  });
});

describe('the cold path gives the answer', () => {
  test('without Bash', async () => {
    await startResident();
    fs.writeFileSync(launcherFile(), fs.readFileSync(launcherFile(), 'utf8').replace(/^bash=.*/m, 'bash=/no/bash'));
    expect(await callInstalled(LOSS)).toMatchObject({ ...ASKED, cold: true });
  });

  test('when it is suspended, and it does nothing with that call afterwards', async () => {
    const pid = await startResident();
    process.kill(pid, 'SIGSTOP');
    const output = await callInstalled(LOSS).finally(() => process.kill(pid, 'SIGCONT'));
    expect(output).toMatchObject({ ...ASKED, cold: true });
    makeClientPatient();
    expect((await callInstalled(bash('ls'))).cold).toBe(false);
    expect(agent.records().map(({ type }) => type)).toEqual(['start', 'call', 'call']);
  });

  test("while another agent's decision is slow", async () => {
    await startResident();
    const gate = makeFolder('gate');
    const env = gitThatFirst(`echo $PPID > '${gate}/waiting'; until [ -e '${gate}/open' ]; do sleep 0.05; done`);
    const makeClientHasty = makeClientPatient();
    const slow = callInstalled(LOSS, { env });
    await eventually(() => expect(Number(read(gate, 'waiting'))).toBe(runningResident()!.pid));
    makeClientHasty();
    expect(await callInstalled(bash('ls'))).toMatchObject({ status: 0, stdout: '', cold: true });
    writeFiles(gate, { open: '' });
    expect(await slow).toMatchObject({ ...ASKED, cold: false });
  });

  test('when it is killed in mid-call, and another takes its place', async () => {
    makeClientPatient();
    const pid = await startResident();
    const env = gitThatFirst(`[ $PPID != ${pid} ] || kill -9 ${pid}`);
    expect(await callInstalled(LOSS, { env })).toMatchObject({ ...ASKED, cold: true });
    await ends(pid);
    expect(await startResident()).not.toBe(pid);
    expect(await callInstalled(LOSS)).toMatchObject({ ...ASKED, cold: false });
  });

  test('wherever it is killed in an approved call, one yes buys one run at most', async () => {
    makeClientPatient();
    const runs: number[] = [];
    for (let step = 1, wasKilled = true; wasKilled; step++) {
      const pid = await startResident();
      const { request } = await agent.bash('git reset --hard');
      await sayYes(request);
      const tally = path.join(makeFolder('tally'), 'calls');
      const env = gitThatFirst(
        `if [ $PPID = ${pid} ]; then printf x >> '${tally}'; [ $(cat '${tally}') != ${'x'.repeat(step)} ] || kill -9 ${pid}; fi`,
      );
      const outputs = [await callInstalled(LOSS, { env }), await callInstalled(LOSS)];
      runs.push(outputs.filter(({ status, stdout }) => status === 0 && stdout === '').length);
      wasKilled = outputs[0]!.cold;
    }
    // A kill after the yes is spent costs the person a second question.
    expect([runs[0], Math.max(...runs), runs.at(-1)]).toEqual([1, 1, 1]);
    expect(agent.records().filter((record) => 'grant' in record)).toHaveLength(runs.filter(Boolean).length);
    expect(countersign(root, ['log', 'verify']).status).toBe(0);
  });
});

describe('privacy', () => {
  test('another program on its port gets no payload, and its answer is not believed', async () => {
    makeClientPatient();
    await startResident();
    let heard = '';
    const impostor = net.createServer((socket) => {
      socket.on('data', (data) => (heard += data)).on('error', () => {});
      socket.write(`${'0'.repeat(32)}0\0\0\0`);
    });
    await once(impostor.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void impostor.close());
    const words = addressWords();
    words.splice(2, 2, String(process.pid), String(impostor.address().port));
    fs.writeFileSync(addressFile(), `${words.join(' ')}\n`);
    expect(await callInstalled(LOSS)).toMatchObject({ ...ASKED, cold: true });
    expect(heard).toBe(`${words[4]}\n`);
  });

  test('a client without the secret learns nothing and changes nothing', async () => {
    const pid = await startResident();
    for (const opening of ['', '\n', `${'0'.repeat(32)}\n`, `${addressWords()[5]}\n`]) {
      const socket = net.connect(Number(addressWords()[3]), '127.0.0.1');
      socket.write(opening && `${opening}0\x001\0/\0claude-code\0\0${bash('ls')}\0`);
      expect(await text(socket).catch(() => '')).toBe('');
    }
    expect([isAlive(pid), fs.existsSync(path.join(state, 'projects'))]).toEqual([true, false]);
    expect(fs.statSync(addressFile()).mode & 0o777).toBe(0o600);
  });

  onLinux('it listens on loopback only', async () => {
    await startResident();
    const port = Number(addressWords()[3]).toString(16).toUpperCase().padStart(4, '0');
    const listeners = read('/proc/net', 'tcp').match(new RegExp(`\\w+(?=:${port} 0+:0000 0A)`, 'g'));
    expect(listeners).toEqual([os.endianness() === 'LE' ? '0100007F' : '7F000001']);
  });

  onLinux("it has none of the host's keys, descriptors or folders", async () => {
    makeClientPatient();
    const env = { ANTHROPIC_API_KEY: 'for the host alone', AWS_SESSION_TOKEN: 'for the host alone' };
    await callInstalled('', { env, cwd: root, blocks: false, suffix: ` 7>'${makeFolder()}/held by the host'` });
    const pid = await eventually(() => runningResident()!.pid);
    const seen = makeFolder('seen');
    const spying = gitThatFirst(`env > '${seen}/env'`);
    expect((await callInstalled(LOSS, { env: { ...env, ...spying, PLAIN: 'passed on' } })).cold).toBe(false);
    expect(read(seen, 'env')).toContain('passed on');
    expect(read(seen, 'env') + read(`/proc/${pid}`, 'environ')).not.toContain('for the host alone');
    const held = fs.readdirSync(`/proc/${pid}/fd`).map((name) => `/proc/${pid}/fd/${name}`);
    expect(held.slice(0, 2).map((link) => fs.readlinkSync(link))).toEqual(['/dev/null', '/dev/null']);
    expect(
      held
        .filter(fs.existsSync)
        .map((link) => fs.readlinkSync(link))
        .join(),
    ).not.toContain('held by the host');
    expect(fs.readlinkSync(`/proc/${pid}/cwd`)).toBe('/');
  });
});
