import path from 'node:path';
import type { Effect, ProgramContext, Target } from './effects.js';
import {
  ANY_CHARACTER,
  ANY_DEPTH,
  ANY_NAME,
  MARKS,
  SCRATCH,
  SYSTEM_TEMP,
  UNKNOWN,
  UNKNOWN_TEXT,
  type Value,
} from './values.js';

const WILDCARDS: Record<string, string> = { [ANY_NAME]: '*', [ANY_DEPTH]: '**', [ANY_CHARACTER]: '?' };

/** Text for a reader that has globs of its own, with `unknown` and `scratch` in place of those marks. */
export function spelledOut(text: string, unknown: string, scratch: string = unknown): string {
  const spellings: Record<string, string> = { ...WILDCARDS, [SYSTEM_TEMP]: '', [SCRATCH]: scratch };
  return text.replace(MARKS, (mark) => spellings[mark] ?? unknown);
}

/** What lies outside the program: its folder, its environment, and the effects that it has had so far. */
export class World {
  readonly context: ProgramContext;
  readonly effects: Effect[] = [];
  /** May hold marks. */
  cwd: string;
  readonly #readFiles: Set<string> = new Set();
  /** The address that each downloaded file came from. */
  readonly #downloads: Map<string, string | undefined> = new Map();

  constructor(context: ProgramContext) {
    this.context = context;
    this.cwd = context.cwd ?? UNKNOWN_TEXT;
  }

  get tempFolder(): string {
    return path.resolve('/', this.context.env('TMPDIR') || '/tmp');
  }

  resolve(text: string): string {
    if (text.startsWith(UNKNOWN_TEXT)) return text;
    if (path.isAbsolute(text)) return path.resolve(text);
    return this.cwd.startsWith(UNKNOWN_TEXT) ? UNKNOWN_TEXT : path.resolve(this.cwd, text);
  }

  /** An empty path names nothing, in every one of these languages. */
  targetsOf(value: Value): Target[] {
    return value.texts.filter((text) => text !== '').map((text) => targetOf(this.resolve(text)));
  }

  /** The file's content. */
  read(file: Value): Value {
    const targets = this.targetsOf(file);
    for (const target of targets) {
      this.#readFiles.add(JSON.stringify(target));
      this.effects.push({ kind: 'read', target, use: 'kept' });
    }
    return { ...UNKNOWN, origins: targets.map((target) => ({ kind: 'file', target })) };
  }

  write(file: Value, mode: 'replace' | 'append' | 'edit'): void {
    for (const target of this.targetsOf(file)) {
      const isEdit = mode === 'replace' && this.#readFiles.has(JSON.stringify(target));
      this.effects.push({ kind: 'write', target, mode: isEdit ? 'edit' : mode });
    }
  }

  /** A function that deletes a listing's entries and calls itself reaches all that lies below them. */
  deepenDeletesSince(start: number): void {
    for (const effect of this.effects.slice(start)) {
      if (effect.kind === 'delete' && effect.target.kind === 'glob') {
        effect.target = { kind: 'glob', pattern: effect.target.pattern.replace(/(?<!\*\*)\/(?=[^/]*$)/, '/**/') };
      }
    }
  }

  /** Remembers a file that holds a download, in case it is run later. */
  store(file: Value, content: Value): void {
    const download = content.origins.find((origin) => origin.kind === 'network');
    if (download) for (const text of file.texts) this.#downloads.set(this.resolve(text), download.url);
  }

  /** Records that the data in `values` is shown or leaves the machine. */
  expose(values: readonly Value[], use: 'printed' | 'sent', url?: string): void {
    const where = url === undefined ? {} : { url };
    for (const origin of values.flatMap(({ origins }) => origins)) {
      if (origin.kind === 'file') this.effects.push({ kind: 'read', target: origin.target, use, ...where });
      if (origin.kind === 'variable') this.effects.push({ ...origin, use, ...where });
      if (origin.kind === 'command' && origin.effect.use !== 'sent') origin.effect.use = use;
    }
  }

  /** Records that `code` is run, if it came from outside the program. */
  execute(code: Value): void {
    for (const origin of code.origins) {
      if (origin.kind === 'network') this.effects.push({ kind: 'run-download', url: origin.url });
      if (origin.kind === 'stdin') this.effects.push({ kind: 'run-stdin' });
      if (origin.kind === 'file' && origin.target.kind === 'path') this.executeFile(origin.target.path);
      if (origin.kind === 'command' && /^\s*(curl|wget)\s/.test(origin.effect.command))
        this.effects.push({ kind: 'run-download' });
    }
  }

  executeFile(text: string): void {
    const file = this.resolve(text);
    if (this.#downloads.has(file)) this.effects.push({ kind: 'run-download', url: this.#downloads.get(file) });
  }
}

function targetOf(resolved: string): Target {
  // Something of its own in the temp folder is scratch; all that the folder holds is not.
  const inSystemTemp = resolved.split(`${SYSTEM_TEMP}/`)[1]?.charAt(0);
  if (resolved.includes(SCRATCH) || (inSystemTemp && !(inSystemTemp in WILDCARDS))) return { kind: 'scratch' };
  const text = resolved.replaceAll(SYSTEM_TEMP, '');
  const firstMark = text.search(MARKS);
  if (firstMark < 0) return { kind: 'path', path: text };
  if (text.includes(UNKNOWN_TEXT))
    return firstMark > 0 ? { kind: 'unknown', prefix: text.slice(0, firstMark) } : { kind: 'unknown' };
  return { kind: 'glob', pattern: spelledOut(text.replace(/[*?[\]{}\\]/g, '\\$&'), '') };
}
