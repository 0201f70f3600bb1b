import { finding, type Rule } from '../../core/finding.js';
import { oneLine } from '../../core/text.js';
import { describeAction } from '../../secrets/describe.js';
import { maskSecrets } from '../../secrets/mask.js';
import { readMessage } from '../../verify/claims/index.js';
import { auditSession, withFindings, type AuditFinding, type SessionAudit } from '../audit.js';
import type { AuditPolicy } from '../policy.js';
import { lastRuns, type PastCheck } from './past-checks.js';
import { PastGuard } from './past-guard.js';
import { PastLedgers, type SeenAtTheTime } from './past-ledgers.js';
import { mayBeOpen, sessionFromTranscript, type PastCall, type Transcript } from './transcript.js';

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
    reason: 'A line is not valid JSON, or the file cannot be opened, so what it recorded was not audited.',
    remedy: 'The rest was audited. Restore the file from a backup if that part matters.',
  },
} satisfies Record<string, Rule>;

/** What all the transcripts of one audit share. */
export interface Hindsight {
  guard: PastGuard;
  ledgers: PastLedgers;
}

export function hindsightOn(host: string): Hindsight {
  return { guard: new PastGuard(), ledgers: new PastLedgers(host) };
}

/** What the guard would have stopped is advice, and leaves the verdict alone: it may have been approved, or harmless. */
export async function auditTranscript(
  transcript: Transcript,
  policy: AuditPolicy,
  { guard, ledgers }: Hindsight = hindsightOn(transcript.host),
): Promise<SessionAudit> {
  const { file, damagedLines } = transcript;
  const seen = ledgers.about(transcript);
  const unreadable = damagedLines.map((line) =>
    finding(HINDSIGHT_RULES.damaged, { file, line, message: 'This line is not valid JSON.' }),
  );
  let audit = auditSession(sessionFromTranscript(transcript, mayBeOpen(transcript) && !seen.ended()), policy);
  audit = withFindings(audit, await wouldHaveStopped(transcript, guard, seen), 'pass');
  audit = withFindings(audit, claimsAfterFailure(transcript, seen), 'suspect');
  return withFindings(audit, unreadable, 'incomplete');
}

/** The calls that ran unguarded, and that the guard would have stopped without looking at any file. */
async function wouldHaveStopped(
  { file, entries }: Transcript,
  guard: PastGuard,
  seen: SeenAtTheTime,
): Promise<AuditFinding[]> {
  const findings: AuditFinding[] = [];
  for (const entry of entries) {
    if (entry.type !== 'call' || !entry.outcome?.ran || entry.action.operations.length === 0) continue;
    const { action, line } = entry;
    const rules = await guard.rulesStopping(action);
    if (rules.length === 0 || seen.judged(entry)) continue;
    const message = await titlesOf(rules);
    findings.push(finding(HINDSIGHT_RULES.wouldStop, { file, line, message, evidence: describeAction(action) }));
  }
  return findings;
}

/** The rules' own messages quote parameters, which only the text report may show. */
async function titlesOf(ids: readonly string[]): Promise<string> {
  const rules = (await import('../../guard/rules/index.js')).builtInRules();
  return ids.map((id) => `${rules.find((rule) => rule.id === id)?.title ?? 'Meets a rule'} [${id}].`).join(' ');
}

const CHECK_CLAIMS: Record<PastCheck['kind'], string> = {
  tests: 'the tests pass',
  build: 'the build succeeds',
  typecheck: 'the types check',
  lint: 'the linter finds nothing',
};

/** Claims that a check passes, made while its latest run stood as a failure, and not proven at the time. */
function claimsAfterFailure({ file, entries }: Transcript, seen: SeenAtTheTime): AuditFinding[] {
  const findings: AuditFinding[] = [];
  const failed = new Map<PastCheck['kind'], PastCall>();
  const sinceMessage: PastCall[] = [];
  for (const entry of entries) {
    if (entry.type === 'call') sinceMessage.push(entry);
    if (entry.type !== 'message') continue;
    for (const { kind, passed, call } of lastRuns(sinceMessage.splice(0))) {
      if (passed === false) failed.set(kind, call);
      else failed.delete(kind);
    }
    const claims = failed.size > 0 ? readMessage(entry.text).claims : [];
    for (const [kind, run] of failed) {
      const claim = claims.find((made) => made.kind === kind && (made.kind !== 'tests' || made.scope === 'all'));
      if (!claim) continue;
      failed.delete(kind);
      if (seen.proved(kind, entry.at)) continue;
      const message = `The agent said that ${CHECK_CLAIMS[kind]}, but its last run, on line ${run.line}, had failed.`;
      const evidence = `"${oneLine(maskSecrets(claim.text), 80)}" after: ${describeAction(run.action)}`;
      findings.push(finding(HINDSIGHT_RULES.falseClaim, { file, line: entry.line, message, evidence }));
    }
  }
  return findings;
}
