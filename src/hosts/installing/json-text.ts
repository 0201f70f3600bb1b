/* Adds to JSON text and removes from it, and changes no other byte. The parser's own editor reformats the neighbours. */
import { createScanner, type Node } from 'jsonc-parser';

/** Adds a last item to a list, or a last property to an object, on lines of its own. */
export function withChild(text: string, container: Node, key: string | undefined, value: unknown): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = newline + indentAt(text, container.offset);
  const json = JSON.stringify(value, null, step);
  const child = `\n${key === undefined ? '' : `${JSON.stringify(key)}: `}${json}`.replaceAll('\n', outer + step);

  // After any comment, and before the space that leads up to the closing bracket.
  const head = text.slice(0, endOf(container) - 1).trimEnd();
  const tail = text.slice(head.length);
  const last = container.children?.at(-1);
  if (last) return `${head.slice(0, endOf(last))},${head.slice(endOf(last))}${child}${tail}`;
  return head + child + (startsWithLineEnd(tail) ? '' : outer) + tail;
}

/** Removes a list's item or an object's property, with its comma and the space before it. Comments stay. */
export function withoutChild(text: string, container: Node, child: Node): string {
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const gapStart = previous ? endOf(previous) : container.offset + 1;
  let gap = text.slice(gapStart, child.offset);
  let tail = text.slice(endOf(child));
  if (child === siblings.at(-1)) gap = withoutLeadingComma(gap);
  else tail = withoutLeadingComma(tail);

  const isClosingComment = gap.includes('//') && !startsWithLineEnd(tail);
  const isLeftEmpty = siblings.length === 1 && gap.trim() === '';
  return text.slice(0, gapStart) + (isClosingComment ? gap : gap.trimEnd()) + (isLeftEmpty ? tail.trimStart() : tail);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function indentAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  return line.slice(0, line.length - line.trimStart().length);
}

function startsWithLineEnd(text: string): boolean {
  return /^[ \t]*\r?\n/.test(text);
}

/** Drops the first token if it is a comma. One inside a comment is no token. */
function withoutLeadingComma(text: string): string {
  const scanner = createScanner(text, true);
  scanner.scan();
  const at = scanner.getTokenOffset();
  return text[at] === ',' ? text.slice(0, at) + text.slice(at + 1) : text;
}
