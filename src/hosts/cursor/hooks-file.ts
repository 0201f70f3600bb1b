import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import * as v from 'valibot';
import { shellQuote } from '../../core/text.js';
import { ifPresent, readTextIfPresent } from '../../platform/files.js';
import { launcherFile } from '../../platform/launcher.js';
import { parseLogRow } from '../logs/log-rows.js';

export const GATE = 'preToolUse';

const Entry = v.union([
  v.object({ command: v.string(), matcher: v.optional(v.string()) }),
  v.object({ type: v.literal('prompt'), prompt: v.string(), matcher: v.optional(v.string()) }),
]);
const HooksFile = v.object({ version: v.number(), hooks: v.record(v.string(), v.array(Entry)) });

export function configFolder(): string {
  return path.join(homedir(), '.cursor');
}

/** The user's file, or that of the workspace at `root`. */
export function hooksFile(root?: string): string {
  return path.join(root === undefined ? configFolder() : path.join(root, '.cursor'), 'hooks.json');
}

/** Cursor drops the whole file, in silence, for a link or for one malformed entry. */
export function readHooks(file: string): { hooks: v.InferOutput<typeof HooksFile>['hooks'] } | { ignored: string } {
  if (ifPresent(() => lstatSync(file))?.isSymbolicLink()) return { ignored: 'it is a symbolic link' };
  const parsed = v.safeParse(HooksFile, parseLogRow(readTextIfPresent(file) ?? ''));
  if (parsed.success) return parsed.output;
  const field = v.getDotPath(parsed.issues[0]);
  return { ignored: field ? `${field} is missing or malformed` : 'it is not plain JSON' };
}

/** On Windows the line has to suit any of its shells. */
export function launcherWords(): string {
  return process.platform === 'win32' ? `node "${launcherFile()}"` : shellQuote(launcherFile());
}

/** Whether Cursor runs our entry from the user's file, or from the workspace's, before every tool. */
export function holdsOurGate(root: string | undefined): boolean {
  const found = readHooks(hooksFile(root));
  const line = `${launcherWords()} hook cursor ${root === undefined ? 'user' : 'project'}`;
  const entries = 'hooks' in found ? (found.hooks[GATE] ?? []) : [];
  return entries.some((entry) => 'command' in entry && !entry.matcher && entry.command.startsWith(line));
}
