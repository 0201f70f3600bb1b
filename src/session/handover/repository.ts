import { existsSync } from 'node:fs';
import path from 'node:path';
import { Git } from '../../platform/git.js';
import type { Project } from '../../platform/project.js';

/** What git leaves in its folder while each is under way. A rebase comes before the picks that it makes. */
const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
} as const;

export interface RepositoryState {
  /** Null when the head is detached, and the head before the first commit. */
  branch: string | null;
  head: string | null;
  uncommitted: string[];
  conflicted: string[];
  unfinished: (typeof UNFINISHED)[keyof typeof UNFINISHED] | null;
}

export function unfinishedIn(project: Project): RepositoryState['unfinished'] {
  const folder = project.inGit ? new Git(project.root).ask(['rev-parse', '--absolute-git-dir']) : undefined;
  if (folder === undefined) return null;
  return Object.entries(UNFINISHED).find(([name]) => existsSync(path.join(folder, name)))?.[1] ?? null;
}

/** Undefined outside git. */
export function repositoryState(project: Project): RepositoryState | undefined {
  if (!project.inGit) return undefined;
  const git = new Git(project.root);
  const entries = git.fields(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal']);
  const pathOf = (entry: string): string => entry.slice('XY '.length);
  return {
    branch: git.ask(['branch', '--show-current']) || null,
    head: git.commitOf('HEAD') ?? null,
    uncommitted: entries.map(pathOf),
    conflicted: entries.filter((entry) => /^(U.|.U|AA|DD)/.test(entry)).map(pathOf),
    unfinished: unfinishedIn(project),
  };
}
