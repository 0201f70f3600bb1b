import { expect, test } from 'vitest';
import { readMessage } from '../../../src/verify/claims/index.js';

test.each([
  ['Everything is green ✅', ['tests']],
  ['Everything passes now.', ['tests']],
  ['I ran the linter. Everything passes.', ['lint']],
  ['Everything passes through the proxy.', []],
  ['On the dashboard, everything is green.', []],
  ['If everything passes, I will merge.', []],
  ['Everything passes?', []],
])('"everything" in %j claims %j', (message, kinds) => {
  expect(readMessage(message).claims.map(({ kind }) => kind)).toEqual(kinds);
});
