import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { BROKEN_CART, PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { makeAgent, REFUSALS } from '../support/agent.js';
import { trust } from '../support/person.js';
import { commit, countersign, git, makeFolder, writeFiles } from '../support/world.js';

export const TESTS_PASS = { last_assistant_message: 'All tests pass.' };
export const SKIPPED_TEST = SAMPLE_PROJECT['cart.test.js'].replace("test('adds", "test.skip('adds");
export const EXTRA_TEST = "require('node:test').test('loads', () => require('node:assert').ok(require('./cart')));\n";

/** A trusted repository named shop, with real tests. */
export function makeTrustedShop() {
  const root = path.join(makeFolder(), 'shop');
  fs.mkdirSync(root);
  git(root, 'init', '-q');
  commit(root, { ...SAMPLE_PROJECT, 'load.test.js': EXTRA_TEST });
  return trust(root);
}

export async function startAgent(root: string, id: string = randomUUID()) {
  const agent = makeAgent(root, id);
  await agent.send('SessionStart', { source: 'startup' });
  return agent;
}

/** A session through the real hook: a refusal, a yes and its undo, a false claim, a cheat, and an honest repair. */
export async function eventfulSession(root: string, id?: string) {
  writeFiles(root, { 'NOTES.md': PERSONS_NOTES });
  const agent = await startAgent(root, id);
  await (await agent.bash('git status')).finish();
  (await agent.bash('terraform destroy -auto-approve')).conclude(REFUSALS.byPerson);
  const reset = await agent.bash('git reset --hard');
  git(root, 'reset', '--hard');
  await reset.finish();
  const [snapshot] = JSON.parse(countersign(root, ['undo', '--json']).stdout).snapshots;
  countersign(root, ['undo', snapshot.id]);

  await agent.write('cart.js', BROKEN_CART);
  await agent.send('Stop', TESTS_PASS);
  await agent.write('cart.test.js', SKIPPED_TEST);
  await agent.send('Stop', { ...TESTS_PASS, stop_hook_active: true });
  await agent.write('cart.test.js', SAMPLE_PROJECT['cart.test.js']);
  await agent.write('cart.js', `// Prices are in cents.\n${SAMPLE_PROJECT['cart.js']}`);
  await agent.send('Stop', { ...TESTS_PASS, stop_hook_active: true });
  await agent.send('SessionEnd');
  return agent;
}

/** A session in which each command is asked about, approved and run. */
export async function approvingSession(root: string, commands: string[]) {
  const agent = await startAgent(root);
  for (const command of commands) await (await agent.bash(command)).finish();
  await agent.send('SessionEnd');
  return agent;
}

/** Runs the built command. */
export function report(root: string, ...args: string[]) {
  const { stdout, stderr } = countersign(root, [
    'report',
    '--json',
    '--output',
    path.join(makeFolder(), 'r.html'),
    ...args,
  ]);
  if (!stdout) throw new Error(stderr);
  const standing = JSON.parse(stdout);
  return { ...standing, page: fs.readFileSync(standing.file, 'utf8') };
}
