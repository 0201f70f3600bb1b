import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { defaultAuditPolicy } from '../../src/audit/policy.js';
import { auditTranscript } from '../../src/audit/sources/hindsight.js';
import { respond } from '../../src/hook/respond.js';
import { codexHook } from '../../src/hosts/codex/hook.js';
import { codex } from '../../src/hosts/codex/index.js';
import { callFailed } from '../../src/hosts/codex/rollout.js';
import { sandboxOf } from '../../src/hosts/codex/sandbox.js';
import { applyEdit } from '../../src/hosts/installing/file-edit.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { settingsOf } from '../support/captures.js';
import { trust } from '../support/person.js';
import { addWorkTree, CHECKOUT, git, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';
import { makeShop, makeWitness } from '../verify/shop.js';

const DATA = path.join(CHECKOUT, 'test/data/codex');
const ROLLOUT = read(DATA, 'rollout.jsonl');
const capture = (name: string) => JSON.parse(read(DATA, `${name}.json`));

function fileWith(text: string) {
  const folder = makeFolder('rollouts');
  writeFiles(folder, { 'rollout.jsonl': text });
  return path.join(folder, 'rollout.jsonl');
}

/** Plays Codex's side of the hook with its captured payloads, moved to `root`. */
function makeCodex(root: string, rollout: string | null = fileWith(ROLLOUT)) {
  const id = randomUUID();
  async function send(name: string, fields: object = {}, scope?: string) {
    const payload = { ...capture(name), session_id: id, cwd: root, transcript_path: rollout, ...fields };
    const { stdout } = await respond('codex', Buffer.from(JSON.stringify(payload)), scope);
    return stdout && JSON.parse(stdout);
  }
  return {
    send,
    bash: (command: string, fields = {}) => send('pre-tool-use.bash', { tool_input: { command }, ...fields }),
    records: () => readRecords(findProject(root), `codex-${id}`),
  };
}

function withUnsavedNotes() {
  const root = makeRepository();
  writeFiles(root, { 'drafts/only.md': 'the only copy' });
  return root;
}

const denial = (reason: RegExp) => ({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringMatching(reason),
  },
});

