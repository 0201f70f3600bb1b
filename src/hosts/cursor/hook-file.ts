import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import * as v from 'valibot';
import { isObject } from '../../core/json.js';
import { ifPresent, readObject } from '../../platform/files.js';
import { handlersFor, hookShellLine } from '../entry.js';
import type { Scope } from '../host.js';

export const GATE = 'preToolUse';

const Entry = v.union([
  v.object({ command: v.string(), matcher: v.optional(v.string()) }),
  v.object({ type: v.literal('prompt'), prompt: v.string(), matcher: v.optional(v.string()) }),
]);
const Settings = v.object({ version: v.number(), hooks: v.record(v.string(), v.array(Entry)) });

export function configFolder(): string {
  return path.join(homedir(), '.cursor');
}

export function hookFile({ root }: { root: string }, scope: Scope): string {
  return path.join(scope === 'user' ? configFolder() : path.join(root, '.cursor'), 'hooks.json');
}

/** Cursor drops the whole file, in silence, for a link or for one malformed entry. */
export function flawIn(file: string, settings: unknown): string | undefined {
  if (ifPresent(() => lstatSync(file))?.isSymbolicLink()) return 'is a symbolic link';
  const [issue] = v.safeParse(Settings, settings).issues ?? [];
  return issue && `has a missing or malformed ${v.getDotPath(issue)}`;
}

/** Whether Cursor runs our entry in that scope before every tool. */
export function holdsOurGate(root: string, scope: Scope): boolean {
  const file = hookFile({ root }, scope);
  const settings = readObject(file);
  if (!settings || flawIn(file, settings)) return false;
  const line = hookShellLine('cursor', true, scope);
  return handlersFor(GATE, settings).some((entry) => isObject(entry) && !entry.matcher && entry.command === line);
}

/** Every file whose hooks Cursor runs in a workspace, short of an administrator's and its plugins'. */
export function filesWithHooks(roots: readonly string[]): string[] {
  const names = ['.cursor/hooks.json', '.claude/settings.json', '.claude/settings.local.json'];
  return [homedir(), ...roots].flatMap((folder) => names.map((name) => path.join(folder, name)));
}
