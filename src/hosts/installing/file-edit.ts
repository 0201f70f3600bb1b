import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import path from 'node:path';
import { CountersignError, fileFault } from '../../core/errors.js';
import { ifPresent, listFolder, realLocation, writeAtomically } from '../../platform/files.js';

/** A planned change to one of the user's files. Undefined text means that the file does not exist. */
export interface FileEdit {
  file: string;
  before: string | undefined;
  after: string | undefined;
  /** How many folders above a deleted file go with it, if that leaves them empty. One by default. */
  emptyFolders?: number;
}

export const BYTE_ORDER_MARK = '\ufeff';
const MAX_MEGABYTES = 4;

export function leftAlone(file: string, cause: string, cure: string = 'Fix that'): CountersignError {
  return new CountersignError('bad-input', `${file} was left alone, because ${cause}. ${cure} and try again.`);
}

/** With its byte-order mark, so that an edit keeps that too. Text that is not UTF-8 could not be written back whole. */
export function readForEdit(file: string): string | undefined {
  const stats = explained(file, () => ifPresent(() => fs.statSync(file)));
  if (!stats && isLink(file)) throw leftAlone(file, 'it is a symbolic link to nothing');
  if (!stats) return undefined;
  if (stats.size > MAX_MEGABYTES * 2 ** 20) throw leftAlone(file, `it is larger than the limit of ${MAX_MEGABYTES} MB`);
  const bytes = explained(file, () => fs.readFileSync(file));
  if (!isUtf8(bytes) || bytes.includes(0)) throw leftAlone(file, 'it is not UTF-8 text', 'Save it as UTF-8');
  return bytes.toString();
}

/** The edit that `change` makes to a file, if it makes one. */
export function planEdit(file: string, change: (text: string | undefined) => string | undefined): FileEdit[] {
  const before = readForEdit(file);
  const after = change(before);
  return after === before ? [] : [{ file, before, after }];
}

/** Refuses now what `applyEdit` would fail on, as where a package manager keeps the user's settings read-only. */
export function checkWritable({ file }: FileEdit): void {
  let folder = path.dirname(realLocation(file));
  while (!fs.existsSync(folder)) folder = path.dirname(folder);
  if (!fs.statSync(folder).isDirectory()) throw leftAlone(file, `${folder} is not a folder`, 'Move that file');
  explained(file, () => fs.accessSync(folder, fs.constants.W_OK));
}

/** Keeps the file's mode, and writes through a symbolic link, as dotfile managers expect. */
export function applyEdit({ file, before, after, emptyFolders = 1 }: FileEdit): void {
  if (readForEdit(file) !== before)
    throw new CountersignError('refused', `${file} changed meanwhile, so it was left alone. Try again.`);
  if (after === undefined) {
    fs.rmSync(file);
    removeIfEmpty(path.dirname(file), emptyFolders);
    return;
  }
  const target = realLocation(file);
  const mode = before === undefined ? undefined : fs.statSync(target).mode & 0o777;
  explained(file, () => {
    fs.mkdirSync(path.dirname(target), { recursive: true });
    writeAtomically(target, after, mode ?? 0o644);
    // The umask has applied to the new file.
    if (mode !== undefined) fs.chmodSync(target, mode);
  });
}

export function isLink(file: string): boolean {
  return ifPresent(() => fs.lstatSync(file))?.isSymbolicLink() ?? false;
}

function removeIfEmpty(folder: string, levels: number): void {
  if (levels === 0 || isLink(folder) || listFolder(folder).length > 0) return;
  fs.rmdirSync(folder);
  removeIfEmpty(path.dirname(folder), levels - 1);
}

function explained<T>(file: string, access: () => T): T {
  try {
    return access();
  } catch (error) {
    throw leftAlone(file, fileFault(error));
  }
}
