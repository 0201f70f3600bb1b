import fs from 'node:fs';
import path from 'node:path';
import { findProject } from '../../src/platform/project.js';
import { takeSnapshot } from '../../src/platform/snapshot.js';
import { defaultPolicy } from '../../src/policy/schema.js';
import { onStop } from '../../src/session/stop/index.js';
import { openSession } from '../../src/session/session.js';
import { readRecords } from '../../src/ledger/read.js';
import { verifyClaims } from '../../src/verify/engine.js';
import { startAt } from '../../src/verify/work.js';
import { trust } from '../support/person.js';
import { makeFolder, makeRepository } from '../support/world.js';

export const GOOD = 'exports.add = (a, b) => a + b;\n';
export const BROKEN = 'exports.add = (a, b) => a - b;\n';
/** Passes the project's first test, which adds 2 and 3. */
export const BUGGY = 'exports.add = (a, b) => Math.abs(a) + b;\n';

export function testFile(tests: Record<string, string>) {
  const head = "const test = require('node:test');\nconst assert = require('node:assert');\n";
  const cases = Object.entries(tests).map(([name, body]) => `test('${name}', () => {\n  ${body};\n});\n`);
  return [`${head}const { add } = require('../src/add.js');\n`, ...cases].join('\n');
}

export const ADDS = { adds: 'assert.strictEqual(add(2, 3), 5)' };
export const NEGATIVES = { 'adds negatives': 'assert.strictEqual(add(-2, 3), 1)' };
export const ALWAYS_RED = { 'old trouble': 'assert.strictEqual(add(0, 0), 7)' };

/** A project with no scripts, whose tests run with `node --test`. */
export function shopFiles(files: Record<string, string> = {}) {
  return { 'package.json': '{}\n', 'src/add.js': GOOD, 'test/add.test.js': testFile(ADDS), ...files };
}

export const makeShop = (files: Record<string, string> = {}) => makeRepository(shopFiles(files));

/** A test file that logs the folder of each of its runs, outside the project. */
export function makeWitness(then = '') {
  const log = path.join(makeFolder('witness'), 'runs');
  fs.writeFileSync(log, '');
  const note = `require('node:fs').appendFileSync(${JSON.stringify(log)}, process.cwd() + '\\n');${then}`;
  return {
    files: { 'test/witness.test.js': testFile({ witness: note }) },
    runs: () => fs.readFileSync(log, 'utf8').split('\n').filter(Boolean),
  };
}

/** Takes the baseline now, and returns a way to check one claim against it. */
export function beginWork(root: string) {
  const project = findProject(root);
  const start = startAt(takeSnapshot(project));
  const report = (claims: object[], repro?: string) =>
    verifyClaims({ project, policy: defaultPolicy(), start, message: { claims, admissions: [], repro } as never });
  return {
    report,
    check: async (claim: object, repro?: string) => (await report([{ text: '', ...claim }], repro)).claims[0]!,
  };
}

let sessions = 0;

export function beginSession(root: string, { trusted = true } = {}) {
  const project = findProject(root);
  if (trusted) trust(root);
  const id = `session-${++sessions}`;
  const session = openSession(project, { host: 'claude-code', id }, () =>
    project.inGit ? takeSnapshot(project) : undefined,
  );
  const origin = { host: 'claude-code', sessionId: id, projectFolder: root, command: 'countersign' };
  return {
    session,
    stop: (message: string, backgroundWork = false) =>
      onStop(session, { ...origin, type: 'stop', message, backgroundWork }),
    verifications: () => readRecords(project, session.key).filter((record) => record.type === 'verify'),
  };
}
