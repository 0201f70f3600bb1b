import { describe, expect, test } from 'vitest';
import { findProject } from '../../src/platform/project.js';
import { defaultPolicy } from '../../src/policy/schema.js';
import { inferChangeTypes } from '../../src/verify/proofs/change-types.js';
import { observeWork } from '../../src/verify/work.js';
import { commit, git, makeRepository, writeFiles } from '../support/world.js';

describe('the type of a change', () => {
  const manifest = (fields = {}) => JSON.stringify({ version: '1.0.0', dependencies: { a: '1' }, ...fields });
  const cargo = (version: string, serde: string) =>
    `[package]\nversion = "${version}"\n[dependencies]\nserde = { version = "${serde}" }\n`;
  const root = makeRepository({ 'package.json': manifest(), 'Cargo.toml': cargo('1.0.0', '1'), 'src/a.js': '1' });
  const typesOf = (globs = {}, since = 'HEAD') =>
    inferChangeTypes(observeWork(findProject(root), { kind: 'revision', revision: since }), {
      ...defaultPolicy().change_types,
      ...globs,
    });

  test.each<[Record<string, string | null>, string]>([
    [{}, ''],
    [{ 'README.md': 'x' }, 'docs'],
    [{ 'src/a.js': null }, 'code'],
    [{ 'src/Cart.tsx': 'x', 'docs/a.md': 'x' }, 'code ui docs'],
    [{ 'src/Cart.test.tsx': 'x' }, 'code'],
    [{ 'db/migrate/001_users.rb': 'x' }, 'code migration'],
    [{ 'pnpm-lock.yaml': 'x', 'requirements/dev.txt': 'x' }, 'dependency'],
    [{ 'src/file-lock.js': 'x' }, 'code'],
    [{ 'package.json': manifest({ dependencies: { a: '2' } }) }, 'code dependency'],
    [{ 'package.json': `\ufeff${manifest({ version: '1.1.0' })}\r\n` }, 'code release'],
    [{ 'package.json': manifest({ description: 'x' }) }, 'code'],
    [{ 'package.json': '{ broken' }, 'code dependency'],
    [{ 'Cargo.toml': cargo('1.0.0', '2') }, 'code dependency'],
    [{ 'Cargo.toml': cargo('2.0.0', '1') }, 'code release'],
  ])('%j is %s', (files, types) => {
    writeFiles(root, files);
    const found = typesOf();
    git(root, 'reset', '--hard');
    git(root, 'clean', '-fd');
    expect(found.join(' ')).toBe(types);
  });

  test("a commit and the policy's globs count too", () => {
    commit(root, { 'web/view.js': 'x' });
    expect(typesOf({ ui: ['web/'] }, 'HEAD~1')).toEqual(['commit', 'code', 'ui']);
  });
});
