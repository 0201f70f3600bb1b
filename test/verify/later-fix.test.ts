import { describe, expect, it } from 'vitest';
import { writeFiles } from '../support/world.js';
import { beginSession, BUGGY, GOOD, makeShop, NEGATIVES, testFile } from './shop.js';

const FIRST = 'I fixed the sum of negative numbers.';
const SECOND = 'I fixed the rounding of prices.';
const FIX = { 'src/add.js': GOOD };
const REGRESSION = { 'test/sums.test.js': testFile(NEGATIVES) };
const ROUND = { 'src/round.js': 'exports.round = Math.round;\n' };
const ROUNDS = { rounds: "assert.strictEqual(require('../src/round.js').round(1.6), 2)" };
const QUIET = {};
const TOLD = { toPerson: expect.stringContaining('Unproven: "I fixed the rounding') };

function begin(files = {}) {
  const root = makeShop({ 'src/add.js': BUGGY, 'src/round.js': 'exports.round = Math.floor;\n', ...files });
  const agent = beginSession(root);
  const turn = (edits: Record<string, string>, message: string) => {
    writeFiles(root, edits);
    return agent.stop(message);
  };
  return { turn, verdict: () => agent.verifications().at(-1)?.claims[0]?.verdict };
}

describe('a fix in a later turn', () => {
  it("is not proven by an earlier turn's test, however often it is claimed", async () => {
    const { turn, verdict } = begin();
    expect(await turn({ ...FIX, ...REGRESSION }, FIRST)).toEqual(QUIET);
    expect(await turn(ROUND, SECOND)).toEqual(TOLD);
    for (const text of ['one', 'two', 'three']) {
      await turn({ 'README.md': text }, SECOND);
      expect(verdict()).toBe('incomplete');
    }
  });

  it('stays proven when a summary repeats it, and lends its proof to no other', async () => {
    const { turn, verdict } = begin();
    await turn({ ...FIX, ...REGRESSION }, FIRST);
    expect(await turn({}, FIRST)).toEqual(QUIET);
    expect(await turn({ 'README.md': 'Words' }, 'I fixed the bug with negatives.')).toEqual(QUIET);
    expect(verdict()).toBe('pass');
    expect(await turn({}, SECOND)).toEqual(TOLD);
  });

  it('may be restated after other work, for as long as its test passes', async () => {
    const { turn, verdict } = begin();
    await turn({ ...FIX, ...REGRESSION }, FIRST);
    await turn({ 'src/more.js': 'exports.more = 1;\n' }, 'I added `src/more.js`.');
    expect([await turn(ROUND, 'Fixed negative sums.'), verdict()]).toEqual([QUIET, 'pass']);
    expect((await turn({}, 'Fixed the sum of huge numbers.')).toPerson).toContain('Unproven');
    expect((await turn({ 'src/add.js': BUGGY }, 'Fixed negative sums.')).hold).toBeDefined();
  });

  it('is proven by a test that was still red when the turn began', async () => {
    const { turn, verdict } = begin();
    await turn(REGRESSION, 'I added a test in `test/sums.test.js`.');
    expect([await turn(FIX, FIRST), verdict()]).toEqual([QUIET, 'pass']);
  });

  it('needs a red test of its own, also in a file that it shares', async () => {
    const { turn, verdict } = begin();
    const sums = (more: object) => ({ 'test/sums.test.js': testFile({ ...NEGATIVES, ...more }) });
    await turn({ ...FIX, ...REGRESSION }, FIRST);
    expect(await turn({ ...ROUND, ...sums({ idle: 'assert.strictEqual(add(1, 1), 2)' }) }, SECOND)).toEqual(TOLD);
    await turn({ 'src/more.js': 'exports.more = 1;\n' }, 'I added `src/more.js`.');
    expect([await turn(sums(ROUNDS), SECOND), verdict()]).toEqual([QUIET, 'pass']);
  });

  it("may bring a Repro line beside an earlier turn's test", async () => {
    const { turn } = begin({ 'test/round.test.js': testFile(ROUNDS) });
    await turn({ ...FIX, ...REGRESSION }, FIRST);
    expect(await turn(ROUND, `${SECOND}\n\nRepro: \`node --test test/round.test.js\``)).toEqual(QUIET);
  });

  it('is not proven by a suite that an earlier turn made green', async () => {
    const { turn } = begin(REGRESSION);
    expect(await turn(FIX, `${FIRST} All tests pass.`)).toEqual(QUIET);
    expect(await turn(ROUND, `${SECOND} All tests pass.`)).toEqual(TOLD);
  });
});

describe('several fixes in one message', () => {
  const BOTH = { ...FIX, ...ROUND, 'test/sums.test.js': testFile({ ...NEGATIVES, ...ROUNDS }) };
  const MESSAGES = [
    `${FIRST} ${SECOND}`,
    '- Fixed the negative sums in `cart.js`\n- Fixed the rounding in `cart.js`',
    'I fixed the sum of negative numbers and the rounding of prices, and all tests pass.',
  ];

  it.each(MESSAGES)('each need a red test of their own: %j', async (message) => {
    const moreTests = { 'test/more.test.js': testFile({ 'below zero': NEGATIVES['adds negatives'] }) };
    const { toPerson } = await begin().turn({ ...FIX, ...REGRESSION, ...moreTests }, message);
    expect(toPerson?.match(/Unproven: .*/g)).toEqual([expect.stringContaining('rounding')]);
    expect(await begin().turn(BOTH, message)).toEqual(QUIET);
  });

  it.each([
    'I fixed the crash. It no longer happens with small amounts.',
    'Fixed the sign bug. The checkout no longer crashes. The issue is now resolved.',
    'I fixed the crash and the suite is green.',
    'Fixed the sums bug.\n\n- Fixed the negative sums in `add`',
    '- Fixed negative sums (new)\n\nI fixed the negative sum bug and added a regression test.',
  ])('are not what several sentences about one fix are: %j', async (message) => {
    expect(await begin().turn({ ...FIX, ...REGRESSION }, message)).toEqual(QUIET);
  });

  it('need as many red tests as the message counts', async () => {
    const { toPerson } = await begin().turn(BOTH, 'I fixed three bugs.');
    expect(toPerson).toContain('3 fixes are claimed, and only 2 tests failed without them.');
    expect(await begin().turn(BOTH, 'I fixed two small bugs.')).toEqual(QUIET);
  });

  it('stay apart when only one is handed back', async () => {
    const { turn } = begin();
    const message = `${FIRST} ${SECOND}\n\nRepro: \`node rounding.js\``;
    expect((await turn({ ...FIX, ...REGRESSION, 'rounding.js': '' }, message)).hold).toBeDefined();
    expect((await turn({}, 'Checked.')).hold?.reason).toContain('rounding');
  });

  it('may be those of several turns', async () => {
    const { turn } = begin();
    await turn({ ...FIX, ...REGRESSION }, FIRST);
    expect(await turn(BOTH, SECOND)).toEqual(QUIET);
    expect(await turn({}, `${FIRST} ${SECOND}`)).toEqual(QUIET);
  });
});
