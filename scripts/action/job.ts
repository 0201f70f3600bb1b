import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Git } from '../../src/platform/git.js';
import { mergeBase } from '../../src/platform/merge-base.js';
import { committedFile } from '../../src/policy/committed.js';
import { POLICY_FILE } from '../../src/policy/load.js';

export interface Job {
  git: Git;
  /** The base's commit id. A name could be moved by the pull request's own code. */
  base: string;
  /** Where the pull request left the base. */
  forkPoint: string;
  /** What is uploaded. */
  pack: string;
  /** What is not: Countersign's state, and the files taken from the base. */
  scratch: string;
}

export interface Run {
  status: number | null;
  stdout: string;
  stderr: string;
}

const COMMAND = path.join(import.meta.dirname, '../../dist/lib/countersign.cjs');

/** Through these files a program could write the job's summary, or set up its later steps. */
const RUNNER_VARIABLES = /^(?:INPUT_|GITHUB_(?:OUTPUT|STEP_SUMMARY|ENV|PATH|STATE)$)/;

export function input(name: string): string {
  return process.env[`INPUT_${name}`]?.trim() ?? '';
}

export function inputLines(name: string): string[] {
  return input(name)
    .split('\n')
    .flatMap((line) => line.trim() || []);
}

export function openJob(): Job {
  const git = new Git(process.env.GITHUB_WORKSPACE ?? process.cwd());
  const revision = input('BASE');
  if (!revision)
    throw new Error('This event has no base branch. Run the action on pull_request, or set its input `base`.');
  // Throws, with the cure, in a shallow clone.
  const forkPoint = mergeBase(git, revision) ?? revision;
  const scratch = mkdtempSync(path.join(process.env.RUNNER_TEMP ?? os.tmpdir(), 'countersign-'));
  const pack = path.join(scratch, 'evidence');
  mkdirSync(pack);
  return { git, base: git.commitOf(revision) ?? revision, forkPoint, pack, scratch };
}

/** By content, so that a change behind a symbolic link counts, and a later change on the base does not. */
export function changesPolicy({ git, forkPoint }: Job): boolean {
  const policyAt = (revision: string): Buffer => committedFile(git, revision, POLICY_FILE) ?? Buffer.alloc(0);
  return !policyAt(forkPoint).equals(policyAt('HEAD'));
}

/** Runs this checkout's own build in the repository, with no shell. */
export function countersign({ git, scratch }: Job, args: readonly string[], stdin: string = ''): Run {
  const inherited = Object.entries(process.env).filter(([name]) => !RUNNER_VARIABLES.test(name));
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [COMMAND, ...args], {
    cwd: git.folder,
    env: { ...Object.fromEntries(inherited), COUNTERSIGN_HOME: path.join(scratch, 'state'), FORCE_COLOR: undefined },
    input: stdin,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}
