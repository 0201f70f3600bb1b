import { expect, test } from 'vitest';
import { countersign, makeRepository, read, writeFiles } from '../support/world.js';

const OWN_RULE = '[[rules]]\nid = "mine"\nreason = "No \\u001b[2J seeding."\ncommands = ["shopctl seed"]\n';

test('policy init writes at the top of the project, once', () => {
  const root = makeRepository({ 'src/a.js': '' });
  expect(countersign(`${root}/src`, ['policy', 'init']).status).toBe(0);
  expect(read(root, 'countersign.toml')).toContain('[[exceptions]]');
  writeFiles(root, { 'countersign.toml': OWN_RULE });
  expect(countersign(root, ['policy', 'init'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('already exists'),
  });
  expect(read(root, 'countersign.toml')).toBe(OWN_RULE);
});

test('policy lint reports as JSON and SARIF, with a byte-order mark and CRLF', () => {
  const root = makeRepository({ 'countersign.toml': '\ufeff[undo]\r\n\r\nkeep_day = 3\r\n' });
  const { status, stdout } = countersign(root, ['policy', 'lint', '--json', '--sarif', 'out.sarif']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { rule: 'policy.unknown-key', file: 'countersign.toml', line: 3 },
  ]);
  expect(JSON.parse(read(root, 'out.sarif')).runs[0].results[0].ruleId).toBe('policy.unknown-key');
  expect(countersign(root, ['policy', 'lint', 'missing.toml']).status).toBe(2);
});

test("rules and explain cover the product's rules and the user's", () => {
  const root = makeRepository({ 'countersign.toml': OWN_RULE });
  const ids = JSON.parse(countersign(root, ['rules', '--json']).stdout).rules.map(({ id }: { id: string }) => id);
  expect(ids).toEqual(expect.arrayContaining(['mine', 'database.drop', 'secrets.private-key', 'policy.shadowed']));
  expect(countersign(root, ['rules', 'wrangler']).stdout).toContain('deploy.remove');
  expect(countersign(root, ['explain', 'mine']).stdout).toContain('No \\u001b[2J seeding.');
  expect(countersign(root, ['explain', 'database.drp'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean database.drop?'),
  });
});
