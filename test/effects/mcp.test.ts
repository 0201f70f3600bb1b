import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readChain } from '../../src/effects/chains/envelope.js';
import { deskOptionsFromPolicy } from '../../src/effects/configure.js';
import { openDesk } from '../../src/effects/desk.js';
import { simulateTransfer } from '../../src/effects/executors/simulator.js';
import { sealManifest } from '../../src/effects/manifest.js';
import { proposalFrom } from '../../src/effects/mcp.js';
import { findProject } from '../../src/platform/project.js';
import { enforcedPolicy } from '../../src/policy/load.js';
import { mappedCall } from '../../src/session/mapped-call.js';
import { afterSealedCall } from '../../src/session/sealed-call.js';
import { findSession } from '../../src/session/session.js';
import { makeAgent } from '../support/agent.js';
import { skipSeconds } from '../support/clock.js';
import { trust } from '../support/person.js';
import { countersign, makeRepository, writeFiles } from '../support/world.js';
import { ASHA, asha, PAYMENT } from './support.js';

const BASE = `[[effects.approvers]]\nname = "Asha"\nkey = "${ASHA.key}"\n[effects.simulator]\nbooks = "books.jsonl"\nopening_balances = { INR = 10000000 }\n`;
const CALL = { amount: 150_000, to: 'Priya' };

function setUp(witness = 'witness = "payment.simulator"', trusted = true) {
  const mapping = `[[effects.mcp]]\nserver = "bank"\ntool = "pay"\neffect = "payment.transfer"\narguments = { amount_minor = "amount", payee = "to" }\nfixed = { currency = "INR" }\nalso_sealed = ["speed"]\nignored = ["trace"]\n${witness}\n`;
  const root = makeRepository({ 'countersign.toml': BASE + mapping });
  if (trusted) trust(root);
  const [agent, desk] = [makeAgent(root), openDesk(deskOptionsFromPolicy(root))];
  const books = path.join(root, 'books.jsonl');
  const seal = async (id: string) => desk.accept(sealManifest(await desk.manifest(id), asha.privateKey));
  const tool = 'mcp__bank__pay';
  return {
    root,
    agent,
    desk,
    tool,
    seal,
    pay: (input: object) => agent.propose(tool, input),
    serverPays: (amount_minor: number) =>
      simulateTransfer(
        { books, openingBalances: { INR: 10_000_000 } },
        { ...PAYMENT, amount_minor },
        'its own reference',
      ),
    chain: (id: string) => readChain(path.join(findProject(root).state, 'chains', `${id}.json`)).chain,
    sealed: async () => {
      const { id } = await desk.prepare(PAYMENT);
      await seal(id);
      return id;
    },
  };
}

const offered = (reason: string) => /effect seal (\w+)/.exec(reason)![1]!;

test('a mapped call waits for a seal, passes once, and is witnessed', async () => {
  const { pay, seal, serverPays, chain, desk, agent } = setUp();
  const first = await pay(CALL);
  expect(first.decision).toBe('deny');
  const id = offered(first.reason);
  await seal(id);

  const call = await pay({ ...CALL, trace: 'x' });
  expect(call.decision).toBe('silence');
  expect(chain(id).witness?.matched_expected).toBeNull();
  serverPays(150_000);
  expect(await call.finish()).toMatchObject({ toAgent: undefined, toPerson: undefined });
  expect(chain(id)).toMatchObject({
    witness: { matched_expected: true },
    effect_ref: { adapter_id: expect.stringMatching(/^mcp:/) },
  });
  expect(agent.records().filter((record) => record.grant)).toMatchObject([
    { decision: 'allow', grant: { by: 'Asha' } },
  ]);

  const repeat = await pay(CALL);
  expect(repeat.decision).toBe('deny');
  expect((await desk.manifest(offered(repeat.reason))).note).toContain(id);
});

test.each([
  [{ amount: 150_100 }, 'AT-PAY-001'],
  [{ amount: 99_000_000 }, 'AT-PAY-001'],
  [{ speed: { lane: 2 ** 60 } }, 'past 2^53'],
  [{ to: 'Ravi' }, 'AT-PAY-002'],
  [{ speed: 'instant' }, 'CS-EFF-001'],
  [{ also_to: 'Ravi' }, 'argument also_to'],
  [{ amount: 1500.5 }, 'whole number'],
])('a call with %j is denied, and the seal stays good', async (change, reason) => {
  const { pay, sealed } = setUp();
  await sealed();
  expect(await pay({ ...CALL, ...change })).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining(reason),
  });
  expect((await pay(CALL)).decision).toBe('silence');
});

test("a tool's whole path is a file of the project, unless it leads out", () => {
  const mapping = { effect: 'data.delete', arguments: { paths: 'path' }, fixed: {}, also_sealed: [], ignored: [] };
  const deleting = (file: string) => proposalFrom(mapping, { path: file }, '/shop');
  expect(deleting('/shop/exports/a.csv')).toEqual({ type: 'data.delete', paths: ['exports/a.csv'] });
  for (const file of ['/shop/exports/../../a.csv', '/shopping/a.csv'])
    expect(() => deleting(file)).toThrow('plain path');
});

test("a seal does not fit another project's server of the same name", async () => {
  const [first, second] = [setUp(''), setUp('')];
  await first.sealed();
  expect((await second.pay(CALL)).decision).toBe('deny');
  expect((await first.pay(CALL)).decision).toBe('silence');
});

