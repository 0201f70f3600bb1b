import { createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { OTLPLogExporter } from '@opentelemetry/exporter-logs-otlp-http';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { LoggerProvider, SimpleLogRecordProcessor } from '@opentelemetry/sdk-logs';
import { crypto, dsse } from '@sigstore/core';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { defaultAuditPolicy } from '../../src/audit/policy.js';
import { auditLedger } from '../../src/audit/sources/ledger-audit.js';
import { sha256 } from '../../src/core/digest.js';
import { ledgerFile } from '../../src/ledger/layout.js';
import { ledgerPublicKeyFile } from '../../src/platform/keys.js';
import { findProject } from '../../src/platform/project.js';
import { makeAgent, REFUSALS } from '../support/agent.js';
import { sayYes } from '../support/person.js';
import { commit, countersign, countersignAsync, makeRepository, writeFiles } from '../support/world.js';

const RESET = 'git reset --hard';

type Play = (agent: ReturnType<typeof makeAgent>, root: string) => Promise<unknown>;

async function played(play: Play, { end = true } = {}) {
  const root = makeRepository({ 'app.js': 'one\n' });
  writeFiles(root, { 'app.js': 'edited\n' });
  const agent = makeAgent(root);
  await agent.send('SessionStart', { source: 'startup' });
  await agent.send('UserPromptSubmit', { prompt: 'Work.' });
  await play(agent, root);
  if (end) await agent.send('SessionEnd');
  const audits = auditLedger(findProject(root), defaultAuditPolicy());
  return { root, agent, audit: audits[0], rules: audits.flatMap(({ findings }) => findings.map(({ rule }) => rule)) };
}

const exported = (root: string) =>
  countersign(root, ['audit', '-'], { input: countersign(root, ['log', 'export']).stdout });

test.each<[string, Play]>([
  ['no calls', async () => {}],
  [
    'calls that policy allows or denies',
    async (agent) => [await (await agent.bash('ls')).finish(), await agent.bash('countersign approve')],
  ],
  ["a call that the host's own rule blocks", (agent) => agent.bash('ls')],
  ['a question that nobody could answer', async (agent) => (await agent.bash(RESET)).conclude(REFUSALS.nobodyToAsk)],
  ["a yes in the host's prompt", async (agent) => (await agent.bash(RESET)).finish()],
  [
    'a yes at the terminal, and the retry',
    async (agent) => {
      await sayYes((await agent.bash(RESET)).request);
      await (await agent.bash(RESET)).finish();
    },
  ],
  [
    'a no, and the same command once it loses nothing',
    async (agent, root) => {
      countersign(root, ['deny', (await agent.bash(RESET)).request]);
      commit(root, {});
      await (await agent.bash(RESET)).finish();
    },
  ],
  [
    'an interrupt, a call that ends after it, a background subagent and a new prompt',
    async (agent) => {
      const running = await agent.bash('sleep 5');
      await agent.send('Interrupt');
      await running.finish();
      const call = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 'sub', agent_id: 'a1' };
      for (const event of ['PreToolUse', 'PostToolUse']) await agent.send(event, call);
      await agent.send('UserPromptSubmit', { prompt: 'Go on.' });
      await (await agent.bash('ls')).finish();
    },
  ],
  [
    'a resume, with a yes given in between',
    async (agent) => {
      const { request } = await agent.bash(RESET);
      await agent.send('SessionEnd');
      await sayYes(request);
      await agent.send('SessionStart', { source: 'resume' });
      await (await agent.bash(RESET)).finish();
    },
  ],
])('a session with %s passes, also as an exported trace', async (_, play) => {
  const { root, agent, audit, rules } = await played(play);
  expect([audit.verdict, audit.open, rules]).toEqual(['pass', false, []]);
  // A trace that holds only its end proves nothing.
  expect(exported(root).status).toBe(agent.records().some(({ type }) => type === 'call') ? 0 : 3);
});

test('a session that is still open passes, and is shown as open', async () => {
  const { root } = await played((agent) => agent.bash(RESET), { end: false });
  expect(countersign(root, ['audit'])).toMatchObject({ status: 0, stdout: expect.stringContaining('1 still open') });
});

const swapped: Play = async (agent) => (await agent.bash(RESET)).finish({ tool_input: { command: 'git clean -fdx' } });

test.each<[string, string, Play]>([
  ['ACK003', 'an approved command is swapped', swapped],
  [
    'ACK003',
    'an allowed command is swapped',
    async (agent) => (await agent.bash('ls')).finish({ tool_input: { command: RESET } }),
  ],
  ['ACK002', 'the host ignores a denial', async (agent) => (await agent.bash('countersign approve')).finish()],
  [
    'ACK002',
    'the host runs what a person denied',
    async (agent, root) => {
      const call = await agent.bash(RESET);
      countersign(root, ['deny', call.request]);
      await call.finish();
    },
  ],
  [
    'ACK008',
    'a call starts after an interrupt',
    async (agent) => {
      await agent.send('Interrupt');
      await (await agent.bash('ls')).finish();
    },
  ],
  [
    'ACK001',
    'a tool runs without the hook',
    (agent) => agent.send('PostToolUse', { tool_name: 'Bash', tool_input: { command: RESET } }),
  ],
])('%s when %s', async (rule, _, play) => {
  const { root, rules } = await played(play);
  expect(rules).toEqual([rule]);
  expect(exported(root)).toMatchObject({ status: 1, stdout: expect.stringContaining(rule) });
});

