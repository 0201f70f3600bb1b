import type { Log } from 'sarif';
import { counted, indent, oneLine, printable } from '../core/text.js';
import type { Verdict } from '../core/verdict.js';
import type { ClaimResult, VerifyReport } from '../verify/engine.js';
import { findingOf, VERIFY_RULES } from '../verify/rules.js';
import { TAMPER_RULES } from '../verify/tamper/rules.js';
import { renderFinding } from './findings.js';
import { toSarif } from './sarif.js';
import { paint, paintOutcome, VERDICT_WORDS } from './style.js';

const MARKS: Record<Verdict, string> = { pass: '✓', fail: '✗', suspect: '!', incomplete: '?' };

export function renderVerification(report: VerifyReport): string {
  const shownOutputs = new Set<string>();
  return [
    ...report.claims.map((claim) => renderClaim(claim, shownOutputs)),
    ...renderProofs(report),
    ...report.findings.map(renderFinding),
    `${paintOutcome(report.verdict)}  ${summaryOf(report)}`,
  ].join('\n\n');
}

export function verificationSarif({ claims, findings }: VerifyReport): Log {
  return toSarif(
    [...VERIFY_RULES, ...TAMPER_RULES],
    [...claims.flatMap((claim) => findingOf(claim) ?? []), ...findings],
  );
}

/** Several claims may rest on one run, whose output is shown once. */
function renderClaim({ kind, verdict, text, reason, receipts }: ClaimResult, shownOutputs: Set<string>): string {
  const telling = verdict === 'pass' ? [] : receipts.filter(({ outcome }) => outcome !== 'passed');
  const outputs = telling
    .map(({ excerpt }) => excerpt.trimEnd())
    .filter((output) => output && !shownOutputs.has(output));
  for (const output of outputs) shownOutputs.add(output);
  return [
    `${paintOutcome(verdict, `${MARKS[verdict]} ${kind}`)}  ${paint('dim', `"${oneLine(text, 100)}"`)}`,
    indent(printable(reason)),
    ...outputs.map((output) => paint('dim', indent(output, '    '))),
  ].join('\n');
}

function renderProofs({ changeTypes, proofs }: VerifyReport): string[] {
  if (proofs.length === 0) return [];
  const lines = proofs.map(({ name, verdict, status, obstacle }) => {
    const step = status === 'pending' || status === 'stale' ? `countersign attest ${name} --evidence TEXT` : '';
    const hint = step && paint('dim', `  ${obstacle === 'needs-person' ? 'a person runs' : 'run'}: ${step}`);
    return `  ${paintOutcome(verdict, `${MARKS[verdict]} ${name}`)}  ${status}${hint}`;
  });
  return [[`Proofs for this change (${changeTypes.join(', ')}):`, ...lines].join('\n')];
}

function summaryOf({ claims, findings }: VerifyReport): string {
  const tally = Object.entries(VERDICT_WORDS).flatMap(([verdict, word]) => {
    const count = claims.filter((claim) => claim.verdict === verdict).length;
    return count === 0 ? [] : `${count} ${word}`;
  });
  const checked =
    claims.length === 0
      ? 'The text makes no claim that can be checked, such as "all tests pass".'
      : `${counted(claims.length, 'claim')}: ${tally.join(', ')}.`;
  return findings.length === 0 ? checked : `${checked} ${counted(findings.length, 'sign')} of weakened tests.`;
}
