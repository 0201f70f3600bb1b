import { lstatSync, readdirSync, realpathSync, statSync, type Dirent, type Stats } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.js';
import { isWithin, readText } from '../../platform/files.js';
import type { FileKind } from '../../shell/machine.js';

/** What lies at a path once the earlier commands of an action have run. */
export type Content =
  | { kind: 'gone' }
  /** Made by the action, so whatever is in it is the action's own. */
  | { kind: 'folder' }
  | { kind: 'text'; text: string }
  /** What is on disk now at `path`: the same place, unless it was copied or moved. A copy may lack some real paths. */
  | { kind: 'real'; path: string; lacks?: ((real: string) => boolean) | undefined };

/** One name in a folder. */
export interface Listed {
  name: string;
  type: 'file' | 'folder' | 'link';
}

const GONE: Content = { kind: 'gone' };
const MAX_TEXT_BYTES = 1024 * 1024;

export function addTo(sets: Map<string, Set<string>>, key: string, item: string): void {
  sets.set(key, (sets.get(key) ?? new Set<string>()).add(item));
}

/** As `path.join`, which is too slow to call for each file of a repository. */
export function inside(folder: string, name: string): string {
  return folder === '/' ? `/${name}` : `${folder}/${name}`;
}

function typeOf(entry: Dirent | Stats): Listed['type'] {
  return entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'file';
}

/** The real disk, read lazily, under the changes that the action has made so far. Nothing is written. */
export class Disk {
  /** False for a past transcript, of which today's disk says nothing. */
  readonly isVisible: boolean;
  readonly #changes = new Map<string, Content>();
  /** The folders that have a change somewhere under them. */
  readonly #changedFolders = new Set<string>();
  /** By folder, the names in it that were changed themselves. */
  readonly #changedNames = new Map<string, Set<string>>();
  /** For a real path, where copies of it were put. */
  readonly #copies = new Map<string, Set<string>>();
  readonly #links = new Map<string, string>();
  readonly #appended = new Map<string, string>();
  readonly #inserted = new Map<string, string>();
  readonly #texts = new Map<string, string | undefined>();
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #realPaths = new Map<string, string>();

  /** `realFolder` is known to have no link in its path, which spares most calls a look at it. */
  constructor(isVisible: boolean, realFolder: string) {
    this.isVisible = isVisible;
    this.#realPaths.set(realFolder, realFolder);
  }

  contentAt(file: string): Content {
    for (let at = file; this.#changes.size > 0; at = path.dirname(at)) {
      const change = this.#changes.get(at);
      if (change && at === file) return change;
      if (change && change.kind !== 'real') return GONE;
      if (change) {
        const real = change.path + file.slice(at.length);
        return change.lacks?.(real) ? GONE : { ...change, path: real };
      }
      if (at === path.dirname(at)) break;
    }
    return { kind: 'real', path: file };
  }

  /** Follows a symbolic link. */
  kindOf(file: string): FileKind {
    const content = this.contentAt(file);
    if (content.kind !== 'real') return ({ gone: 'missing', folder: 'folder', text: 'file' } as const)[content.kind];
    if (!this.isVisible) return 'unknown';
    const own = this.stat(content.path);
    const stats = own?.isSymbolicLink() ? attempt(() => statSync(content.path)) : own;
    return stats ? (stats.isDirectory() ? 'folder' : 'file') : 'missing';
  }

