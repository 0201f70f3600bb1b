import { digest } from '../../core/digest.js';
import type { VerifyEvent } from '../../core/event.js';
import { readRecords } from '../../ledger/read.js';
import { NO_BASELINE } from '../../verify/checkers/ruling.js';
import type { Claim, ClaimKind, Message } from '../../verify/claims/index.js';
import type { ClaimResult, VerifyReport } from '../../verify/engine.js';
import type { ProvenFix } from '../../verify/work.js';
import type { Reply, StopEvent } from '../events.js';
import { isFirstTime, type Session } from '../session.js';
import { eventOf, inquiryOf } from './inquiry.js';
import { storeClaims } from './on-request.js';
import { claimsToCheck, forStorage } from './open-claims.js';
import { writeStopState, type StopState } from './state.js';
import { failuresIn, noticeToPerson, reasonToAgent, requestToPerson, untrustedNotice } from './wording.js';

/** One stop, once its claims have been checked. */
interface Stop {
  session: Session;
  event: StopEvent;
  state: StopState;
  message: Message;
  report: VerifyReport;
}

const TURNS_KEPT = 50;
const FIXES_KEPT = 50;
const NEED_A_CHECK: readonly ClaimKind[] = ['tests', 'build', 'typecheck', 'lint', 'done'];

/** Sends the agent back while a claim is false or a check or proof is outstanding, once for each doubt, and never past the cap. */
export async function runLoop(session: Session, event: StopEvent, said: Message, stored: StopState): Promise<Reply> {
  const state = afterPersonActed(session, stored);
  if (said.claims.length === 0 && !state.loop) return save(session, state, {});
  // Should the check throw or the hook be killed, the loop is over rather than met again at every stop.
  if (stored.loop) writeStopState(session, { ...state, loop: undefined });

  const { checked: message, withdrawn } = claimsToCheck(event.message, said, state.loop);
  if (withdrawn.length > 0) session.record(withdrawalOf(withdrawn));
  const hook = { trusted: session.trust !== 'untrusted', budgetMs: session.policy.verify.inline_budget * 1000 };
  const { verifyClaims } = await import('../../verify/engine.js');
  const report = await verifyClaims({ ...inquiryOf(session, state, message), hook, sandbox: event.sandbox?.() });
  // The agent is not sent back to undo what a person may have done. The person is still told.
  const warned = [...state.warned, ...report.findings.flatMap(({ key, outside }) => (outside ? key : []))];
  const stop = { session, event, state: { ...state, warned }, message, report };

  const isFalse = report.claims.some(({ verdict }) => verdict === 'fail');
  const obstacles = new Set(report.claims.map(({ obstacle }) => obstacle));
  // The agent cannot give a person's attestation, so it hears of that only once in a turn.
  const lacksProof = obstacles.has('needs-attestation') || (obstacles.has('needs-person') && !state.loop);
  const hasNewDoubt = doubtsIn(report).some((key) => !warned.includes(key));
  if (!isFalse && !obstacles.has('deferred') && !lacksProof && !hasNewDoubt) return letGo(stop, false);
  if (state.spent || (state.loop?.attempts ?? 0) >= session.policy.verify.max_attempts) return letGo(stop, true);
  // The agent may be running the deferred check in the background, and is woken when that ends.
  if (!isFalse && !hasNewDoubt && state.loop && event.backgroundWork) return wait(stop);
  return sendBack(stop, isFalse || hasNewDoubt || lacksProof ? 'sent-back' : 'deferred');
}

/** An interrupt ends a loop, and a typed prompt lets a new one begin. */
function afterPersonActed(session: Session, state: StopState): StopState {
  if (!state.loop && !state.spent) return state;
  const records = readRecords(session.project, session.key);
  const lastStop = records.findLastIndex((record) => record.type === 'verify' && record.outcome !== undefined);
  const since = new Set(
    records.slice(lastStop + 1).flatMap((record) => (record.type === 'prompt' && !record.typed ? [] : record.type)),
  );
  return {
    ...state,
    loop: since.has('interrupt') || since.has('end') ? undefined : state.loop,
    spent: since.has('prompt') ? undefined : state.spent,
  };
}

function sendBack(stop: Stop, outcome: 'sent-back' | 'deferred'): Reply {
  const { session, event, state, message, report } = stop;
  const attempt = (state.loop?.attempts ?? 0) + 1;
  const open = forStorage(message.claims, (index) => isOpen(report.claims[index]));
  const key = storeClaims(session, { ...message, claims: open });
  const reason = reasonToAgent(withoutDoubts(report, state.warned), {
    attempt,
    maxAttempts: session.policy.verify.max_attempts,
    command: event.command,
    verifyCommand: `${event.command} verify --claim-key ${key}`,
  });
  session.record({ ...eventOf(report), outcome, attempt });
  const failures = [...(state.loop?.failures ?? []), ...failuresIn(report)];
  const loop = { attempts: attempt, open, repro: message.repro, failures };
  const warned = [...new Set([...state.warned, ...doubtsIn(report)])];
  return save(session, { ...state, loop, warned }, { hold: { kind: 'send-back', reason } });
}

