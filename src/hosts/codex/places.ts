import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { ifPresent, readText } from '../../platform/files.js';
import type { Scope } from '../host.js';

export function codexHome(): string {
  return path.resolve(process.env.CODEX_HOME || path.join(homedir(), '.codex'));
}

/** For a linked worktree, Codex takes the hooks, and the trust in the folder, from the main checkout. */
export function mainCheckout(root: string): string {
  const link = path.join(root, '.git');
  if (!ifPresent(() => statSync(link))?.isFile()) return root;
  const main = /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/]/.exec(readText(link))?.[1];
  return main === undefined ? root : path.resolve(root, main);
}

export function hooksFile(root: string, scope: Scope): string {
  return path.join(scope === 'user' ? codexHome() : path.join(mainCheckout(root), '.codex'), 'hooks.json');
}
