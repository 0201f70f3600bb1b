import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { afterAll, describe, expect, test } from 'vitest';
import { recognise, type ProgramCall } from '../../src/guard/programs/index.js';
import { startedByAgent } from '../../src/guard/programs/processes/running.js';

const marker = `server-${randomUUID()}`;
const listens =
  'const s = require("net").createServer().listen(0, "127.0.0.1", () => console.log(String(s.address().port)))';
const server = spawn(process.execPath, ['-e', listens, marker]);
const port = String((await once(server.stdout, 'data'))[0]).trim();
afterAll(() => void server.kill());

function rulesMet([program, ...args]: string[], startsIn: number, more: Partial<ProgramCall> = {}) {
  const session = { id: 's', startedAt: new Date(Date.now() + startsIn).toISOString() };
  const call = { program: program!, args, env: {}, remote: false, readFile: () => `${server.pid}\n`, session, ...more };
  return recognise(call).map(({ rule }) => rule.id);
}

const fedBy = (...sources: string[][]) => ({
  argumentsFrom: sources.map(([program, ...args]) => ({ program: program!, args })),
});

describe.each([
  ['by id', ['kill', '-9', String(server.pid)], {}],
  ['by pattern', ['pkill', '-TERM', '-f', marker], {}],
  ['from pgrep', ['kill', '$pids'], fedBy(['pgrep', '-f', marker])],
  ['from ps', ['kill', '$pids'], fedBy(['ps', 'aux'], ['grep', marker], ['grep', '-v', 'grep'])],
  ['from a pid file', ['kill', '$pids'], fedBy(['cat', 'server.pid'])],
  ['by port', ['kill', '$pids'], fedBy(['lsof', `-ti:${port}`])],
])('a kill %s', (_how, command, more) => {
  test('passes for a process that began in the session', () => expect(rulesMet(command, -600_000, more)).toEqual([]));

  test('stops for one that was there before, and leaves it running', () => {
    expect(rulesMet(command, 60_000, more)).toEqual(['process.foreign']);
    expect(process.kill(server.pid!, 0)).toBe(true);
  });

  test('stops where the process cannot be looked at', () => {
    expect(rulesMet(command, -600_000, { ...more, remote: true })).toEqual(['process.foreign']);
  });
});

test("the agent's own host is never its to end", () => {
  expect(rulesMet(['kill', String(process.ppid)], -3_600_000)).toEqual(['process.foreign']);
});

test.each([
  ['a background job left to init', 50, true],
  ["a job on a terminal of the host's making", 51, true],
  ['a server in a tab that the person opened since', 61, false],
  ["another user's new daemon", 70, false],
  ['a new worker of an old server', 81, false],
])('%s', (_what, pid, expected) => {
  const table = [
    { pid: 1, parent: 0, user: 0, startedAt: 0 },
    { pid: 10, parent: 1, startedAt: 0, command: 'terminal' },
    { pid: 20, parent: 10, startedAt: 0, terminal: 'pts/1', command: 'host' },
    { pid: 30, parent: 20, terminal: 'pts/1', command: 'hook' },
    { pid: 50, parent: 1 },
    { pid: 51, parent: 20, terminal: 'pts/3' },
    { pid: 60, parent: 10, terminal: 'pts/2' },
    { pid: 61, parent: 60, terminal: 'pts/2' },
    { pid: 70, parent: 1, user: 0 },
    { pid: 80, parent: 1, startedAt: 0 },
    { pid: 81, parent: 80 },
  ].map((entry) => ({ group: entry.pid, user: 1000, startedAt: 200, terminal: undefined, command: '', ...entry }));
  expect(startedByAgent(pid, new Map(table.map((entry) => [entry.pid, entry])), 100, 30)).toBe(expected);
});
