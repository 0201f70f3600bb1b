import { constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { CountersignError, isCountersignError, messageOf } from '../../core/errors.js';
import { ifPresent } from '../../platform/files.js';
import type { ProjectFiles } from './files.js';
import { isSample, isUnder } from './layout.js';

/** One folder of a project, as an ecosystem sees it. Names are relative to the folder. */
export class Folder {
  /** Relative to the project's root, which is `.`. */
  readonly path: string;
  readonly #files: ProjectFiles;
  /** Every file of the project, with its text once it has been read. All the project's folders share it. */
  readonly #all: Map<string, string | undefined>;
  #paths: string[] | undefined;

  constructor(files: ProjectFiles, relative: string = '.', all?: Map<string, string | undefined>) {
    this.path = relative;
    this.#files = files;
    this.#all = all ?? new Map(files.paths().map((file) => [file, undefined]));
  }

  at(name: string): Folder {
    return new Folder(this.#files, this.fromRoot(name), this.#all);
  }

  fromRoot(name: string): string {
    return path.posix.join(this.path, name);
  }

  /** The way from here to a path that is given from the root. */
  to(file: string): string {
    return path.posix.relative(`/${this.path}`, `/${file}`) || '.';
  }

  /** This folder, then each one above it up to the root. */
  upwards(): Folder[] {
    return this.path === '.' || !isUnder('.', this.path) ? [this] : [this, ...this.at('..').upwards()];
  }

  has(...names: readonly string[]): boolean {
    return this.first(names) !== undefined;
  }

  first(names: readonly string[]): string | undefined {
    return names.find((name) => this.#all.has(this.fromRoot(name)));
  }

  /** For what git ignores, and so no snapshot holds. */
  hasOnDisk(name: string): boolean {
    return existsSync(path.join(this.#files.root, this.path, name));
  }

  isExecutable(name: string): boolean {
    const mode = ifPresent(() => statSync(path.join(this.#files.root, this.path, name)))?.mode ?? 0;
    return (mode & constants.S_IXUSR) !== 0;
  }

  /** Empty when there is no such file. */
  text(name: string): string {
    if (!this.has(name)) return '';
    const file = this.fromRoot(name);
    const text = this.#all.get(file) ?? (this.#files.read(file) ?? '').replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
    this.#all.set(file, text);
    return text;
  }

  json(name: string): unknown {
    try {
      return JSON.parse(this.text(name) || '{}');
    } catch (error) {
      const message = `${this.fromRoot(name)} is not valid JSON (${messageOf(error)}). Repair it, or set [commands].`;
      throw new CountersignError('bad-input', message);
    }
  }

  /** Every file in or under this folder. */
  paths(): string[] {
    const prefix = this.path === '.' ? '' : `${this.path}/`;
    this.#paths ??= this.#files
      .paths()
      .filter((file) => file.startsWith(prefix))
      .map((file) => file.slice(prefix.length));
    return this.#paths;
  }

  /** The folders at or under this one that hold one of these files. Fixtures and dependencies are not projects. */
  projects(manifests: readonly string[]): Folder[] {
    const found = this.paths().filter((file) => manifests.includes(path.posix.basename(file)) && !isSample(file));
    return [...new Set(found.map((file) => path.posix.dirname(file)))].map((folder) => this.at(folder));
  }
}

/** What `find` gives, or nothing where it meets a manifest that is not valid. */
export function unlessBroken<T>(find: () => T[]): T[] {
  try {
    return find();
  } catch (error) {
    if (isCountersignError(error) && error.code === 'bad-input') return [];
    throw error;
  }
}
