/*
 * A hook entry is what a host's settings hold to start the launcher. Its words never change, so that a host's trust in
 * it lasts. The hook loads this file too, to see which other entries will hear of an event.
 */
import { isObject } from '../core/json.js';
import { shellQuote } from '../core/text.js';
import { ADVISORY, launcherCommand } from '../platform/launcher.js';

/** `detail` is for an adapter whose payloads lack something: the event's name, or the entry's scope. */
export type EntryTerms = [host: string, blocksOnFailure: boolean, detail?: string];

/** The launcher of any state folder, so that an install can be replaced after that folder has moved. */
const STARTS_LAUNCHER = /[\\/]bin[\\/]countersign(\.cjs)?['"]? (--advisory )?hook /;

export function hookCommand(...[host, blocksOnFailure, detail]: EntryTerms): [program: string, ...args: string[]] {
  return [...launcherCommand(), ...(blocksOnFailure ? [] : [ADVISORY]), 'hook', host, ...(detail ? [detail] : [])];
}

/** The entry as a line for a shell. Most hosts run the tool when the launcher is missing, unless that becomes an exit 2 with a reason. */
export function hookShellLine(...terms: EntryTerms): string {
  const [, blocksOnFailure] = terms;
  if (process.platform === 'win32') return anyWindowsShellLine(terms);
  const line = hookCommand(...terms)
    .map(shellQuote)
    .join(' ');
  const reason =
    'Countersign did not clear this call. If its hook is broken, run countersign init, or delete this entry.';
  return blocksOnFailure ? `${line} || { echo '${reason}' >&2; exit 2; }` : line;
}

/** It suits cmd, PowerShell and Git Bash alike. */
function anyWindowsShellLine(terms: EntryTerms): string {
  const [node, launcher, ...args] = hookCommand(...terms);
  return [node, `"${launcher}"`, ...args].join(' ');
}

/** For a host that is known to use PowerShell. Any failure becomes the exit code that the event calls for. */
export function hookPowerShellLine(...terms: EntryTerms): string {
  const [, blocksOnFailure] = terms;
  const quote = (word: string): string => (/^[\w-]+$/.test(word) ? word : `'${word.replace(/['‘’]/g, '$&$&')}'`);
  const words = hookCommand(...terms).map(quote);
  return `& ${words.join(' ')}; if (-not $?) { exit ${blocksOnFailure ? 2 : 1} }`;
}

export function isOurs(handler: unknown): boolean {
  if (!isObject(handler)) return false;
  const { command, bash, powershell, args } = handler;
  return STARTS_LAUNCHER.test([command ?? bash ?? powershell, ...(Array.isArray(args) ? args : [])].join(' '));
}

/** An item in an event's list is a handler on some hosts, and on others a group, `{ matcher, hooks: [HANDLER] }`. */
export function handlersIn(item: unknown): unknown[] {
  return isObject(item) && Array.isArray(item.hooks) ? item.hooks : [item];
}

/** Every handler that parsed settings have for an event. */
export function handlersFor(event: string, settings: unknown): unknown[] {
  const items = isObject(settings) && isObject(settings.hooks) ? settings.hooks[event] : undefined;
  return Array.isArray(items) ? items.flatMap(handlersIn) : [];
}
