import type { Language } from '../effects.js';
import { knownText, UNKNOWN, type Value } from '../values.js';
import type { World } from '../world.js';

/** One call of a library function. A method's receiver is its first argument. */
export interface Call {
  language: Language;
  world: World;
  args: Value[];
  /** Named arguments, and the fields of tables that were passed. */
  options: ReadonlyMap<string, Value>;
  /** Reads `source` as more of the program. */
  include(source: string): void;
}

/** Records what a call does, and gives what it returns. */
export type Behaviour = (call: Call) => Value | void;

const FALSE_TEXTS = new Set(['false', '0', '']);

export function option({ options }: Call, ...names: string[]): Value | undefined {
  return names.map((name) => options.get(name)).find((value) => value !== undefined);
}

/** The argument at `index`, or the one passed under one of `names`. */
export function argument(call: Call, index: number, ...names: string[]): Value {
  return call.args[index] ?? option(call, ...names) ?? UNKNOWN;
}

export function pathArgument(call: Call): Value {
  return argument(call, 0, 'path', 'file', 'filename', 'src', 'name', 'top', 'pathname', 'database');
}

export function isOn(call: Call, name: string): boolean {
  const value = option(call, name);
  return value !== undefined && value.texts.length > 0 && !FALSE_TEXTS.has(knownText(value) ?? 'true');
}

/** The arguments that are neither tables of options nor callbacks. */
export function plainArguments({ args }: Call): Value[] {
  return args.filter(({ fields, closure }) => !fields?.size && !closure);
}
