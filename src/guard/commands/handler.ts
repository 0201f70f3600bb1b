import { shorten } from '../../core/text.js';
import { folderFrom } from '../../shell/builtins.js';
import type { Hole } from '../../shell/holes.js';
import type { Call, Site } from '../../shell/machine.js';
import { readFile } from '../world/files.js';
import type { Reading, Simulation, Source } from '../world/simulation.js';

/** Plays one program's part in the simulation. */
export type Handler = (simulation: Simulation, call: Call) => void;

/** Each key is a space-separated list of program names. */
export type Handlers = Record<string, Handler>;

const MAX_SOURCE_LENGTH = 200;

/** The call prints text that is not known. It carries the origins given, and is known to come from this call. */
export function print({ holes }: Simulation, call: Call, hole: Partial<Hole<Source>> = {}): void {
  const source = `$(${shorten(holes.show([call.program, ...call.args.slice(0, 12)].join(' ')), MAX_SOURCE_LENGTH)})`;
  call.frame.out(`${holes.add({ source, ...hole, origins: [...(hole.origins ?? []), { kind: 'output', call }] })}\n`);
}

/** The text of the files named, or of standard input when there are none. */
export function inputOf(simulation: Simulation, call: Call, files: readonly string[], reading?: Reading): string {
  return files.length === 0
    ? (call.frame.stdin ?? '')
    : files.map((file) => readFile(simulation, file, call, reading)).join('');
}

/** The environment variables that a program's text names. `reference` captures a name. */
export function variablesIn(text: string, reference: RegExp): Source[] {
  return Array.from(text.matchAll(reference), ([, name = '']) => ({ kind: 'variable', name }));
}

/** The same site in another folder, as for `-C`. */
export function inFolder<S extends Site>({ shell }: Simulation, site: S, folder: string | undefined): S {
  return folder === undefined
    ? site
    : { ...site, scope: { ...site.scope, cwd: folderFrom(shell, site.scope, folder) } };
}