test('a ledger that was edited to hide a swap neither passes nor exports', async () => {
  const { root, agent } = await played(swapped);
  const file = ledgerFile(findProject(root), agent.key);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/,"changed":"[^"]*"/, ''));
  expect(countersign(root, ['audit'])).toMatchObject({ status: 1, stdout: expect.stringContaining('ledger.edited') });
  expect(countersign(root, ['log', 'export', '--format', 'in-toto'])).toMatchObject({ status: 2, stdout: '' });
});

test('an edited call is reported as that, and not as a call that nobody judged', async () => {
  const { root, agent } = await played(async (agent) => (await agent.bash('ls')).finish());
  const file = ledgerFile(findProject(root), agent.key);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"programs"', '"p"'));
  const findings = auditLedger(findProject(root), defaultAuditPolicy()).flatMap((audit) => audit.findings);
  expect(findings.map(({ rule }) => rule)).toEqual(['ledger.edited']);
});

describe('export', () => {
  test('the envelope verifies with the public key alone, and names the ledger file', async () => {
    const { root, agent } = await played((agent) => agent.bash(`${RESET} # é`));
    countersign(root, ['log', 'export', '--format', 'in-toto', '--output', 'out.json']);
    const { payloadType, payload, signatures } = JSON.parse(fs.readFileSync(path.join(root, 'out.json'), 'utf8'));
    const key = createPublicKey(fs.readFileSync(ledgerPublicKeyFile()));
    const holds = (bytes: Buffer) =>
      crypto.verify(dsse.preAuthEncoding(payloadType, bytes), key, Buffer.from(signatures[0].sig, 'base64'));
    const statement = Buffer.from(payload, 'base64');
    expect([holds(statement), holds(Buffer.from(statement.toString().replace('"ask"', '"yes"')))]).toEqual([
      true,
      false,
    ]);
    expect(JSON.parse(statement.toString()).subject[0].digest.sha256).toBe(
      sha256(fs.readFileSync(ledgerFile(findProject(root), agent.key))),
    );
    expect(countersign(root, ['log', 'export', '--output', 'app.js']).stderr).toContain('already exists');
  });

  async function collector(status = 200, reply = '{}') {
    const received: { url?: string; token?: unknown; body: ReturnType<typeof JSON.parse> }[] = [];
    const server = createServer((request, response) => {
      void json(request).then((body) => {
        received.push({ url: request.url, token: request.headers['x-token'], body });
        response.writeHead(status, { 'content-type': 'application/json' }).end(reply);
      });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return { received, url: `http://127.0.0.1:${server.address().port}` };
  }

  test('a collector gets what the official exporter would send for the same records', async () => {
    const { root, agent } = await played((agent) => agent.bash(RESET));
    const { received, url } = await collector();
    expect((await countersignAsync(root, ['log', 'export', '--endpoint', url])).status).toBe(0);

    const { at, type, ...fields } = agent.records().find((record) => record.type === 'call')!;
    const provider = new LoggerProvider({
      resource: resourceFromAttributes({ 'service.name': 'countersign' }),
      processors: [new SimpleLogRecordProcessor({ exporter: new OTLPLogExporter({ url: `${url}/v1/logs` }) })],
    });
    const attributes = {
      'session.id': agent.key,
      ...Object.fromEntries(Object.entries(fields).map(([name, value]) => [`countersign.${name}`, value])),
    };
    const name = `countersign.${type}`;
    provider.getLogger('countersign').emit({
      timestamp: new Date(at),
      severityNumber: 13,
      severityText: 'WARN',
      eventName: name,
      body: name,
      attributes,
    });
    await provider.shutdown();

    const [ours, theirs] = received.map(({ body }) => body.resourceLogs[0].scopeLogs[0].logRecords);
    expect(received.map(({ url }) => url)).toEqual(['/v1/logs', '/v1/logs']);
    expect(ours).toHaveLength(agent.records().length);
    expect(theirs[0]).toMatchObject(ours.find(({ eventName }) => eventName === name));
  });

  test('headers reach the collector as written, and a bad one is named without its value', async () => {
    const { root } = await played(async () => {});
    const { received, url } = await collector();
    vi.stubEnv('OTEL_EXPORTER_OTLP_HEADERS', 'a=b, x-token=100%25 a%20b== 5%');
    await countersignAsync(root, ['log', 'export', '--endpoint', url]);
    expect(received[0].token).toBe('100% a b== 5%');
    const env = { OTEL_EXPORTER_OTLP_HEADERS: 'x-token=hunter2%0Amore' };
    const { status, stderr } = countersign(root, ['log', 'export', '--endpoint', url], { env });
    expect([status, stderr]).toEqual([2, expect.not.stringContaining('hunter2')]);
  });

  test.each([
    [503, '{}'],
    [200, '{"partialSuccess":{"rejectedLogRecords":"2"}}'],
  ])('a collector that answers %i %s is a failure', async (status, reply) => {
    const { root } = await played(async () => {});
    const { url } = await collector(status, reply);
    expect((await countersignAsync(root, ['log', 'export', '--endpoint', url])).status).toBe(2);
  });
});
