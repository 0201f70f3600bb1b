import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const CHECKOUT = path.join(import.meta.dirname, '../..');
export const BIN = path.join(CHECKOUT, 'dist/lib/countersign.cjs');

/** A new folder in the throwaway home. */
export function makeFolder(name = 'project') {
  return fs.mkdtempSync(path.join(process.env.HOME!, `${name}-`));
}

/** Writes files under `root`; null deletes one. */
export function writeFiles(root: string, files: Record<string, string | Buffer | null>) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (content === null) fs.rmSync(file, { recursive: true });
    else fs.writeFileSync(file, content);
  }
}

export function read(root: string, name: string) {
  return fs.readFileSync(path.join(root, name), 'utf8');
}

export function git(root: string, ...args: string[]) {
  return execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
}

export function commit(root: string, files: Record<string, string | null>, message = 'Change') {
  writeFiles(root, files);
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '--allow-empty', '-m', message);
  return git(root, 'rev-parse', 'HEAD');
}

/** A real repository with `files` in its first commit. */
export function makeRepository(files: Record<string, string> = { 'README.md': '# Project\n' }, name?: string) {
  const root = makeFolder(name);
  git(root, 'init', '-q');
  commit(root, files, 'Start');
  return root;
}

/** Runs the built command. */
export function countersign(cwd: string, args: string[], options: { input?: string; env?: NodeJS.ProcessEnv } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    input: options.input ?? '',
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...options.env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr };
}
