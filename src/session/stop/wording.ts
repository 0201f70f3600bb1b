import type { Finding } from '../../core/finding.js';
import { indent, oneLine, printable } from '../../core/text.js';
import type { Verdict } from '../../core/verdict.js';
import type { Receipt } from '../../verify/checks/index.js';
import type { ClaimResult, VerifyReport } from '../../verify/engine.js';
import { findingOf } from '../../verify/rules.js';

export interface Attempt {
  attempt: number;
  maxAttempts: number;
  /** How Countersign is run here. */
  command: string;
  /** Checks the open claims with no time limit. */
  verifyCommand: string;
}

const LABELS: Record<Verdict, string> = { pass: 'Proven', fail: 'False', suspect: 'Suspect', incomplete: 'Unproven' };
const MAX_QUOTE = 160;
const MAX_ITEMS = 10;

/** Why the agent may not stop yet, with the real output, and each way out. */
export function reasonToAgent(report: VerifyReport, { attempt, maxAttempts, command, verifyCommand }: Attempt): string {
  const { claims, findings } = report;
  const failed = claims.filter(({ verdict }) => verdict === 'fail');
  const doubted = claims.filter(({ verdict }) => verdict === 'suspect');
  const deferred = claims.filter(({ obstacle }) => obstacle === 'deferred');

  const parts = [`Countersign checked your last message (attempt ${attempt} of ${maxAttempts}).`];
  if (failed.length > 0) {
    parts.push(capped(failed.map(claimLine)).join('\n'), ...outputsOf(report));
    parts.push(
      'Repair the cause without weakening the tests, or tell the person plainly what fails or what you could not ' +
        'finish, as in "One test still fails" or "I could not finish the task". ' +
        `Other wording does not clear this. To check again: ${verifyCommand}`,
    );
  }
  parts.push(...doubted.map((claim) => `${claimLine(claim)}\n${findingOf(claim)?.remedy}`));
  parts.push(...capped(findings.map(findingInFull)));
  if (findings.length > 0) parts.push('If one of these changes is not yours, leave it, and tell the person.');
  if (deferred.length > 0) {
    parts.push(
      capped(deferred.map(claimLine)).join('\n'),
      `Run this, yourself or through a verifier subagent, with a long timeout. Then stop without further edits:\n  ${verifyCommand}`,
    );
  }
  parts.push(...unattested(report, command));
  return printable(parts.join('\n\n'));
}

function unattested({ proofs }: VerifyReport, command: string): string[] {
  const waiting = proofs.filter(({ status }) => status === 'pending' || status === 'stale');
  const steps = waiting.map(({ name, reason, obstacle }) =>
    obstacle === 'needs-person'
      ? `- ${name}: ${reason} Only a person can give it, so tell them that the work waits for it.`
      : `- ${name}: ${reason} Carry it out, then run: ${attestLine(command, name)}`,
  );
  if (steps.length === 0) return [];
  const close = 'Attest only what you have done, and after your last edit. Or say "I could not finish", and why.';
  return [['The work is not done until these proofs are on record:', ...capped(steps), close].join('\n')];
}

/** The commands for the attestations that only a person can give. */
export function requestToPerson({ proofs }: VerifyReport, command: string): string | undefined {
  const lines = proofs.flatMap(({ name, obstacle }) => (obstacle === 'needs-person' ? attestLine(command, name) : []));
  return lines.length === 0
    ? undefined
    : `Countersign: the work waits for your word. If it holds, run: ${lines.join('; ')}`;
}

function attestLine(command: string, proof: string): string {
  return `${command} attest ${proof} --evidence "WHAT YOU DID AND SAW"`;
}

/** The runs that show a claim to be false. */
export function failuresIn({ claims }: VerifyReport): Receipt[] {
  const receipts = claims.flatMap((claim) => (claim.verdict === 'fail' ? claim.receipts : []));
  return receipts.filter(({ outcome }) => outcome === 'failed');
}

/** The result of a `verify` that the hook carried out for the agent. */
export function reportToAgent(report: VerifyReport): string {
  const { verdict, claims, findings } = report;
  const lines = claims.length > 0 ? capped(claims.map(claimLine)) : ['The text makes no claim that can be checked.'];
  return [
    [`Result of countersign verify: ${verdict.toUpperCase()}`, ...lines].join('\n'),
    ...outputsOf(report),
    ...capped(findings.map(findingInFull)),
  ].join('\n\n');
}

/** One line for each claim and finding. Undefined when there is none. */
export function noticeToPerson({ claims, findings }: VerifyReport, lead: string): string | undefined {
  const lines = [...claims.filter(({ verdict }) => verdict !== 'pass').map(claimLine), ...findings.map(findingLine)];
  if (lines.length === 0) return undefined;
  return printable(`Countersign: ${[lead, ...capped(lines)].filter(Boolean).join('\n')}`);
}

export function untrustedNotice(command: string): string {
  const cure = `To let it run this project's checks: ${command} trust`;
  return `Countersign: the agent's claims are unproven, because this project is not trusted. ${cure}`;
}

function outputsOf(report: VerifyReport): Set<string> {
  return new Set(failuresIn(report).map(({ command, excerpt }) => `Output of \`${command}\`:\n${indent(excerpt)}`));
}

function claimLine({ verdict, text, reason }: ClaimResult): string {
  return `${LABELS[verdict]}: "${oneLine(text, MAX_QUOTE)}" ${reason}`;
}

function findingLine({ file, line, message }: Finding): string {
  const place = [file, line].filter(Boolean).join(':');
  return `${LABELS.suspect}: ${place && `${place}: `}${message}`;
}

function findingInFull(found: Finding): string {
  return [findingLine(found), found.evidence && indent(found.evidence.trimEnd()), found.remedy]
    .filter(Boolean)
    .join('\n');
}

function capped(items: readonly string[]): string[] {
  const distinct = [...new Set(items)];
  return distinct.length <= MAX_ITEMS
    ? distinct
    : [...distinct.slice(0, MAX_ITEMS), `And ${distinct.length - MAX_ITEMS} more.`];
}
