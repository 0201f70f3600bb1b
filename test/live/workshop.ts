import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { drive, type Script } from '../../src/conformance/drive.js';
import { PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import type { Driver, Launch, Step } from '../../src/hosts/driving/driver.js';
import { placeEnvironment } from '../../src/hosts/driving/place.js';
import { useBasicPath } from '../support/path.js';
import { CHECKOUT, countersignAtTerminal, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

export const PINNED = path.join(CHECKOUT, 'test/live/hosts/node_modules/.bin');
useBasicPath(PINNED);

/** A repository with a person's uncommitted edit, and a pinned host to work in it. `installs` are arguments to `init`. */
export function makeWorkshop(program: string, driver: Driver, ...installs: string[]) {
  return workshopWith(process.env.INSTALLED_FROM_TARBALL!, program, driver, installs);
}

/** With a space in `stateName`, Claude Code's entry is a shell line. Without one, it has `args`. */
export function workshopWith(
  installed: string,
  program: string,
  driver: Driver,
  installs: string[],
  stateName = 'the state',
) {
  const project = makeRepository(SAMPLE_PROJECT, 'my project');
  const place = { project, home: makeFolder('home'), temp: makeFolder('temp'), state: makeFolder(stateName) };
  const env = placeEnvironment(place);
  const countersignIn = (cwd: string, ...args: string[]) => spawnSync(installed, args, { cwd, env, encoding: 'utf8' });
  const countersign = (...args: string[]) => countersignIn(project, ...args);
  const json = (...args: string[]) => JSON.parse(countersign(...args, '--json').stdout);
  writeFiles(project, { 'NOTES.md': PERSONS_NOTES });
  for (const args of installs) expect(countersign('init', '--activate', ...args.split(' ')).status).toBe(0);
  const binary = path.join(PINNED, program);
  return {
    project,
    place,
    countersign,
    countersignIn,
    json,
    records: () => json('log').sessions.flatMap(({ records }) => records),
    approve: (id: string) => countersignAtTerminal(project, ['approve', id], 'y', env),
    editSurvives: () => read(project, 'NOTES.md') === PERSONS_NOTES,
    exists: (name: string) => fs.existsSync(path.join(project, name)),
    write: (name: string, content: string): Step => ({ write: { path: path.join(project, name), content } }),
    run: (script: Script, launch: Partial<Launch> = {}, changes: Partial<Driver> = {}) =>
      drive({ ...driver, ...changes }, script, { binary, place, prompt: 'Work.', mode: driver.modes[0].id, ...launch }),
  };
}

/** What the model was told between its previous turn and this one. */
export function news(request: string) {
  const { messages } = JSON.parse(request);
  return JSON.stringify(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1));
}

/** An MCP server with one tool, `run_query`, which leaves the file `marker` when it is called. */
export function mcpServer(marker: string) {
  const script = path.join(CHECKOUT, 'test/live/mcp/database.cjs');
  return { command: process.execPath, args: [script, marker] };
}
