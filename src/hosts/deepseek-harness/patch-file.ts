import { isDeepStrictEqual } from 'node:util';
import { isSeq, parseDocument, YAMLSeq, type Document, type Node } from 'yaml';
import { isObject } from '../../core/json.js';
import { checkYamlDepth } from '../../platform/yaml.js';
import { BYTE_ORDER_MARK, leftAlone } from '../installing/file-edit.js';
import type { Reach } from './plugin-api.js';

const ID = 'countersign';

export interface Mount {
  id: string;
  name: string;
  config?: Reach;
  disabled?: unknown;
}

/** The user's `cordis.patch.yml`: a list of patches, one of which may insert Countersign's plugin. */
export class PatchFile {
  readonly #original: string;
  readonly #document: Document;
  readonly #list: YAMLSeq;

  constructor(file: string, text: string = '') {
    checkYamlDepth(text, file);
    this.#original = text;
    this.#document = parseDocument(text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'));
    const list = (this.#document.contents ??= new YAMLSeq());
    const [error] = this.#document.errors;
    if (error || !isSeq(list)) {
      const cause = error ? `line ${error.linePos?.[0].line} is not valid YAML` : 'it does not hold a list';
      throw leftAlone(file, cause);
    }
    this.#list = list;
  }

  get mount(): Mount | undefined {
    return this.#patches().flatMap(insertedBy).find(isOurs);
  }

  /** The mount itself, and any later patch that changes it. */
  get settings(): Partial<Mount>[] {
    return this.#patches().flatMap((patch) => [patch, ...insertedBy(patch)].filter(isOurs));
  }

  /** The file's text with the plugin mounted for `reach`, or not at all. Undefined if nothing would be left in it. */
  with(plugin: string, reach: Reach | undefined): string | undefined {
    const wanted = reach && { id: ID, name: plugin, config: reach };
    if (isDeepStrictEqual(this.mount, wanted)) return this.#original || undefined;
    const index = this.#patches().findIndex((patch) => insertedBy(patch).some(isOurs));
    const siblings = insertedBy(this.#patches()[index]);
    const place = [index, 'insert', siblings.findIndex(isOurs)];
    if (wanted && index < 0) this.#document.add(this.#document.createNode({ insert: [wanted] }));
    else if (wanted) this.#document.setIn(place, this.#document.createNode(wanted));
    else if (siblings.length > 1) this.#document.deleteIn(place);
    else this.#remove(index);
    if (wanted && this.#list.items.length === 1) this.#list.flow = false;

    const text = this.#document.toString({ lineWidth: 0 });
    if (text.trim() === '[]') return undefined;
    const mark = this.#original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    return mark + (this.#original.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  }

  /** A comment above the patch is the user's. */
  #remove(index: number): void {
    const [removed] = this.#list.items.splice(index, 1) as Node[];
    const heir = (this.#list.items[index] as Node | undefined) ?? this.#list;
    heir.commentBefore = [removed?.commentBefore, heir.commentBefore].filter(Boolean).join('\n') || undefined;
  }

  #patches(): unknown[] {
    return this.#document.toJS() as unknown[];
  }
}

function insertedBy(patch: unknown): unknown[] {
  return isObject(patch) && Array.isArray(patch.insert) ? patch.insert : [];
}

function isOurs(entry: unknown): entry is Mount {
  return isObject(entry) && entry.id === ID;
}
