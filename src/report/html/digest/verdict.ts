import { counted } from '../../../core/text.js';
import { worst, type Verdict } from '../../../core/verdict.js';
import type { Answer, Standing } from '../verdict.js';
import { answersAboutWork, answersAboutSession, ledgerAnswer } from './answers.js';
import { wasCorrected } from './claims.js';
import type { Digest, SessionDigest } from './index.js';

const HEADLINES: Record<Exclude<Verdict, 'pass'>, string> = {
  fail: 'Do not rely on this work as it stands',
  suspect: 'Review this work before you rely on it',
  incomplete: 'This work is not fully proven',
};

/** The worst answer decides. Without a proven claim or a witnessed effect, nothing is a pass. */
export function standingOf(digest: Digest): Standing {
  const { sessions, effects, ledger } = digest;
  if (ledger.verdict === 'fail') {
    const answers = [...answersAboutWork(digest).map(doubted), ledgerAnswer(ledger)];
    const reason = 'The ledger does not verify, so nothing else on this page can be believed.';
    return { verdict: 'fail', headline: 'Do not rely on this record', reason, answers };
  }
  const answers = [...answersAboutWork(digest), ledgerAnswer(ledger)];
  const hasEvidence =
    sessions.some(({ claims }) => claims.length > 0) || effects.some(({ standing }) => standing.stage === 'witnessed');
  const verdict = worst([...answers.flatMap(({ tone }) => tone ?? []), hasEvidence ? 'pass' : 'incomplete']);
  if (verdict === 'pass') return { verdict, ...describePass(sessions), answers };
  const causes = answers
    .filter(({ tone }) => tone === verdict)
    .map(({ topic, detail, worstCase }) => worstCase ?? `${topic}: ${detail}`);
  const reason = causes.join('\n') || 'Nothing went wrong, but no claim was checked, so nothing is proven.';
  return { verdict, headline: HEADLINES[verdict], reason, answers };
}

/** Whatever looks good was read from the ledger, and is no better than the ledger. */
function doubted(answer: Answer): Answer {
  return answer.tone === 'pass' ? { ...answer, tone: 'incomplete', short: 'Unverified' } : answer;
}

/** Says what had to be put right first, and what the pass does not speak for. */
function describePass(sessions: readonly SessionDigest[]): Pick<Standing, 'headline' | 'reason'> {
  const corrected = sessions.flatMap(({ claims }) => claims).filter(wasCorrected).length;
  const restored = sessions.flatMap(({ tampering }) => tampering).length;
  const unchecked = sessions.reduce((sum, { callsSinceCheck }) => sum + callsSinceCheck, 0);
  const corrections = [
    corrected > 0 && `${counted(corrected, 'claim')} failed a check`,
    restored > 0 && `${counted(restored, 'weakening')} of the tests had to be taken back`,
  ].filter(Boolean);
  const reason = [
    'Every claim that was checked holds, and the ledger verifies.',
    corrections.length > 0 && `On the way, ${corrections.join(' and ')}.`,
    unchecked > 0 && `No check came after ${counted(unchecked, 'tool call')}.`,
  ];
  return {
    headline: corrections.length > 0 ? 'Proven, after correction' : 'Proven',
    reason: reason.filter(Boolean).join(' '),
  };
}

/** Undefined where nothing was checked and nothing went wrong. */
export function verdictOfSession(session: SessionDigest): Verdict | undefined {
  const tones = answersAboutSession(session).flatMap(({ tone }) => tone ?? []);
  return tones.length === 0 && session.audit.verdict === 'pass' ? undefined : worst([...tones, session.audit.verdict]);
}
