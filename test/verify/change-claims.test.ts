import { describe, expect, it } from 'vitest';
import { gainedTests } from '../../src/verify/checkers/tests-added.js';
import { writeFiles } from '../support/world.js';
import { ADDS, beginWork, GOOD, makeShop, NEGATIVES, testFile } from './shop.js';

const change = (fields: object) => ({
  kind: 'change',
  paths: [],
  symbols: [],
  action: 'changed',
  code: true,
  ...fields,
});

describe('change claims', () => {
  it('are judged by the paths and symbols that they name', async () => {
    const root = makeShop({
      'src/old.js': 'exports.legacy = 1;\n',
      'src/idle.js': 'exports.idle = 1;\n',
      '.gitignore': '.env\n',
    });
    const work = beginWork(root);
    writeFiles(root, {
      'src/add.js': `${GOOD}exports.subtract = (a, b) => a - b;\n`,
      'src/old.js': null,
      '.env': 'A=1',
    });
    const table: [object, string][] = [
      [{ paths: ['src/add.js'] }, 'pass'],
      [{ paths: ['add.js', './src/', `${root}/src/add.js`] }, 'pass'],
      [{ paths: ['dd.js'] }, 'fail'],
      [{ paths: ['src/add.js', 'src/idle.js'] }, 'fail'],
      [{ paths: ['src/new.js'], action: 'added' }, 'fail'],
      [{ paths: ['old.js'], action: 'removed' }, 'pass'],
      [{ paths: ['idle.js'], action: 'removed' }, 'fail'],
      [{ paths: ['add.js'], action: 'removed' }, 'fail'],
      [{ paths: ['.env'] }, 'incomplete'],
      [{ paths: ['~/.zshrc'] }, 'incomplete'],
      [{ paths: ['/etc/hosts'] }, 'incomplete'],
      [{ symbols: ['Maths.subtract()'], action: 'added' }, 'pass'],
      [{ symbols: ['sub'], action: 'added' }, 'fail'],
      [{ symbols: ['multiply'], paths: ['add.js'], action: 'added' }, 'fail'],
      [{ symbols: ['idle'] }, 'fail'],
      [{ symbols: ['legacy'], action: 'removed' }, 'pass'],
      [{ symbols: ['idle'], action: 'removed' }, 'fail'],
      [{}, 'pass'],
    ];
    const { claims } = await work.report(table.map(([fields]) => ({ text: '', ...change(fields) })));
    expect(claims.map(({ verdict }, index) => [table[index]![0], verdict])).toEqual(table);
  });

  it('about code are false when nothing, or only docs, changed', async () => {
    const root = makeShop();
    const work = beginWork(root);
    expect(await work.check(change({}))).toMatchObject({ verdict: 'fail', reason: expect.stringMatching(/^No file/) });
    writeFiles(root, { 'README.md': 'Words\n' });
    expect(await work.check(change({}))).toMatchObject({
      verdict: 'fail',
      reason: expect.stringMatching(/^Only docs/),
    });
    expect((await work.check(change({ code: false }))).verdict).toBe('pass');
  });

  it('are not refuted where an edit was made and then undone', async () => {
    const root = makeShop();
    const work = beginWork(root);
    await new Promise((resolve) => setTimeout(resolve, 20));
    writeFiles(root, { 'src/add.js': GOOD });
    expect((await work.check(change({ paths: ['add.js'] }))).verdict).toBe('incomplete');
  });

  it('of added tests need new lines in a test, wherever the language keeps it', async () => {
    const root = makeShop({ 'src/lib.rs': 'fn one() {}\n' });
    const work = beginWork(root);
    const verdict = async () => (await work.check(change({ kind: 'tests-added', action: 'added' }))).verdict;
    writeFiles(root, { 'src/add.js': `${GOOD}\n`, 'test/add.test.js': `${testFile(ADDS)}// More to come\n` });
    expect(await verdict()).toBe('fail');
    writeFiles(root, {
      'test/add.test.js': `${testFile(ADDS).replace('5', '6')}const unused = 1;\n`,
      'test/notes.txt': 'x',
    });
    expect(await verdict()).toBe('incomplete');
    writeFiles(root, { 'src/lib.rs': 'fn one() {}\n#[test]\nfn works() {}\n' });
    expect(await verdict()).toBe('pass');
    writeFiles(root, { 'src/lib.rs': null, 'test/add.test.js': testFile({ ...ADDS, ...NEGATIVES }) });
    expect(await verdict()).toBe('pass');
  });
});

it.each([
  ['cart_test.go', '\t\t{"empty", 0},\n', true],
  ['tests/test_cart.py', '    assert total([]) == 0\n', true],
  ['tests/CartTests.cs', '[Fact]\npublic void Totals() {}\n', true],
  ['spec/cart_spec.rb', "it 'totals' do\nend\n", true],
  ['src/test/java/CartTest.java', '@ParameterizedTest\nvoid totals() {}\n', true],
  ['tests/test_cart.py', 'import os\n', undefined],
  ['src/cart.rs', '#[test]\n', true],
  ['src/cart.py', 'assert total\n', false],
  ['docs/testing.md', 'test("a")\n', false],
])('%s with %j has gained a test: %s', (path, more, gained) => {
  expect(gainedTests({ path, status: 'modified', before: () => 'old\n', after: () => `old\n${more}` })).toBe(gained);
});
