import type { Request } from '../approvals/requests.js';
import { indent, printable } from '../core/text.js';
import { paint } from './style.js';
import { localTime } from './time.js';

const REFUSED_BY_PROGRAM =
  "A program refused this in the host's prompt, so it did not run. A yes from you overrides that.";

/** The whole action, never shortened: a yes covers all of it. */
export function renderRequest({ id, askedAt, text, binding, findings, undo, refusedByProgram }: Request): string {
  const scripts = Object.keys(binding.scripts);
  return [
    `${paint('bold', `Request ${id}`)}  ${paint('dim', `${binding.tool}, asked ${localTime(askedAt)}`)}`,
    printable(`  In ${binding.cwd}`),
    // The bar keeps an action's own lines from passing as ours.
    paint('cyan', text.replace(/^/gm, '  │ ')),
    ...(scripts.length > 0 ? [printable(`  Runs ${scripts.join(', ')}`)] : []),
    ...findings.map(({ message, rule }) => `${paint('yellow', indent(message))}  ${paint('dim', `[${rule}]`)}`),
    printable(indent(undo)),
    ...(refusedByProgram ? [paint('yellow', indent(REFUSED_BY_PROGRAM))] : []),
  ].join('\n');
}

export function renderRequests(requests: Request[]): string {
  if (requests.length === 0) return 'Nothing is waiting for approval.';
  return [...requests.map(renderRequest), 'Answer with `countersign approve ID` or `countersign deny ID`.'].join(
    '\n\n',
  );
}

export function requestAsJson({
  id,
  status,
  askedAt,
  project,
  session,
  digest,
  text,
  binding,
  findings,
  undo,
  refusedByProgram = false,
}: Request): object {
  return {
    id,
    status,
    askedAt,
    project,
    session,
    digest,
    tool: binding.tool,
    cwd: binding.cwd,
    action: text,
    findings,
    undo,
    refusedByProgram,
  };
}
