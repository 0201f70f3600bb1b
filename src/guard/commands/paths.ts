import path from 'node:path';
import { isKnown } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { Options } from '../../shell/options.js';
import { exactPaths, locate, locateOne } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { print, type Handlers } from './handler.js';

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

/** Programs that print names of files. */
export const PATH_COMMANDS: Handlers = {
  'dirname basename': (simulation, call) => {
    const [file = '', suffix] = new Options(call.args).operands;
    const change = (name: string): string =>
      call.program === 'dirname' ? path.dirname(name) : path.basename(name, suffix);
    if (isKnown(file)) return call.frame.out(`${change(file)}\n`);
    const values = (): string[] | undefined => {
      const names = simulation.holes.candidates(file);
      return names.every(isKnown) ? names.map(change) : undefined;
    };
    print(simulation, call, { values });
  },
  'realpath readlink': (simulation, call) => {
    const [word = ''] = new Options(call.args).operands;
    const file = locateOne(simulation, word, call);
    if (file === undefined) print(simulation, call, { values: () => (word.startsWith('/') ? [word] : undefined) });
    else call.frame.out(`${file}\n`);
  },
  // Where a program is does not matter, only which it is.
  'which command': (_, call) => {
    for (const name of new Options(call.args).operands) call.frame.out(`/usr/local/bin/${name}\n`);
  },
  ls: (simulation, call) => {
    const { disk } = simulation;
    const options = new Options(call.args);
    const values = (): string[] | undefined => {
      if (options.has('-l -R') || call.frame.place || !disk.isVisible) return undefined;
      const operands = options.operands.length > 0 ? options.operands : ['.'];
      const targets = operands.flatMap((word) => locate(simulation, word, call));
      if (targets.some(({ form }) => form === 'partial' || form === 'unknown')) return undefined;
      return exactPaths(targets).flatMap((file) =>
        options.has('-d') || disk.kindOf(file) !== 'folder'
          ? [file]
          : disk.list(file).filter((name) => options.has('-a -A') || !name.startsWith('.')),
      );
    };
    print(simulation, call, { values });
  },
};
