import { expect, test } from 'vitest';
import { renderSession } from '../../src/report/log.js';

const at = '2026-01-02T03:04:05.000Z';
const receipts = [{ command: 'npm test', outcome: 'failed', durationMs: 100, excerpt: 'one\ntwo' }];
const claims = ['done', 'tests'].map((kind) => ({ kind, verdict: 'fail', reason: 'It failed.', receipts }));
const CHECKED = { at, type: 'verify', verdict: 'fail', claims, findings: [] };
const render = (...records: object[]) => renderSession({ session: 's', records } as never, true);

test('a run that several claims share is shown once', () => {
  expect(render(CHECKED).match(/It failed|npm test|two/g)).toEqual(['It failed', 'npm test', 'two']);
});

test('a repeated failure shows its output once, and a run of damaged lines is one entry', () => {
  const damaged = { type: 'damaged' };
  const shown = render(CHECKED, CHECKED, damaged, damaged).match(/npm test|two|damaged/g);
  expect(shown).toEqual(['npm test', 'two', 'npm test', 'damaged']);
});

test('the failing run that proves a fix says so', () => {
  const proven = { ...CHECKED, verdict: 'pass', claims: [{ kind: 'fix', verdict: 'pass', receipts }] };
  expect(render(proven)).toContain('npm test, without the fix: failed');
});

test('only a false claim stands under "false", and an unproven one is named with its reason', () => {
  const mixed = [
    { kind: 'build', verdict: 'pass' },
    { kind: 'tests', verdict: 'fail', text: 'Green.' },
    { kind: 'pushed', verdict: 'incomplete', text: 'Pushed.', reason: 'No remote.' },
  ];
  expect(render({ ...CHECKED, claims: mixed })).toMatch(/false +"Green."\n +Also unproven: "Pushed." No remote.$/);
});
