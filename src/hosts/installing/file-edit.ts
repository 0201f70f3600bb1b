import { lstatSync, mkdirSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import { ifPresent, listFolder, realLocation, writeAtomically } from '../../platform/files.js';
import { Git } from '../../platform/git.js';
import { workTreeOf, type Project } from '../../platform/project.js';

/** A planned change to one of the user's files. Undefined text means that the file does not exist. */
export interface FileEdit {
  file: string;
  before: string | undefined;
  after: string | undefined;
  /** How many folders above a deleted file go with it, if that leaves them empty. One by default. */
  emptyFolders?: number;
}

/** With its byte-order mark, so that an edit keeps that too. Text that is not UTF-8 could not be written back whole. */
export function readForEdit(file: string): string | undefined {
  const bytes = ifPresent(() => readFileSync(file));
  try {
    return bytes && new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new CountersignError(
      'bad-input',
      `${file} is not UTF-8 text, so it was left alone. Save it as UTF-8 and try again.`,
    );
  }
}

/** The edit that `change` makes to a file, if it makes one. */
export function planEdit(file: string, change: (text: string | undefined) => string | undefined): FileEdit[] {
  const before = readForEdit(file);
  const after = change(before);
  return after === before ? [] : [{ file, before, after }];
}

/** Several hosts may plan the same edit, or each append to git's list of excluded files. */
export function mergeEdits(edits: readonly FileEdit[]): FileEdit[] {
  const merged = new Map<string, FileEdit>();
  for (const edit of edits) {
    const { file, before = '', after } = edit;
    const earlier = merged.get(file)?.after;
    if (earlier === undefined || earlier === after) merged.set(file, edit);
    else if (earlier.startsWith(before) && after?.startsWith(before)) {
      const added = after.slice(before.length).replace(/^\n/, '');
      if (!`\n${earlier}`.includes(`\n${added}`)) merged.set(file, { ...edit, after: earlier + added });
    } else throw new CountersignError('refused', `Two hosts would change ${file}. Name one at a time with --host.`);
  }
  return [...merged.values()];
}

/** Keeps the file's mode, and writes through a symbolic link, as dotfile managers expect. */
export function applyEdit({ file, before, after, emptyFolders = 1 }: FileEdit): void {
  if (readForEdit(file) !== before)
    throw new CountersignError('refused', `${file} changed meanwhile, so it was left alone. Try again.`);
  if (after === undefined) {
    rmSync(file);
    removeIfEmpty(path.dirname(file), emptyFolders);
    return;
  }
  mkdirSync(path.dirname(file), { recursive: true });
  const target = ifPresent(() => realpathSync(file)) ?? file;
  writeAtomically(target, after, (ifPresent(() => statSync(target).mode) ?? 0o644) & 0o777);
}

function removeIfEmpty(folder: string, levels: number): void {
  if (levels === 0 || isLink(folder) || listFolder(folder).length > 0) return;
  rmdirSync(folder);
  removeIfEmpty(path.dirname(folder), levels - 1);
}

/** Undefined outside the repository. Git sees a file where a link leads, not where the link is. */
function nameInGit(project: Project, file: string): string | undefined {
  const real = realLocation(file);
  if (!project.inGit || workTreeOf(path.dirname(real)) !== project.root) return undefined;
  return path.relative(project.root, real).replaceAll(path.sep, '/');
}

export function isTracked(project: Project, file: string): boolean {
  const name = nameInGit(project, file);
  return name !== undefined && new Git(project.root).text(['ls-files', '--', `:(literal)${name}`]) !== '';
}

export function isLink(file: string): boolean {
  return ifPresent(() => lstatSync(file))?.isSymbolicLink() ?? false;
}

/** For a file that will hold this machine's paths: has git ignore it in this clone, and refuses one that git tracks. */
export function keepOutOfGit(project: Project, file: string): FileEdit[] {
  const name = nameInGit(project, file);
  if (name === undefined) return [];
  const git = new Git(project.root);
  if (isTracked(project, file)) {
    throw new CountersignError(
      'refused',
      `Git tracks ${name}, and the hook names a path on this machine that would block your teammates. ` +
        `Untrack it (git rm --cached ${name}), or install for all your projects with --user.`,
    );
  }
  if (git.ask(['check-ignore', '--', name]) !== undefined) return [];
  const exclude = git.text(['rev-parse', '--path-format=absolute', '--git-path', 'info/exclude']);
  return planEdit(exclude, (text = '') => `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}/${name}\n`);
}

/** For a host that may not read a file with a byte-order mark. */
export function withoutByteOrderMark(edit: FileEdit): FileEdit {
  return { ...edit, after: edit.after?.replace(/^\ufeff/, '') };
}
