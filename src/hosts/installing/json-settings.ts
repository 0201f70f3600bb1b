import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  modify,
  parseTree,
  printParseErrorCode,
  visit,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { CountersignError } from '../../core/errors.js';

const BYTE_ORDER_MARK = '\ufeff';
const MAX_DEPTH = 64;

/** A host's JSON settings, edited in place so that everything else in the file stays as the user wrote it. */
export class JsonSettings {
  readonly #file: string;
  readonly #mark: string;
  #text: string;

  constructor(file: string, text: string = '') {
    this.#file = file;
    this.#mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    const body = text.slice(this.#mark.length);
    this.#text = body.trim() === '' ? '{}\n' : body;
    this.#checkDepth();
    this.#tree();
  }

  get text(): string {
    return this.#mark + this.#text;
  }

  get isEmpty(): boolean {
    return /^\s*\{\s*\}\s*$/.test(this.#text);
  }

  get(path: JSONPath): unknown {
    return path.reduce<unknown>((value, key) => (isObject(value) ? value[key] : undefined), getNodeValue(this.#tree()));
  }

  /** The list at `path`, or none. Anything else there is the user's mistake, and not ours to overwrite. */
  list(path: JSONPath): unknown[] {
    for (const depth of path.keys()) {
      const parent = this.get(path.slice(0, depth));
      if (parent !== undefined && (!isObject(parent) || Array.isArray(parent)))
        this.#refuse(`${path.slice(0, depth).join('.')} is not an object`);
    }
    const value = this.get(path) ?? [];
    return Array.isArray(value) ? value : this.#refuse(`${path.join('.')} is not a list`);
  }

  /** Undefined removes the value. An index of -1 appends. */
  set(path: JSONPath, value: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? '  ';
    const formattingOptions = {
      insertSpaces: !indent.includes('\t'),
      tabSize: indent.includes('\t') ? 4 : indent.length,
    };
    this.#text = applyEdits(this.#text, modify(this.#text, path, value, { formattingOptions }));
    this.#tree();
  }

  /** Removes the list's items that are `unwanted`. The others, and the comments among them, stay as they were written. */
  removeItems(path: JSONPath, unwanted: (item: unknown) => boolean): void {
    for (;;) {
      const list = findNodeAtLocation(this.#tree(), path);
      const items = list?.type === 'array' ? (list.children ?? []) : [];
      const index = items.findIndex((item) => unwanted(getNodeValue(item)));
      const item = items[index];
      if (!item) return;
      const previous = items[index - 1];
      let [before, after] = [this.#text.slice(0, item.offset), this.#text.slice(endOf(item))];
      if (previous) before = withoutCommaAfter(before, endOf(previous));
      else after = withoutCommaAfter(after, 0);
      // The line end that closes a comment has to stay.
      const head = previous && before.slice(endOf(previous)).trim() === '' ? before.trimEnd() : before;
      this.#text = head + (previous ? after : after.trimStart());
    }
  }

  /** Removes the list or object at `path` if nothing is left in it. */
  prune(path: JSONPath): void {
    const value = this.get(path);
    if (isObject(value) && Object.keys(value).length === 0) this.set(path, undefined);
  }

  /** The parser recurses, and would run out of stack. */
  #checkDepth(): void {
    let depth = 0;
    const enter = (): void => {
      if (++depth > MAX_DEPTH) this.#refuse(`it is nested deeper than ${MAX_DEPTH}`);
    };
    const leave = (): void => {
      depth--;
    };
    visit(this.#text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
  }

  #tree(): Node {
    const errors: ParseError[] = [];
    const tree = parseTree(this.#text, errors, { allowTrailingComma: false });
    const [error] = errors;
    if (error) {
      const cause = printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
      this.#refuse(`line ${this.#text.slice(0, error.offset).split('\n').length} is not valid JSON (${cause})`);
    }
    if (tree?.type !== 'object') return this.#refuse('it does not hold a JSON object');
    // The editor would change the first of two, and the host would read the last.
    const repeated = repeatedKey(tree);
    return repeated === undefined ? tree : this.#refuse(`the key "${repeated}" stands twice in one object`);
  }

  #refuse(cause: string): never {
    throw new CountersignError('bad-input', `${this.#file} was left alone, because ${cause}. Fix that and try again.`);
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

/** Drops the next token if it is a comma. One inside a comment is no token. */
function withoutCommaAfter(text: string, position: number): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(position);
  scanner.scan();
  const at = scanner.getTokenOffset();
  return text[at] === ',' ? text.slice(0, at) + text.slice(at + 1) : text;
}

/** Looks as deep as the hooks' own keys go. */
function repeatedKey(node: Node): string | undefined {
  const keys = (object: Node | undefined): string[] =>
    object?.type === 'object' ? (object.children ?? []).map((pair) => String(pair.children?.[0]?.value)) : [];
  const hooks = node.children?.find((pair) => pair.children?.[0]?.value === 'hooks')?.children?.[1];
  const firstRepeat = (names: string[]): string | undefined =>
    names.find((name, index) => names.indexOf(name) !== index);
  return firstRepeat(keys(node).filter((key) => key === 'hooks')) ?? firstRepeat(keys(hooks));
}
