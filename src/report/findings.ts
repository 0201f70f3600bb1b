import type { Finding } from '../core/finding.js';
import { indent, printable } from '../core/text.js';
import { paint } from './style.js';

export function renderFinding({ rule, message, remedy, file, line, evidence }: Finding): string {
  const place = file === undefined ? '' : `${paint('bold', line === undefined ? file : `${file}:${line}`)}  `;
  return [
    `${place}${printable(message)}  ${paint('dim', `[${rule}]`)}`,
    ...(evidence ? [paint('dim', indent(evidence.trimEnd(), '    '))] : []),
    indent(printable(remedy)),
  ].join('\n');
}
