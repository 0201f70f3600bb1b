// Prints the milliseconds of each library call: Countersign's, or with a folder of peers, cc-safety-net's.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { guard, parsePolicy } from '../../src/index.js';
import { ORDINARY_COMMANDS } from '../commands.js';

const [rounds, peers] = process.argv.slice(2);
const cwd = process.cwd();
const isAllowed = peers ? await theirs(peers) : ours();
const times: number[] = [];
for (let round = 0; round < Number(rounds); round++) {
  for (const command of ORDINARY_COMMANDS) {
    const start = performance.now();
    // The comment makes each command new, so that no cache of answers can serve it.
    if (!(await isAllowed(`${command} # ${round}`))) throw new Error(`${command} was stopped`);
    times.push(performance.now() - start);
  }
}
console.log(JSON.stringify(times));

type Check = (command: string) => boolean | Promise<boolean>;

function ours(): Check {
  const options = { cwd, policy: parsePolicy() };
  return async (command) => (await guard(command, options)).decision === 'allow';
}

async function theirs(folder: string): Promise<Check> {
  const api = pathToFileURL(path.join(folder, 'node_modules/cc-safety-net/dist/api.js')).href;
  const { checkCommand } = (await import(api)) as { checkCommand: (call: object) => { kind: string } };
  return (command) => checkCommand({ command, cwd }).kind === 'allow';
}
