/**
 * One syntax tree for every language. What `text` and `parts` hold depends on the kind:
 *
 * | kind | text | parts |
 * | --- | --- | --- |
 * | name, number, string, constant | the value; a constant is true, false or null | |
 * | member, index | the member's name | object, index |
 * | call | | callee, arguments (a named one is a pair; a Ruby block comes last) |
 * | binary, not, await | the operator | operands |
 * | list, record, pair | a pair's key | items, pairs, the value |
 * | function, class | the name | list of parameters or bases, body |
 * | assign | | target, value |
 * | if | | condition, consequence, alternative |
 * | loop | | pattern, collection, body |
 * | try, catch | a catch's variable | body, catches, then what follows; list of types, body |
 * | with | | list of context managers, body |
 * | exit, throw | return, break or continue | the value |
 * | block, other | the grammar's name for it | children |
 */
export interface Syntax {
  kind: Kind;
  text: string;
  parts: readonly Syntax[];
  /** Decorators, annotations and attributes. */
  marks?: readonly Syntax[];
  /** Offsets into the file. */
  start: number;
  end: number;
}

type Value = 'name' | 'number' | 'string' | 'constant' | 'list' | 'record' | 'pair' | 'function';
type Operation = 'member' | 'index' | 'call' | 'binary' | 'not' | 'await';
type Statement = 'class' | 'assign' | 'if' | 'loop' | 'try' | 'catch' | 'with' | 'exit' | 'throw' | 'block';
export type Kind = Value | Operation | Statement | 'other';

export function make(kind: Kind, text: string = '', parts: readonly Syntax[] = []): Syntax {
  return { kind, text, parts, start: parts[0]?.start ?? 0, end: parts.at(-1)?.end ?? 0 };
}

/** Stands for a part that is not there. */
export const NOTHING: Syntax = make('block');

export function part(syntax: Syntax, index: number): Syntax {
  return syntax.parts.at(index) ?? NOTHING;
}

export function callOf(name: string, args: readonly Syntax[]): Syntax {
  return { ...make('call', '', args), parts: [make('name', name), ...args] };
}

export function argumentsOf(syntax: Syntax): Syntax[] {
  return syntax.kind === 'call' ? syntax.parts.slice(1) : [];
}

/** The value of a named argument or of a record's field. */
export function named(items: readonly Syntax[], ...keys: string[]): Syntax | undefined {
  return items.find((item) => item.kind === 'pair' && keys.includes(item.text))?.parts[0];
}

/** One step of a chain such as `expect(x).not.toBe(1)`. */
export interface Link {
  name: string;
  args?: Syntax[];
  /** The chain up to and including this step. */
  syntax: Syntax;
}

export function chainOf(syntax: Syntax): Link[] {
  if (syntax.kind === 'await') return chainOf(part(syntax, 0));
  if (syntax.kind === 'member') return [...chainOf(part(syntax, 0)), { name: syntax.text, syntax }];
  if (syntax.kind !== 'call') return [{ name: syntax.kind === 'name' ? syntax.text : '', syntax }];
  const links = chainOf(part(syntax, 0));
  const name = links.at(-1)?.args ? '' : (links.pop()?.name ?? '');
  return [...links, { name, args: argumentsOf(syntax), syntax }];
}

/** `pytest.mark.skip` for `pytest.mark.skip(reason="x")`. */
export function dottedName(syntax: Syntax): string {
  return chainOf(syntax)
    .map((link) => link.name)
    .join('.');
}

/** `skip` for `pytest.mark.skip(reason="x")`. */
export function lastName(syntax: Syntax): string {
  if (syntax.kind === 'call' || syntax.kind === 'await') return lastName(part(syntax, 0));
  return syntax.kind === 'name' || syntax.kind === 'member' ? syntax.text : '';
}

/** The node and everything under it, parents first. */
export function descendants(syntax: Syntax): Syntax[] {
  const found: Syntax[] = [];
  const pending = [syntax];
  for (let next = pending.pop(); next; next = pending.pop()) {
    found.push(next);
    for (const child of next.parts.toReversed()) pending.push(child);
  }
  return found;
}

/** Whether the value is written out in full, with nothing left to compute. */
export function isLiteral(syntax: Syntax): boolean {
  if (syntax.kind === 'number' || syntax.kind === 'string' || syntax.kind === 'constant') return true;
  return ['list', 'record', 'pair'].includes(syntax.kind) && syntax.parts.every(isLiteral);
}

/** One `case` of a `switch` or `match`. Its parts are a list of patterns and a body. */
export function isArm({ kind, text }: Syntax): boolean {
  return kind === 'other' && text === 'arm';
}

export function numberOf(syntax: Syntax | undefined): number | undefined {
  return syntax?.kind === 'number' && !Number.isNaN(Number(syntax.text)) ? Number(syntax.text) : undefined;
}

/** Text that is the same for code that differs only in layout, comments, quotes and the order of fields. */
export function print(syntax: Syntax): string {
  const parts = syntax.parts.map(print);
  switch (syntax.kind) {
    case 'name':
    case 'number':
    case 'constant':
      return syntax.text;
    case 'string':
      return `"${syntax.text}"`;
    case 'member':
      return `${parts[0]}.${syntax.text}`;
    case 'index':
      return `${parts[0]}[${parts.slice(1).join()}]`;
    case 'call':
      return `${parts[0]}(${parts.slice(1).join(', ')})`;
    case 'binary':
      return `(${parts.join(` ${syntax.text} `)})`;
    case 'list':
      return `[${parts.join(', ')}]`;
    case 'record':
      return `{${parts.sort().join(', ')}}`;
    case 'pair':
      return `${syntax.text}: ${parts[0]}`;
    case 'block':
    case 'await':
      return parts.join('; ');
    default:
      return `${syntax.kind}<${syntax.text}>(${parts.join(', ')})`;
  }
}
