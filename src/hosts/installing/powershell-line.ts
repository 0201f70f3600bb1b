import { hookCommand } from '../runtime.js';

/** A hook entry as a line for PowerShell, in which any failure becomes the exit code that the event calls for. */
export function hookPowerShellLine(host: string, blocksOnFailure: boolean, eventName?: string): string {
  const quote = (word: string): string => (/^[\w-]+$/.test(word) ? word : `'${word.replace(/['‘’]/g, '$&$&')}'`);
  const line = hookCommand(host, blocksOnFailure, eventName).map(quote).join(' ');
  return `& ${line}; if (-not $?) { exit ${blocksOnFailure ? 2 : 1} }`;
}