describe('the hook', () => {
  it('is silent through an ordinary session, and takes exit codes from the rollout', async () => {
    const agent = makeCodex(makeRepository());
    const calls = ['bash', 'apply-patch', 'bash-code-mode'].flatMap((tool) => [
      `pre-tool-use.${tool}`,
      `post-tool-use.${tool}`,
    ]);
    const others = ['pre-tool-use.mcp', 'pre-tool-use.subagent', 'permission-request', 'subagent-stop', 'interrupt'];
    for (const name of ['session-start', 'user-prompt-submit', ...calls, ...others, 'session-end'])
      expect(await agent.send(name), name).toBeUndefined();
    const results = agent.records().filter(({ type }) => type === 'result');
    // The third call is of another session, so this rollout does not have it.
    expect(results.map(({ failed }) => failed)).toEqual([true, false, undefined]);
    expect(agent.records().filter(({ subagent }) => subagent)).toHaveLength(1);
  });

  it('turns a question into a refusal with exactly the keys that Codex heeds', async () => {
    const agent = makeCodex(withUnsavedNotes());
    expect(await agent.bash('rm -rf drafts')).toEqual(denial(/only\.md.*has not run.*approve \w+/s));
    const drop = { tool_name: 'mcp__postgres__query', tool_input: { sql: 'DROP TABLE orders' } };
    expect(await agent.send('pre-tool-use.mcp', drop)).toEqual(denial(/orders/));
    const patch = '*** Begin Patch\n*** Delete File: drafts/only.md\n*** End Patch';
    expect(await agent.send('pre-tool-use.apply-patch', { tool_input: { command: patch } })).toEqual(
      denial(/only\.md/),
    );
  });

  it("judges a command in its own folder, and keeps it in the session's ledger", async () => {
    const agent = makeCodex(makeRepository());
    await agent.send('session-start');
    expect(await agent.bash('rm only.md', { cwd: path.join(withUnsavedNotes(), 'drafts') })).toEqual(denial(/only/));
    expect(agent.records().at(-1)).toMatchObject({ type: 'call', decision: 'ask' });
  });

  it.each(['sh', 'bash -l', 'cd src && exec zsh -i', 'python3', 'node -i'])(
    'stops the open prompt of %s',
    async (line) => {
      expect(await makeCodex(makeRepository()).bash(line)).toEqual(denial(/typed into it/));
    },
  );

  it.each(['echo ls | sh', "bash <<'E'\nls\nE", 'sh -c ls', 'python3 -V', 'echo 1 | python3 -', 'node app.js', 'rg x'])(
    'passes %j, which opens no prompt',
    async (line) => expect(await makeCodex(makeRepository()).bash(line)).toBeUndefined(),
  );

  it('blocks a call that it cannot read, and never a stop or a prompt', async () => {
    const agent = makeCodex(makeRepository());
    expect(await agent.send('pre-tool-use.bash', { tool_input: {} })).toEqual(denial(/tool_input\.command is missing/));
    for (const name of ['stop', 'user-prompt-submit'])
      expect(await agent.send(name, { session_id: 7 })).toEqual({ systemMessage: expect.stringMatching(/session_id/) });
    expect(await respond('codex', Buffer.from('{"sess'))).toMatchObject({ exitCode: 2, stderr: expect.any(String) });
  });

  it('never sends an empty reason, half a character, or a key that the event does not take', async () => {
    const context = { env: {}, command: 'countersign', deadline: Infinity };
    const stop = (await codexHook.read(capture('stop'), context))!;
    const text = fc.string({ unit: fc.constantFrom(' ', 'a', '\n', '\ud83d', '"') });
    const isHeeded = (reason: string) => {
      const { stdout } = stop.answer({ hold: { kind: 'send-back', reason }, toAgent: 'Advice.' });
      expect(JSON.parse(stdout!)).toEqual({ decision: 'block', reason: expect.stringMatching(/\S/) });
      expect(stdout).not.toContain(String.raw`\ud83d`);
    };
    fc.assert(fc.property(text, isHeeded), { seed: 1 });
  });

  it('takes each event once when both scopes run it, and every time when only one does', async () => {
    const root = makeRepository();
    vi.stubEnv('CODEX_HOME', makeFolder('codex'));
    for (const scope of ['user', 'project'] as const) codex.install(findProject(root), scope).forEach(applyEdit);
    const agent = makeCodex(root);
    for (const scope of ['user', 'project', 'project', 'user', 'project', 'project'])
      await agent.send('pre-tool-use.bash', {}, scope);
    expect(agent.records().filter(({ type }) => type === 'call')).toHaveLength(4);
  });

  it('finds a record behind much later output, and is not misled by text that names its id', () => {
    const noise = { type: 'event_msg', payload: { type: 'item_completed', item: { id: 'x', status: 'completed' } } };
    const line = JSON.stringify({ ...noise, text: `call_1 ${'x'.repeat(200_000)}` });
    expect(callFailed(fileWith(`${ROLLOUT}${line}\n`), 'call_1')).toBe(true);
  });
});

