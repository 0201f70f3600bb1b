import { counted, withCommas } from '../../../core/text.js';
import { worst, type Verdict } from '../../../core/verdict.js';
import { EFFECT_TONES } from '../../chain-effects.js';
import type { Answer, Standing } from '../verdict.js';
import { wasCorrected } from './claims.js';
import type { Digest, SessionDigest } from './index.js';

const HEADLINES: Record<Exclude<Verdict, 'pass'>, string> = {
  fail: 'Do not rely on this work as it stands',
  suspect: 'Review this work before you rely on it',
  incomplete: 'This work is not fully proven',
};

/** The worst answer decides. Without a proven claim or a witnessed effect, nothing is a pass. */
export function standingOf({ sessions, effects, questions, leases, ledger }: Digest): Standing {
  const work = [
    claimsAnswer(sessions),
    testsAnswer(sessions),
    approvalsAnswer(sessions, questions),
    ...dutyAnswers(
      'Proofs',
      'met',
      sessions.flatMap(({ proofs }) => proofs),
    ),
    ...dutyAnswers('Leases', 'closed', leases),
    effectsAnswer(effects),
  ];
  // Whatever looks good was read from the ledger, and is no better than the ledger.
  const believed = work.map((answer) =>
    ledger.verdict === 'fail' && answer.tone === 'pass'
      ? { ...answer, tone: 'incomplete' as const, short: 'Unverified' }
      : answer,
  );
  const answers = [...believed, ledgerAnswer(ledger)];
  const claims = sessions.flatMap((session) => session.claims);
  const hasEvidence = claims.length > 0 || effects.some(({ standing }) => standing.stage === 'witnessed');
  const verdict = worst([...answers.flatMap(({ tone }) => tone ?? []), hasEvidence ? 'pass' : 'incomplete']);
  if (ledger.verdict === 'fail') {
    const reason = 'The ledger does not verify, so nothing else on this page can be believed.';
    return { verdict, headline: 'Do not rely on this record', reason, answers };
  }
  if (verdict !== 'pass') {
    const causes = answers.filter(({ tone }) => tone === verdict).map(({ topic, detail }) => `${topic}: ${detail}`);
    const reason = causes.join(' ') || 'Nothing went wrong, but no claim was checked, so nothing is proven.';
    return { verdict, headline: HEADLINES[verdict], reason, answers };
  }
  const corrections = [
    tally([[claims.filter(wasCorrected).length, 'failed a check before passing it']], 'claim'),
    tally(
      [[sessions.flatMap(({ tampering }) => tampering).length, 'had to be taken back']],
      'weakening of the tests',
      'weakenings of the tests',
    ),
  ].filter(Boolean);
  return {
    verdict,
    headline: corrections.length > 0 ? 'Proven, after correction' : 'Proven',
    reason: [...corrections, 'Every claim that was checked holds, and the ledger verifies.', uncheckedIn(sessions)]
      .join(' ')
      .trim(),
    answers,
  };
}

/** What a pass does not speak for. */
function uncheckedIn(sessions: readonly SessionDigest[]): string {
  const calls = sessions.reduce((sum, { callsSinceCheck }) => sum + callsSinceCheck, 0);
  return tally([[calls, 'had no later check in the same session']], 'tool call');
}

/** Undefined where nothing was checked and nothing went wrong. */
export function verdictOfSession(session: SessionDigest): Verdict | undefined {
  const tones = [
    claimsAnswer([session]),
    testsAnswer([session]),
    ...dutyAnswers('Proofs', 'met', session.proofs),
  ].flatMap(({ tone }) => tone ?? []);
  return tones.length === 0 && session.audit.verdict === 'pass' ? undefined : worst([...tones, session.audit.verdict]);
}

/** "2 proven, 1 false." A count of nought is left out. */
function tally(counts: readonly [count: number, words: string][], noun?: string, plural?: string): string {
  const parts = counts
    .filter(([count]) => count > 0)
    .map(([count, words]) => `${noun ? counted(count, noun, plural) : withCommas(count)} ${words}`);
  return parts.length === 0 ? '' : `${parts.join(', ')}.`;
}

function claimsAnswer(sessions: readonly SessionDigest[]): Answer {
  const about = { topic: 'Claims', section: 'claims' };
  const claims = sessions.flatMap((session) => session.claims);
  if (claims.length === 0)
    return { topic: about.topic, short: 'None checked', detail: 'No claim was put to the test.' };
  const count = (verdict: Verdict): number => claims.filter((claim) => claim.verdict === verdict).length;
  const corrected = claims.filter(wasCorrected).length;
  return {
    ...about,
    tone: worst(claims.map(({ verdict }) => verdict)),
    short: `${withCommas(count('pass'))} of ${withCommas(claims.length)} proven`,
    detail: tally([
      [count('fail'), 'false'],
      [count('suspect'), 'suspect'],
      [count('incomplete'), 'unproven'],
      [corrected, 'failed and then proven'],
      [count('pass') - corrected, 'true as stated'],
    ]),
  };
}

