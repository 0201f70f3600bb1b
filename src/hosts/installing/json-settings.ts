import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { BYTE_ORDER_MARK, leftAlone, readForEdit } from './file-edit.js';
import { withChild, withoutChild } from './json-text.js';

const MAX_DEPTH = 64;

/** A host's JSON settings, edited in place so that everything else in the file stays as the user wrote it. */
export class JsonSettings {
  readonly file: string;
  readonly #mark: string;
  #body: string;
  #root: Node;

  /** Refuses text that is not a JSON object. A missing or blank file is an empty one. */
  constructor(file: string, text: string = readForEdit(file) ?? '') {
    this.file = file;
    this.#mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.#body = text.trim() === '' ? '{}\n' : text.slice(this.#mark.length);
    this.#checkDepth();
    this.#root = this.#parse();
    // An edit would change the first of two, and the host would read the last.
    const repeated = [...this.keys([]).filter((key) => key === 'hooks'), ...this.keys(['hooks'])].find(isRepeat);
    if (repeated !== undefined) this.#refuse(`the key "${repeated}" stands twice in one object`);
  }

  get text(): string {
    return this.#mark + this.#body;
  }

  get hasComments(): boolean {
    let found = false;
    visit(this.#body, { onComment: () => void (found = true) });
    return found;
  }

  get(path: JSONPath): unknown {
    const node = this.#at(path);
    return node && getNodeValue(node);
  }

  /** Those of the object at `path`, if there is one. */
  keys(path: JSONPath): string[] {
    const node = this.#at(path);
    return node?.type === 'object' ? (node.children ?? []).map(({ children }) => String(children?.[0]?.value)) : [];
  }

  /** The list at `path`, or none. Anything else there is the user's mistake, and not ours to overwrite. */
  list(path: string[]): unknown[] {
    for (const depth of path.keys()) {
      const above = path.slice(0, depth);
      if ((this.#at(above)?.type ?? 'object') !== 'object') this.#refuse(`${above.join('.')} is not an object`);
    }
    const value = this.get(path);
    if (value === undefined) return [];
    return Array.isArray(value) ? value : this.#refuse(`${path.join('.')} is not a list`);
  }

  /** Adds a property that is not there yet, with any objects that lead to it. */
  add(path: string[], value: unknown): void {
    const [above, key = ''] = [path.slice(0, -1), path.at(-1)];
    const parent = this.#at(above);
    if (parent) this.#become(withChild(this.#body, parent, key, value));
    else this.add(above, { [key]: value });
  }

  append(path: string[], item: unknown): void {
    const list = this.#at(path);
    if (list) this.#become(withChild(this.#body, list, undefined, item));
    else this.add(path, [item]);
  }

  remove(path: JSONPath): void {
    const node = this.#at(path);
    const child = node?.parent?.type === 'property' ? node.parent : node;
    if (child?.parent) this.#become(withoutChild(this.#body, child.parent, child));
  }

  /** Removes the list or object at `path` if nothing is left in it, not even a comment. */
  prune(path: JSONPath): void {
    const node = this.#at(path);
    if (node?.children && this.#body.slice(node.offset + 1, node.offset + node.length - 1).trim() === '')
      this.remove(path);
  }

  #at(path: JSONPath): Node | undefined {
    return findNodeAtLocation(this.#root, path);
  }

  #become(body: string): void {
    this.#body = body;
    this.#root = this.#parse();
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
    visit(this.#body, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
  }

  #parse(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.#body, errors, { allowTrailingComma: false });
    const [error] = errors;
    if (error) {
      const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
      const line = this.#body.slice(0, error.offset).split('\n').length;
      this.#refuse(`line ${line} is not valid JSON (${cause.toLowerCase()})`);
    }
    return root?.type === 'object' ? root : this.#refuse('it does not hold a JSON object');
  }

  #refuse(cause: string): never {
    throw leftAlone(this.file, cause);
  }
}

function isRepeat(key: string, index: number, keys: string[]): boolean {
  return keys.indexOf(key) !== index;
}
