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

/** The closing part of a command's `--help`. */
export function examples(...commands: string[]): string {
  return `\nExample${commands.length > 1 ? 's' : ''}:\n${commands.map((command) => `  $ ${command}`).join('\n')}`;
}