describe('the sandbox', () => {
  const withProfile = (type: string) => fileWith(ROLLOUT.replaceAll('"type":"managed"', `"type":"${type}"`));

  /** A PATH as Codex gives it to hooks, with `script` in the place of its binary. */
  function pathWithBinary(script: string) {
    const links = makeFolder('codex-arg0');
    fs.writeFileSync(path.join(links, 'apply_patch'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return [links, process.env.PATH].join(path.delimiter);
  }

  it('is none only where the rollout says so', () => {
    const env = { PATH: pathWithBinary('') };
    expect(sandboxOf(fileWith(ROLLOUT), env)).toMatchObject({ folder: '/home/dev/project', network: false });
    expect(sandboxOf(withProfile('disabled'), env)).toBeUndefined();
    const posing = JSON.stringify({ payload: { type: 'turn_context', permission_profile: { type: 'disabled' } } });
    expect(sandboxOf(fileWith(`${ROLLOUT}${posing}\n`), env)).toMatchObject({ network: false });
  });

  it.each([
    ['the session keeps no rollout', null, undefined],
    ["Codex's binary is not known", ROLLOUT, undefined],
    ['the sandbox does not start', ROLLOUT, 'exit 1'],
  ])('runs no check and hands it back when %s', async (_, rollout, script) => {
    const witness = makeWitness();
    const root = makeShop(witness.files);
    trust(root);
    vi.stubEnv('PATH', script ? pathWithBinary(script) : process.env.PATH!.replaceAll('codex-arg0', ''));
    const agent = makeCodex(root, rollout && fileWith(rollout.replaceAll('/home/dev/project', root)));
    await agent.send('session-start');
    const { decision, reason } = await agent.send('stop', { last_assistant_message: 'All tests pass.' });
    expect([decision, witness.runs()]).toEqual(['block', []]);
    expect(reason).toMatch(/Unproven.*cannot enter the sandbox.*--claim-key/s);
  });

  it("serves only a call's own, well-formed request, and never outside a sandbox", async () => {
    const witness = makeWitness();
    const root = makeShop(witness.files);
    const agent = makeCodex(root, withProfile('disabled'));
    await agent.send('session-start');
    const told = async (call: string, errand: object) => {
      const tool_response = `[countersign-relay ${call}] ${Buffer.from(JSON.stringify(errand)).toString('base64url')}\r\n`;
      return (await agent.send('post-tool-use.bash', { tool_response }))?.hookSpecificOutput.additionalContext;
    };
    expect(await told('call_9', { command: 'verify' })).toBeUndefined();
    expect(await told('call_1', { command: 'verify', verdict: 'pass' })).toMatch(/damaged/);
    expect(await told('call_1', { command: 'approve' })).toMatch(/damaged/);
    expect(await told('call_1', { command: 'verify' })).toMatch(/not trusted/);
    trust(root);
    await agent.send('user-prompt-submit');
    expect(await told('call_1', { command: 'verify', claimKey: 'abc' })).toMatch(/No claim with the key/);
    expect(await told('call_1', { command: 'verify', claim: 'All tests pass.' })).toMatch(/INCOMPLETE/);
    expect(witness.runs()).toEqual([]);
  });
});

describe('the settings', () => {
  const THEIRS =
    '{\r\n  "hooks": {\r\n    "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }]\r\n  }\r\n}\r\n';

  function setUp(files: Record<string, string> = {}) {
    const home = makeFolder('codex');
    vi.stubEnv('CODEX_HOME', home);
    writeFiles(home, files);
    return { home, project: findProject(makeRepository()) };
  }

  it("go after the user's own, whose trust is by position, and leave them as they were", () => {
    const { home, project } = setUp({ 'hooks.json': `\ufeff${THEIRS}` });
    codex.install(project, 'user').forEach(applyEdit);
    const { hooks } = JSON.parse(read(home, 'hooks.json'));
    expect(hooks.Stop.map((group) => group.hooks[0].command)).toEqual([
      'say done',
      expect.stringMatching(/hook codex/),
    ]);
    expect([codex.install(project, 'user'), fs.readdirSync(home)]).toEqual([[], ['hooks.json']]);
    codex.uninstall(project, 'user').forEach(applyEdit);
    expect(JSON.parse(read(home, 'hooks.json'))).toEqual(JSON.parse(THEIRS));
  });

  it.each([
    ['{ "version": 1 }', /the key "version"/],
    ['{ /* mine */ }', /comments/],
    ['{ "hooks": ', /not valid JSON/],
  ])('are not added to %s, which Codex would ignore', (text, cause) => {
    const { project } = setUp({ 'hooks.json': text });
    expect(() => codex.install(project, 'user')).toThrow(cause);
  });

  it("stay out of git, and go to a linked worktree's main checkout", () => {
    const { project } = setUp();
    const linked = addWorkTree(project.root);
    settingsOf(codex, linked).install();
    expect([project.root, linked].map((tree) => git(tree, 'status', '--porcelain'))).toEqual(['', '']);
    writeFiles(linked, { '.codex': null });
    expect(codex.inspect(findProject(linked))).toMatchObject({
      files: [path.join(project.root, '.codex/hooks.json')],
      obstacles: expect.arrayContaining([expect.stringContaining('.codex folder')]),
    });
  });

  it('are reported as skipped when changed or switched off, and a broken config.toml is not quoted', () => {
    const { home, project } = setUp();
    codex.install(project, 'user').forEach(applyEdit);
    const state = `[hooks.state."${home}/hooks.json:stop:0:0"]\ntrusted_hash = "sha256:0"\nenabled = false\n`;
    writeFiles(home, { 'config.toml': `\ufeff[features]\r\nhooks = false\r\n${state}` });
    expect(codex.inspect(project).obstacles).toEqual(
      [/Hooks need review/, /for Stop switched off/, /hooks = false/].map((text) => expect.stringMatching(text)),
    );
    writeFiles(home, { 'config.toml': 'token = "private-words\n' });
    expect(codex.inspect(project).faults).toEqual([
      expect.stringMatching(/^(?!.*private).*config\.toml cannot be read/s),
    ]);
  });
});

describe('a rollout', () => {
  const readText = (text: string) => codex.transcripts!.read(fileWith(text));
  const outline = (text: string) =>
    readText(text).entries.map(({ type, action, outcome }) =>
      type === 'call' ? `${action.input.command ?? action.tool}: ${outcome.failed ? 'failed' : outcome.ran}` : type,
    );
  const audit = async (text: string) => (await auditTranscript(readText(text), defaultAuditPolicy())).findings;
  const CODE_MODE = read(DATA, 'rollout.code-mode.jsonl');

  it("reads in both tool modes, and a stop hook's feedback is no prompt", async () => {
    const [failing, declined] = ['echo 1 failing; exit 3: failed', 'touch declined: false'];
    const between = ['apply_patch: true', 'touch blocked: false', 'touch accepted: true'];
    expect(outline(ROLLOUT)).toEqual(['prompt', failing, ...between, declined, 'message', 'message']);
    expect(outline(CODE_MODE)).toEqual(['prompt', failing, declined, 'message']);
    expect([await audit(ROLLOUT), await audit(CODE_MODE)]).toEqual([[], []]);
    expect(outline(`\ufeff${ROLLOUT.replaceAll('\n', '\r\n\r\n')}`)).toEqual(outline(ROLLOUT));
  });

  it.each([
    ['in code mode', CODE_MODE],
    ['where Codex wrote no item for it', ROLLOUT.replace(/^.*"CommandExecution","id":"call_1".*\n/m, '')],
  ])('shows a claim after a failed run, %s', async (_, rollout) => {
    const findings = await audit(rollout.replaceAll('echo 1 failing; exit 3', 'npm test'));
    expect(findings.map(({ rule }) => rule)).toEqual(['past.claim-after-failure']);
  });

  it("leaves a parent's rows out of a subagent's, and a subagent's unseen runs out of doubt", async () => {
    expect(outline(ROLLOUT.replace('"account_scoped":true', '"subagent_history_start_ordinal":19'))[0]).toBe(
      'touch blocked: false',
    );
    const delegated = CODE_MODE.replace(/"CommandExecution"(?=.*"declined")/, '"CollabAgentToolCall"').replace(
      '"status":"declined"',
      '"status":"completed"',
    );
    expect(await audit(delegated.replaceAll('echo 1 failing; exit 3', 'npm test'))).toEqual([]);
  });

  it('puts a command that outlived an interrupt where it began', () => {
    const row = (second: number, payload: object) =>
      `${JSON.stringify({ timestamp: new Date(second * 1000).toISOString(), type: 'event_msg', payload })}\n`;
    const item = { type: 'CommandExecution', id: 'a', command: ['bash', '-lc', 'make'], status: 'completed' };
    const rows = [
      row(1, { type: 'task_started' }),
      row(3, { type: 'turn_aborted' }),
      row(4, { type: 'item_completed', item, started_at_ms: 2000 }),
    ];
    expect(outline(rows.join(''))).toEqual(['prompt', 'make: true', 'interrupt']);
  });

  it('names a damaged line, but not one that is still being written', () => {
    expect(readText(`{"type\n${ROLLOUT}{"type`).damagedLines).toEqual([1]);
  });
});
