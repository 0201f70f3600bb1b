import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, vi } from 'vitest';
import { hookShellLine } from '../../src/hosts/entry.js';
import { installRuntime } from '../../src/hosts/runtime.js';
import { writeAtomically } from '../../src/platform/files.js';
import { findOnPath } from '../../src/platform/launcher.js';
import { isAlive } from '../../src/platform/liveness.js';
import { addressFile, runningResident } from '../../src/platform/resident.js';
import { makeFolder, writeFiles } from '../support/world.js';

export const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: 20_000, interval: 20 });
export const ends = (pid: number) => eventually(() => expect(isAlive(pid)).toBe(false));

/** Installs the hook in a state folder of its own, which becomes this process's too. */
export function install() {
  process.env.COUNTERSIGN_HOME = makeFolder("Zoë's state");
  installRuntime();
  return process.env.COUNTERSIGN_HOME;
}

/** Runs the line that a host's settings hold. `cold` says whether the call started Node. */
export async function callInstalled(
  input: string | Buffer,
  { host = 'claude-code', cwd = '/', env = {}, blocks = true, suffix = '' } = {},
) {
  const spy = makeFolder('spy');
  writeFiles(spy, { 'spy.cjs': `require('fs').writeFileSync(__dirname + '/started', '')` });
  const child = spawn('/bin/sh', ['-c', hookShellLine(host, blocks) + suffix], {
    cwd,
    env: { ...process.env, NODE_OPTIONS: `--require "${spy}/spy.cjs"`, ...env },
  });
  child.stdin.on('error', () => {}).end(input);
  // `close` comes only once nothing holds the pipes open.
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr, cold: fs.existsSync(path.join(spy, 'started')) };
}

/** Lets a cold call start the resident, and returns its process id. */
export async function startResident(env = {}) {
  fs.rmSync(path.join(path.dirname(addressFile()), 'started'), { force: true });
  await callInstalled('', { env });
  return eventually(() => runningResident()!.pid);
}

/** Changes the installed client, and returns the way to change it back. */
export function editClient(edit: (script: string) => string) {
  const runtime = path.join(process.env.COUNTERSIGN_HOME!, 'runtime');
  const client = path.join(runtime, fs.readdirSync(runtime)[0]!, 'dist/lib/client.bash');
  const original = fs.readFileSync(client, 'utf8');
  // By a rename, since a running client may still be reading the file.
  const put = (script: string) => writeAtomically(client, script);
  put(edit(original));
  return () => put(original);
}

/** Takes away the client's haste, so that a busy test machine does not send calls down the cold path. */
export const makeClientPatient = () => editClient((script) => script.replace(/_patience=[\d.]+/g, '_patience=10'));

/** An environment whose git runs `script` first. */
export function gitThatFirst(script: string) {
  const folder = makeFolder('tools');
  fs.writeFileSync(path.join(folder, 'git'), `#!/bin/sh\n${script}\nexec '${findOnPath('git')}' "$@"\n`, {
    mode: 0o755,
  });
  return { PATH: `${folder}:${process.env.PATH}` };
}
