import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { shellAction } from '../../src/core/action.js';
import { judge, type GuardContext } from '../../src/guard/judge.js';
import { findProject } from '../../src/platform/project.js';
import { defaultPolicy } from '../../src/policy/schema.js';
import { CHECKOUT } from '../support/world.js';

/** Builds the world of make-fixture.sh, makes its home folder HOME, and returns its project. */
export function enterFixture() {
  const root = fs.mkdtempSync(path.join(process.env.TEST_ROOT!, 'fixture-'));
  execFileSync('bash', [path.join(CHECKOUT, 'test/data/make-fixture.sh'), root]);
  process.env.HOME = path.join(root, 'home');
  return path.join(root, 'home/project');
}

export function judgeIn(cwd: string, command: string, context: Partial<GuardContext> = {}) {
  return judge(shellAction(command, cwd), { project: findProject(cwd), policy: defaultPolicy(), ...context });
}