test.each([
  ['my.bank', 'my_bank', 'send_money', true],
  ['my-bank', 'my', 'bank-send_money', true],
  ['my__bank', 'my', 'bank__send_money', true],
  ['bank', 'mcp', 'send_money', true],
  ['bank', 'shop', 'send_money', false],
  ['bank', 'bank', 'send_money_back', false],
])('a mapping of %s, where the host says %s and %s, holds the call: %s', (written, server, tool, isHeld) => {
  const action = { operations: [{ kind: 'mcp', server, tool, input: {} }] };
  expect(mappedCall(action, [{ server: written, tool: 'send_money' }]) !== undefined).toBe(isHeld);
});

test('parallel calls spend one seal once', async () => {
  const { pay, sealed } = setUp();
  await sealed();
  const calls = await Promise.all([1, 2, 3, 4].map(() => pay(CALL)));
  expect(calls.map(({ decision }) => decision).sort((a, b) => a.localeCompare(b))).toEqual([
    'deny',
    'deny',
    'deny',
    'silence',
  ]);
});

test('two seals for one waiting call let it through once, and block no later seal', async () => {
  const { pay, seal } = setUp('');
  for (const { reason } of [await pay(CALL), await pay(CALL)]) await seal(offered(reason));
  expect((await pay(CALL)).decision).toBe('silence');
  const again = await pay(CALL);
  expect(again.reason).toContain('CS-SEAL-005');
  await seal(offered(again.reason));
  expect((await pay(CALL)).decision).toBe('silence');
});

test('a call that failed is not offered again until the witness shows that nothing happened', async () => {
  const { pay, seal, agent, tool, serverPays, desk } = setUp();
  const first = offered((await pay(CALL)).reason);
  await seal(first);
  const call = { tool_name: tool, tool_input: CALL, tool_use_id: 'a' };
  await agent.send('PreToolUse', call);
  expect((await agent.send('PostToolUseFailure', { ...call, error: 'timeout' })).toAgent).toContain('pending');
  const early = await pay(CALL);
  expect(early.reason).toContain('may still land');
  expect(early.reason).not.toContain('effect seal');

  skipSeconds(601);
  const second = offered((await pay(CALL)).reason);
  await seal(second);
  const retry = await pay(CALL);
  serverPays(150_000);
  await retry.finish();
  expect(await desk.witness(first)).toMatchObject({ status: 'witnessed', manifest: second });
});

test('where the host does not show how a call ended, finding nothing is still pending', async () => {
  const { root, agent, pay, sealed } = setUp();
  const id = await sealed();
  await pay(CALL);
  const session = findSession(findProject(root), agent.key)!;
  expect((await afterSealedCall(session, id, undefined)).toAgent).toContain('is pending');
  expect((await afterSealedCall(session, id, false)).toAgent).toContain('is mismatched');
});

test('a server that pays another sum is reported to the person and the agent', async () => {
  const { pay, sealed, serverPays, chain } = setUp();
  const id = await sealed();
  const call = await pay(CALL);
  serverPays(999);
  expect(await call.finish()).toMatchObject({
    toPerson: expect.stringContaining('mismatched'),
    toAgent: expect.stringContaining('₹9.99'),
  });
  expect(chain(id).witness?.matched_expected).toBe(false);
});

test('without a witness the chain is unwitnessed, and a command can be one', async () => {
  const script = `const {proposal}=JSON.parse(fs.readFileSync(0));console.error('looking');console.log(JSON.stringify({found:'done',detail:proposal.payee}))`;
  for (const [witness, expected] of [
    ['', { matched_expected: null }],
    [`witness = ["node", "-e", "${script}"]`, { matched_expected: true, detail: 'Priya' }],
  ] as const) {
    const { pay, sealed, chain } = setUp(witness);
    const id = await sealed();
    await (await pay(CALL)).finish();
    expect(chain(id).witness).toMatchObject(expected);
  }
});

test('the built hook holds the call too', async () => {
  const { root, agent, tool, sealed } = setUp();
  await sealed();
  const hook = (tool_input: object) =>
    countersign(root, ['hook', 'claude-code'], {
      input: agent.payload('PreToolUse', { tool_name: tool, tool_input, tool_use_id: 'a' }),
    });
  expect(hook({ ...CALL, amount: 1 }).stdout).toContain('AT-PAY-001');
  expect(hook(CALL)).toMatchObject({ status: 0, stdout: '' });
});

test("an untrusted project's table can only refuse a tool", async () => {
  const { root, pay } = setUp('witness = ["touch", "ran"]', false);
  const { approvers, simulator, mcp } = enforcedPolicy(findProject(root)).policy.effects;
  expect({ approvers, simulator, mcp }).toMatchObject({
    approvers: [],
    simulator: undefined,
    mcp: [{ paused: true, witness: undefined }],
  });
  expect(await pay(CALL)).toMatchObject({ decision: 'deny', reason: expect.stringContaining('trust') });
  expect(fs.existsSync(path.join(root, 'ran'))).toBe(false);
});

test('after trust, an edit can neither drop a mapping nor add an approver, but it can remove one', () => {
  const { root } = setUp();
  writeFiles(root, { 'countersign.toml': BASE.replace('Asha', 'Agent') });
  expect(enforcedPolicy(findProject(root)).policy.effects).toMatchObject({
    approvers: [],
    mcp: [{ tool: 'pay', paused: false }],
  });
});
