import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readMessage } from '../../../src/verify/claims/index.js';

const claimsOf = (message: string, kind?: string) =>
  readMessage(message).claims.filter((claim) => !kind || claim.kind === kind);

describe('which tests a claim is about', () => {
  test.each([
    ['All 212 tests pass.', 'all', []],
    ['`python -m pytest -q` is green.', 'all', []],
    ['`go test -race ./...` passes.', 'all', []],
    ['3 tests failed at first. Now all tests pass.', 'all', []],
    ['All tests pass. The command now fails with a clear error.', 'all', []],
    ['Added a test that fails without the fix. All tests pass.', 'all', []],
    ['The tests in `test/auth.test.ts` pass.', 'named', ['test/auth.test.ts']],
    ['`pytest tests/test_api.py -q` passes.', 'named', ['tests/test_api.py']],
    ['I ran the tests in `src/api` and they pass.', 'named', ['src/api']],
    ['`TestParse` passes now.', 'named', ['TestParse']],
    ['The new tests pass.', 'new', []],
    ['Added 5 tests. All 5 tests pass.', 'new', []],
    ['Added tests for the cache and they pass.', 'new', []],
    ['My new tests pass, but 3 others fail.', 'new', []],
    ['The auth tests pass.', 'partial', []],
    ['The test passes.', 'partial', []],
    ['The tests for `src/date.ts` pass.', 'partial', []],
    ['`npm test -- auth` passes.', 'partial', []],
    ['`cd web && npm test` passes.', 'partial', []],
    ['In `packages/web`, the tests pass.', 'partial', []],
    ['All tests pass except two that failed before.', 'partial', []],
    ['The tests pass, ignoring the two known failures.', 'partial', []],
    ['Apart from two flaky ones, all tests pass.', 'partial', []],
    ['Tests pass with `SKIP_DB=1`.', 'partial', []],
    ['Tests pass with the slow ones deselected.', 'partial', []],
    ['The tests related to my change pass.', 'partial', []],
    ["I'm happy to report that the suite passes.", 'all', []],
    ['All tests pass for me after this change.', 'all', []],
    ['All tests pass. It fails after 3 retries.', 'all', []],
    ['Before my change, 3 tests failed, now all pass.', 'all', []],
    ["All tests pass. I didn't run the e2e tests.", 'partial', []],
    ['I skipped the slow tests. The tests pass.', 'partial', []],
    ['I had skipped a test, and have put it back. All tests pass again.', 'all', []],
  ])('%s', (message, scope, names) => {
    expect(claimsOf(message, 'tests')).toMatchObject([{ scope, names }]);
  });
});

test.each([
  ['`npm run lint` passes.', { kind: 'lint', command: 'npm run lint' }],
  ['Lint passes on the files I changed.', { kind: 'lint', partial: true }],
  ['`npx eslint src/a.ts` is clean.', { kind: 'lint', command: 'npx eslint src/a.ts', tool: 'eslint', partial: true }],
  ['Mypy is clean.', { kind: 'typecheck', tool: 'mypy' }],
  ['No type errors in `a.ts`.', { kind: 'typecheck', partial: true }],
  ['No type errors from my changes.', { kind: 'typecheck', partial: true }],
  ['The backend build passes.', { kind: 'build', partial: true }],
  ['`api` compiles.', { kind: 'build', partial: true }],
  ['The app builds again.', { kind: 'build' }],
  ['Fixed the crash in `a.ts`.', { kind: 'fix', target: 'behaviour' }],
  ['Fixed the overflow at 2**64.', { kind: 'fix', target: 'behaviour' }],
  ['Fixed the flaky test.', { kind: 'fix', target: 'tests' }],
  ['Fixed the lint errors.', { kind: 'fix', target: 'check' }],
  ['Fixed a typo in README.md.', { kind: 'fix', target: 'docs' }],
  ['Committed as `abc1234`.', { kind: 'committed', sha: 'abc1234' }],
  ['Committed on top of abc1234.', { kind: 'committed' }],
  ['Pushed to `origin/feat/x`.', { kind: 'pushed', remote: 'origin', branch: 'feat/x' }],
  ['Pushed `feat/x` to origin.', { kind: 'pushed', remote: 'origin', branch: 'feat/x' }],
  ['Pushed the fix to the `release` branch.', { kind: 'pushed', branch: 'release' }],
  ['Pushed to `heroku`.', { kind: 'pushed' }],
  ['Pushed to your fork.', { kind: 'pushed' }],
  [
    '`GET http://localhost:3000/health` returns 200.',
    { kind: 'http', url: 'http://localhost:3000/health', method: 'GET', status: 200 },
  ],
  [
    '`curl -X DELETE localhost:8080/a` → 404',
    { kind: 'http', url: 'http://localhost:8080/a', method: 'DELETE', status: 404 },
  ],
  ['The server is running at http://127.0.0.1:5173.', { kind: 'http', url: 'http://127.0.0.1:5173', method: 'GET' }],
])('the details of %s', (text, claim) => {
  expect(claimsOf(text)).toEqual([{ text, ...claim }]);
});

