/* A project's hooks name a path on this machine, which would block a teammate. So git ignores them, in this clone only. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import { realLocation } from '../../platform/files.js';
import { Git } from '../../platform/git.js';
import { mainCheckoutOf, workTreeOf, type Project } from '../../platform/project.js';
import { planEdit, type FileEdit } from './file-edit.js';

interface FileInGit {
  /** For the work tree that holds the file. */
  git: Git;
  name: string;
}

/** In whichever repository holds it, which for a user's file may be one of dotfiles. */
export function isTracked(file: string): boolean {
  const located = locate(file);
  return Boolean(located?.git.ask(['ls-files', '--', `:(literal)${located.name}`]));
}

/** Refuses a hook file that git could not be made to ignore. */
export function checkExcludable(project: Project, file: string): void {
  const [located] = inGit(project, [file]);
  if (!located) return;
  const { git, name } = located;
  const refuse = (cause: string, cure: string): never => {
    const harm = 'the hook names a path on this machine that would block your teammates';
    throw new CountersignError(
      'refused',
      `${cause}, and ${harm}. ${cure}, or install for all your projects with --user.`,
    );
  };
  if (isTracked(file)) refuse(`Git tracks ${name}`, `Untrack it (git rm --cached ${name})`);
  // A `!` line in a .gitignore outranks the clone's own list.
  const [source = '', line, pattern = ''] =
    git.ask(['check-ignore', '-v', '-z', '--stdin'], { input: name })?.split('\0') ?? [];
  if (pattern.startsWith('!') && path.basename(source) === '.gitignore' && !path.isAbsolute(source))
    refuse(`Line ${line} of ${source} has git offer to commit ${name}`, 'Change that line');
}

/** Adds the files that git would otherwise offer to commit to the clone's list of excluded files. */
export function exclude(project: Project, files: readonly string[]): FileEdit[] {
  const visible = inGit(project, files).filter(({ git, name }) => git.ask(['check-ignore', '--', name]) === undefined);
  return editList(project, visible, withLines);
}

/** Takes them off again, or git would hide a file that the person later means to commit. */
export function stopExcluding(project: Project, files: readonly string[]): FileEdit[] {
  const located = inGit(project, files);
  const trees = located.length > 0 ? workTreesOf(project) : [];
  // All the work trees of a clone share the list.
  const isNeededElsewhere = ({ git, name }: FileInGit): boolean =>
    trees.some((tree) => tree !== git.folder && existsSync(path.join(tree, name)));
  const unneeded = located.filter((file) => !isNeededElsewhere(file));
  return editList(project, unneeded, withoutLines);
}

/** A folder outside git may become a repository, so there a `.gitignore` beside the file does the job. */
export function ignoreOutsideGit(file: string): FileEdit[] {
  return locate(file) ? [] : editBeside(file, withLines);
}

export function stopIgnoring(file: string): FileEdit[] {
  return editBeside(file, withoutLines);
}

type Change = (list: string, lines: string) => string;

function withLines(list: string, lines: string): string {
  if (list.includes(lines)) return list;
  return list === '' || list.endsWith('\n') ? list + lines : `${list}\n${lines}`;
}

function withoutLines(list: string, lines: string): string {
  return list.replace(lines, '');
}

function editBeside(file: string, change: Change): FileEdit[] {
  return editPatterns(path.join(path.dirname(file), '.gitignore'), [path.basename(file)], change);
}

function editList(project: Project, files: FileInGit[], change: Change): FileEdit[] {
  if (files.length === 0) return [];
  const file = new Git(project.root).text(['rev-parse', '--path-format=absolute', '--git-path', 'info/exclude']);
  return editPatterns(
    file,
    files.map(({ name }) => name),
    change,
  );
}

function editPatterns(file: string, names: readonly string[], change: Change): FileEdit[] {
  return planEdit(file, (before) => {
    const after = names.reduce((list, name) => change(list, linesFor(name)), before ?? '');
    return after === '' && before !== '' ? undefined : after;
  });
}

function linesFor(name: string): string {
  const pattern = name.replace(/[[*?\\]/g, '\\$&');
  return `# For Countersign:\n/${pattern}\n`;
}

/** Those in this work tree or its main checkout. */
function inGit(project: Project, files: readonly string[]): FileInGit[] {
  const roots = [project.root, mainCheckoutOf(project)?.root];
  return files.flatMap((file) => locate(file) ?? []).filter(({ git }) => roots.includes(git.folder));
}

/** Git sees a file where a link leads, not where the link is. */
function locate(file: string): FileInGit | undefined {
  const real = realLocation(file);
  const tree = workTreeOf(path.dirname(real));
  return tree === undefined ? tree : { git: new Git(tree), name: path.relative(tree, real).replaceAll(path.sep, '/') };
}

function workTreesOf({ root }: Project): string[] {
  const listing = new Git(root).text(['worktree', 'list', '--porcelain']);
  return Array.from(listing.matchAll(/^worktree (.+)$/gm), ([, tree = '']) => realLocation(tree));
}
