import path from 'node:path';
import type { Library } from './apis/index.js';
import type { Call } from './behaviours/call.js';
import { ENVIRONMENT, variableValue } from './behaviours/data.js';
import {
  derivedFrom,
  either,
  elementOf,
  knownText,
  listValue,
  NULL,
  textValue,
  UNKNOWN,
  type Value,
} from './values.js';
import type { World } from './world.js';

const CONSTANTS = new Map<string, Value>([
  ...['null', 'undefined', 'None', 'nil', 'undef'].map((name) => [name, NULL] as const),
  ...['true', 'True', 'false', 'False'].map((name) => [name, textValue(name.toLowerCase())] as const),
]);

/** What the program did not define itself: modules, their members, and the values that the system gives it. */
export class Outside {
  readonly #library: Library;
  readonly #world: World;
  readonly #include: Call['include'];
  /** Modules whose every name was imported. */
  readonly wholeImports: string[] = [];

  constructor(library: Library, world: World, include: Call['include']) {
    this.#library = library;
    this.#world = world;
    this.#include = include;
  }

  callOf(args: Value[], named: ReadonlyMap<string, Value> = new Map()): Call {
    const tables = this.#library.language === 'python' ? [] : args.flatMap(({ fields }) => [...(fields ?? [])]);
    const options = new Map([...tables, ...named]);
    return { language: this.#library.language, world: this.#world, args, options, include: this.#include };
  }

  /** A name that no scope holds. */
  global(name: string): Value {
    const library = this.#library;
    const imported = this.wholeImports
      .map((module) => `${module}.${name}`)
      .find((full) => library.call(full) ?? library.special(full));
    return CONSTANTS.get(name) ?? this.named(imported ?? name);
  }

  /** What `require(specifier)` gives. */
  imported(specifier: Value): Value {
    const name = knownText(specifier);
    if (name === undefined ? specifier.texts.every((text) => text.endsWith('.json')) : name.endsWith('.json')) {
      return this.#world.read(specifier);
    }
    if (name !== undefined && /^https?:\/\//.test(name)) this.#world.effects.push({ kind: 'run-download', url: name });
    return name === undefined ? UNKNOWN : this.named(name);
  }

  member(object: Value, key: Value): Value {
    const name = knownText(key);
    if (object.api === ENVIRONMENT) return variableValue(this.#world, key);
    if (name === undefined && object.fields?.size) return either(...object.fields.values());
    if (name === undefined) return object.items ? elementOf(object) : derivedFrom(object);
    const own = object.fields?.get(name);
    if (own) return own;
    if (/^-?\d+$/.test(name)) {
      if (object.items) return object.items.at(Number(name)) ?? { ...UNKNOWN, type: 'unset' };
      // An entry of a listing, or the path that comes with a temporary file's descriptor.
      return knownText(object) === undefined ? elementOf(object) : UNKNOWN;
    }
    if (object.api !== undefined && object.origins.length === 0) return this.named(`${object.api}.${name}`);
    const property = this.#library.property(object.type, name);
    return property?.(this.callOf([object])) ?? (object.fields ? UNKNOWN : derivedFrom(object));
  }

  named(spelling: string): Value {
    const api = this.#library.normalise(spelling);
    const { argv, script } = this.#world.context;
    const file = script === undefined ? undefined : this.#world.resolve(script);
    switch (this.#library.special(api)) {
      case 'environment':
        return { ...UNKNOWN, origins: [{ kind: 'variable' }], api: ENVIRONMENT };
      case 'stdin':
        return { ...UNKNOWN, origins: [{ kind: 'stdin' }] };
      case 'arguments': {
        // Node lists itself, and then the script if there is one.
        const leading =
          this.#library.leadingArguments + Number(this.#library.language === 'javascript' && file !== undefined);
        const given = argv.map((arg) => (arg === undefined ? UNKNOWN : textValue(arg)));
        return listValue([...Array.from({ length: leading }, () => UNKNOWN), ...given]);
      }
      case 'script':
        return file === undefined ? UNKNOWN : textValue(file);
      case 'scriptFolder':
        return textValue(file === undefined ? this.#world.cwd : path.dirname(file));
      case 'separator':
        return textValue('/');
      case 'interpreter':
        return textValue(this.#library.language === 'python' ? 'python3' : 'node');
      default:
        return { ...UNKNOWN, api };
    }
  }
}
