import { isKnown, type Holes } from './holes.js';
import type { SyntaxNode } from './syntax.js';

const MAX_ALTERNATIVES = 4;
const BLANKS = /\s+/;

export interface Variable {
  /** One item, unless it is an array. */
  items: readonly string[];
  exported: boolean;
  /** Its items on each of the paths that have met, if those are few. */
  alternatives?: readonly (readonly string[])[] | undefined;
}

/** The state of one shell at one point. It is never changed, so the paths through a script can share it. */
export interface Scope {
  readonly cwd: string;
  /** The positional parameters are the array `@`. */
  readonly variables: ReadonlyMap<string, Variable>;
  /** An alias is kept as its text. */
  readonly functions: ReadonlyMap<string, SyntaxNode | string>;
  /** `set -e`, `set -u` and `set -x`. */
  readonly exitsOnError: boolean;
  readonly exitsOnUnset: boolean;
  readonly traces?: boolean;
  /** `shopt -s dotglob`. */
  readonly globsDots?: boolean;
}

/** The state after a command succeeds, and after it fails. A path that cannot happen is missing. */
export interface Flow {
  ok?: Scope | undefined;
  failed?: Scope | undefined;
  /** Failure is a real prospect, as with a test run, and not only a possibility, as with `mkdir`. */
  doubtful?: boolean | undefined;
}

export function either(scope: Scope): Flow {
  return { ok: scope, failed: scope };
}

/** The state in which a new shell starts. */
export function startingScope(cwd: string, environment: Iterable<readonly [string, string]>): Scope {
  const variables = new Map<string, Variable>();
  for (const [name, value] of environment) variables.set(name, { items: [value], exported: true });
  return { cwd, variables, functions: new Map(), exitsOnError: false, exitsOnUnset: false };
}

export function environmentOf(scope: Scope): [name: string, value: string][] {
  return [...scope.variables].filter(([, { exported }]) => exported).map(([name, { items }]) => [name, items[0] ?? '']);
}

export function valueOf(scope: Scope, name: string): string | undefined {
  return scope.variables.get(name)?.items[0];
}

export function assign(scope: Scope, name: string, items: readonly string[], exported?: boolean): Scope {
  const variable = { items, exported: exported ?? scope.variables.get(name)?.exported ?? false };
  return { ...scope, variables: new Map(scope.variables).set(name, variable) };
}

/** Where two paths meet, whatever differs between them may have either value. */
export function merge(holes: Holes, first: Scope | undefined, second: Scope | undefined): Scope | undefined {
  if (!first || !second || first === second) return first ?? second;
  const variables = new Map(first.variables);
  for (const name of new Set([...first.variables.keys(), ...second.variables.keys()])) {
    const [one, other] = [first.variables.get(name), second.variables.get(name)];
    if (one === other) continue;
    // A variable that only one path sets is empty on the other.
    const items = Array.from({ length: Math.max(one?.items.length ?? 0, other?.items.length ?? 0) }, (_, index) => {
      const values = [one?.items[index] ?? '', other?.items[index] ?? ''];
      return holes.choice(holes.show(values.find(Boolean) ?? ''), values);
    });
    const all = [one, other].flatMap((variable) => variable?.alternatives ?? [variable?.items ?? []]);
    const distinct = [...new Map(all.map((each) => [each.join('\0'), each])).values()];
    const alternatives = distinct.length <= MAX_ALTERNATIVES ? distinct : undefined;
    variables.set(name, { items, exported: Boolean(one?.exported || other?.exported), alternatives });
  }
  return {
    cwd: holes.choice('$PWD', [first.cwd, second.cwd]),
    variables,
    functions:
      first.functions === second.functions ? first.functions : new Map([...first.functions, ...second.functions]),
    exitsOnError: first.exitsOnError && second.exitsOnError,
    exitsOnUnset: first.exitsOnUnset && second.exitsOnUnset,
    traces: first.traces || second.traces,
    globsDots: first.globsDots || second.globsDots,
  };
}

/** What `IFS` says parts the fields of a text. */
export function fieldSeparator(scope: Scope): RegExp {
  const characters = valueOf(scope, 'IFS');
  if (!characters || !isKnown(characters)) return BLANKS;
  return new RegExp(`[${characters.replace(/[\]\\^-]/g, '\\$&')}]${characters.trim() === '' ? '+' : ''}`);
}
