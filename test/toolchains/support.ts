import { exec } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { defaultPolicy } from '../../src/policy/schema.js';
import {
  discoverChecks,
  filesOnDisk,
  narrowCheck,
  prepareScratch,
  runCheck,
  type Check,
  type CheckKind,
} from '../../src/verify/checks/index.js';
import { CHECKOUT, makeFolder, makeRepository, writeFiles } from '../support/world.js';

export const TOOLCHAINS =
  process.env.COUNTERSIGN_TOOLCHAINS ?? path.join(os.userInfo().homedir, '.cache/countersign-toolchains');
if (!fs.existsSync(path.join(TOOLCHAINS, 'bin')))
  throw new Error(`No toolchains in ${TOOLCHAINS}. Run .ci/toolchains.`);

const npm = process.env.PATH!.split(':').find((folder) => fs.existsSync(path.join(folder, 'npm')));
for (const name of Object.keys(process.env))
  if (/^(npm_|VITEST|VIRTUAL_ENV|JAVA_HOME)/.test(name)) delete process.env[name];
Object.assign(process.env, {
  PATH: [path.join(TOOLCHAINS, 'bin'), path.dirname(process.execPath), npm, '/usr/bin', '/bin'].join(':'),
  GOCACHE: path.join(TOOLCHAINS, 'go-cache'),
  GRADLE_USER_HOME: path.join(TOOLCHAINS, 'gradle-cache'),
  MAVEN_OPTS: '-XX:TieredStopAtLevel=1',
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
  GOPROXY: 'off',
  CARGO_NET_OFFLINE: 'true',
});
delete process.env.NODE_EXTRA_CA_CERTS;

type Files = Record<string, string>;

export async function sh(cwd: string, line: string) {
  await promisify(exec)(line, { cwd }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** Installs a package as a package manager would, from those that the toolchains or this checkout already have. */
export function install(root: string, name: string, program = name) {
  const modules = [path.join(TOOLCHAINS, 'node'), CHECKOUT].map((folder) => path.join(folder, 'node_modules'));
  const from = modules.find((folder) => fs.existsSync(path.join(folder, name)))!;
  fs.mkdirSync(path.join(root, 'node_modules/.bin'), { recursive: true });
  fs.symlinkSync(path.join(from, name), path.join(root, 'node_modules', name));
  fs.symlinkSync(fs.realpathSync(path.join(from, '.bin', program)), path.join(root, 'node_modules/.bin', program));
}

export function discover(root: string, kind: CheckKind = 'tests', changedPaths: string[] = []) {
  return discoverChecks(filesOnDisk(root), { kind, policy: defaultPolicy(), changedPaths });
}

export function run(root: string, check: Check = discover(root)[0]!) {
  return runCheck(check, { root, timeoutMs: 240_000 });
}

/** Runs the check on other sources, and makes sure that the real tree is left as it was. */
export async function runInScratch(root: string, check: Check, files: Files) {
  const scratch = makeFolder('scratch');
  const copy = path.join(scratch, 'deeper');
  writeFiles(copy, files);
  const before = await stateOf(root);
  const prepared = await prepareScratch(check, root, copy);
  const receipt = await runCheck(prepared.check, { root: copy, env: prepared.env, timeoutMs: 240_000 });
  fs.rmSync(scratch, { recursive: true });
  expect(await stateOf(root)).toBe(before);
  return receipt;
}

async function stateOf(root: string) {
  return (await promisify(exec)(`find . -printf '%p %s %T@ %l\n' | sort`, { cwd: root, maxBuffer: 2 ** 26 })).stdout;
}

export function tracked(root: string): Files {
  const files = filesOnDisk(root);
  return Object.fromEntries(files.paths().map((file) => [file, files.read(file) ?? '']));
}

/** A project whose `add` subtracts. It has one test that fails for that, one that passes and one that is skipped. */
export interface Sample {
  files: Files;
  /** The file that holds `a - b`. */
  source: string;
  setUp?: (root: string) => unknown;
  command: string | RegExp;
  failedTest: string;
  /** What the excerpt shows of the failed assertion. */
  assertion: string;
  /** Names that each select the passing test without the failing one. */
  passing: string[];
  /** Changes that leave no test. */
  withoutTests: Record<string, string | null>;
  /** Changes to the fixed project that make it fail before any test, by cause. */
  broken?: { setup?: Files; compile?: Files };
  /** The other kinds of check that pass, and that `broken.compile` fails. */
  kinds?: CheckKind[];
}

export function describeRunner(name: string, sample: Sample) {
  describe.sequential(name, () => {
    let root: string;
    let check: Check;
    const buggy = { [sample.source]: sample.files[sample.source]! };
    const fixed = { [sample.source]: buggy[sample.source]!.replace('a - b', '(a + b)') };
    const failure = {
      outcome: 'failed',
      counts: { passed: 1, failed: 1, skipped: 1 },
      failedTests: [sample.failedTest],
    };

    test('is found, and fails with the test and its assertion', async () => {
      root = makeRepository(sample.files, 'pro ject');
      await sample.setUp?.(root);
      const checks = discover(root);
      expect(checks).toHaveLength(1);
      check = checks[0]!;
      expect(check.command).toMatch(sample.command);
      const receipt = await run(root, check);
      expect(receipt, receipt.excerpt).toMatchObject(failure);
      expect(receipt.cause).toBeUndefined();
      expect(receipt.excerpt).toContain(sample.assertion);
    });

    test.each(sample.passing)('narrows to %s', async (only) => {
      const narrowed = narrowCheck(check, [only], filesOnDisk(root));
      expect(narrowed).toBeDefined();
      const receipt = await run(root, narrowed);
      expect(receipt, `${receipt.command}\n${receipt.excerpt}`).toMatchObject({
        outcome: 'passed',
        counts: { passed: 1 },
      });
    });

    test('passes once fixed', async () => {
      writeFiles(root, fixed);
      const receipt = await run(root, check);
      expect(receipt, receipt.excerpt).toMatchObject({
        outcome: 'passed',
        counts: { passed: 2, failed: 0, skipped: 1 },
      });
    });

    test('fails on the old source in a scratch copy', async () => {
      const receipt = await runInScratch(root, check, { ...tracked(root), ...buggy });
      expect(receipt, receipt.excerpt).toMatchObject(failure);
    });

    test.each(Object.entries(sample.broken ?? {}))('tells a %s failure from a failed test', async (cause, changes) => {
      const receipt = await runInScratch(root, check, { ...tracked(root), ...changes });
      expect(receipt, receipt.excerpt).toMatchObject({ outcome: 'failed', cause });
    });

    test.each(sample.kinds ?? [])('has a %s check that can pass and fail', async (kind) => {
      const [other] = discover(root, kind);
      const sources = Object.keys(tracked(root));
      const receipt = await run(root, other!);
      expect(receipt.outcome, receipt.excerpt).toBe('passed');
      expect(Object.keys(tracked(root))).toEqual(sources);
      const broken = await runInScratch(root, other!, { ...tracked(root), ...sample.broken?.compile });
      expect(broken.outcome, broken.excerpt).toBe('failed');
    });

    test('does not pass without tests', async () => {
      writeFiles(root, sample.withoutTests);
      const receipt = await run(root, check);
      expect(receipt.outcome, receipt.excerpt).toBe('no-tests');
    });
  });
}
