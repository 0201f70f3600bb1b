import type { Cursor } from './cursor.js';
import type { Literal } from './literals.js';
import { callNode, nameNode, plainText, textNode, type Node } from './tree.js';

/** The literal at the cursor, with its neighbours in Python, which joins them. `fragment` parses an interpolation. */
export function parseLiteral(cursor: Cursor, fragment: (code: string) => Node): Node {
  const { form, parts } = cursor.next().literal as Literal;
  const all = [...parts];
  while (cursor.speaks('python') && !cursor.atLineEnd && cursor.peek().literal)
    all.push(...(cursor.next().literal?.parts ?? []));
  const pieces = all.map((part) => (typeof part === 'string' ? part : fragment(part.code)));
  const text: Node = { kind: 'text', parts: pieces.filter((piece) => piece !== '') };
  const plain = plainText(text);
  if (form === 'regex') return { kind: 'regex', source: plain ?? '' };
  if (form === 'words') return { kind: 'list', items: (plain?.match(/\S+/g) ?? []).map(textNode) };
  if (form === 'command') return callNode(nameNode('`'), text);
  if (form === 'text') return text;
  const [only, ...others] = text.parts;
  if (typeof only === 'object' && others.length === 0) return only;
  return plain !== undefined && /^[A-Z_]*$/.test(plain) ? nameNode(plain || 'STDIN') : callNode(nameNode('glob'), text);
}
