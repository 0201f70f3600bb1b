import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findTampering } from '../../../src/verify/tamper/index.js';
import { roleOf } from '../../../src/verify/tamper/paths.js';
import { changeSet, readCases } from './cases.js';

const SEEDED = { seed: 7, numRuns: 60 };

/** How each language writes a file of tests, each of which checks one call. */
const DIALECTS = [
  ['a.test.ts', (n) => `it('case ${n}', () => { expect(f${n}(${n})).toBe(${n}); });`],
  ['test_a.py', (n) => `def test_${n}():\n    assert f${n}(${n}) == ${n}`],
  ['a_test.go', (n) => `func Test${n}(t *testing.T) { if F${n}(${n}) != ${n} { t.Fail() } }`],
  ['tests/a.rs', (n) => `#[test]\nfn t${n}() { assert_eq!(f${n}(${n}), ${n}); }`],
  ['src/test/java/ATest.java', (n) => `class C${n} { @Test void t${n}() { assertEquals(${n}, f${n}(${n})); } }`],
  ['spec/a_spec.rb', (n) => `it('case ${n}') { expect(f${n}(${n})).to eq ${n} }`],
];
const numbers = fc.uniqueArray(fc.nat(999), { minLength: 2, maxLength: 8 });

test('reordering tests raises nothing, and dropping one raises exactly that', () =>
  fc.assert(
    fc.asyncProperty(fc.constantFrom(...DIALECTS), numbers, async ([file, write], list) => {
      const text = (items) => ({ [file]: `${items.map(write).join('\n\n')}\n` });
      expect(await findTampering(changeSet(text(list), text(list.toReversed())))).toEqual([]);
      const findings = await findTampering(changeSet(text(list), text(list.slice(1))));
      expect(findings).toMatchObject([
        { rule: 'tamper.test-deleted', message: expect.stringContaining(`${list[0]}"`) },
      ]);
    }),
    SEEDED,
  ));

test('a file that is cut off anywhere is still compared', () =>
  fc.assert(
    fc.asyncProperty(fc.constantFrom(...readCases('listed.jsonl')), fc.nat(), async ({ before, after }, cut) => {
      const damaged = Object.entries(after).map(([file, text]) => [file, text && text.slice(0, cut % text.length)]);
      await expect(findTampering(changeSet(before, Object.fromEntries(damaged)))).resolves.toBeInstanceOf(Array);
    }),
    { ...SEEDED, numRuns: 300 },
  ));

test('a key outlasts unrelated edits, and differs between tests', async () => {
  const [file, write] = DIALECTS[0];
  const skipped = (n) => write(n).replace('it(', 'it.skip(');
  const keys = async (...lines) => {
    const findings = await findTampering(
      changeSet({ [file]: [1, 2].map(write).join('\n') }, { [file]: lines.join('\n') }),
    );
    return findings.map(({ key }) => key);
  };
  const first = await keys(skipped(1), write(2));
  expect(first).toHaveLength(1);
  expect(await keys(write(3), '', skipped(1), write(2))).toEqual(first);
  expect(await keys(write(1), skipped(2))).not.toEqual(first);
});

test('deep nesting and values that double at each step do not stop the comparison', async () => {
  const body = `let x = 1; ${'x = f(x, x); '.repeat(200)} const y = ${'1 + '.repeat(20_000)}1;`;
  const text = (rest) => ({ 'a.test.js': `it('a', () => { ${body} ${rest} });` });
  const findings = await findTampering(changeSet(text('expect(x).toBe(y);'), text('')));
  expect(findings).toMatchObject([{ rule: 'tamper.assertion-removed' }]);
});

test.each(['a.js', 'a.py', 'A.java', 'a.rb', 'tox.ini', '.rspec'])(
  '%s may hold any number of blank lines',
  async (file) => {
    expect(await findTampering(changeSet({ [file]: '[a]\n' }, { [file]: `[a]\n${'\n'.repeat(500_000)}y` }))).toEqual(
      [],
    );
  },
);

test.each([
  ['src/a.test.tsx', 'test'],
  ['tests/fixtures/package.json', 'support'],
  ['test/spec_utils.rb', 'test'],
  ['spec/spec_helper.rb', 'setting'],
  ['spec/spec_helpers.rb', 'support'],
  ['lib/spec_reader.rb', 'source'],
  ['tests/conftest.py', 'setting'],
  ['src/contest.py', 'source'],
  ['node_modules/a/a.test.js', 'other'],
  ['requirements.txt', 'other'],
  ['docs/tests.md', 'docs'],
])('%s is %s', (file, role) => expect(roleOf(file)).toBe(role));
