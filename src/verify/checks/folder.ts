import { constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { CountersignError, messageOf } from '../../core/errors.js';
import { ifPresent } from '../../platform/files.js';
import type { ProjectFiles } from './files.js';

/** One folder of a project, as an ecosystem sees it. Names are relative to the folder. */
export class Folder {
  /** Relative to the project's root, which is `.`. */
  readonly path: string;
  readonly #files: ProjectFiles;
  readonly #all: ReadonlySet<string>;
  #paths: string[] | undefined;

  constructor(files: ProjectFiles, relative: string = '.', all: ReadonlySet<string> = new Set(files.paths())) {
    this.path = relative;
    this.#files = files;
    this.#all = all;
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
    return this.path === '.' ? [this] : [this, ...this.at('..').upwards()];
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
    const text = this.has(name) ? this.#files.read(this.fromRoot(name)) : undefined;
    return (text ?? '').replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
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
    this.#paths ??= [...this.#all].filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
    return this.#paths;
  }

  /** The folders at or under this one that hold one of these files. Fixtures and dependencies are not projects. */
  projects(manifests: readonly string[]): Folder[] {
    const found = this.paths().filter((file) => manifests.includes(path.posix.basename(file)) && !isSample(file));
    return [...new Set(found.map((file) => path.posix.dirname(file)))].map((folder) => this.at(folder));
  }
}

const SAMPLE_FOLDER = /(^|\/)(node_modules|vendor|third_party|_*fixtures?_*|test[-_]?data|tests?\/data|examples?)\//;

export function isSample(file: string): boolean {
  return SAMPLE_FOLDER.test(file);
}