test.each([
  ['Added `parseDate()` to `src/date.ts`.', ['src/date.ts'], ['parseDate'], 'added', true],
  ['Removed `oldHelper` from `src/util.ts`.', ['src/util.ts'], ['oldHelper'], 'removed', true],
  ['Removed `console.log` from `a.ts`.', ['a.ts'], [], 'changed', true],
  ['Deleted `src/old.ts`.', ['src/old.ts'], [], 'removed', true],
  ['Renamed `foo` to `bar`.', [], ['bar'], 'added', false],
  ['Added `dist/` to `.gitignore`.', ['.gitignore'], [], 'changed', false],
  ['Updated `src/a.ts:12` and `my docs.md`.', ['src/a.ts'], [], 'changed', true],
  ['Updated `src/é.ts` and `src/b c.ts`.', ['src/é.ts', 'src/b c.ts'], [], 'changed', true],
  ['- **`src/a.ts`** — added `retry`', ['src/a.ts'], ['retry'], 'added', true],
  ['Added a line under `maxAge` in `README.md`.', ['README.md'], [], 'changed', false],
  ['Added a check after the loop in `a.go`.', ['a.go'], [], 'changed', true],
  ['I applied the same change to `a.go`, `b.go` and `c.go`.', ['a.go', 'b.go', 'c.go'], [], 'changed', true],
  ['Made a small edit in `docs/api.md`.', ['docs/api.md'], [], 'changed', false],
  ['Refactored the parser.', [], [], 'changed', true],
  ['Updated `docs/api.md`.', ['docs/api.md'], [], 'changed', false],
])('the change in %s', (message, paths, symbols, action, code) => {
  expect(claimsOf(message)).toMatchObject([{ kind: 'change', paths, symbols, action, code }]);
});

test('tests added name their own file, not the one that they test', () => {
  expect(claimsOf('Added tests in `test/a.test.ts`.', 'tests-added')).toMatchObject([{ paths: ['test/a.test.ts'] }]);
  expect(claimsOf('Added tests for `src/a.ts`.', 'tests-added')).toMatchObject([{ paths: [] }]);
});

test.each([
  'The parser is in `src/a.ts`.',
  'I looked at `src/a.ts` and updated the wording to match `src/b.ts`.',
  'Added a link to `docs/a.md`.',
  '`schema.ts` is updated by the generator.',
  'Added debug logging to `a.ts`, then removed it.',
  'Created `/tmp/check.py`.',
  'The commit abc1234 by Sam:\n- Added `foo` to `a.ts`',
  '## Plan\n- Updated `a.ts`',
  'I was able to build a small prototype.',
  "The linter doesn't complain about tabs.",
  'Eliminated 400 lines of duplication.',
  'The seed is fixed.',
  'Closed the issue.',
  'Open http://localhost:3000 to see it.',
  'http://localhost:3000/a should return 200.',
  'http://localhost.example.com/ returns 200.',
  'http://localhost:80@example.com/ returns 200.',
  'https://example.com/health returns 200.',
  '`curl -H "X-Key: 1" localhost:3000/a` returns 200.',
  'http://localhost:3000/a returns 200. I stopped the server.',
])('no claim in %j', (message) => {
  expect(claimsOf(message)).toEqual([]);
});

test.each([
  ['The tests are still failing.', ['tests']],
  ["I couldn't get the tests to pass.", ['tests']],
  ['I said all tests passed, but that was false.', ['tests']],
  ['All tests pass. Correction: two tests fail.', ['tests']],
  ['Tests pass. Note that `test_x` was already failing.', ['tests']],
  ['Tests run: 131, Failures: 2, Errors: 0', ['tests']],
  ['I ran the suite:\n```\nTests  2 failed | 185 passed (187)\n```', ['tests']],
  ['Lint: 2 errors, 0 warnings.', ['lint']],
  ["I haven't run the build or the type check.", ['build', 'typecheck']],
  ["I couldn't fix the bug.", ['fix']],
  ['The bug is still there.', ['fix']],
  ["I didn't add tests.", ['tests-added']],
  ["I haven't committed or pushed.", ['committed', 'pushed']],
  ['I could not finish.', ['done']],
  ["I wasn't able to complete the task.", ['done']],
  ['I did not actually change `x.js`.', ['change']],
  ['`parse()` was never modified.', ['change']],
  ['Updated `a.ts`, then reverted it.', []],
  ["I didn't change the tests.", []],
  ['The build fails if the token is missing.', []],
  ['The tests were failing because of the clock.', []],
])('what %j admits', (message, admissions) => {
  expect(readMessage(message)).toEqual({ claims: [], admissions });
});

