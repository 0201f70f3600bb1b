import path from 'node:path';
import type { Reach } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { Options } from '../../shell/options.js';
import { asWritten, exactPaths, locate, locateOne } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { print, type Handlers } from './handler.js';

const MAX_SEQUENCE = 100;

const CACHE_QUERIES = new Set([
  'npm config get cache',
  'yarn cache dir',
  'pnpm store path',
  'bun pm cache',
  'pip cache dir',
  'pip3 cache dir',
  'uv cache dir',
  'poetry config cache-dir',
  'go env GOCACHE',
  'go env GOMODCACHE',
  'brew --cache',
]);

/** Plays a call that asks a tool where its cache is. Wherever that is, it is a cache. False for any other call. */
export function printsCacheFolder({ places }: Simulation, call: Call): boolean {
  if (call.args.length > 3 || !CACHE_QUERIES.has([call.program, ...call.args].join(' '))) return false;
  call.frame.out(`${path.join(places.home, '.cache', call.program)}\n`);
  return true;
}

/** Programs that print names of files, or parts of them. */
export const PATH_COMMANDS: Handlers = {
  'dirname basename': (simulation, call) => {
    const [file = '', suffix] = new Options(call.args).operands;
    const change = (name: string): string =>
      call.program === 'dirname' ? path.dirname(name) : path.basename(name, suffix);
    const { holes } = simulation;
    call.frame.out(`${holes.changeWord(`$(${call.program} ${holes.show(file)})`, file, change)}\n`);
  },
  'realpath readlink': (simulation, call) => {
    const [word = ''] = new Options(call.args).operands;
    const file = locateOne(simulation, word, call);
    if (file === undefined) print(simulation, call, { values: () => (word.startsWith('/') ? [word] : undefined) });
    else call.frame.out(`${file}\n`);
  },
  seq: (simulation, call) => {
    const [last = NaN, first = 1] = call.args.map(Number).reverse();
    const length = call.args.length <= 2 ? last - first + 1 : NaN;
    if (length <= MAX_SEQUENCE) call.frame.out(Array.from({ length }, (_, index) => `${first + index}\n`).join(''));
    else print(simulation, call, call.args.every((arg) => /^\d/.test(arg)) ? { kind: 'number' } : {});
  },
  date: (simulation, call) =>
    print(simulation, call, call.args.some((arg) => /^(?:\+%[sFYymdH]|-I)/.test(arg)) ? { kind: 'number' } : {}),
  // Where a program is does not matter, only which it is.
  'which command': (_, call) => {
    for (const name of new Options(call.args).operands) call.frame.out(`/usr/local/bin/${name}\n`);
  },
  ls: (simulation, call) => print(simulation, call, { values: (reach) => namesListed(simulation, call, reach) }),
};

/** What `ls` prints, where that is names alone. */
function namesListed(simulation: Simulation, call: Call, reach: Reach): string[] | undefined {
  const { disk } = simulation;
  const options = new Options(call.args);
  if (options.has('-l -R -i -s -m -n -g -o') || call.frame.place || !disk.isVisible) return undefined;
  const names: string[] = [];
  for (const word of options.operands.length > 0 ? options.operands : ['.']) {
    const targets = locate(simulation, word, call, { reach });
    if (targets.some(({ form }) => form === 'partial' || form === 'unknown')) return undefined;
    for (const file of exactPaths(targets)) {
      if (options.has('-d') || disk.kindOf(file) !== 'folder') names.push(asWritten(simulation, call, word, file));
      else for (const { name } of disk.list(file)) if (options.has('-a -A') || !name.startsWith('.')) names.push(name);
    }
  }
  return names;
}
