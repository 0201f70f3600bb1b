import type { Effect, Target } from './effects.js';
import type { NodeOf } from './tree.js';

// Text that is only partly known holds these marks. They are Unicode noncharacters, which no real path has.
export const UNKNOWN_TEXT = '\ufdd0';
/** The name of a temporary file or folder that the program made. */
export const SCRATCH = '\ufdd1';
/** Follows the path of the system's temp folder. */
export const SYSTEM_TEMP = '\ufdd2';
/** A glob's `*`, `**` and `?`. */
export const ANY_NAME = '\ufdd3';
export const ANY_DEPTH = '\ufdd4';
export const ANY_CHARACTER = '\ufdd5';
export const MARKS = /[\ufdd0-\ufdd5]/g;

const MAX_ALTERNATIVES = 256;
const MAX_MERGE_DEPTH = 2;
const MAX_TEXT_LENGTH = 100_000;

/** Where the data in a value came from. */
export type Origin =
  | { kind: 'file'; target: Target }
  | { kind: 'variable'; name?: string; only?: readonly string[] }
  | { kind: 'command'; effect: Extract<Effect, { kind: 'shell' }> }
  | { kind: 'network'; url?: string }
  | { kind: 'database'; target: Target | 'memory' }
  /** A cloud provider's client. */
  | { kind: 'cloud' }
  | { kind: 'stdin' };

/** What is known of a value without running the program. */
export interface Value {
  /** Each text that it may be; for a list, that any item may be. Empty for null. */
  texts: readonly string[];
  origins: readonly Origin[];
  /** The dotted name of the module or library function that it is. */
  api?: string;
  /** `Path` joins with `/` and has methods of its own. A `handle` is an open file. An `unset` variable yields to a default. */
  type?: 'Path' | 'handle' | 'config' | 'unset';
  /** It is the name of some environment variable: any, or one that matches an expression in `only`. */
  variableName?: { only?: readonly string[] };
  items?: readonly Value[];
  fields?: ReadonlyMap<string, Value>;
  closure?: Closure;
}

export interface Closure {
  definition: NodeOf<'function'>;
  scope: Scope;
}

export const UNKNOWN: Value = { texts: [UNKNOWN_TEXT], origins: [] };
export const NULL: Value = { texts: [], origins: [] };

export function textValue(...texts: string[]): Value {
  return { texts, origins: [] };
}

function originsOf(values: readonly Value[]): Origin[] {
  return [...new Set(values.flatMap(({ origins }) => origins))].slice(0, MAX_ALTERNATIVES);
}

/** Unknown text that holds the data of `values`. */
export function derivedFrom(...values: Value[]): Value {
  return { texts: UNKNOWN.texts, origins: originsOf(values) };
}

function bounded(texts: string[]): string[] {
  const distinct = [...new Set(texts.map((text) => (text.length > MAX_TEXT_LENGTH ? UNKNOWN_TEXT : text)))];
  return distinct.length > MAX_ALTERNATIVES ? [...distinct.slice(0, MAX_ALTERNATIVES - 1), UNKNOWN_TEXT] : distinct;
}

/** A value that may be any of `values`. */
export function either(...values: Value[]): Value {
  return merge(values, MAX_MERGE_DEPTH);
}

/** Below `depth`, lists and tables keep their data and lose their shape. */
function merge(values: readonly Value[], depth: number): Value {
  const present = [...new Set(values)].filter((value) => value !== NULL);
  const [first = NULL] = present;
  if (present.length <= 1) return first;
  const mergeParts = (part: (value: Value) => Value | undefined): Value =>
    merge(
      present.map((value) => part(value) ?? NULL),
      depth - 1,
    );
  const keys = depth > 0 ? new Set(present.flatMap(({ fields }) => [...(fields?.keys() ?? [])])) : new Set<string>();
  const isRows = depth > 0 && present.every(({ items }) => items && items.length === first.items?.length);
  return {
    texts: bounded(present.flatMap(({ texts }) => texts)),
    origins: originsOf(present),
    api: present.findLast(({ api }) => api)?.api,
    closure: present.findLast(({ closure }) => closure)?.closure,
    type: present.find(({ type }) => type !== undefined && type !== 'unset')?.type,
    items: isRows ? first.items?.map((_, index) => mergeParts(({ items }) => items?.[index])) : undefined,
    fields:
      keys.size > 0 ? new Map([...keys].map((key) => [key, mergeParts(({ fields }) => fields?.get(key))])) : undefined,
  };
}

export function listValue(items: readonly Value[], fields?: ReadonlyMap<string, Value>): Value {
  const all = [...items, ...(fields?.values() ?? [])];
  const texts = bounded([...items.flatMap((item) => item.texts), ...(fields?.keys() ?? [])]);
  const origins = originsOf(all);
  return items.length > MAX_ALTERNATIVES ? { texts, origins } : { texts, origins, items, fields };
}

/** What a loop over `value` binds. A listing stands for its own items. */
export function elementOf(value: Value): Value {
  if (value.fields?.size) return { texts: value.texts, origins: [] };
  return value.items ? either(...value.items) : { ...value, api: undefined };
}

export function mapTexts(value: Value, change: (text: string) => string): Value {
  return {
    texts: bounded(value.texts.map(change)),
    origins: value.origins,
    type: value.type === 'Path' ? 'Path' : undefined,
  };
}

/** Joins one text of each value, in every way. */
export function combine(values: readonly Value[], join: (left: string, right: string) => string): Value {
  const [first = [''], ...rest] = values.map(({ texts }) => (texts.length > 0 ? texts : UNKNOWN.texts));
  const texts = rest.reduce((lefts, rights) => {
    if (lefts.length * rights.length > MAX_ALTERNATIVES * 4) return UNKNOWN.texts;
    return bounded(lefts.flatMap((left) => rights.map((right) => join(left, right))));
  }, first);
  return { texts, origins: originsOf(values) };
}

export function concatenate(values: readonly Value[], separator: string = ''): Value {
  return combine(values, (left, right) => left + separator + right);
}

/** Its text, if it has exactly one and all of that is known. */
export function knownText(value: Value | undefined): string | undefined {
  const [text] = value?.texts ?? [];
  return value?.texts.length === 1 && text?.search(MARKS) === -1 ? text : undefined;
}

/** The variables of a function or a block. */
export class Scope {
  readonly #parent: Scope | undefined;
  readonly #values: Map<string, Value> = new Map();
  readonly #declared: Set<string> = new Set();

  constructor(parent?: Scope) {
    this.#parent = parent;
  }

  get(name: string): Value | undefined {
    return this.#values.get(name) ?? this.#parent?.get(name);
  }

  /** The variables of the block that holds `name`. */
  beside(name: string): ReadonlyMap<string, Value> {
    return this.#values.has(name) ? this.#values : (this.#parent?.beside(name) ?? new Map());
  }

  set(name: string, value: Value, declares: boolean = false): void {
    this.#values.set(name, value);
    if (declares) this.#declared.add(name);
  }

  /** Ends a block that may or may not have run: what it assigned may now be either value. */
  close(): void {
    for (const [name, value] of this.#values) {
      if (!this.#declared.has(name)) this.#parent?.set(name, either(this.#parent.get(name) ?? NULL, value));
    }
  }
}