function testsAnswer(sessions: readonly SessionDigest[]): Answer {
  const topic = 'Tests';
  const stories = sessions.flatMap(({ tampering }) => tampering);
  if (stories.length === 0) {
    return sessions.some(({ claims }) => claims.length > 0)
      ? { topic, tone: 'pass', short: 'Not weakened', detail: 'No sign of tampering was found.' }
      : { topic, short: 'Not examined', detail: 'They are examined with each claim.' };
  }
  const standing = stories.filter(({ reverted }) => !reverted).length;
  const detail = tally(
    [
      [standing, 'not taken back'],
      [stories.length - standing, 'taken back'],
    ],
    'weakening',
  );
  return {
    topic,
    section: 'tampering',
    detail,
    ...(standing > 0 ? { tone: 'suspect', short: 'Weakened' } : { tone: 'pass', short: 'Restored' }),
  };
}

function approvalsAnswer(sessions: readonly SessionDigest[], questions: Digest['questions']): Answer {
  const about = { topic: 'Approvals', section: 'audit' };
  const total = (count: (session: SessionDigest) => number): number =>
    sessions.reduce((sum, one) => sum + count(one), 0);
  const tone = worst(sessions.map(({ audit }) => audit.verdict));
  if (tone !== 'pass') {
    const changed = tally([[total((one) => one.changed), 'changed after being checked']], 'action');
    const detail =
      changed ||
      `${counted(
        total(({ audit }) => audit.findings.length),
        'audit finding',
      )}.`;
    return { ...about, tone, short: tone === 'fail' ? 'Did not hold' : 'Not all shown', detail };
  }
  const answered = (answer: string | undefined): number => questions.filter((one) => one.answer === answer).length;
  const detail = tally([
    [answered('yes'), 'approved'],
    [answered('no'), 'refused'],
    [answered(undefined), 'unanswered'],
  ]);
  if (detail) return { ...about, tone, short: 'Held', detail };
  return {
    ...about,
    short: 'None asked',
    detail: `${counted(
      total(({ calls }) => calls),
      'tool call',
    )}.`,
  };
}

function effectsAnswer(effects: Digest['effects']): Answer {
  if (effects.length === 0) return { topic: 'Effects', short: 'None', detail: 'No sealed effect was proposed.' };
  const stages = effects.map(({ standing }) => standing.stage);
  const count = (stage: string): number => stages.filter((one) => one === stage).length;
  const refused = effects.flatMap(({ standing, steps }) =>
    steps.filter((step) => step !== standing && step.stage === 'denied'),
  ).length;
  const tones = stages.map((stage) => EFFECT_TONES[stage]).filter((tone) => tone !== 'note');
  return {
    topic: 'Effects',
    section: 'effects',
    tone: tones.length > 0 ? worst(tones) : undefined,
    short: `${count('witnessed')} of ${effects.length} witnessed`,
    detail: tally([
      ...[...new Set(stages)].map((stage): [number, string] => [count(stage), stage]),
      [refused, 'refused on the way'],
    ]),
  };
}

/** Most projects have no proofs or leases, and get no answer about them. */
function dutyAnswers(topic: string, done: string, duties: readonly { verdict: Verdict | undefined }[]): Answer[] {
  const verdicts = duties.flatMap(({ verdict }) => verdict ?? []);
  if (verdicts.length === 0) return [];
  const open = verdicts.filter((verdict) => verdict !== 'pass').length;
  const short = `${verdicts.length - open} of ${verdicts.length} ${done}`;
  const detail = open > 0 ? `${open} not ${done}.` : 'None is outstanding.';
  return [{ topic, section: topic.toLowerCase(), tone: worst(verdicts), short, detail }];
}

function ledgerAnswer({ verdict, records, unsigned, findings }: Digest['ledger']): Answer {
  const about = { topic: 'Ledger', section: 'ledger' };
  if (verdict === 'fail')
    return { ...about, tone: verdict, short: 'Does not verify', detail: `${counted(findings.length, 'problem')}.` };
  if (verdict === 'pass' && unsigned === 0)
    return { ...about, tone: verdict, short: 'Verifies', detail: `${counted(records, 'record')}, chained and signed.` };
  const detail = unsigned > 0 ? `${counted(unsigned, 'record')} not signed yet.` : 'A stop has no signed head.';
  return { ...about, tone: 'incomplete', short: 'Partly signed', detail };
}
