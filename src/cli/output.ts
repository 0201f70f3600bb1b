import { printable } from '../core/text.js';

/** Lines that are already safe to show: pass an agent's text through `printable` or `paint` first. */
export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

export function printJson(document: object): void {
  print(JSON.stringify(document, null, 2));
}

/** Progress and warnings stay off standard output, which may be one JSON document. */
export function tell(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

export const JSON_OPTION = ['--json', 'print the result as JSON'] as const;

/** The closing part of a command's `--help`. */
export function examples(...commands: string[]): string {
  return `\nExample${commands.length > 1 ? 's' : ''}:\n${commands.map((command) => `  $ ${command}`).join('\n')}`;
}

const ERASE_LINE = '\r\u001b[K';
const PROGRESS_INTERVAL_MS = { terminal: 100, log: 5000 };

/** Counts up to `total` on stderr: in place on a terminal, and otherwise as an occasional line. */
export function progress(label: string, total: number): { advance(): void } {
  const inPlace = process.stderr.isTTY;
  let done = 0;
  let shownAt = Date.now();
  process.stderr.write(inPlace ? `${label}: 0 of ${total}` : `${label} (${total})\n`);
  return {
    advance() {
      const isDue = Date.now() - shownAt >= PROGRESS_INTERVAL_MS[inPlace ? 'terminal' : 'log'];
      if (isDue) shownAt = Date.now();
      if (++done === total && inPlace) process.stderr.write(ERASE_LINE);
      else if (isDue)
        process.stderr.write(inPlace ? `\r${label}: ${done} of ${total}` : `${label}: ${done} of ${total}\n`);
    },
  };
}

/** Shows `label` on a terminal for as long as `work` takes, for work that has nothing to count. */
export async function whileShowing<T>(label: string, work: () => T | Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work();
  process.stderr.write(`${label}…`);
  try {
    return await work();
  } finally {
    process.stderr.write(ERASE_LINE);
  }
}
