import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, read } from '../support/world.js';

test('no witness imports code from an executor, nor an executor from a witness', () => {
  for (const [folder, other] of [
    ['witnesses', 'executors'],
    ['executors', 'witnesses'],
  ]) {
    const root = path.join(CHECKOUT, 'src/effects', folder!);
    for (const name of fs.readdirSync(root))
      expect(read(root, name).replace(/^import type .*/gm, '')).not.toContain(`/${other}/`);
  }
});
