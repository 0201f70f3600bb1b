/*
 * Claude Code has a question of its own for a change to a path that it protects, such as `.git` or `.claude`. That one
 * takes the place of a hook's, and `bypassPermissions` then answers it with a yes that nobody sees.
 */
import type { Action } from '../../core/action.js';

/** Its list grows with each release, so every hidden name counts, but for these common ones. */
const HIDDEN = /^\.\w/;
const SEEN_TO_BE_UNPROTECTED = /^\.(?:env(?:\..*)?|gitignore|gitattributes|github|venv|next|cache|ssh|aws)$/;
const ALSO_PROTECTED = /^(?:lefthook.*|bunfig\.toml|prek\.toml|pyrightconfig\.json|\w+-wrapper\.properties)$/;
/** A project in any other hidden folder is like one that is in none. */
const IN_PROTECTED_FOLDER = /\/\.(?:git|claude|config|vscode|idea|husky|cargo|yarn|mvn|devcontainer)(?:\/|$)/i;
const BETWEEN_NAMES = /[\s/\\'"`=:;,&|<>(){}]+/;

export function mayNameProtectedPath({ cwd, operations }: Action, project: string): boolean {
  const texts = operations.flatMap((operation) => {
    if (operation.kind === 'shell') return [cwd, operation.command];
    return operation.kind === 'write' ? operation.path : [];
  });
  return texts
    .map((text) => (IN_PROTECTED_FOLDER.test(project) ? text : text.replaceAll(project, '')))
    .flatMap((text) => text.replaceAll('.claude/worktrees/', '').toLowerCase().split(BETWEEN_NAMES))
    .some((name) => (HIDDEN.test(name) && !SEEN_TO_BE_UNPROTECTED.test(name)) || ALSO_PROTECTED.test(name));
}
