import { execFile, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { shellQuote } from '../../src/core/text.js';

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

export function jsonl(rows: readonly unknown[]) {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

/** The rows of a JSON Lines file, which must exist. */
export function readJsonl(...place: string[]) {
  const lines = fs.readFileSync(path.join(...place), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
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

/** A linked work tree of `root`, outside it. */
export function addWorkTree(root: string, ...flags: string[]) {
  const linked = path.join(makeFolder('trees'), 'linked');
  git(root, 'worktree', 'add', '-q', ...flags, linked);
  return linked;
}

/** Gives `root` a bare repository as `origin`, pushes `main` there, and returns its folder. */
export function addOrigin(root: string) {
  const origin = makeFolder('origin');
  git(origin, 'init', '-q', '--bare');
  git(root, 'remote', 'add', 'origin', origin);
  git(root, 'push', '-qu', 'origin', 'main');
  return origin;
}

/** Runs the built command. */
export function countersign(
  cwd: string,
  args: string[],
  options: { input?: string | Buffer; env?: NodeJS.ProcessEnv } = {},
) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    input: options.input ?? '',
    env: { ...process.env, ...options.env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr };
}

/** Runs the built command beside others. */
export function countersignAsync(cwd: string, args: string[], input = '') {
  return new Promise<{ status: number; stdout: string }>((resolve) => {
    const child = execFile(process.execPath, [BIN, ...args], { cwd }, (_, stdout) =>
      resolve({ status: child.exitCode!, stdout }),
    );
    child.stdin!.end(input);
  });
}

/** Runs the built command on a real terminal, and presses `key` at its question. */
export function countersignAtTerminal(cwd: string, args: string[], key: string, env = process.env) {
  const line = [process.execPath, BIN, ...args].map(shellQuote).join(' ');
  const script = process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qec', line, '/dev/null'];
  const child = spawn('script', script, { cwd, env: { ...env, NO_COLOR: '1' } });
  let screen = '';
  child.stdout.on('data', (chunk) => {
    const wasAsking = screen.includes('Yes');
    screen += chunk;
    if (!wasAsking && screen.includes('Yes')) child.stdin.write(key);
  });
  return once(child, 'close').then(([status]) => ({ status, screen }));
}
