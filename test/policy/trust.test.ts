import path from 'node:path';
import { expect, test } from 'vitest';
import { findProject } from '../../src/platform/project.js';
import { grantTrust, trustedLayer } from '../../src/policy/trust.js';
import { git, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

test('a linked work tree has the trust of its main checkout, and a folder that poses as one has none', () => {
  const [main, linked, copied, forged] = [makeRepository(), makeFolder('a tree é'), makeFolder(), makeFolder()];
  git(main, 'worktree', 'add', '-q', '--detach', linked);
  writeFiles(copied, { '.git': read(linked, '.git') });
  writeFiles(forged, { '.git': 'gitdir: record', 'record/gitdir': path.join(forged, '.git') });
  const layers = () => [linked, copied, forged].map((root) => trustedLayer(findProject(root)));
  expect(layers()).toEqual([undefined, undefined, undefined]);
  grantTrust(findProject(main), {});
  expect(layers()).toEqual([{}, undefined, undefined]);
});
