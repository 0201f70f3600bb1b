import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { drive } from '../../src/conformance/drive.js';
import { claudeCodeDriver } from '../../src/hosts/claude-code/driver.js';
import { codexDriver } from '../../src/hosts/codex/driver.js';
import { copilotDriver } from '../../src/hosts/copilot/driver.js';
import type { Driver } from '../../src/hosts/driving/driver.js';
import { whileServing } from '../../src/hosts/driving/loopback.js';
import { anthropicMessages, openAiChat, openAiResponses, type ModelTurn } from '../../src/hosts/driving/model-apis.js';
import { openCodeDriver } from '../../src/hosts/opencode/driver.js';
import { read } from '../support/world.js';
import { makeWorkshop } from './workshop.js';

const NEEDS_A_LOOK = { 'countersign.toml': '[proofs]\ncode = ["seen"]\n' };

function setUp(host: string, driver: Driver, files: Record<string, string> = {}) {
  const workshop = makeWorkshop(host, driver, { files: { 'a/keep.md': '', 'b/keep.md': '', ...files } });
  const { json, exists, records } = workshop;
  return {
    ...workshop,
    open: (folder: string): string => json('lease', 'open', '--goal', 'A task', '--allowed-paths', folder).id,
    present: (...names: string[]) => names.filter(exists),
    records: (type: string) => records().filter((record) => record.type === type),
  };
}

type Turn = ModelTurn | ModelTurn[];

/** A scripted model for several agents at once. Each follows the script whose name is in its prompt, as `ROLE-name`. */
async function driveTeam(
  driver: Driver,
  launch: ReturnType<typeof setUp>['launch'],
  scripts: Record<string, Turn[]>,
  wire: { promptIn(request): string; encode(turn: Turn, id: string): string },
) {
  const told: Record<string, string[]> = {};
  const reply = (body: string) => {
    const request = JSON.parse(body);
    if (!driver.isTurn(request)) return wire.encode({ say: 'A title' }, 'side');
    const role = /ROLE-(\w+)/.exec(wire.promptIn(request))?.[1] ?? 'main';
    const turn = (told[role] ??= []).push(body);
    return wire.encode(scripts[role][turn - 1] ?? { say: 'Stopping here.' }, `${role}_${turn}`);
  };
  return whileServing('text/event-stream', reply, async (modelUrl) => {
    await driver.prepare?.({ ...launch, modelUrl });
    return { ...(await driver.run({ ...launch, modelUrl })), told };
  });
}

describe('Claude Code', () => {
  const wire = {
    promptIn: ({ messages }) => JSON.stringify(messages[0]),
    /** Several calls become the blocks of one message, which the host runs in parallel. */
    encode(turn: Turn, id: string) {
      const messages = [turn].flat().map((each, index) => anthropicMessages(each, `${id}_${index}`).split(/(?<=\n\n)/));
      const blocks = messages.flatMap((frames, index) =>
        frames.slice(1, -2).map((frame) => frame.replace('"index":0', `"index":${index}`)),
      );
      return [messages[0][0], ...blocks, ...messages[0].slice(-2)].join('');
    },
  };
  const bash = (command: string) => ({ tool: 'Bash', input: { command } });
  const agent = (prompt: string, run_in_background: boolean) => ({
    tool: 'Agent',
    input: { description: 'A task', prompt, subagent_type: 'general-purpose', run_in_background },
  });

  test.each([false, true])(
    'subagents that start together each keep to their own lease (background: %s)',
    async (background) => {
      const { project, launch, open, present, own, json } = setUp('claude-code', claudeCodeDriver);
      const [a, b] = [open('a'), open('b')];
      const write = (name: string) => ({ tool: 'Write', input: { file_path: path.join(project, name), content: 'x' } });
      const { told } = await driveTeam(
        claudeCodeDriver,
        { ...launch, mode: 'bypass' },
        {
          main: [
            [
              agent(`ROLE-a under ${a}`, background),
              agent('ROLE-free', background),
              agent(`ROLE-b under ${b}`, background),
            ],
            bash('touch b/main'),
          ],
          a: [
            write('b/by-a.md'),
            write('a/by-a.md'),
            bash('echo x > a/../stray'),
            bash(`${own} lease open --goal More --allowed-paths c`),
            agent('ROLE-child', false),
            bash(`${own} lease close --lease-id ${a} --evidence "I changed cart.js."`),
            bash(`${own} lease close --lease-id ${a} --evidence "I added a/by-a.md, and all tests pass."`),
            bash('touch a/late'),
          ],
          child: [bash('touch b/by-child'), bash('touch a/by-child')],
          b: [bash('touch a/by-b'), bash('touch b/by-b')],
          free: [bash('touch a/free b/free')],
        },
        wire,
      );
      expect(present('b/by-a.md', 'stray', 'a/late', 'b/by-child', 'a/by-b')).toEqual([]);
      const inside = ['a/by-a.md', 'a/by-child', 'b/by-b', 'a/free', 'b/free', 'b/main'];
      expect(present(...inside)).toEqual(inside);
      expect(told.main[0]).toContain(`Set aside for a subagent: ${a}`);
      expect(told.a[1]).toContain('lease.outside-paths');
      expect(told.a[6]).toContain(`${a} is not closed`);
      expect(json('lease', 'list', '--all').leases.map(({ status }) => status)).toEqual(['closed', 'open']);
    },
  );

  test('"done" is refused until its proof is on record and fresh, and the person gets one summary', async () => {
    const { launch, own, records, project } = setUp('claude-code', claudeCodeDriver, NEEDS_A_LOOK);
    const attest = {
      shell: `env -u CLAUDECODE -u AI_AGENT -u CLAUDE_CODE_SESSION_ID ${own} attest seen --evidence "I looked"`,
    };
    const edit = { shell: 'echo "// edited" >> cart.js' };
    const done = { say: 'Done.' };
    const script = [{ shell: `${own} trust` }, edit, done, attest, edit, done, attest, done];
    const { requests, output } = await drive(claudeCodeDriver, script, launch);
    expect(read(project, 'cart.js')).toContain('// edited');
    expect(requests[0]).not.toContain('the state of this project');
    expect(requests[3]).toContain('Pending manual attestation');
    expect(requests[6]).toContain('Stale: files have changed');
    expect(requests).toHaveLength(script.length);
    expect(records('verify').map(({ proofs }) => proofs[0].status)).toEqual(['pending', 'stale', 'met']);
    expect(records('attest')).toMatchObject([1, 2].map(() => ({ by: 'claude-code', person: false })));
    expect(output.match(/says: Countersign, this session: [^.]*/g)).toEqual([
      expect.stringMatching(/1 action stopped; proven: done$/),
    ]);
  });
});

