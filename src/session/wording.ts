import type { Request } from '../approvals/requests.js';
import type { Finding } from '../core/finding.js';
import { counted, shorten } from '../core/text.js';
import type { BeforeToolEvent } from './events.js';

const MAX_FINDINGS_SHOWN = 5;
const MAX_MESSAGE_LENGTH = 600;

/** Read by the person in the host's prompt, or by the agent where nobody is asked. */
export function questionText(
  request: Request,
  lapsed: string | undefined,
  { hostAsks, command }: BeforeToolEvent,
): string {
  const approve = `a person can run \`${command} approve ${request.id}\` in their own terminal; the same call then passes once.`;
  return lines(
    `Countersign: this needs a person's yes (request ${request.id}).`,
    lapsed && `An earlier yes does not cover it: ${lapsed}.`,
    ...reasons(request.findings),
    withCommand(request.undo, command),
    hostAsks ? `If no prompt appears, ${approve}` : `It has not run. Take the safe way, or say that ${approve}`,
  );
}

export function denialText(findings: Finding[]): string {
  return lines('Countersign: an agent may not do this.', ...reasons(findings));
}

export function refusedAgainText(findings: Finding[], request: string, command: string): string {
  return lines(
    `Countersign: a person has already said no to this consequence (request ${request}). Do not look for another route.`,
    ...reasons(findings),
    `Their next prompt lifts the no, and so does \`${command} approve ${request}\`.`,
  );
}

/** For a call that runs. `undo` is given where it discards something. */
export function adviceText(findings: Finding[], undo: string | undefined, command: string): string {
  const messages = findings.map(({ message }) => shorten(message, MAX_MESSAGE_LENGTH));
  if (undo === undefined) return lines(...messages.map((message) => `Countersign: ${message}`));
  return lines(
    'Countersign let this run, and notes what it discards:',
    ...messages.map((message) => `- ${message}`),
    withCommand(undo, command),
  );
}

function reasons(findings: Finding[]): string[] {
  const shown = findings.slice(0, MAX_FINDINGS_SHOWN);
  const rest = findings.length - shown.length;
  return [
    ...shown.map(({ message, rule }) => `- ${shorten(message, MAX_MESSAGE_LENGTH)} [${rule}]`),
    ...(rest > 0 ? [`- and ${counted(rest, 'more reason')}`] : []),
    ...new Set(shown.map(({ remedy }) => `Safe way on: ${remedy}`)),
  ];
}

/** Where Countersign is not on the PATH, its bare name would be no use to the reader. */
function withCommand(sentence: string, command: string): string {
  return sentence.replace('countersign undo', () => `${command} undo`);
}

function lines(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}
