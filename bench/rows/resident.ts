import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { readText } from '../../src/platform/files.js';
import { ADDRESS_IN_STATE } from '../../src/platform/resident.js';
import { installHooks, ordinaryCall } from '../agent.js';
import { summarise } from '../measure.js';
import { onBench, SMALL_PROJECT } from '../place.js';
import { underMegabytes, type Result } from '../result.js';

const CALLS = 100_000;

/** It plays the client itself, which is several times quicker than starting one for each call. */
export function residentMemory(): Promise<Result[]> {
  return onBench(SMALL_PROJECT, async (bench) => {
    installHooks(bench);
    const [, , pid = '', port, secret] = readText(path.join(bench.state, ADDRESS_IN_STATE)).split(' ');
    const variables = Object.entries(bench.env).map(([name, value]) => `${name}=${value}`);
    const head = [variables.length, process.pid, bench.project, 'claude-code', '', ...variables].join('\0');
    const times: number[] = [];
    let peakMegabytes = 0;
    for (let call = 0; call < CALLS; call++) {
      const payload = ordinaryCall(bench, call % 2 ? 'PostToolUse' : 'PreToolUse', 'direct')(Math.floor(call / 2));
      const start = performance.now();
      const socket = connect(Number(port), '127.0.0.1');
      socket.write(`${secret}\n`);
      await once(socket, 'data');
      socket.write(`${head}\0${payload}\0`);
      if (!(await text(socket)).endsWith('0\0\0\0')) throw new Error(`Call ${call} was not allowed in silence.`);
      times.push(performance.now() - start);
      if (call % 1000 === 999) peakMegabytes = Math.max(peakMegabytes, megabytesOf(pid));
    }
    const timing = { ...summarise(times), peakMegabytes };
    return [underMegabytes({ path: 'The resident process alone, without its client', timing }, 100)];
  });
}

function megabytesOf(pid: string): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', pid], { encoding: 'utf8' })) / 1024;
}