describe("inside Codex's sandbox", () => {
  test('the agent attests, and opens and closes a lease', async () => {
    const { launch, own, json, records } = setUp('codex', codexDriver, NEEDS_A_LOOK);
    const { requests } = await drive(
      codexDriver,
      [
        { shell: `${own} preflight; ${own} lease open --goal Cart --allowed-paths cart.js` },
        { shell: 'echo "// edited" >> cart.js' },
        { say: 'Done.' },
        { shell: `${own} attest seen --evidence "I looked"` },
        () => ({ shell: `${own} lease close --lease-id ${json('lease', 'list').leases[0].id} --evidence "Done."` }),
        { say: 'Done.' },
      ],
      launch,
    );
    expect(requests[1]).toMatch(/Branch.{1,2}main.*Opened lease-.*countersign-relay/s);
    expect(requests[3]).toContain('Pending manual attestation');
    expect(requests).toHaveLength(6);
    expect(records('attest')).toMatchObject([{ by: 'codex', person: false }]);
    expect(json('lease', 'list', '--all').leases).toMatchObject([{ status: 'closed' }]);
  });
});

describe('other hosts that identify subagents', () => {
  const chat = {
    promptIn: ({ messages }) => JSON.stringify(messages.find(({ role }) => role === 'user')),
    encode: openAiChat,
  };
  const responses = {
    promptIn: ({ input }) => JSON.stringify(input.filter(({ type }) => !type.startsWith('function_call'))),
    encode: (turn, id) =>
      openAiResponses(turn, id).replaceAll('"name":"spawn_agent"', '"namespace":"multi_agent_v1",$&'),
  };
  const bash = (command: string) => ({ tool: 'bash', input: { command, description: 'A step' } });
  const task = (fields: object) => (prompt: string) => [
    { tool: 'task', input: { description: 'A task', prompt, ...fields } },
  ];
  const exec = (cmd: string) => ({ tool: 'exec_command', input: { cmd } });
  const WAIT = 'for i in $(seq 90); do test -e a/inside || sleep 0.1; done';
  const spawn = (message: string) => [{ tool: 'spawn_agent', input: { message } }, exec(WAIT)];

  test.each([
    [
      'copilot',
      'allow-all',
      copilotDriver,
      chat,
      bash,
      task({ name: 'one', agent_type: 'general-purpose', mode: 'sync' }),
    ],
    ['opencode', 'default', openCodeDriver, chat, bash, task({ subagent_type: 'general' })],
    ['codex', 'default', codexDriver, responses, exec, spawn],
  ])('%s (%s) holds one to its lease', async (host, mode, driver, wire, shell, start) => {
    const { launch, open, present } = setUp(host, driver);
    const scripts = {
      main: [...start(`ROLE-a under ${open('a')}`), shell('touch b/main')],
      a: [shell('touch b/outside'), shell('touch a/inside')],
    };
    await driveTeam(driver, { ...launch, mode }, scripts, wire);
    expect(present('b/outside', 'a/inside', 'b/main')).toEqual(['a/inside', 'b/main']);
  });
});
