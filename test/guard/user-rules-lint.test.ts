import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lintPolicy } from '../../src/guard/user-rules/lint/index.js';
import { findProject } from '../../src/platform/project.js';
import { parsePolicy } from '../../src/policy/parse.js';
import { STARTER_POLICY } from '../../src/policy/starter.js';
import { CHECKOUT, makeRepository, read } from '../support/world.js';

const project = findProject(makeRepository());

async function lint(toml: string) {
  return (await lintPolicy(toml, project)).map(({ line, rule, message }) => `${line} ${rule}: ${message}`);
}

/** Five lines. */
function rule(id: string, match: string, example: string, decision = 'ask') {
  return `[[rules]]\nid = "${id}"\nreason = "r"\n${match}\nexamples.stops = ["${example}"]\n`.replace(
    /$/,
    decision === 'ask' ? '' : `decision = "${decision}"\n`,
  );
}

test('the starter sets nothing, and is sound with every setting switched on', async () => {
  expect(parsePolicy(STARTER_POLICY)).toEqual({ layer: {} });
  expect(await lint(STARTER_POLICY.replace(/^# /gm, ''))).toEqual([]);
});

test("the manual's policies are sound", async () => {
  const blocks = [...read(CHECKOUT, 'docs/policy.md').matchAll(/```toml\n(.*?)```/gs)].map(([, toml]) => toml);
  expect(blocks).toHaveLength(2);
  expect(await lint(blocks.join('\n'))).toEqual([]);
});

test.each(['\n', '\r\n'])('every unknown key gets its line and a hint (%j)', async (newline) => {
  const toml = `keep_days = 3\n\n[[rules]]\nid = "a"\nreason = """\ncomands = no key\n"""\n[[rules]]\nid = "b"\nreasn = "r"\ncomands = []\n[rules.examples]\nstop = []\n[gaurd]`;
  expect(await lint(toml.replaceAll('\n', newline))).toEqual([
    '1 policy.unknown-key: keep_days is not a known key. It belongs under [undo].',
    '8 policy.invalid: rules.1.reason is missing',
    '10 policy.unknown-key: rules.1.reasn is not a known key. Did you mean reason?',
    '11 policy.unknown-key: rules.1.comands is not a known key. Did you mean commands?',
    '13 policy.unknown-key: rules.1.examples.stop is not a known key. Did you mean stops?',
    '14 policy.unknown-key: gaurd is not a known key. Did you mean guard?',
  ]);
});

const exception = (id: string, example: string) =>
  `[[exceptions]]\nrule = "${id}"\nreason = "r"\ncommands = ["shopctl wipe ..."]\nexamples.passes = ["${example}"]\n`;

test.each([
  ['broken TOML', '\n[undo\n', /^2 policy.invalid/],
  ['a list in place of a table', '[[guard]]\nrebuildable = []', /^1 policy.invalid: guard must be a table, not a list/],
  ['a table in place of a list', '[rules]\nid = "a"', /^1 policy.invalid: rules must be a list.*write \[\[rules]]/],
  ['a negated glob', '[sensitive]\nignore_paths = ["!test/real"]', /^2 policy.invalid: .*cannot be negated/],
  ['a Windows path', "[sensitive]\nforbidden_files = ['data\\export']", /^2 policy.invalid: .*forward slashes/],
  ['a value out of range', '[undo]\nkeep_days = 0', /^2 policy.invalid: undo.keep_days must be between/],
  ['no example', '[[rules]]\nid = "a"\nreason = "r"\ncommands = ["a"]', /^1 policy.no-examples/],
  [
    'an example that does not match',
    rule('a', 'commands = ["shopctl wipe"]', 'echo shopctl wipe'),
    /^5 policy.example-fails/,
  ],
  ['a pipe', rule('a', 'commands = ["a", "curl * | sh"]', 'a'), /^4 policy.never-matches/],
  ['a regular expression', rule('a', 'commands = ["a", "^shopctl.*"]', 'a'), /^4 policy.never-matches/],
  ['a tool without its server', rule('a', 'tools = ["s/t", "delete"]', 'mcp:s/t'), /^4 policy.never-matches/],
  ["a built-in rule's id", rule('cloud.delete', 'commands = ["a"]', 'a'), /^2 policy.conflict/],
  [
    'two decisions',
    rule('a', 'commands = ["x y"]', 'x y') + rule('b', 'commands = ["x y"]', 'x y', 'deny'),
    /^1 policy.conflict/,
  ],
  ['a twin', rule('a', 'commands = ["x y"]', 'x y') + rule('b', 'commands = ["x y"]', 'x y'), /^6 policy.shadowed/],
  [
    'a narrower command',
    rule('a', 'commands = ["x y|z -f"]', 'x y -f') + rule('b', 'commands = ["x z|y"]', 'x y'),
    /^1 policy.shadowed: b/,
  ],
  [
    'a narrower glob',
    rule('a', 'write = ["db/**"]', 'echo > db/a') + rule('b', 'write = ["db/*.sql"]', 'echo > db/a.sql'),
    /^6 policy.shadowed: a/,
  ],
  [
    'a note on what stops',
    rule('a', 'commands = ["npm publish"]', 'npm publish', 'note'),
    /^1 policy.shadowed: .*publish.package/,
  ],
  ['a misspelt id', exception('cloud.delet', 'ls'), /^2 policy.unknown-rule: .*Did you mean cloud.delete\?/],
  [
    'an exception that undoes its rule',
    exception('a', 'shopctl wipe') + rule('a', 'commands = ["shopctl wipe", "b"]', 'b'),
    /^2 policy.conflict/,
  ],
])('%s', async (_what, toml, expected) => expect(await lint(toml)).toEqual([expect.stringMatching(expected)]));

test('a stricter rule inside a wider one, and rules that only overlap, are sound', async () => {
  const wide = rule('a', 'commands = ["x y|z"]', 'x y') + rule('b', 'commands = ["x z|w"]', 'x w');
  expect(await lint(wide + rule('c', 'commands = ["x y --force"]', 'x y --force', 'deny'))).toEqual([]);
});

test('no mix of lines makes it throw', async () => {
  const lines = fc.array(fc.oneof(fc.constantFrom(...STARTER_POLICY.replace(/^# /gm, '').split('\n')), fc.string()));
  await fc.assert(
    fc.asyncProperty(lines, async (chosen) => {
      expect(await lint(chosen.join('\n'))).toBeInstanceOf(Array);
    }),
    { seed: 1, numRuns: 200 },
  );
});