  /** Of the real disk. A symbolic link is not followed. */
  stat(file: string): Stats | undefined {
    if (this.isVisible && !this.#stats.has(file)) {
      this.#stats.set(
        file,
        attempt(() => lstatSync(file, { throwIfNoEntry: false })),
      );
    }
    return this.#stats.get(file);
  }

  /** The path with every symbolic link resolved, as far as it exists. */
  realPath(file: string): string {
    const parent = path.dirname(file);
    if (!this.isVisible || parent === file) return file;
    let real = this.#links.get(file) ?? this.#realPaths.get(file);
    if (real === undefined) {
      const found = this.stat(file) && !this.#changes.has(file) ? attempt(() => realpathSync.native(file)) : undefined;
      this.#realPaths.set(file, (real = found ?? path.join(this.realPath(parent), path.basename(file))));
    }
    return real;
  }

  list(folder: string): Listed[] {
    const content = this.contentAt(folder);
    const isReal = this.isVisible && content.kind === 'real';
    const entries = (isReal && attempt(() => readdirSync(content.path, { withFileTypes: true }))) || [];
    const real = entries.map((entry) => ({ name: entry.name, type: typeOf(entry) }));
    if (this.isUntouched(folder)) {
      // This spares a look at each subfolder to learn that it is no link.
      const top = this.realPath(folder);
      for (const { name, type } of real)
        if (type === 'folder') this.#realPaths.set(inside(folder, name), inside(top, name));
      return real;
    }
    const made = this.#changedNames.get(folder) ?? [];
    return this.describe(folder, new Set([...real.map(({ name }) => name), ...made]));
  }

  /** Those of the names that are in a folder. */
  describe(folder: string, names: Iterable<string>): Listed[] {
    return [...names].flatMap((name): Listed[] => {
      const content = this.contentAt(path.join(folder, name));
      if (content.kind === 'gone') return [];
      if (content.kind !== 'real') return [{ name, type: content.kind === 'text' ? 'file' : 'folder' }];
      const stats = this.stat(content.path);
      return stats ? [{ name, type: typeOf(stats) }] : [];
    });
  }

  /** Whether the names in a folder are still those on the real disk. */
  isUntouched(folder: string): boolean {
    const content = this.contentAt(folder);
    return content.kind === 'real' && content.path === folder && !this.#changedNames.has(folder);
  }

  hasChangesUnder(folder: string): boolean {
    return this.#changedFolders.has(folder);
  }

  /** Undefined for what is no regular file of a modest size. */
  text(file: string): string | undefined {
    const content = this.contentAt(file);
    if (content.kind !== 'real') return content.kind === 'text' ? content.text : undefined;
    if (!this.#texts.has(content.path)) {
      const stats = this.stat(this.realPath(content.path));
      const isModest = stats?.isFile() && stats.size <= MAX_TEXT_BYTES;
      this.#texts.set(content.path, isModest ? attempt(() => readText(content.path)) : undefined);
    }
    const text = this.#texts.get(content.path);
    return text === undefined ? undefined : text + (this.#appended.get(file) ?? '');
  }

  /** What the action has appended to a real file, and what its edits may have put anywhere in a file. */
  addedTo(file: string): string {
    return (this.#appended.get(file) ?? '') + (this.#inserted.get(file) ?? '');
  }

  wasEdited(file: string): boolean {
    return this.#inserted.has(file);
  }

  /** Every path under a folder that the action has changed. */
  changesUnder(folder: string): string[] {
    const changed = new Set([...this.#changes.keys(), ...this.#appended.keys(), ...this.#inserted.keys()]);
    return [...changed].filter((file) => file !== folder && isWithin(folder, file));
  }

  /** An edit whose result is not known, but may hold any of `text`. */
  insert(file: string, text: string): void {
    this.#inserted.set(file, `${this.#inserted.get(file) ?? ''}\n${text}`);
  }

  append(file: string, text: string): void {
    const content = this.contentAt(file);
    if (content.kind === 'text') this.put(file, { kind: 'text', text: content.text + text });
    else if (this.kindOf(file) === 'missing') this.put(file, { kind: 'text', text });
    else this.#appended.set(file, (this.#appended.get(file) ?? '') + text);
  }

  /** Puts new content at a path. Returns the real paths whose content was there. */
  put(file: string, content: Content): string[] {
    const before = [this.contentAt(file)];
    for (const [changed, change] of this.#changedFolders.has(file) ? this.#changes : []) {
      if (changed === file || !isWithin(file, changed)) continue;
      before.push(change);
      this.#changes.delete(changed);
    }
    this.#changes.set(file, content);
    for (const notes of [this.#links, this.#appended, this.#inserted]) notes.delete(file);
    for (let at = file; at !== path.dirname(at); at = path.dirname(at)) this.#changedFolders.add(path.dirname(at));
    addTo(this.#changedNames, path.dirname(file), path.basename(file));
    if (content.kind === 'real') addTo(this.#copies, content.path, file);
    return before.flatMap((old) => (old.kind === 'real' ? [old.path] : []));
  }

  link(file: string, target: string): void {
    this.#links.set(file, target);
    this.#realPaths.clear();
  }

  /** The copy at `file` may not have been made after all, so it no longer counts as keeping `original`. */
  distrust(original: string, file: string): void {
    this.#copies.get(original)?.delete(file);
  }

  /** Whether all that is now at this real path would still be somewhere. */
  survives(real: string): boolean {
    const isIntactAt = (file: string): boolean => {
      const content = this.contentAt(file);
      const hasGaps =
        this.#changedFolders.has(file) &&
        [...this.#changes].some(
          ([changed]) => changed !== file && isWithin(file, changed) && this.stat(real + changed.slice(file.length)),
        );
      const mayLack = content.kind === 'real' && content.lacks && this.stat(real)?.isDirectory();
      return content.kind === 'real' && content.path === real && !hasGaps && !mayLack;
    };
    for (let at = real; at !== path.dirname(at); at = path.dirname(at)) {
      for (const copy of this.#copies.get(at) ?? []) if (isIntactAt(copy + real.slice(at.length))) return true;
    }
    return isIntactAt(real);
  }
}
