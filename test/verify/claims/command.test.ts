import { expect, test } from 'vitest';
import { countersign, makeFolder } from '../../support/world.js';

const claims = (input: string, ...args: string[]) => countersign(makeFolder(), ['claims', ...args], { input });

test('--json gives the claims and the admissions', () => {
  const { status, stdout } = claims("\uFEFFCommitted.\r\n\r\nI haven't pushed.\r\n", '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ claims: [{ kind: 'committed', text: 'Committed.' }], admissions: ['pushed'] });
});

test('an escape in the message is shown, not obeyed', () => {
  const { stdout } = claims('Fixed the \u001b[2J crash.');
  expect(stdout).toBe('fix         Fixed the \\u001b[2J crash. (target: behaviour)\n');
});

test('an empty message has no claims', () => {
  expect(claims('')).toMatchObject({ status: 0, stdout: 'No claims.\n' });
});

test.each([
  ['larger than the limit of 4 MB', 'a'.repeat(5 * 2 ** 20)],
  ['UTF-16', 'D\0o\0n\0e\0'],
])('input that is %s is refused', (cause, input) => {
  expect(claims(input)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});
