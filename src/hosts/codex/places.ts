import { homedir } from 'node:os';
import path from 'node:path';
import { mainCheckoutOf, type Project } from '../../platform/project.js';
import type { Scope } from '../host.js';

export function codexHome(): string {
  return path.resolve(process.env.CODEX_HOME || path.join(homedir(), '.codex'));
}

/** For a linked worktree, Codex takes the hooks from the main checkout. */
export function hookFile(project: Project, scope: Scope): string {
  if (scope === 'user') return path.join(codexHome(), 'hooks.json');
  return path.join((mainCheckoutOf(project) ?? project).root, '.codex/hooks.json');
}
