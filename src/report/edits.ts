import { structuredPatch } from 'diff';
import type { FileEdit } from '../hosts/installing/file-edit.js';
import { paint } from './style.js';

const MAX_LINES_SHOWN = 24;

/** The changed lines of a planned edit. Its neighbours are left out, since settings files hold tokens. */
export function renderEdit({ file, before, after }: FileEdit, whole: boolean): string {
  const verb = before === undefined ? 'Create' : after === undefined ? 'Delete' : 'Change';
  const { hunks } = structuredPatch(file, file, before ?? '', after ?? '', '', '', {
    context: 0,
    stripTrailingCr: true,
  });
  const changed = hunks.flatMap(({ lines }) => lines).filter((line) => /^[+-]/.test(line));
  const shown = whole ? changed : changed.slice(0, MAX_LINES_SHOWN);
  const rest = changed.length - shown.length;
  return [
    `${verb} ${paint('bold', file)}`,
    ...shown.map((line) => paint(line.startsWith('+') ? 'green' : 'red', `  ${line}`)),
    ...(rest > 0 ? [paint('dim', `  and ${rest} more lines like these (--verbose shows all)`)] : []),
  ].join('\n');
}
