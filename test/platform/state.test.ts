import path from 'node:path';
import { expect, test } from 'vitest';
import { explainFailure, stateFolder } from '../../src/platform/state.js';

test('a failed copy is judged by where it was going', () => {
  const copyTo = (dest: string) => Object.assign(new Error('ENOSPC'), { code: 'ENOSPC', path: '/install/a', dest });
  expect(explainFailure(copyTo(path.join(stateFolder(), 'a')))).toContain('the disk is full');
  expect(explainFailure(copyTo('/elsewhere/a'))).toBe('ENOSPC');
});
