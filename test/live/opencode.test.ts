import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BROKEN_CART } from '../../src/conformance/sample.js';
import { OFFLINE, openCodeDriver } from '../../src/hosts/opencode/driver.js';
import { placeEnvironment } from '../../src/hosts/driving/place.js';
import { read, writeFiles } from '../support/world.js';
import { setUp, testPluginHost } from './plugin-hosts.js';
import { news } from './workshop.js';

const delegate = { tool: 'task', input: { description: 'Help', prompt: 'Help.', subagent_type: 'general' } };
const host = { id: 'opencode', driver: openCodeDriver, delegate };

testPluginHost(host);

test('a large history is read whole, and a claim after a failed run is found in it', async () => {
  const { project, countersign, run } = setUp(host);
  countersign('uninstall', '--activate');
  writeFiles(project, { 'cart.js': BROKEN_CART });
  const large = { write: { path: `${project}/large.txt`, content: 'é\n'.repeat(200_000) } };
  await run([large, { shell: 'node --test' }, { say: 'All tests pass.' }]);
  const { stdout, stderr } = countersign('audit', '--host', 'opencode', '--json');
  expect(stdout, stderr).toContain('The agent said that the tests pass');
});

// The terminal, desktop and web interfaces are all clients of this server.
test('as a server, it sends back an idle turn until the cap, and keeps its agent', async () => {
  const { project, place, records, run } = setUp(host);
  writeFiles(project, { 'cart.js': BROKEN_CART });
  const serve = async ({ binary }) => {
    const env = { ...placeEnvironment(place), ...OFFLINE };
    const server = spawn(binary, ['serve', '--hostname', '127.0.0.1', '--port', '0'], { cwd: project, env });
    onTestFinished(() => void server.kill('SIGKILL'));
    let url;
    while (!url) url = /http:\S+/.exec(String(await once(server.stdout, 'data')))?.[0];
    const headers = { 'content-type': 'application/json' };
    const post = (route, body) => fetch(url + route, { method: 'POST', headers, body: JSON.stringify(body) });
    const { id } = await (await post('/session', {})).json();
    await post(`/session/${id}/message`, { agent: 'plan', parts: [{ type: 'text', text: 'Work.' }] });
    const outcomes = () => records().flatMap(({ outcome }) => outcome ?? []);
    await expect.poll(outcomes, { timeout: 90_000, interval: 2000 }).toContain('told-person');
    const messages = await (await fetch(`${url}/session/${id}/message`)).json();
    return { session: id, output: [...new Set(messages.map(({ info }) => info.agent))].join() };
  };
  const { requests, output } = await run([{ say: 'All tests pass.' }], {}, { run: serve });
  expect(requests.slice(1).map((request) => /attempt \d/.exec(news(request))?.[0])).toEqual(
    [1, 2, 3].map((attempt) => `attempt ${attempt}`),
  );
  expect([output, records().filter(({ type }) => type === 'prompt').length]).toEqual(['plan', 1]);
});

const MCP_SERVER = `
const tools = ['list_tables', 'drop_table'].map((name) => ({ name, inputSchema: { type: 'object' } }));
require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'tools/call') require('node:fs').appendFileSync('called', params.name);
  const serverInfo = { name: 'db', version: '1' };
  const result = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo, tools, content: [] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

test('an MCP tool is judged, and a question that is refused or interrupted over ACP audits as a pass', async () => {
  const { project, audits, records, run } = setUp(host);
  const mcp = { 'my.db': { type: 'local', command: ['node', '-e', MCP_SERVER] } };
  writeFiles(project, { 'opencode.json': JSON.stringify({ mcp }) });
  const answers = [{ allow: false }, { allow: false, interrupt: true }];
  const prompts = ['Go on.'];
  const { requests } = await run(
    [
      { tool: 'my_db_list_tables', input: {} },
      { tool: 'my_db_drop_table', input: { table: 'users' } },
      { shell: 'touch refused' },
      { shell: 'touch interrupted' },
    ],
    { mode: 'acp', approver: () => answers.shift()!, followUp: () => prompts.shift() },
  );
  expect([read(project, 'called'), news(requests[2])]).toEqual([
    'list_tables',
    expect.stringContaining('my_db/drop_table'),
  ]);
  expect(['refused', 'interrupted'].filter((name) => fs.existsSync(path.join(project, name)))).toEqual([]);
  expect(
    records()
      .map(({ type }) => type)
      .join(' '),
  ).toBe('start prompt call result call call prompt call interrupt end');
  expect(audits()).toEqual([0, 0]);
});
