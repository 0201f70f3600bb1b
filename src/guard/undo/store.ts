import { existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../core/digest.js';
import { CountersignError, isCountersignError } from '../../core/errors.js';
import { compareTimes } from '../../core/text.js';
import { ifPresent, listFolder, writeAtomically } from '../../platform/files.js';
import { stateFolder } from '../../platform/state.js';
import { readStored, writeStored } from '../../platform/stored.js';
import type { UndoGap } from './budget.js';
import type { RawPath } from './raw-path.js';

const VERSION = 1;

export type FileEntry =
  | { kind: 'folder'; path: RawPath; mode: number }
  | { kind: 'file'; path: RawPath; mode: number; blob: string }
  | { kind: 'link'; path: RawPath; target: RawPath };

/** `object` is a git id. A staged `path` is relative to the work tree. */
export type GitEntry =
  | { kind: 'staged'; path: string; mode: string; object: string }
  | { kind: 'ref'; ref: string; object: string }
  | { kind: 'stash'; message: string; object: string };

export interface SavedRepository {
  folder: string;
  /** Where the refs live. It outlasts a linked work tree. */
  commonFolder: string;
  /** The blob of a git pack, with the objects that no surviving ref reaches. */
  pack: string;
  entries: GitEntry[];
}

export interface Contents {
  /** A folder comes before what it holds. */
  files: FileEntry[];
  repositories: SavedRepository[];
}

export interface UndoSnapshot {
  id: string;
  /** The root of the project in which it was saved. */
  project: string;
  savedAt: string;
  expiresAt: string;
  action: string;
  session?: string;
  /** "2 files (a.txt, b.txt), branch spike". */
  summary: string;
  bytes: number;
  /** Set when only a part was saved. */
  gap?: UndoGap;
  /** The blob that lists what was saved. */
  contents: string;
}

/** One project's saved work: a small record for each snapshot, over blobs named by their SHA-256. */
export class Store {
  readonly #snapshots: string;
  readonly #blobs: string;

  constructor(projectState: string) {
    this.#snapshots = path.join(projectState, 'undo/snapshots');
    this.#blobs = path.join(projectState, 'undo/blobs');
  }

  static all(): Store[] {
    const projects = path.join(stateFolder(), 'projects');
    return listFolder(projects).map((name) => new Store(path.join(projects, name)));
  }

  putBlob(content: Buffer): string {
    const name = sha256(content);
    const file = path.join(this.#blobs, name);
    // A fresh time keeps a sweep in another process off the blob until its snapshot is recorded.
    if (content.length > 0 && this.sizeOf(name) === content.length) utimesSync(file, new Date(), new Date());
    else writeAtomically(file, content);
    return name;
  }

  blob(name: string): Buffer {
    const file = path.join(this.#blobs, name);
    const content = ifPresent(() => readFileSync(file));
    if (content && sha256(content) === name) return content;
    throw new CountersignError('state', `The saved copy ${file} is missing or damaged, so it cannot be restored.`);
  }

  sizeOf(blob: string): number {
    return ifPresent(() => statSync(path.join(this.#blobs, blob)))?.size ?? 0;
  }

  ids(): string[] {
    return listFolder(this.#snapshots).flatMap((name) => (name.endsWith('.json') ? [path.parse(name).name] : []));
  }

  snapshot(id: string): UndoSnapshot | undefined {
    return readStored<UndoSnapshot>(this.#recordFile(id), VERSION);
  }

  /** Newest first. A damaged record hides no other; asking for it by id names the damage. */
  snapshots(): UndoSnapshot[] {
    const readable = this.ids().flatMap((id) => {
      try {
        return this.snapshot(id) ?? [];
      } catch (error) {
        if (isCountersignError(error)) return [];
        throw error;
      }
    });
    return readable.sort(newestFirst);
  }

  contents(snapshot: UndoSnapshot): Contents {
    return JSON.parse(this.blob(snapshot.contents).toString()) as Contents;
  }

  record(snapshot: UndoSnapshot): void {
    writeStored(this.#recordFile(snapshot.id), VERSION, snapshot);
  }

  remove(id: string): void {
    rmSync(this.#recordFile(id), { force: true });
  }

  /** Deletes the blobs that no snapshot needs and that were last used at or before `time`. */
  dropUnusedBlobs(time: number): void {
    const snapshots = this.snapshots();
    if (!existsSync(this.#blobs) || snapshots.length < this.ids().length) return;
    const used = new Set(snapshots.flatMap((snapshot) => [snapshot.contents, ...blobsOf(this.contents(snapshot))]));
    for (const name of listFolder(this.#blobs).filter((blob) => !used.has(blob))) {
      const file = path.join(this.#blobs, name);
      if (Math.floor(ifPresent(() => statSync(file))?.mtimeMs ?? Infinity) <= time) rmSync(file, { force: true });
    }
  }

  #recordFile(id: string): string {
    return path.join(this.#snapshots, `${id}.json`);
  }
}

export function blobsOf({ files, repositories }: Contents): string[] {
  return [
    ...files.flatMap((entry) => (entry.kind === 'file' ? [entry.blob] : [])),
    ...repositories.map(({ pack }) => pack),
  ];
}

export function newestFirst(a: UndoSnapshot, b: UndoSnapshot): number {
  return compareTimes(b.savedAt, a.savedAt);
}
