/** The little that the reader needs of a program, the same for every language. */
export type Node =
  | { kind: 'text'; parts: (string | Node)[] }
  | { kind: 'regex'; source: string }
  | { kind: 'name'; name: string }
  /** What an import names. */
  | { kind: 'module'; name: string }
  /** `from os import *`. */
  | { kind: 'use-all'; name: string }
  /** `object.key` or `object[key]`. */
  | { kind: 'member'; object: Node; key: Node }
  | { kind: 'call'; callee: Node; args: Node[] }
  /** An array, a tuple or a table. */
  | { kind: 'list'; items: Node[] }
  /** A named argument, or an entry of a table. */
  | { kind: 'pair'; key: Node; value: Node }
  | { kind: 'spread'; value: Node }
  | { kind: 'binary'; operator: string; left: Node; right: Node }
  | { kind: 'assign'; target: Node; value: Node; declares?: boolean }
  | { kind: 'function'; name?: string; parameters: Node[]; body: Node[] }
  | { kind: 'loop'; target: Node; source: Node; body: Node[] }
  /** Statements that may or may not run. */
  | { kind: 'branch'; condition?: Node; body: Node[] }
  | { kind: 'return'; value: Node };

export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

export const NOTHING: Node = { kind: 'name', name: 'null' };
/** Perl's implicit variable. */
export const TOPIC: Node = { kind: 'name', name: '$_' };

export const textNode = (text: string): Node => ({ kind: 'text', parts: [text] });
export const nameNode = (name: string): Node => ({ kind: 'name', name });
export const callNode = (callee: Node, ...args: Node[]): Node => ({ kind: 'call', callee, args });
export const memberNode = (object: Node, key: string): Node => ({ kind: 'member', object, key: textNode(key) });
export const binaryNode = (operator: string, left: Node, right: Node): Node => ({
  kind: 'binary',
  operator,
  left,
  right,
});

/** A test, of which only a yes or no comes out. */
export const testNode = (value: Node): Node => binaryNode('!', value, NOTHING);

/** One node for what commas separate. */
export function tupleNode(items: Node[]): Node {
  const [first] = items;
  return first && items.length === 1 && first.kind !== 'pair' ? first : { kind: 'list', items };
}

/** The text of a literal that interpolates nothing. */
export function plainText(node: Node | undefined): string | undefined {
  return node?.kind === 'text' && node.parts.every((part) => typeof part === 'string')
    ? node.parts.join('')
    : undefined;
}
