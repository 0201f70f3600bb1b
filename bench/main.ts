import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { messageOf } from '../src/core/errors.js';
import { buildPrograms, PEERS } from './place.js';
import { HEADING, render, type Result } from './result.js';
import { otherCommands } from './rows/commands.js';
import { coldHook, installedHook } from './rows/hook.js';
import { effectCommit, guardLibrary } from './rows/library.js';
import { auditTraces, readRecords } from './rows/records.js';
import { largeRepository } from './rows/repository.js';
import { residentMemory } from './rows/resident.js';
import { secretScan, tamperScan } from './rows/scans.js';

const ROWS = new Map<string, () => Promise<Result[]>>([
  ['hook', installedHook],
  ['resident', residentMemory],
  ['cold', coldHook],
  ['repository', largeRepository],
  ['library', guardLibrary],
  ['audit', auditTraces],
  ['records', readRecords],
  ['secrets', secretScan],
  ['tamper', tamperScan],
  ['effects', effectCommit],
  ['commands', otherCommands],
]);

const named = process.argv.slice(2);
if (named.some((name) => !ROWS.has(name))) {
  console.error(`Usage: npm run bench -- [${[...ROWS.keys()].join(' | ')}]...`);
  process.exit(2);
}
if (!existsSync(path.join(PEERS, 'node_modules'))) {
  execFileSync('npm', ['ci', '--ignore-scripts'], { cwd: PEERS, stdio: ['ignore', process.stderr, process.stderr] });
}
await buildPrograms();

const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ${os.type()} ${os.machine()}`;
console.log(`${machine}, Node ${process.version}, load ${os.loadavg()[0]?.toFixed(1)}\n\n${HEADING}`);
for (const [name, measure] of ROWS) {
  if (named.length > 0 && !named.includes(name)) continue;
  try {
    for (const result of await measure()) console.log(render(result));
  } catch (error) {
    console.error(`${name} could not be timed: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
