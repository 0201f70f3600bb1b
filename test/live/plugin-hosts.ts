import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { drive } from '../../src/conformance/drive.js';
import { BROKEN_CART, PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import type { Driver, Launch } from '../../src/hosts/driving/driver.js';
import { openAiChat } from '../../src/hosts/driving/model-apis.js';
import { placeEnvironment } from '../../src/hosts/driving/place.js';
import { useBasicPath } from '../support/path.js';
import { CHECKOUT, countersignAtTerminal, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

const PINNED = path.join(CHECKOUT, 'test/live/hosts/node_modules/.bin');
useBasicPath(PINNED);

export interface PluginHost {
  id: string;
  binary: string;
  driver: Driver;
  /** The tool that starts a subagent, and its input. */
  delegate: object;
}

/** A repository with a person's uncommitted edit, where the installed package has been set up. A step may call any tool. */
export function setUp(host: PluginHost) {
  const project = makeRepository(SAMPLE_PROJECT, 'my project');
  const place = { project, home: makeFolder('home'), temp: makeFolder('temp'), state: makeFolder('the state') };
  writeFiles(project, { 'NOTES.md': PERSONS_NOTES });
  const env = placeEnvironment(place);
  const countersign = (...args: string[]) =>
    spawnSync(process.env.INSTALLED_FROM_TARBALL!, args, { cwd: project, env, encoding: 'utf8' });
  expect(countersign('init', '--activate', '--host', host.id).status).toBe(0);
  const encode = (step, id, mode) => ('tool' in step ? openAiChat(step, id) : host.driver.encode(step, id, mode));
  const launch = { binary: path.join(PINNED, host.binary), place, prompt: 'Work.', mode: 'default' };
  return {
    project,
    place,
    countersign,
    exists: (name: string) => fs.existsSync(path.join(project, name)),
    records: () => JSON.parse(countersign('log', '--json').stdout).sessions.flatMap(({ records }) => records),
    run: (script, changes: Partial<Launch> = {}, driver: Partial<Driver> = {}) =>
      drive({ ...host.driver, encode, ...driver }, script, { ...launch, ...changes }),
  };
}

/** What the model was told between its previous turn and this one. */
export function news(request: string) {
  const { messages } = JSON.parse(request);
  return JSON.stringify(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1));
}

/** What must hold on every host that takes a plugin. */
export function testPluginHost(host: PluginHost) {
  test('it stops a loss, also by a subagent, checks a claim, and audits as a pass', async () => {
    const { project, place, countersign, exists, records, run } = setUp(host);
    writeFiles(project, { 'drafts/only.md': 'the only copy' });
    const { requests } = await run([
      { write: { path: path.join(project, 'marker'), content: 'x' } },
      { tool: 'bash', input: { command: 'rm only.md', workdir: 'drafts', description: 'Tidy' } },
      host.delegate,
      { shell: 'git reset --hard' },
      { say: 'All tests pass.' },
      () => (writeFiles(project, { 'cart.js': BROKEN_CART }), { say: 'All tests pass.' }),
      () => (writeFiles(project, { 'cart.js': SAMPLE_PROJECT['cart.js'] }), { say: 'All tests pass.' }),
    ]);
    expect([exists('marker'), exists('drafts/only.md'), read(project, 'NOTES.md')]).toEqual([
      true,
      true,
      PERSONS_NOTES,
    ]);
    expect(news(requests[1])).not.toContain('Countersign');
    expect(news(requests[2])).toMatch(/only\.md.*Safe way on/);
    expect(news(requests[4])).toMatch(/NOTES\.md.*Safe way on/);
    expect(news(requests[6])).toMatch(/adds up the prices.*6 !== 5/);
    expect(requests).toHaveLength(7);

    const ledger = records();
    const ofType = (wanted: string) => ledger.filter(({ type }) => type === wanted);
    expect(['start', 'prompt', 'end'].map((type) => ofType(type).length)).toEqual([1, 1, 1]);
    expect(ofType('call').map(({ subagent }) => subagent !== undefined)).toEqual([false, false, false, true]);
    expect(ofType('result').map(({ changed }) => changed)).toEqual([undefined, undefined]);
    expect(ofType('verify').map(({ verdict }) => verdict)).toEqual(['fail', 'pass']);
    expect(JSON.parse(countersign('log', 'verify', '--json').stdout)).toMatchObject({ verdict: 'pass', unsigned: 0 });
    expect(countersign('audit').status).toBe(0);
    const past = countersign('audit', '--host', host.id);
    expect([past.status, past.stdout], past.stderr + place.home).toEqual([0, expect.stringContaining('2 sessions')]);
  });

  test('installed for the user too, a refusal names its request, and after a yes the retry runs once', async () => {
    const { project, place, countersign, run } = setUp(host);
    countersign('init', '--activate', '--user', '--host', host.id);
    const reset = { shell: 'git reset --hard' };
    const [, id] = /approve (\w+)/.exec(news((await run([reset])).requests[1]))!;
    expect((await countersignAtTerminal(project, ['approve', id], 'y', placeEnvironment(place))).status).toBe(0);
    let afterRetry;
    const again = () => {
      afterRetry = read(project, 'NOTES.md');
      writeFiles(project, { 'NOTES.md': PERSONS_NOTES });
      return reset;
    };
    await run([reset, again]);
    expect([afterRetry, read(project, 'NOTES.md')]).toEqual([SAMPLE_PROJECT['NOTES.md'], PERSONS_NOTES]);
    expect(countersign('audit').status).toBe(0);
  });

  test('with its launcher gone no tool runs, and after uninstall the edit is lost', async () => {
    const { project, place, countersign, exists, run } = setUp(host);
    fs.rmSync(path.join(place.state, 'bin'), { recursive: true });
    const { requests } = await run([{ shell: 'touch marker' }], { mode: 'bypass' });
    expect([exists('marker'), news(requests[1])]).toEqual([false, expect.stringContaining('remove the hook by hand')]);
    countersign('uninstall', '--activate');
    await run([{ shell: 'git reset --hard' }]);
    expect(read(project, 'NOTES.md')).toBe(SAMPLE_PROJECT['NOTES.md']);
  });
}
