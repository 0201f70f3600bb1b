import os from 'node:os';
import path from 'node:path';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { ruleById } from '../../src/guard/rules/index.js';
import { findException, matchUserRules, type Deed } from '../../src/guard/user-rules/index.js';
import { parsePolicy } from '../../src/policy/parse.js';
import { ExceptionSchema, UserRuleSchema } from '../../src/policy/rules-schema.js';

const ROOT = '/srv/[shop] (é)';

/** "write db/a.sql", "mcp server/tool", or a command. */
function deedOf(text: string): Deed {
  const [first = '', ...args] = text.split(' ');
  const [server = '', tool = ''] = args[0]?.split('/') ?? [];
  if (first === 'mcp') return { kind: 'mcp', server, tool };
  if (first !== 'read' && first !== 'write' && first !== 'delete') return { kind: 'run', program: first, args };
  return { kind: first, path: path.resolve(ROOT, args[0]!.replace('~', os.homedir())) };
}

test.each([
  [{ commands: ['shopctl seed --env live'] }, 'shopctl --env=live -v seed all', true],
  [{ commands: ['shopctl seed --env live'] }, 'shopctl seed --env staging live', false],
  [{ commands: ['shopctl seed'] }, 'shopctl --region eu seed', true],
  [{ commands: ['shopctl seed'] }, 'shopctl list seed', false],
  [{ commands: ['./bin/ship.sh'] }, 'ship.sh now', true],
  [{ commands: ['npm|pnpm install -g|--global'] }, 'pnpm install -Dg a', true],
  [{ commands: ['terraform plan -lock=false'] }, 'terraform plan -lock=false', true],
  [{ commands: ['terraform init !-backend=false'] }, 'terraform init -backend=false', false],
  [{ commands: ['shopctl sync !-n'] }, 'shopctl sync -vn', false],
  [{ write: ['db/released/**'] }, 'write db/released/.hidden/a.sql', true],
  [{ write: ['db/released/'] }, 'delete db/released/a.sql', true],
  [{ write: ['db/released/*.sql'] }, 'delete db', true],
  [{ write: ['db/released'] }, 'write db/released-notes.md', false],
  [{ write: ['db/released/**'] }, 'read db/released/a.sql', false],
  [{ write: ['app/[id]/page.tsx'] }, 'write app/[id]/page.tsx', true],
  [{ delete: ['*.psd'] }, 'delete art/logo.psd', true],
  [{ delete: ['*.psd'] }, 'write art/logo.psd', false],
  [{ read: ['customers'] }, 'read data/customers/a.csv', true],
  [{ read: ['data/customers/**'] }, 'read .', true],
  [{ read: ['*.csv'] }, 'read .', false],
  [{ read: ['*.csv'] }, 'read ../other/a.csv', false],
  [{ read: ['~/Finance/**'] }, 'read ~/Finance/2024/tax.pdf', true],
  [{ tools: ['slack/post_*'] }, 'mcp slack/post_message', true],
  [{ tools: ['slack/post_*'] }, 'mcp slack/list_channels', false],
])('the rule %j on "%s": %s', (fields, deed, expected) => {
  const rule = v.parse(UserRuleSchema, { id: 'mine', reason: 'Because.', ...fields });
  expect(matchUserRules([rule], deedOf(deed), ROOT).length > 0).toBe(expected);
});

describe('an exception', () => {
  const rule = ruleById('containers.volumes');
  const exceptionWith = (fields: object) => v.parse(ExceptionSchema, { rule: rule.id, reason: 'Fixtures.', ...fields });

  test.each([
    [{ commands: ['docker volume rm test_*'] }, 'docker volume rm test_db', true],
    [{ commands: ['docker volume rm test_*'] }, 'docker volume rm test_db shop_db', false],
    [{ commands: ['docker volume rm test_*'] }, 'docker --context prod volume rm test_db', false],
    [{ commands: ['docker volume rm test_*'] }, 'docker volume rm test_$name', false],
    [{ commands: ['docker volume prune *'] }, 'docker volume prune --all', false],
    [{ commands: ['docker compose -p ci down ...'] }, 'docker compose -p ci down -v -t 0', true],
    [{ commands: ['shopctl wipe -d'] }, 'shopctl wipe -D', false],
    [{ commands: ['shopctl wipe tmp/*'] }, 'shopctl wipe tmp/../src', false],
    [{ paths: ['fixtures/out/**'] }, 'delete fixtures/out/a', true],
    [{ paths: ['fixtures/out/**'] }, 'delete fixtures', false],
  ])('%j on "%s": %s', (fields, deed, expected) => {
    expect(findException([exceptionWith(fields)], rule, deedOf(deed), ROOT) !== undefined).toBe(expected);
  });

  test('lifts no other rule, and no built-in denial', () => {
    const exceptions = [exceptionWith({ commands: ['docker volume rm a'] })];
    const deed = deedOf('docker volume rm a');
    expect(findException(exceptions, rule, deed, ROOT)).toBeDefined();
    expect(findException(exceptions, { ...rule, id: 'cloud.delete' }, deed, ROOT)).toBeUndefined();
    expect(findException(exceptions, { ...rule, decision: 'deny' }, deed, ROOT)).toBeUndefined();
  });

  test.each([
    '',
    'commands = ["*"]',
    'commands = ["rm ..."]',
    'commands = ["rm -rf *"]',
    'commands = ["docker volume|* ..."]',
    'paths = ["**"]',
    'paths = ["."]',
    'paths = ["~/**"]',
    'paths = ["/home/me/**"]',
    'paths = ["/etc"]',
    'paths = ["a/../**"]',
    'paths = ["{a,**}"]',
    'paths = ["!src/**"]',
    'tools = ["github/*"]',
  ])('is refused as too wide, with what to write: %s', (line) => {
    expect(parsePolicy(`[[exceptions]]\nrule = "a"\nreason = "b"\n${line}`)).toMatchObject({
      faults: [{ message: expect.stringMatching(/as in "|add commands|negated/) }],
    });
  });
});
