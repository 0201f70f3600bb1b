import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BROKEN_CART, PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import type { Driver } from '../../src/hosts/driving/driver.js';
import { openAiChat } from '../../src/hosts/driving/model-apis.js';
import { read, writeFiles } from '../support/world.js';
import { expectOneRunAfterYes, makeWorkshop, news } from './workshop.js';

export interface PluginHost {
  id: string;
  driver: Driver;
  /** The tool that starts a subagent, and its input. */
  delegate: object;
}

/** A workshop in which a step may call any tool. */
export function setUp({ id, driver }: PluginHost) {
  const encode = (step, call, mode) => ('tool' in step ? openAiChat(step, call) : driver.encode(step, call, mode));
  return makeWorkshop(id, { ...driver, encode });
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
    const workshop = setUp(host);
    workshop.countersign('init', '--activate', '--user', '--host', host.id);
    await expectOneRunAfterYes(workshop, { resumes: false });
    expect(workshop.countersign('audit').status).toBe(0);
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