function isOpen(result: ClaimResult | undefined): boolean {
  if (result?.obstacle) return result.obstacle !== 'untrusted';
  return result?.verdict === 'fail' || result?.verdict === 'suspect';
}

function wait({ session, state, report }: Stop): Reply {
  const toPerson = noticeToPerson(withoutDoubts(report, state.warned), 'The agent has work running in the background.');
  return save(session, state, { toPerson });
}

/** Ends the loop, and tells the person whatever is not proven and is news to them. */
function letGo({ session, event, state, report }: Stop, isCapped: boolean): Reply {
  const untold = withoutDoubts(report, state.told);
  const isNews = (claim: ClaimResult): boolean =>
    claim.verdict !== 'pass' && claim.obstacle !== 'untrusted' && (isCapped || isFirstTime(session, newsIn(claim)));
  const lead = isCapped ? `The agent was sent back as often as allowed (${session.policy.verify.max_attempts}).` : '';
  const isUntrusted = report.claims.some(({ obstacle }) => obstacle === 'untrusted');
  const toPerson = [
    noticeToPerson({ ...untold, claims: untold.claims.filter(isNews) }, lead),
    requestToPerson(report, event.command),
    isUntrusted && isFirstTime(session, 'checks need trust') ? untrustedNotice(event.command) : undefined,
  ]
    .filter(Boolean)
    .join('\n');

  if (report.claims.length > 0 || report.findings.length > 0) {
    session.record({ ...eventOf(report), ...(toPerson && { outcome: 'told-person' }) });
  }
  const next: StopState = {
    spent: isCapped || state.spent ? true : undefined,
    warned: [...new Set([...state.warned, ...doubtsIn(report)])],
    told: [...new Set([...state.told, ...doubtsIn(report)])],
    turns: [...new Set([report.tree ?? [], state.turns].flat())].slice(0, TURNS_KEPT),
    head: report.head,
    fixes: [...fixesIn(report), ...state.fixes].slice(0, FIXES_KEPT),
  };
  return save(session, next, toPerson ? { toPerson } : {});
}

/** A fix that needed no run, as of docs, has used up no reproduction. */
function fixesIn({ claims, tree }: VerifyReport): ProvenFix[] {
  const fixes = claims.filter(
    ({ kind, verdict, receipts }) => kind === 'fix' && verdict === 'pass' && receipts.length > 0,
  );
  return tree === null ? [] : fixes.map(({ text }) => ({ text, tree }));
}

/** That a check cannot run is one piece of news, however the agent words the claims that need it. */
function newsIn({ kind, text, verdict, reason, receipts }: ClaimResult): string {
  const unstarted = receipts.find(({ outcome, cause }) => outcome === 'missing-tool' || cause === 'setup');
  if (unstarted && verdict === 'incomplete') return `${unstarted.kind} cannot start in ${unstarted.folder}`;
  const lacksCheck = receipts.length === 0 && NEED_A_CHECK.includes(kind);
  return lacksCheck || reason === NO_BASELINE ? reason : `${text} ${reason}`;
}

/** The state is on disk before the reply leaves, so that no block goes uncounted. */
function save(session: Session, state: StopState, reply: Reply): Reply {
  writeStopState(session, state);
  return reply;
}

function withdrawalOf(claims: readonly Claim[]): VerifyEvent {
  const reason = 'The agent withdrew the claim.';
  const records = claims.map(({ kind, text }) => ({ kind, text, reason, verdict: 'incomplete' as const }));
  return { type: 'verify', verdict: 'incomplete', claims: records, findings: [] };
}

/** The keys of everything that is suspect. */
function doubtsIn({ claims, findings }: VerifyReport): string[] {
  return [...findings.map(({ key }) => key), ...claims.flatMap((claim) => doubtKey(claim) ?? [])];
}

function doubtKey({ kind, verdict, reason }: ClaimResult): string | undefined {
  return verdict === 'suspect' ? digest([kind, reason]) : undefined;
}

function withoutDoubts(report: VerifyReport, keys: readonly string[]): VerifyReport {
  return {
    ...report,
    claims: report.claims.filter((claim) => !keys.includes(doubtKey(claim) ?? '')),
    findings: report.findings.filter(({ key }) => !keys.includes(key)),
  };
}
