import { CountersignError } from '../../core/errors.js';
import type { Library } from './apis/index.js';
import type { Behaviour } from './behaviours/call.js';
import { ENVIRONMENT, sliceOf } from './behaviours/data.js';
import { nameFilterOf, restricted } from './environment-filters.js';
import { LAST_VALUE } from './invocation.js';
import { roundsOf } from './loops.js';
import { narrow, narrowAfter } from './narrowing.js';
import { applyOperator } from './operators.js';
import { Outside } from './outside.js';
import { parse } from './parse.js';
import { serviceHarm } from './services.js';
import { plainText, type Node, type NodeOf } from './tree.js';
import {
  concatenate,
  derivedFrom,
  either,
  elementOf,
  knownText,
  listValue,
  NULL,
  Scope,
  textValue,
  UNKNOWN,
  type Closure,
  type Value,
} from './values.js';
import type { World } from './world.js';

type Named = Map<string, Value>;

const MAX_STEPS = 300_000;
const FILTERS = new Set(['filter', 'select', 'grep', 'find']);
const MAPPERS = new Set(['map', 'flatMap', 'flat_map', 'collect', 'then']);
const ADDERS = new Set(['append', 'push', 'add', 'extend', 'unshift', 'insert', 'update', 'set']);
/** Functions that take a function and then a list. */
const APPLIERS = new Set(['map', 'array_map']);
/** Where a function keeps what it has returned. No program can spell it. */
const RETURNED = ' returned';

/** Follows a program once, through both sides of every branch, and records its effects in `world`. */
export class Evaluator {
  readonly #library: Library;
  readonly #world: World;
  readonly #outside: Outside;
  readonly #globals: Scope = new Scope();
  readonly #uncalled: Map<Node, Closure> = new Map();
  readonly #called: Set<Node> = new Set();
  readonly #running: Set<Node> = new Set();
  readonly #recursive: Set<Node> = new Set();
  #steps: number = 0;
  #hasMemoryDatabase: boolean = false;

