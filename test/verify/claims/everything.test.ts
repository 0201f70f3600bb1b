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
  ['All green.', ['tests']],
  ['The parser now skips blank lines.\n\nAll green ✅', ['tests']],
  ['I ran the linter. All green.', ['lint']],
  ['The buttons are all green.', []],
  ['All green buttons have a border.', []],
  ['All green?', []],
])('"everything" in %j claims %j', (message, kinds) => {
  expect(readMessage(message).claims.map(({ kind }) => kind)).toEqual(kinds);
});
