import { describe, expect, test } from 'vitest';
import { findProject } from '../../src/platform/project.js';
import { callerOf } from '../../src/session/caller.js';
import { staleInHandoff } from '../../src/session/handover/handoff-file.js';
import { preflight } from '../../src/session/handover/preflight.js';
import { openLease } from '../../src/session/leases/open.js';
import { findSession } from '../../src/session/session.js';
import { makeAgent, REFUSALS } from '../support/agent.js';
import { useBasicPath } from '../support/path.js';
import { sayYes, trust } from '../support/person.js';
import { commit, countersign, git, makeFolder, makeRepository, writeFiles } from '../support/world.js';
import { BROKEN, GOOD, makeShop } from '../verify/shop.js';

useBasicPath();

const preflightOf = (root: string) => preflight(callerOf(findProject(root), undefined));

async function begin(root: string) {
  const agent = makeAgent(root);
  const { toAgent } = await agent.send('SessionStart', { source: 'startup' });
  const stop = (message = 'Here it is.', more = {}) => agent.send('Stop', { last_assistant_message: message, ...more });
  return { agent, briefing: toAgent, stop };
}

describe('the start', () => {
  test('is silent about a branch, uncommitted work, and claims that an untrusted project left unproven', async () => {
    const root = makeShop();
    const { agent, stop } = await begin(root);
    await agent.write('src/add.js', BROKEN);
    expect((await stop('All tests pass.')).toPerson).not.toContain('this session');
    expect((await begin(root)).briefing).toBeUndefined();
    expect(preflightOf(root)).toMatchObject({
      repository: { branch: 'main', uncommitted: ['src/add.js'], unfinished: null },
      checks: [{ kind: 'tests' }],
      unproven: [{ kind: 'tests' }],
    });
  });

  test.each(['merge', 'rebase', 'cherry-pick'])('tells of an unfinished %s', async (verb) => {
    const root = makeRepository();
    git(root, 'switch', '-qc', 'other');
    commit(root, { 'README.md': 'theirs' });
    git(root, 'switch', '-q', 'main');
    commit(root, { 'README.md': 'ours' });
    expect(() => git(root, verb, 'other')).toThrow();
    expect((await begin(root)).briefing).toContain(`git ${verb}, with conflicts in README.md`);
  });

  test('tells of what the last session left unproven, until a session has worked since', async () => {
    const root = trust(makeShop());
    const first = await begin(root);
    await first.agent.write('src/add.js', BROKEN);
    await first.stop('All tests pass.');
    await begin(root);
    const second = await begin(root);
    expect(second.briefing).toMatch(/unproven last time: "All tests pass.*failed/);
    expect(countersign(root, ['preflight']).stdout).toMatch(/Branch +main.*Unproven +"All tests pass/s);
    await second.agent.write('src/add.js', GOOD);
    expect((await begin(root)).briefing).toBeUndefined();
  });

  test('preflight reports the rest beside a broken manifest', () => {
    expect(preflightOf(makeRepository({ 'package.json': '<<<<<<< HEAD' }))).toMatchObject({
      repository: { branch: 'main' },
      checksProblem: expect.stringContaining('package.json is not valid JSON'),
    });
  });

  test('preflight works outside git, and before the first commit', () => {
    const root = makeFolder();
    expect(preflightOf(root).repository).toBeNull();
    git(root, 'init', '-q');
    expect(preflightOf(root).repository).toMatchObject({ branch: 'main', head: null });
  });
});

describe('the summary', () => {
  test('is not given for a session in which all went well', async () => {
    const { agent, stop } = await begin(trust(makeShop()));
    await agent.write('src/add.js', `${GOOD}// edited\n`);
    expect([(await stop('All tests pass.')).toPerson, (await agent.send('SessionEnd')).toPerson]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("is not given for a person's own answer", async () => {
    const root = trust(makeShop());
    writeFiles(root, { 'a.md': 'a', 'b.md': 'b', 'c.md': 'c', 'd.md': 'd' });
    const { agent, stop } = await begin(root);
    await (await agent.bash('rm a.md')).finish();
    expect((await stop()).toPerson).toBeUndefined();
    (await agent.bash('rm b.md')).conclude(REFUSALS.byPerson);
    expect((await stop()).toPerson).toBeUndefined();

    const waiting = await agent.bash('rm c.md');
    waiting.conclude(REFUSALS.nobodyToAsk);
    expect((await stop()).toPerson).toContain(`still open: request ${waiting.request}`);
    await sayYes(waiting.request);
    await (await agent.bash('rm c.md')).finish();
    expect((await stop()).toPerson).toBeUndefined();

    (await agent.bash('rm d.md')).conclude(REFUSALS.byProgram);
    expect((await stop()).toPerson).toContain('2 actions stopped; 2 actions approved');
  });

  test('is one line, at the end of a turn that has news', async () => {
    const root = trust(makeShop());
    writeFiles(root, { 'notes.md': 'mine', 'draft.md': 'mine' });
    const { agent, stop } = await begin(root);
    const project = findProject(root);
    const request = { goal: 'Docs', allowedPaths: ['docs'], forbid: [], minutes: 5, cwd: root };
    const { id } = openLease(callerOf(project, findSession(project, agent.key)), request);
    const held = await agent.bash('rm notes.md');
    await agent.bash('rm notes.md');
    await (await agent.bash('rm draft.md')).finish();
    expect((await stop('Waiting.', { background_tasks: [{}] })).toPerson).toBeUndefined();
    expect((await stop('All tests pass. The build succeeds.')).toPerson.split('\n').at(-1)).toMatch(
      `this session: 1 action stopped; 1 action approved; proven: tests; unproven: build; still open: request ${held.request}, ${id}.`,
    );
    expect((await stop()).toPerson).toBeUndefined();
    expect((await begin(root)).briefing).toContain(id);
  });
});

describe('HANDOFF.md', () => {
  const root = makeRepository({ 'src/cart/total.js': '', '.gitignore': 'dist/\n' });
  const old = git(root, 'rev-parse', '--short', 'HEAD');
  const latest = commit(root, { 'src/a.js': '' });
  commit(root, { 'HANDOFF.md': '' });
  git(root, 'branch', 'src/feature');
  const faults = (text: string) => (writeFiles(root, { 'HANDOFF.md': text }), staleInHandoff(findProject(root)));

  test.each([
    `\ufeff- **Latest commit:** \`${latest}\` (Change)\r\n\r\n- **Branch**: \`main\`\r\n`,
    `## Branch\n\nmain\n\n| Latest commit | ${latest.slice(0, 8)} |`,
    'See `src/a.js:12`, `total.js`, `cart/`, [it](./src/cart#top), `dist/a.js` and [the site](https://example.com/a.html).',
    'Use `cart.total`, `and/or`, `src/feature`, `src/*.ts` and `/api/cart`. Branch protection is on.',
    'I removed `src/old.js`.\n- [ ] `src/next.js`\n```\nBranch: other\n```',
  ])('%j agrees', (text) => expect(faults(text)).toEqual([]));

  test.each([
    [`Latest commit: ${old}`, /1 commit later/],
    ['Latest commit: abcdef1', /not in this repository/],
    ['Current branch: feature/x', /branch as feature\/x, but main is checked out/],
    ['Start at `src/gone.js`, `lib/` and [the plan](docs/plan.md).', /exist: src\/gone.js, lib\/, docs\/plan.md/],
    ['The logic is in src/gone.js, beside src/a.js.', /exist: src\/gone.js\./],
  ])('%j does not', (text, fault) => expect(faults(text)).toEqual([expect.stringMatching(fault)]));

  test('doctor warns of it, and says nothing where there is none', () => {
    faults('Branch: other');

    expect(countersign(root, ['doctor']).stdout).toMatch(/HANDOFF.md gives the branch as other/);
    expect(staleInHandoff(findProject(makeRepository()))).toBeUndefined();
  });
});
