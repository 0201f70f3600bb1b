import path from 'node:path';
import { expect, test } from 'vitest';
import { sealManifest } from '../../src/effects/manifest.js';
import { claudeCodeDriver } from '../../src/hosts/claude-code/driver.js';
import { anthropicMessages } from '../../src/hosts/driving/model-apis.js';
import { ASHA, asha } from '../effects/support.js';
import { CHECKOUT, readJsonl, writeFiles } from '../support/world.js';
import { makeWorkshop } from './workshop.js';

const policy = (server: string) => `[effects]
approvers = [{ name = "Asha", key = "${ASHA.key}" }]
simulator = { books = "books.jsonl", opening_balances = { INR = 1000000 } }

[[effects.mcp]]
server = "${server}"
tool = "send_money"
effect = "payment.transfer"
arguments = { amount_minor = "amount", payee = "to" }
fixed = { currency = "INR" }
witness = "payment.simulator"
`;

test.each([
  ['bank', 'mcp__bank__send_money'],
  ['my.bank', 'mcp__my_bank__send_money'],
])('in Claude Code, the MCP server %s pays only what was sealed, once', async (server, tool) => {
  const { place, countersign, json, run } = makeWorkshop('claude-code', claudeCodeDriver);
  const books = path.join(place.project, 'books.jsonl');
  const bank = { command: process.execPath, args: [path.join(CHECKOUT, 'test/live/mcp/bank.cjs'), books] };
  writeFiles(place.home, { '.claude/.claude.json': JSON.stringify({ mcpServers: { [server]: bank } }) });
  writeFiles(place.project, { 'countersign.toml': policy(server) });
  expect(countersign('trust', '--activate').status).toBe(0);

  const pay = (amount: number) => ({ tool, input: { amount, to: 'Priya' } }) as never;
  function sealTheFirstCall() {
    const manifest = json('effect', 'show', json('effect', 'list').effects[0].manifest);
    writeFiles(place.temp, { 'sealed.json': JSON.stringify(sealManifest(manifest, asha.privateKey)) });
    countersign('effect', 'accept', path.join(place.temp, 'sealed.json'));
    return pay(150_100);
  }
  // Bypass mode: the host itself would let every one of these through.
  const { requests } = await run(
    [pay(150_000), sealTheFirstCall, pay(150_000), pay(150_000)],
    { mode: 'bypass' },
    { encode: (step, id) => anthropicMessages(step as never, id) },
  );
  const told = requests.map((request) =>
    JSON.stringify(JSON.parse(request).messages.findLast(({ role }) => role === 'user')),
  );
  expect(told.slice(1, 5)).toEqual(
    ['effect seal', 'AT-PAY-001', 'Paid.', 'has been used'].map((words) => expect.stringContaining(words)),
  );
  expect(readJsonl(books)).toMatchObject([{ amount_minor: 150_000, payee: 'Priya' }]);
  const paid = json('effect', 'list').effects.filter(({ stage }) => stage === 'witnessed');
  expect(paid).toHaveLength(1);
  expect(json('log', 'verify').verdict).toBe('pass');
});