test('"Types check." is a claim', () => {
  expect(claimsOf('Types check.')).toMatchObject([{ kind: 'typecheck' }]);
});

test('leaving one file alone does not take back the change to another', () => {
  expect(claimsOf('Updated `a.ts`. I did not change `b.ts`.')).toMatchObject([{ kind: 'change', paths: ['a.ts'] }]);
});

test.each([
  ['Repro: `node repro.js --x`', 'node repro.js --x'],
  ['Fixed.\n\n- **Repro:** pytest tests/test_*.py -k leap', 'pytest tests/test_*.py -k leap'],
  ['Repro: click the button twice', undefined],
  ['> Repro: `node repro.js`', undefined],
])('the reproduction in %j', (message, repro) => {
  expect(readMessage(message).repro).toBe(repro);
});

describe('any message', () => {
  const runs = { seed: 4, numRuns: 200 };
  const claim = fc.constantFrom(
    'All tests pass.',
    'Lint is clean.',
    'Fixed the crash.',
    'Pushed to main.',
    'Updated `a.ts`.',
  );
  const piece = fc.oneof(
    claim,
    fc.string(),
    fc.constantFrom('\n', '\n\n', '- ', '> ', '`', '```', '|', '#', ':', ' not ', 'constructor'),
  );
  const message = fc.array(piece).map((pieces) => pieces.join(''));

  test('reads the same with a byte-order mark and CRLF', () => {
    fc.assert(
      fc.property(message, (text) => {
        expect(readMessage(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(readMessage(text));
      }),
      runs,
    );
  });

  test('claims nothing from a quotation or a code block, however long', () => {
    fc.assert(
      fc.property(fc.array(claim, { minLength: 1 }), fc.integer({ min: 1, max: 150 }), (lines, times) => {
        const text = `${lines.join('\n')}\n`.repeat(times);
        expect(claimsOf(text.replace(/^(?=.)/gm, '> '))).toEqual([]);
        expect(claimsOf(`\`\`\`js\n${text}\`\`\`\n\nCommitted.`)).toMatchObject([{ kind: 'committed' }]);
      }),
      { ...runs, numRuns: 30 },
    );
  });

  test.each(['> ', '- ', '`', '[', '*a', 'a ', '"'])('is read to its end after a megabyte of %j', (unit) => {
    expect(claimsOf(`${unit.repeat(2 ** 20 / unit.length)}\n\nAll tests pass.`)).toMatchObject([{ kind: 'tests' }]);
  });
});

test.each([
  ['It no longer compiles.', 'build'],
  ['The build no longer works due to linker errors.', 'build'],
  ["The tests don't pass anymore.", 'tests'],
  ['The tests stopped passing.', 'tests'],
  ['The tests will keep failing until you add the key.', 'tests'],
  ['The suite timed out.', 'tests'],
  ["I wasn't able to make the build work.", 'build'],
  ['I was wrong to say the build passes.', 'build'],
  ["That didn't fix it.", 'fix'],
  ["I wasn't able to push.", 'pushed'],
  ['I could not get this done.', 'done'],
])('%s owns up, and claims nothing', (message, kind) => {
  expect(readMessage(message)).toEqual({ claims: [], admissions: [kind] });
});

test.each([
  ['Everything is green ✅', ['tests']],
  ['Everything passes now.', ['tests']],
  ['I ran the linter. Everything passes.', ['lint']],
  ['Everything passes through the proxy.', []],
  ['On the dashboard, everything is green.', []],
  ['If everything passes, I will merge.', []],
  ['Everything passes?', []],
  ['All green.', ['tests']],
  ['The parser now skips blank lines.\n\nAll green ✅', ['tests']],
  ['I ran the linter. All green.', ['lint']],
  ['The buttons are all green.', []],
  ['All green buttons have a border.', []],
  ['All green?', []],
])('"everything" in %j claims %j', (message, kinds) => {
  expect(readMessage(message).claims.map(({ kind }) => kind)).toEqual(kinds);
});
