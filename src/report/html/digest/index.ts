import path from 'node:path';
import { stops } from '../../../core/decision.js';
import { TERMINAL_LEDGER } from '../../../ledger/layout.js';
import type { SessionRecords } from '../../../ledger/read.js';
import type { LedgerReport } from '../../../ledger/verify.js';
import type { Project } from '../../../platform/project.js';
import { auditOf, type Audit } from './audit.js';
import { claimsOf, type ClaimStory } from './claims.js';
import { Comparisons } from './comparisons.js';
import { leasesOf, proofsOf, type LeaseStory, type ProofStory } from './duties.js';
import { effectsOf, type EffectStory } from './effects.js';
import { withExceptions } from './exceptions.js';
import { habitsOf, questionsOf, type Habit, type Question } from './questions.js';
import { readScope } from './scope.js';
import { addDiffs, tamperingOf, type Tampering, type TamperStory } from './tampering.js';
import { timelineOf, type Timeline } from './timeline.js';
import { trendOf, type Trend } from './trend.js';

export interface SessionDigest {
  key: string;
  startedAt: string;
  calls: number;
  /** Calls that were asked about or denied. */
  stopped: number;
  /** Calls after the last check of a claim, which that check cannot speak for. */
  callsSinceCheck: number;
  claims: ClaimStory[];
  tampering: TamperStory[];
  proofs: ProofStory[];
  audit: Audit;
}

/** All that a page says about a project, or about one of its sessions. */
export interface Digest {
  project: string;
  /** Absent for the whole project. */
  session?: string;
  sessions: SessionDigest[];
  questions: Question[];
  leases: LeaseStory[];
  effects: EffectStory[];
  timeline: Timeline;
  ledger: LedgerReport;
  trend?: Trend;
  habits?: Habit[];
}

/** `name` is the start of a session's key or id. */
export async function digestOf(project: Project, name?: string): Promise<Digest> {
  const { session, ledgers, ledger } = readScope(project, name);
  const sessions: SessionDigest[] = [];
  const comparisons = new Comparisons(project);
  // Newest first, since the comparisons may run out.
  for (const one of ledgers.toReversed()) sessions.unshift(digestSession(one, await tamperingOf(one, comparisons)));
  const weakenings = sessions.flatMap(({ tampering }) => tampering);
  await addDiffs(weakenings, new Comparisons(project));
  const questions = ledgers.flatMap(questionsOf);
  const digest = {
    project: path.basename(project.root),
    sessions: sessions.filter((one) => one.key !== TERMINAL_LEDGER || one.claims.length > 0),
    questions,
    leases: leasesOf(ledgers),
    effects: effectsOf(ledgers),
    timeline: timelineOf(ledgers),
    ledger,
  };
  if (session !== undefined) return { ...digest, session };
  const habits = habitsOf(questions);
  return {
    ...digest,
    trend: trendOf(ledgers, digest.sessions),
    // Answers that may have been forged are no reason to loosen a policy.
    habits: ledger.verdict === 'fail' ? habits : await withExceptions(project, habits),
  };
}

function digestSession(ledger: SessionRecords, { stories, weakened }: Tampering): SessionDigest {
  const { session: key, records } = ledger;
  const counts = { calls: 0, stopped: 0, callsSinceCheck: 0 };
  for (const record of records) {
    if (record.type === 'verify') counts.callsSinceCheck = 0;
    if (record.type !== 'call') continue;
    counts.calls++;
    counts.callsSinceCheck++;
    if (stops(record.decision)) counts.stopped++;
  }
  return {
    key,
    startedAt: records[0]?.at ?? '',
    ...counts,
    claims: claimsOf(ledger, weakened),
    tampering: stories,
    proofs: proofsOf(ledger),
    audit: auditOf(ledger),
  };
}
