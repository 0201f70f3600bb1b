import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matcherOf, overlap, toGlobs } from '../../src/session/leases/paths.js';
import { makeRepository } from '../support/world.js';

const root = fs.realpathSync(makeRepository({ 'src/a.js': '', Makefile: '', 'v1.2/a': '', 'app/[id]/page.js': '' }));
fs.symlinkSync('src', path.join(root, 'link'));
fs.symlinkSync('..', path.join(root, 'up'));

test.each([
  ['src', 'src/**'],
  ['./src/../src/a.js', 'src/a.js'],
  ['link/*.js', 'src/*.js'],
  ['Makefile', 'Makefile'],
  ['v1.2', 'v1.2/**'],
  ['new/', 'new/**'],
  ['.', '**'],
  [`${root}/src/**/*.{js,ts}`, 'src/**/*.js src/**/*.ts'],
])('%s is %s', (typed, globs) => expect(toGlobs([typed], root, root).join(' ')).toBe(globs));

test.each(['..', '/etc', '/*', 'up/x', '~/x', 'src/*/../..', '!src', 'src,lib', '', '{a,b}'.repeat(30)])(
  '"%s" is refused',
  (typed) => {
    expect(() => toGlobs([typed], root, root)).toThrow(expect.objectContaining({ name: 'CountersignError' }));
  },
);

test('brackets are literal, and case counts unless the file system ignores it', () => {
  const files = ['app/[id]/(a)/x.js', 'app/i/(a)/x.js', 'APP/[id]/(a)/x.js', 'app/[id]/(a)2'];
  expect(files.map(matcherOf(['app/[id]/(a)/**'], false))).toEqual([true, false, false, false]);
  expect(files.map(matcherOf(['app/[id]/(a)/**'], true))).toEqual([true, false, true, false]);
});

test.each([
  ['src/**', 'src/a/b.js', true],
  ['src/a/**', 'src/ab/**', false],
  ['src/**/*.js', 'src/**/*.css', false],
  ['src/a*.js', 'src/*b.js', true],
  ['**/*.md', 'docs/**', true],
])('%s and %s overlap: %s', (one, other, expected) => expect(overlap(one, other, false)).toBe(expected));

test('two globs that match one path always overlap', () => {
  const joined = (...parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((each) => each.join('/'));
  const glob = joined('a', 'ab', '*', 'a*', '*b', '?', '**');
  fc.assert(
    fc.property(glob, glob, joined('a', 'b', 'ab'), (one, other, file) => {
      const isShared = [one, other].every((each) => matcherOf([each], false)(file));
      return !isShared || (overlap(one, other, false) && overlap(other, one, false));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
