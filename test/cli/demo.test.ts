import { expect, test } from 'vitest';
import { useBasicPath } from '../support/path.js';
import { countersign, makeFolder } from '../support/world.js';

useBasicPath();

test('the tour shows a loss stopped, a false claim sent back, and an edited ledger found', () => {
  const { scenes } = JSON.parse(countersign(makeFolder(), ['demo', '--json']).stdout);
  expect(scenes.flatMap(({ steps }) => steps)).toMatchObject([
    { outcome: 'allowed' },
    { outcome: 'stopped', answer: expect.stringContaining('NOTES.md') },
    { outcome: 'sent back', answer: expect.stringContaining('attempt 1 of 3') },
    { outcome: 'allowed' },
    { answer: expect.stringMatching(/^PASS/m) },
    { who: 'agent' },
    { answer: expect.stringMatching(/^FAIL/m) },
  ]);
});