  constructor(library: Library, world: World) {
    this.#library = library;
    this.#world = world;
    this.#outside = new Outside(library, world, (source) =>
      this.#block(parse(source, library.language), this.#globals),
    );
  }

  run(source: string): void {
    this.#hasMemoryDatabase = /:memory:|sqlite:\/\/['"]|mongomock|memory-server/.test(source);
    this.#block(parse(source, this.#library.language), this.#globals);
    // These may be called in a way that was not followed, with any arguments.
    for (const closure of this.#uncalled.values()) this.#invoke(closure, undefined);
  }

  #block(body: Node[], scope: Scope): Value {
    for (const node of body) if (node.kind === 'function' && node.name) this.#evaluate(node, scope);
    let last = NULL;
    for (const node of body) {
      last = this.#evaluate(node, scope);
      const narrowed = narrowAfter(node, scope);
      if (narrowed) scope.set(narrowed.name, narrowed.value);
      if (scope === this.#globals) scope.set(LAST_VALUE, node.kind === 'assign' ? NULL : last);
    }
    return last;
  }

  #evaluate(node: Node, scope: Scope): Value {
    if (++this.#steps > MAX_STEPS) throw new CountersignError('too-large', 'it takes too many steps to follow');
    const value = (child: Node): Value => this.#evaluate(child, scope);
    switch (node.kind) {
      case 'text':
        return concatenate(node.parts.map((part) => (typeof part === 'string' ? textValue(part) : value(part))));
      case 'regex':
        return UNKNOWN;
      case 'name':
        return scope.get(node.name) ?? this.#outside.global(node.name);
      case 'module':
        return this.#outside.imported(textValue(node.name));
      case 'use-all':
        this.#outside.wholeImports.push(node.name);
        return NULL;
      case 'member':
        return this.#member(value(node.object), node.key, scope);
      case 'call':
        return this.#call(node, scope);
      case 'list':
      case 'pair':
        return this.#list(node.kind === 'list' ? node.items : [node], scope);
      case 'spread':
        return value(node.value);
      case 'binary':
        if (node.operator === '&&') return this.#branch(node.left, [node.right], scope);
        return applyOperator(node.operator, value(node.left), value(node.right), this.#library.language);
      case 'assign':
        return this.#bind(node.target, value(node.value), scope, node.declares);
      case 'function':
        return this.#define(node, scope);
      case 'loop':
        return this.#loop(node, scope);
      case 'branch':
        return this.#branch(node.condition, node.body, scope);
      case 'return':
        scope.set(RETURNED, either(scope.get(RETURNED) ?? NULL, value(node.value)));
        return NULL;
    }
  }

  #member(object: Value, key: Node, scope: Scope): Value {
    const [range] = key.kind === 'list' ? key.items : [];
    if (range?.kind === 'pair')
      return sliceOf(object, this.#evaluate(range.key, scope), this.#evaluate(range.value, scope));
    const index = this.#evaluate(key, scope);
    const indexer = object.api && this.#library.call(`${object.api}.[]`);
    return indexer ? this.#perform(indexer, [index]) : this.#outside.member(object, index);
  }

  #list(nodes: Node[], scope: Scope): Value {
    const [only] = nodes;
    if (only?.kind === 'loop' && nodes.length === 1) return this.#evaluate(only, scope);
    const { args, named } = this.#arguments(nodes, scope);
    return listValue(args, named.size > 0 ? named : undefined);
  }

  #arguments(nodes: Node[], scope: Scope): { args: Value[]; named: Named } {
    const args: Value[] = [];
    const named: Named = new Map();
    for (const node of nodes) {
      const key = node.kind === 'pair' ? knownText(this.#evaluate(node.key, scope)) : undefined;
      const value = this.#evaluate(node.kind === 'pair' ? node.value : node, scope);
      if (node.kind === 'pair') named.set(key ?? `${named.size}`, value);
      else if (node.kind !== 'spread' || !value.items) args.push(value);
      else {
        args.push(...value.items);
        for (const [name, field] of value.fields ?? []) named.set(name, field);
      }
    }
    return { args, named };
  }

  #bind(target: Node, value: Value, scope: Scope, declares: boolean = false): Value {
    if (target.kind === 'name') scope.set(target.name, value, declares);
    if (target.kind === 'assign')
      this.#bind(target.target, value === NULL ? this.#evaluate(target.value, scope) : value, scope, declares);
    if (target.kind === 'spread') this.#bind(target.value, value, scope, declares);
    if (target.kind === 'member' && target.object.kind === 'name') {
      const object = scope.get(target.object.name);
      const key = knownText(this.#evaluate(target.key, scope)) ?? '';
      if (object && !object.api) {
        const fields = new Map([...(object.fields ?? []), [key, value]]);
        scope.set(target.object.name, { ...object, fields, origins: derivedFrom(object, value).origins });
      }
    }
    if (target.kind !== 'list') return value;
    target.items.forEach((item, index) => {
      const key = item.kind === 'pair' ? this.#evaluate(item.key, scope) : textValue(String(index));
      const part = item.kind === 'spread' ? sliceOf(value, key, undefined) : this.#outside.member(value, key);
      this.#bind(item.kind === 'pair' ? item.value : item, part, scope, declares);
    });
    return value;
  }

  #branch(condition: Node | undefined, body: Node[], scope: Scope): Value {
    if (condition) this.#evaluate(condition, scope);
    const inner = new Scope(scope);
    const narrowed = condition && narrow(condition, scope);
    if (narrowed) inner.set(narrowed.name, narrowed.value, true);
    const filter = condition && nameFilterOf(condition, scope);
    // The name's value is bound beside it, as in `for name, value in ...`.
    for (const [name, value] of filter ? scope.beside(filter.variable) : []) {
      const part = restricted(value, filter?.only ?? []);
      if (part !== value) inner.set(name, part, true);
    }
    const result = this.#block(body, inner);
    inner.close();
    return result;
  }

  #loop({ target, source, body }: NodeOf<'loop'>, scope: Scope): Value {
    const results = roundsOf(this.#evaluate(source, scope), this.#library.language === 'python').map((element) => {
      const inner = new Scope(scope);
      this.#bind(target, element, inner, true);
      const result = this.#block(body, inner);
      inner.close();
      return result;
    });
    return listValue(results);
  }

  #define(definition: NodeOf<'function'>, scope: Scope): Value {
    const value: Value = { ...UNKNOWN, closure: { definition, scope } };
    if (!this.#called.has(definition)) this.#uncalled.set(definition, { definition, scope });
    if (definition.name) scope.set(definition.name, value);
    return value;
  }

  /** Without `args`, the parameters may be anything. */
  #invoke({ definition, scope }: Closure, args: Value[] | undefined, named?: Named): Value {
    this.#uncalled.delete(definition);
    this.#called.add(definition);
    if (this.#running.has(definition)) {
      this.#recursive.add(definition);
      return UNKNOWN;
    }
    const inner = new Scope(scope);
    inner.set(RETURNED, NULL, true);
    if (this.#library.language === 'perl' && definition.name) {
      for (const name of ['$_', '$ARGV']) inner.set(name, args ? listValue(args) : UNKNOWN, true);
    }
    definition.parameters.forEach((parameter, index) => {
      const variable = parameter.kind === 'assign' ? parameter.target : parameter;
      const byName = variable.kind === 'name' ? named?.get(variable.name) : undefined;
      const given =
        parameter.kind === 'spread' ? listValue(args?.slice(index) ?? [UNKNOWN]) : (args?.[index] ?? byName);
      this.#bind(parameter, given ?? (args && parameter.kind === 'assign' ? NULL : UNKNOWN), inner, true);
    });
    const earlierEffects = this.#world.effects.length;
    this.#running.add(definition);
    const last = this.#block(definition.body, inner);
    this.#running.delete(definition);
    if (this.#recursive.has(definition)) this.#world.deepenDeletesSince(earlierEffects);
    if (this.#library.language !== 'python') inner.close();
    const returned = inner.get(RETURNED) ?? NULL;
    return returned === NULL ? last : returned;
  }

  #call(call: NodeOf<'call'>, scope: Scope): Value {
    const { callee, args: nodes } = call;
    const method = callee.kind === 'member' ? plainText(callee.key) : undefined;
    const subject = this.#evaluate(callee.kind === 'member' && method !== undefined ? callee.object : callee, scope);
    const { args, named } = this.#arguments(nodes, scope);
    const harm = serviceHarm(call, subject, this.#hasMemoryDatabase);
    if (harm) this.#world.effects.push(harm);
    if (method === undefined) return this.#apply(subject, args, named);

    const member = subject.api === ENVIRONMENT ? UNKNOWN : this.#outside.member(subject, textValue(method));
    if (this.#isCallable(member)) return this.#apply(member, args, named);
    const behaviour = this.#library.method(subject.type, method);
    if (behaviour) return this.#perform(behaviour, [subject, ...args], named);
    if (ADDERS.has(method) && callee.kind === 'member' && callee.object.kind === 'name' && !subject.api) {
      const added = args.flatMap((arg) => (method === 'extend' ? (arg.items ?? arg) : arg));
      return this.#bind(
        callee.object,
        subject.items ? listValue([...subject.items, ...added]) : either(subject, ...added),
        scope,
      );
    }
    return this.#iterate(
      subject,
      method,
      args.filter((arg) => this.#isCallable(arg)),
    );
  }

  #isCallable({ closure, api }: Value): boolean {
    return closure !== undefined || this.#library.call(api) !== undefined || this.#library.special(api) === 'import';
  }

  #apply(callee: Value, args: Value[], named?: Named): Value {
    if (callee.closure) return this.#invoke(callee.closure, args, named);
    const [first = UNKNOWN, second = UNKNOWN] = args;
    if (this.#library.special(callee.api) === 'import') return this.#outside.imported(first);
    if (callee.api === 'getattr') return this.#outside.member(first, second);
    if (APPLIERS.has(callee.api ?? ''))
      return this.#iterate(second, 'map', [first.api ? first : this.#asFunction(first)]);
    const behaviour = this.#library.call(callee.api);
    // Any other function is taken to use a secret, not to return it.
    return behaviour ? this.#perform(behaviour, args, named) : UNKNOWN;
  }

  /** PHP and Ruby name a function by a string. */
  #asFunction(value: Value): Value {
    const name = knownText(value);
    return name === undefined ? value : this.#outside.global(name);
  }

  /** A callback, or a Ruby block, gets the call's result as its last parameter. */
  #perform(behaviour: Behaviour, args: Value[], named?: Named): Value {
    const folder = this.#world.cwd;
    const result = behaviour(this.#outside.callOf(args, named)) ?? UNKNOWN;
    const callback = args.findLast(({ closure }) => closure)?.closure;
    if (!callback || result.closure) return result;
    const { parameters } = callback.definition;
    const caller = { ...callback, scope: new Scope(callback.scope) };
    if (this.#library.language === 'perl')
      for (const name of ['$_', '$File::Find::name']) caller.scope.set(name, result, true);
    const returned = this.#invoke(
      caller,
      parameters.map((_, index) => (index === Math.min(parameters.length - 1, 1) ? result : UNKNOWN)),
    );
    caller.scope.close();
    if (this.#library.language !== 'ruby') return result;
    this.#world.cwd = folder;
    return returned;
  }

  /** The items of a list that pass `test`, as far as that can be read. */
  #filter(list: Value, test: Closure | undefined): Value {
    const [parameter] = test?.definition.parameters ?? [];
    const [statement, ...others] = test?.definition.body ?? [];
    if (!parameter || !statement || others.length > 0) return list;
    const scope = new Scope();
    this.#bind(parameter, elementOf(list), scope);
    const condition = statement.kind === 'return' ? statement.value : statement;
    const names = nameFilterOf(condition, scope);
    return names ? restricted(list, names.only) : (narrow(condition, scope)?.value ?? list);
  }

  /** A method that the tables do not know. Its result holds the receiver's data, and its callbacks get the receiver's items. */
  #iterate(subject: Value, method: string, [callback]: Value[]): Value {
    if (!callback) return subject.api === ENVIRONMENT && method !== 'values' ? subject : derivedFrom(subject);
    if (method === 'catch' || method === 'finally') {
      this.#apply(callback, [UNKNOWN]);
      return subject;
    }
    const elements = method === 'then' ? [subject] : roundsOf(subject, false);
    const results = elements.map((element) => {
      const isPair = this.#library.language === 'ruby' && callback.closure?.definition.parameters.length === 2;
      return this.#apply(callback, isPair ? [element.items?.[0] ?? UNKNOWN, element.items?.[1] ?? element] : [element]);
    });
    if (MAPPERS.has(method)) return method === 'then' ? either(...results) : listValue(results);
    if (FILTERS.has(method)) return this.#filter(subject, callback.closure);
    return ['some', 'every', 'any?', 'all?', 'forEach', 'each'].includes(method) ? UNKNOWN : derivedFrom(subject);
  }
}
