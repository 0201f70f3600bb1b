import { argumentsOf, isLiteral, lastName, make, named, NOTHING, numberOf, part, print } from '../syntax/tree.js';
import type { Syntax } from '../syntax/tree.js';

/** Each use of a variable copies its value, so values built from one another could grow without end. */
const MAX_VALUE_NODES = 300;
const MAX_TABLE_NODES = 50_000;

/** Calls that hand on a collection or a value as it is. */
const PASS_THROUGH =
  /^(iter|into_iter|to_vec|to_string|to_owned|into|clone|copied|cloned|freeze|items|entries|as_str|as_slice)$/;
const LIST_BUILDERS = /^(List\.of|Set\.of|Stream\.of|Arrays\.asList|asList)$/;

/** The variables in reach, with the values that they were last given. */
export class Scope {
  readonly #values = new Map<string, Syntax | undefined>();
  readonly #parent: Scope | undefined;

  constructor(parent?: Scope) {
    this.#parent = parent;
  }

  lookUp(name: string): Syntax | undefined {
    return this.#values.has(name) ? this.#values.get(name) : this.#parent?.lookUp(name);
  }

  /** From here on the variable stands for itself. */
  forget(name: string): void {
    this.#values.set(name, undefined);
  }

  /** Ends a branch, loop or callback. Whether it ran is not known, so neither is what it assigned. */
  leave(): void {
    for (const name of this.#values.keys()) this.#parent?.forget(name);
  }

  /** Takes a resolved value apart as the pattern does. Without a value, the pattern's variables are unknown. */
  bind(pattern: Syntax, value: Syntax | undefined): void {
    if (pattern.kind === 'name') {
      this.#values.set(pattern.text, value && value !== NOTHING && isSmall(value) ? value : undefined);
    } else if (pattern.kind === 'assign') {
      this.bind(part(pattern, 0), value ?? this.resolve(part(pattern, 1)));
    } else if (pattern.kind === 'record') {
      for (const field of pattern.parts) {
        this.bind(part(field, 0), value && fold(make('member', field.text, [value])));
      }
    } else if (pattern.kind === 'list') {
      // Go declares several parameters with one type.
      const targets = pattern.parts.flatMap((target) => (target.text === 'parameters' ? target.parts : [target]));
      targets.forEach((target, index) => this.bind(target, value && itemOf(value, index, target)));
    }
  }

  /** The expression with its variables filled in and its constant parts worked out. */
  resolve(syntax: Syntax): Syntax {
    if (syntax.kind === 'function') return syntax;
    if (syntax.kind === 'await') return this.resolve(part(syntax, 0));
    if (syntax.kind === 'name') return this.lookUp(syntax.text) ?? syntax;
    if (syntax.parts.length === 0) return syntax;
    const parts = syntax.parts.map((child, index) => {
      const value = this.resolve(child);
      return syntax.kind === 'call' && index === 0 && value.kind === 'function' ? child : value;
    });
    return fold({ ...syntax, parts });
  }
}

function itemOf(value: Syntax, index: number, target: Syntax): Syntax | undefined {
  if (value.kind !== 'list') return make('index', '', [value, make('number', String(index))]);
  const keyword = target.kind === 'assign' ? part(target, 0).text : target.text;
  return named(value.parts, keyword) ?? (value.parts[index]?.kind === 'pair' ? undefined : value.parts[index]);
}

function isSmall(value: Syntax): boolean {
  let room = value.kind === 'list' || value.kind === 'record' ? MAX_TABLE_NODES : MAX_VALUE_NODES;
  const fits = (syntax: Syntax): boolean => --room > 0 && (syntax.kind === 'function' || syntax.parts.every(fits));
  return fits(value);
}

function fold(syntax: Syntax): Syntax {
  const first = part(syntax, 0);
  if (syntax.kind === 'member' && first.kind === 'record') return named(first.parts, syntax.text) ?? syntax;
  if (syntax.kind === 'index') {
    const key = part(syntax, 1);
    if (first.kind === 'record' && key.kind === 'string') return named(first.parts, key.text) ?? syntax;
    if (first.kind === 'list') return first.parts[numberOf(key) ?? -1] ?? syntax;
  }
  if (syntax.kind === 'call' && first.kind === 'member') {
    const args = argumentsOf(syntax);
    if (args.length <= 1 && PASS_THROUGH.test(lastName(syntax))) return args[0] ?? part(first, 0);
    if (LIST_BUILDERS.test(`${part(first, 0).text}.${first.text}`)) return { ...syntax, kind: 'list', parts: args };
  }
  return syntax;
}

/** Whether a resolved condition holds, where that does not depend on the run. */
export function truthOf(condition: Syntax): boolean | undefined {
  const [left, right] = [part(condition, 0), part(condition, 1)];
  if (condition.kind === 'constant') return condition.text === 'true';
  if (condition.kind === 'number') return condition.text !== '0';
  if (condition.kind === 'string') return condition.text !== '';
  if (condition.kind === 'not') return truthOf(left) === undefined ? undefined : !truthOf(left);
  if (condition.kind !== 'binary') return undefined;
  if (condition.text === '&&' || condition.text === '||') {
    const decisive = condition.text === '||';
    const sides = [truthOf(left), truthOf(right)];
    return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
  }
  if (!isLiteral(left) || !isLiteral(right)) return undefined;
  if (condition.text === '==' || condition.text === '!=')
    return (print(left) === print(right)) === (condition.text === '==');
  const difference = (numberOf(left) ?? NaN) - (numberOf(right) ?? NaN);
  const outcomes = { '<': difference < 0, '<=': difference <= 0, '>': difference > 0, '>=': difference >= 0 };
  return Number.isNaN(difference) ? undefined : outcomes[condition.text as keyof typeof outcomes];
}
