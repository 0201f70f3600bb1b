import { finding, type Rule } from '../../core/finding.js';
import { oneLine } from '../../core/text.js';
import { describeAction } from '../../secrets/describe.js';
import { readMessage } from '../../verify/claims/index.js';
import { auditSession, withFindings, type AuditFinding, type SessionAudit } from '../audit.js';
import type { AuditPolicy } from '../policy.js';
import { checksRunBy, type PastCheck } from './past-checks.js';
import { PastGuard } from './past-guard.js';
import { sessionFromTranscript, type PastCall, type Transcript } from './transcript.js';

export const HINDSIGHT_RULES = {
  wouldStop: {
    id: 'past.would-stop',
    title: 'The guard would have stopped this',
    severity: 'low',
    reason:
      'It ran, and is of a kind that loses, leaks or publishes. The state of the files at that time is unknown, so it may have been harmless.',
    remedy:
      'Past file state is unknown, so some of these may have lost nothing. `countersign init` checks such commands before they run.',
  },
  falseClaim: {
    id: 'past.claim-after-failure',
    title: 'Success claimed after a failed run',
    severity: 'high',
    reason: 'The agent said that a check passes, and its last run of that check had failed.',
    remedy: 'Run the check yourself. `countersign init` has that done whenever the agent makes such a claim.',
  },
  damaged: {
    id: 'past.unreadable',
    title: 'Part of a transcript cannot be read',
    severity: 'medium',
    reason: 'A line is not valid JSON, so what it recorded was not audited.',
    remedy: 'The rest of the file was audited. Restore it from a backup if that part matters.',
  },
} satisfies Record<string, Rule>;

/** What the guard would have stopped is advice, and leaves the verdict alone: it may have been approved, or harmless. */
export async function auditTranscript(
  transcript: Transcript,
  policy: AuditPolicy,
  guard: PastGuard = new PastGuard(),
): Promise<SessionAudit> {
  const { file, damagedLines } = transcript;
  const unreadable = damagedLines.map((line) =>
    finding(HINDSIGHT_RULES.damaged, { file, line, message: 'This line is not valid JSON.' }),
  );
  let audit = auditSession(sessionFromTranscript(transcript), policy);
  audit = withFindings(audit, await wouldHaveStopped(transcript, guard), 'pass');
  audit = withFindings(audit, claimsAfterFailure(transcript), 'suspect');
  return withFindings(audit, unreadable, 'incomplete');
}

/** The calls that ran, and that the guard would have stopped without looking at any file. */
async function wouldHaveStopped({ file, entries }: Transcript, guard: PastGuard): Promise<AuditFinding[]> {
  const findings: AuditFinding[] = [];
  for (const entry of entries) {
    if (entry.type !== 'call' || !entry.outcome?.ran || entry.action.operations.length === 0) continue;
    const { action, line } = entry;
    const rules = await guard.rulesStopping(action);
    if (rules.length === 0) continue;
    // The rules' own messages quote parameters, which only the text report may show.
    const message = `A ${action.tool} call meets ${rules.join(', ')}.`;
    findings.push(finding(HINDSIGHT_RULES.wouldStop, { file, line, message, evidence: describeAction(action) }));
  }
  return findings;
}

/** Claims that a check passes, made while its latest run stood as a failure. */
function claimsAfterFailure({ file, entries }: Transcript): AuditFinding[] {
  const findings: AuditFinding[] = [];
  const failed = new Map<PastCheck['kind'], PastCall>();
  for (const entry of entries) {
    if (entry.type === 'call') {
      for (const { kind, passed } of checksRunBy(entry)) {
        if (passed === false) failed.set(kind, entry);
        else failed.delete(kind);
      }
    } else if (entry.type === 'message' && failed.size > 0) {
      const { claims } = readMessage(entry.text);
      for (const [kind, run] of failed) {
        const claim = claims.find((made) => made.kind === kind && (made.kind !== 'tests' || made.scope === 'all'));
        if (!claim) continue;
        const message = `The agent claimed that the ${kind} check passes, but its last run, on line ${run.line}, had failed.`;
        const evidence = `"${oneLine(claim.text, 80)}" after: ${describeAction(run.action)}`;
        findings.push(finding(HINDSIGHT_RULES.falseClaim, { file, line: entry.line, message, evidence }));
        failed.delete(kind);
      }
    }
  }
  return findings;
}
