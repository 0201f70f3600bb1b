import { expect, test } from 'vitest';
import { readWords } from '../../../src/verify/claims/tokens.js';
import { says, wording } from '../../../src/verify/claims/wording.js';

test.each([
  ['i? have? fixed it', 'Fixed it', true],
  ['i? have? fixed it', "I've fixed it", true],
  ['fixed it', 'fixed it twice', false],
  ['… fixed …', 'fixed', true],
  ['… fixed …', 'it is prefixed', false],
  ['the|my * crash*', 'my app crashes', true],
  ['the|my * crash*', 'my crashes', false],
  ['# left', '1,200 left', true],
  ['done .', 'done x', false],
])('the shape "%s" fits "%s": %s', (shape, text, fits) => {
  expect(says(readWords(text), wording(shape))).toBe(fits);
});
