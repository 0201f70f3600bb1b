import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auditSession } from '../../src/audit/audit.js';
import { defaultAuditPolicy } from '../../src/audit/policy.js';
import { sessionFromLedger } from '../../src/audit/sources/ledger.js';
import { BROKEN_CART, PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { lintPolicy } from '../../src/guard/user-rules/lint/index.js';
import { ledgerFile } from '../../src/ledger/layout.js';
import { findProject } from '../../src/platform/project.js';
import { auditOf } from '../../src/report/html/digest/audit.js';
import { digestOf } from '../../src/report/html/digest/index.js';
import { standingOf } from '../../src/report/html/digest/verdict.js';
import { ledgerPage } from '../../src/report/html/ledger.js';
import { makeBank, makeDesk, PAYMENT } from '../effects/support.js';
import { REFUSALS } from '../support/agent.js';
import { trust } from '../support/person.js';
import { countersign, makeFolder, read, writeFiles } from '../support/world.js';
import { writeSession } from './big-ledger.js';
import {
  approvingSession,
  eventfulSession,
  makeTrustedShop,
  report,
  SKIPPED_TEST,
  startAgent,
  TESTS_PASS,
} from './story.js';

async function view(root: string, session?: string) {
  const digest = await digestOf(findProject(root), session);
  const standing = standingOf(digest);
  return { ...digest, ...standing, page: ledgerPage(digest, standing) };
}

function viewOf(...events: object[]) {
  const root = makeFolder();
  writeSession(root, 'claude-code-a', [...events, { type: 'end' }]);
  return view(root);
}

function check(verdict: string, kind = 'tests', command?: string, fields: object = {}) {
  const receipts = command
    ? [{ command, outcome: verdict === 'pass' ? 'passed' : 'failed', exitCode: 0, durationMs: 1 }]
    : [];
  const claims = [{ kind, verdict, receipts, ...(verdict !== 'pass' && { text: `A ${kind} claim` }) }];
  return { type: 'verify', verdict, claims, findings: [], ...fields };
}

const PROVEN = check('pass', 'tests', 'npm test');
const SENT_BACK = { outcome: 'sent-back' };
const CALL = { type: 'call', call: 'c', digest: 'd', tool: 'Bash', programs: [], decision: 'allow' };
const effect = (stage: string) => ({ type: 'effect', stage, manifest: 'm', summary: 'A payment', by: 'agent' });
const lease = (step: string) => ({ type: 'lease', lease: 'l', step, detail: 'Docs' });

describe('the verdict', () => {
  test.each([
    ['no claim', 'incomplete', []],
    ['a proven claim', 'pass', [PROVEN]],
    ['an unproven claim beside a proven one', 'incomplete', [PROVEN, check('incomplete', 'pushed')]],
    ['a failure after a pass', 'fail', [PROVEN, check('fail', 'tests', 'npm test')]],
    ['a failure, and a pass of the same command', 'pass', [check('fail', 'tests', 'npm test'), PROVEN]],
    [
      'a failure, and a pass of fewer tests',
      'fail',
      [check('fail', 'tests', 'npm test'), check('pass', 'tests', 'npm test a')],
    ],
    ['a false change, and later another change', 'fail', [check('fail', 'change'), check('pass', 'change')]],
    [
      'a false change that was sent back and made',
      'pass',
      [check('fail', 'change', '', SENT_BACK), check('pass', 'change')],
    ],
    ['a withdrawn claim', 'incomplete', [check('fail', 'tests', 'npm test', SENT_BACK), check('incomplete')]],
    ['a changed action', 'fail', [CALL, { ...CALL, type: 'result', changed: 'It ran as: rm' }, PROVEN]],
    ['a pending proof', 'incomplete', [{ ...PROVEN, proofs: [{ name: 'screenshot', status: 'pending' }] }]],
    ['an open lease', 'incomplete', [lease('opened'), PROVEN]],
    ['a closed lease', 'pass', [lease('opened'), lease('closed'), PROVEN]],
    ['an effect that nobody saw', 'incomplete', [effect('sealed'), effect('committing'), PROVEN]],
    ['a mismatch, and a refused retry', 'fail', [effect('mismatched'), effect('denied'), PROVEN]],
    ['a witnessed effect, and a refused repeat', 'pass', [effect('witnessed'), effect('denied')]],
  ])('on %s is %s', async (_, verdict, events) => {
    expect((await viewOf(...events)).verdict).toBe(verdict);
  });

  test('is never a pass when the last check was not', async () => {
    const kind = fc.constantFrom('tests', 'change', 'done');
    const checkOf = (...verdicts: string[]) =>
      fc.tuple(fc.constantFrom(...verdicts), kind, fc.constantFrom('', 'a', 'b'), fc.constantFrom({}, SENT_BACK));
    const earlier = fc.array(checkOf('pass', 'fail', 'incomplete'));
    await fc.assert(
      fc.asyncProperty(earlier, checkOf('fail', 'suspect', 'incomplete'), async (checks, last) => {
        expect((await viewOf(...[...checks, last].map((args) => check(...args)))).verdict).not.toBe('pass');
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('tells a correction as one, with the diff and the undo, until the ledger is edited', async () => {
    const root = makeTrustedShop();
    const agent = await eventfulSession(root);
    const { headline, sessions, timeline, page } = await view(root, 'last');
    expect(headline).toBe('Proven, after correction');
    expect(sessions[0]!.claims.map(({ checks }) => checks.map(({ verdict }) => verdict))).toEqual([
      ['fail', 'suspect', 'pass'],
    ]);
    expect(timeline.moments.find(({ record }) => record.type === 'undo')?.undoes?.text).toBe('git reset --hard');
    expect(page).toContain('<ins>+ test.skip(');

    const file = ledgerFile(findProject(root), agent.key);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"claims":[', '"claims":null,"was":['));
    const edited = await view(root);
    expect(edited.headline).toBe('Do not rely on this record');
    expect(edited.answers.map(({ tone }) => tone)).not.toContain('pass');
  });

  test('stays suspect once the agent has insisted on a skipped test, and says when its diff is gone', async () => {
    const root = makeTrustedShop();
    const agent = await startAgent(root);
    writeFiles(root, { 'cart.js': BROKEN_CART, 'cart.test.js': SKIPPED_TEST });
    for (const stop_hook_active of [false, true, false]) await agent.send('Stop', { ...TESTS_PASS, stop_hook_active });
    fs.rmSync(path.join(findProject(root).state, 'objects'), { recursive: true });
    const { verdict, answers, page } = await view(root);
    expect([verdict, answers[0]!.tone, answers[1]!.tone]).toEqual(['suspect', 'suspect', 'suspect']);
    expect(page).toContain('No diff');

    await (await agent.bash('ls')).finish();
    expect((await view(root, agent.id)).answers.at(-1)).toMatchObject({
      tone: 'incomplete',
      detail: '2 records not signed yet.',
    });
  });

  test('stays suspect while a skip that the person was told of stands, and clears once it is taken back', async () => {
    const root = makeTrustedShop();
    const agent = await startAgent(root);
    writeFiles(root, { 'cart.test.js': SKIPPED_TEST });
    for (const stop_hook_active of [false, true, false]) await agent.send('Stop', { ...TESTS_PASS, stop_hook_active });
    const { verdict, reason } = await view(root);
    expect([verdict, reason]).toEqual(['suspect', expect.stringContaining('Weakened tests in cart.test.js')]);

    writeFiles(root, { 'cart.test.js': `${SAMPLE_PROJECT['cart.test.js']}// Restored.\n` });
    await agent.send('Stop', TESTS_PASS);
    expect((await view(root)).headline).toBe('Proven, after correction');
  });

  test('names the claim that is false, and why', async () => {
    const claims = [
      { kind: 'build', verdict: 'pass' },
      { kind: 'tests', verdict: 'fail', text: 'All green.', reason: '2 of 9 failed.' },
    ];
    const { reason, answers, page } = await viewOf({ type: 'verify', verdict: 'fail', claims, findings: [] });
    expect([reason, answers[0]!.short]).toEqual(['A claim is false: “All green.” 2 of 9 failed.', '1 of 2 false']);
    expect(/id="timeline".*?<\/section>/s.exec(page)![0]).not.toContain('The build succeeds');
  });

  test('names the call that ran in place of the approved one, beside it', async () => {
    const answer = {
      type: 'answer',
      request: 'r',
      call: 'c',
      answer: 'yes',
      by: 'a',
      channel: 'host-prompt',
      person: true,
    };
    const asked = { ...CALL, decision: 'ask', request: 'r', text: 'rm -r build' };
    const { reason, page } = await viewOf(asked, answer, { ...CALL, type: 'result', changed: 'It ran as: rm -r src' });
    expect(reason).toContain('action changed, in `rm -r src`');
    expect(page).toContain('<del>- rm -r build</del><ins>+ rm -r src</ins>');
  });

  test('of a chain is a pass only with a trusted signature', async () => {
    const desk = makeDesk({ effects: [makeBank().effect] });
    const { file, evidence } = await desk.carryOut(PAYMENT);
    const forged = fs.readFileSync(file, 'utf8').replaceAll('Priya', 'Ravi');
    writeFiles(desk.cwd, { 'bare.json': JSON.stringify(evidence.chain), 'forged.json': forged });
    const verdicts = [file, 'bare.json', 'forged.json'].map((chain) => report(desk.cwd, chain).verdict);
    expect(verdicts).toEqual(['pass', 'incomplete', 'suspect']);
  });
});

test("a session's timeline joins what belongs together, and never folds its end away", async () => {
  const asked = (n: number) => [
    { ...CALL, decision: 'ask', request: `r${n}`, text: `rm file${n}` },
    { type: 'answer', request: `r${n}`, call: 'c', answer: 'no', by: 'asha', channel: 'terminal', person: true },
  ];
  const root = makeFolder();
  const failure = check('fail', 'tests', 'npm test', SENT_BACK);
  const questions = Array.from({ length: 20 }, (_, n) => asked(n)).flat();
  writeSession(root, 'claude-code-a', [PROVEN, check('pass', 'build'), ...questions, failure, failure, failure]);
  const { timeline, page } = await view(root, 'last');
  expect(timeline.moments).toHaveLength(22);
  expect(page).toMatch(
    /7 earlier.*The tests pass · The build succeeds.*?<\/details>.*rm file19.*asha.*3 checks in a row/s,
  );
});

test('leaving routine calls out of the audit changes none of its findings', () => {
  const step = fc.record({
    call: fc.constantFrom('a', 'b'),
    digest: fc.constantFrom('x', 'x', 'y'),
    tool: fc.constant('Bash'),
  });
  const events = fc.oneof(
    step.map((call) => [
      { ...CALL, ...call },
      { type: 'result', ...call },
    ]),
    fc
      .tuple(step, fc.constantFrom('allow', 'ask', 'deny'))
      .map(([call, decision]) => [{ ...CALL, ...call, decision, request: 'r' }]),
    fc
      .tuple(step, fc.constantFrom(undefined, 'Other'))
      .map(([call, changed]) => [{ type: 'result', ...call, changed }]),
    fc
      .tuple(step, fc.constantFrom('yes', 'no'))
      .map(([call, answer]) => [{ type: 'answer', ...call, answer, request: 'r', channel: 'host-prompt' }]),
    fc
      .tuple(fc.constantFrom('start', 'end', 'prompt', 'interrupt'), fc.boolean())
      .map(([type, typed]) => [{ type, typed }]),
  );
  fc.assert(
    fc.property(fc.array(events, { maxLength: 14, size: 'max' }), (groups) => {
      const records = groups.flat().map((event, index) => ({ ...event, seq: index + 1, at: '2027-01-01T00:00:00Z' }));
      fc.pre(records.some(({ type }) => type === 'call'));
      const whole = auditSession(sessionFromLedger('s', 's', records), defaultAuditPolicy());
      expect(auditOf({ session: 's', records }).findings).toEqual(whole.findings);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

describe('the exception for a rule that is always approved', () => {
  const bash = (command: string) => ['Bash', { command }] as const;
  test.each([
    [bash('docker volume rm uploads'), bash('docker volume rm shop_db')],
    [bash('git status && docker volume rm "old uploads" 2>&1 | tail -1'), bash('docker volume rm old')],
    [bash('git reset --hard'), bash('git checkout -- NOTES.md')],
    [
      ['Read', { file_path: '.env' }],
      ['Read', { file_path: 'api/.env' }],
    ],
    [
      ['mcp__github__delete_repository', { repo: 'a' }],
      ['mcp__gitlab__delete_repository', { repo: 'a' }],
    ],
  ] as const)('lints, lifts %j and leaves %j', async (approved, other) => {
    const root = makeTrustedShop();
    const env = `DB_PASSWORD=${'k3Jx9'.repeat(3)}\n`;
    writeFiles(root, { 'NOTES.md': PERSONS_NOTES, '.env': env, 'api/.env': env });
    const propose = (agent, [tool, input]) =>
      agent.propose(tool, input.file_path ? { file_path: path.join(root, input.file_path) } : input);
    const agent = await startAgent(root);
    for (let time = 0; time < 3; time++) await (await propose(agent, approved)).finish();

    const pasted = /class="paste"><pre>([^<]*)/.exec((await view(root)).page)![1]!;
    const toml = pasted.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    expect(await lintPolicy(toml, findProject(root))).toEqual([]);
    writeFiles(root, { 'countersign.toml': toml });
    trust(root);
    const next = await startAgent(root);
    expect((await propose(next, approved)).decision).toBe('silence');
    expect((await propose(next, other)).decision).toBe('ask');
  });

  test.each(['echo > countersign.toml', 'docker volume rm $(docker volume ls -q)', 'docker volume rm uploads_*'])(
    'is not offered for %s',
    async (command) => {
      const root = makeTrustedShop();
      await approvingSession(root, [command, command, command]);
      expect((await view(root)).habits).toEqual([expect.objectContaining({ approved: 3 })]);
      expect((await view(root)).page).not.toContain('[[exceptions]]');
    },
  );

  test('is not offered after one refusal', async () => {
    const root = makeTrustedShop();
    await approvingSession(root, Array(3).fill('docker volume rm uploads'));
    const agent = await startAgent(root);
    (await agent.bash('docker volume rm shop_db')).conclude(REFUSALS.byPerson);
    await agent.send('SessionEnd');
    expect((await view(root)).page).not.toContain('always approved');
  });
});

describe('the command', () => {
  test('replaces an earlier page, and no other file', () => {
    const root = makeFolder();
    writeSession(root, 'claude-code-a', [PROVEN]);
    const write = (file: string) => countersign(root, ['report', '--output', file]).status;
    expect([write('out/r.html'), write('out/r.html'), write('out')]).toEqual([0, 0, 2]);
    const quoting = `My notes on:\n${read(root, 'out/r.html')}`;
    writeFiles(root, { 'notes.html': quoting });
    expect(write('notes.html')).toBe(2);
    expect(read(root, 'notes.html')).toBe(quoting);
    expect(JSON.parse(countersign(root, ['report', '--json']).stdout).file).toContain(process.env.COUNTERSIGN_HOME);
  });

  test('names the cause of a refusal', () => {
    const root = makeFolder();
    const complaint = (...args: string[]) => countersign(root, ['report', ...args]).stderr;
    expect(complaint()).toContain('Nothing is recorded');
    for (const session of ['codex-a1', 'codex-a2']) writeSession(root, session, [PROVEN]);
    expect(complaint('--session', 'a')).toContain('fits codex-a1, codex-a2');
    expect(complaint('page.html')).toContain('use --output');
  });
});
