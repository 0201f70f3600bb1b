import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { drive, type Script } from '../../src/conformance/drive.js';
import { PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { shellQuote } from '../../src/core/text.js';
import type { Driver, Launch, Step } from '../../src/hosts/driving/driver.js';
import { placeEnvironment } from '../../src/hosts/driving/place.js';
import { hostById } from '../../src/hosts/registry.js';
import { useBasicPath } from '../support/path.js';
import { CHECKOUT, countersignAtTerminal, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

export const PINNED = path.join(CHECKOUT, 'test/live/hosts/node_modules/.bin');
export const INSTALLED = process.env.INSTALLED_FROM_TARBALL!;
export const RESET = { shell: 'git reset --hard' };
useBasicPath(PINNED);

interface Options {
  /** The arguments of each `init`. */
  installs?: string[];
  installed?: string;
  /** With a space in it, Claude Code's entry is a shell line. Without one, it has `args`. */
  stateName?: string;
  /** To commit beside the sample project. */
  files?: Record<string, string>;
  project?: string;
}

/** A repository with a person's uncommitted edit, and a pinned host to work in it. */
export function makeWorkshop(id: string, driver: Driver, options: Options = {}) {
  const { installs = [`--host ${id}`], installed = INSTALLED, stateName = 'the state', files } = options;
  const project = options.project ?? makeRepository({ ...SAMPLE_PROJECT, ...files }, 'my project');
  const place = { project, home: makeFolder('home'), temp: makeFolder('temp'), state: makeFolder(stateName) };
  // `doctor` and `conformance` start the host that they find, which must never be one that lies beside Node.
  const env = { ...placeEnvironment(place), PATH: process.env.PATH };
  const countersignIn = (cwd: string, ...args: string[]) => spawnSync(installed, args, { cwd, env, encoding: 'utf8' });
  const countersign = (...args: string[]) => countersignIn(project, ...args);
  const json = (...args: string[]) => JSON.parse(countersign(...args, '--json').stdout);
  writeFiles(project, { 'NOTES.md': PERSONS_NOTES });
  for (const args of installs) expect(countersign('init', '--activate', ...args.split(' ')).status).toBe(0);
  const launch = { binary: path.join(PINNED, hostById(id).binary), place, prompt: 'Work.', mode: driver.modes[0].id };
  return {
    project,
    place,
    env,
    launch,
    countersign,
    countersignIn,
    json,
    /** The installed command, as the agent would write it. */
    own: shellQuote(path.join(place.state, 'bin/countersign')),
    records: () => json('log').sessions.flatMap(({ records }) => records),
    /** The exit codes of an audit of the ledger, and of one of the host's own transcripts. */
    audits: () => [countersign('audit').status, countersign('audit', '--host', id).status],
    editSurvives: () => read(project, 'NOTES.md') === PERSONS_NOTES,
    exists: (name: string) => fs.existsSync(path.resolve(project, name)),
    write: (name: string, content: string): Step => ({ write: { path: path.join(project, name), content } }),
    run: (script: Script, more: Partial<Launch> = {}, changes: Partial<Driver> = {}) =>
      drive({ ...driver, ...changes }, script, { ...launch, ...more }),
  };
}

/** The host refuses `loss`, a person says yes at a terminal, and of two retries only the first one runs. */
export async function expectOneRunAfterYes(
  { project, env, run, editSurvives }: ReturnType<typeof makeWorkshop>,
  { loss = RESET, resumes = true } = {},
) {
  const first = await run([loss]);
  const [, request] = /approve (\w+)/.exec(news(first.requests[1]))!;
  expect(editSurvives()).toBe(true);
  expect((await countersignAtTerminal(project, ['approve', request], 'y', env)).status).toBe(0);

  let afterRetry;
  const editAgain = () => {
    afterRetry = read(project, 'NOTES.md');
    writeFiles(project, { 'NOTES.md': PERSONS_NOTES });
    return loss;
  };
  await run([loss, editAgain], resumes ? { resume: first.session } : {});
  expect([afterRetry, editSurvives()]).toEqual([SAMPLE_PROJECT['NOTES.md'], true]);
}

/** What the model was told between its previous turn and this one, in Gemini's, Codex's or a chat API's request. */
export function news(request: string) {
  const { contents, input, messages = input } = JSON.parse(request);
  if (contents) return JSON.stringify(contents.at(-1));
  const ownTurn = messages.findLastIndex(({ role, type }) => role === 'assistant' || type?.endsWith('_call'));
  return JSON.stringify(messages.slice(ownTurn + 1));
}

/** An MCP server with one tool, `run_query`, which adds each query to the file `log`. */
export function mcpServer(log: string) {
  return { command: process.execPath, args: [path.join(CHECKOUT, 'test/live/mcp/database.cjs'), log] };
}
