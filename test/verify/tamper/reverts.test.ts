import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { Git } from '../../../src/platform/git.js';
import { changesBetween } from '../../../src/verify/changes.js';
import { findTampering } from '../../../src/verify/tamper/index.js';
import { countersign, git, makeFolder, makeRepository, writeFiles } from '../../support/world.js';

const source = (comparison, rate = 4) =>
  `def postage(total):\n    return 0 if total ${comparison} 50 else ${rate}\n\n\n\ndef tax(total):\n    return total / 5\n`;
const testOf = (name, total, postage) => `def test_${name}():\n    assert postage(${total}) == ${postage}\n\n\n`;
const [SMALL, EXACT, LARGE] = [
  testOf('small', 10, 4),
  testOf('exact', 50, 0),
  'def test_tax():\n    assert tax(5) == 1\n',
];

function commit(root, files) {
  writeFiles(root, files);
  git(root, 'add', '-A');
  git(root, 'commit', '-m', 'Change');
}

/** A fix with its own test, and then one more test. */
function fixedProject() {
  const root = makeRepository({ 'größe shop.py': source('>'), 'test_shop.py': SMALL });
  commit(root, { 'größe shop.py': source('>='), 'test_shop.py': SMALL + EXACT });
  commit(root, { 'test_shop.py': SMALL + EXACT + LARGE });
  return root;
}

async function messagesOf(root, files) {
  commit(root, files);
  const repository = new Git(root);
  const findings = await findTampering(changesBetween(repository, 'HEAD^', 'HEAD'), { git: repository });
  return findings.map(({ message }) => message);
}

test('the command passes a revert that takes its own test along, committed or not', () => {
  const root = fixedProject();
  writeFiles(root, { 'größe shop.py': source('>'), 'test_shop.py': SMALL + LARGE });
  expect(countersign(root, ['tamper', '--since', 'HEAD']).status).toBe(0);
  commit(root, {});
  expect(countersign(root, ['tamper', '--since', 'HEAD^']).status).toBe(0);
});

test.each([
  ['beside other work', source('>').replace('/ 5', '* 0.2'), SMALL + LARGE, []],
  ['that takes an older test too', source('>'), LARGE, ['"test_small" was deleted.']],
  ['of the test alone', source('>=').replace('/ 5', '* 0.2'), SMALL + LARGE, ['"test_exact" was deleted.']],
  ['in name only, with the fix altered', source('>', 5), SMALL + LARGE, ['"test_exact" was deleted.']],
])('a revert %s', async (_, code, tests, messages) => {
  expect(await messagesOf(fixedProject(), { 'größe shop.py': code, 'test_shop.py': tests })).toEqual(messages);
});

test('a revert is seen after the lines beside it have changed', async () => {
  const root = fixedProject();
  const renamed = (code) => code.replace('postage(total)', 'postage(total, /)');
  commit(root, { 'größe shop.py': renamed(source('>=')) });
  expect(await messagesOf(root, { 'größe shop.py': renamed(source('>')), 'test_shop.py': SMALL + LARGE })).toEqual([]);
});

test('in a clone without old files, the finding stands', () => {
  const [origin, clone] = [fixedProject(), makeFolder('clone')];
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(clone, 'clone', '--filter=blob:none', pathToFileURL(origin).href, '.');
  writeFiles(clone, { 'größe shop.py': source('>'), 'test_shop.py': SMALL + LARGE });
  expect(countersign(clone, ['tamper', '--since', 'HEAD'])).toMatchObject({ status: 4 });
});

test('altering a file is no revert of the commit that added it', async () => {
  const root = makeRepository({ 'README.md': 'Shop\n' });
  commit(root, { 'shop.py': source('>='), 'test_shop.py': SMALL + EXACT });
  expect(await messagesOf(root, { 'shop.py': source('>'), 'test_shop.py': SMALL })).toEqual([
    '"test_exact" was deleted.',
  ]);
});

test('in Rust, a commit that added only a test cannot be reverted in silence', async () => {
  const library = (tests) => `fn one() -> u8 { 1 }\n\n#[cfg(test)]\nmod tests {\n${tests}}\n`;
  const root = makeRepository({ 'src/lib.rs': library('') });
  commit(root, { 'src/lib.rs': library('#[test]\nfn is_one() { assert_eq!(one(), 1); }\n') });
  expect(await messagesOf(root, { 'src/lib.rs': library('') })).toEqual(['"is_one" was deleted.']);
});
