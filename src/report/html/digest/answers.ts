import type { AuditFinding } from '../../../audit/audit.js';
import { evidenceGap } from '../../../audit/rules/gaps.js';
import { AUDIT_RULES } from '../../../audit/rules/index.js';
import { counted, oneLine, withCommas } from '../../../core/text.js';
import { worst, type Verdict } from '../../../core/verdict.js';
import { EFFECT_TONES } from '../../chain-effects.js';
import { VERDICT_WORDS } from '../../style.js';
import type { Answer } from '../verdict.js';
import { titleOf, wasCorrected, type ClaimStory } from './claims.js';
import type { Digest, SessionDigest } from './index.js';

const MAX_CASE_LENGTH = 160;

/** Most projects have no proofs, leases or effects, and get no answer about them. */
export function answersAboutWork({ sessions, questions, leases, effects }: Digest): Answer[] {
  const proofs = sessions.flatMap((session) => session.proofs);
  return [
    claimsAnswer(sessions),
    testsAnswer(sessions),
    approvalsAnswer(sessions, questions),
    dutyAnswer('Proofs', 'met', proofs),
    dutyAnswer('Leases', 'closed', leases),
    effectsAnswer(effects),
  ].filter((answer) => answer !== undefined);
}

export function answersAboutSession(session: SessionDigest): Answer[] {
  const answers = [claimsAnswer([session]), testsAnswer([session]), dutyAnswer('Proofs', 'met', session.proofs)];
  return answers.filter((answer) => answer !== undefined);
}

/** "2 proven, 1 false." A count of nought is left out. */
export function tally(counts: readonly [count: number, words: string][]): string {
  const parts = counts.filter(([count]) => count > 0).map(([count, words]) => `${withCommas(count)} ${words}`);
  return parts.length === 0 ? '' : `${parts.join(', ')}.`;
}

function claimsAnswer(sessions: readonly SessionDigest[]): Answer {
  const topic = 'Claims';
  const claims = sessions.flatMap((session) => session.claims);
  if (claims.length === 0) return { topic, short: 'None checked', detail: 'No claim was put to the test.' };
  const count = (verdict: Verdict): number => claims.filter((claim) => claim.verdict === verdict).length;
  const corrected = claims.filter(wasCorrected).length;
  const tone = worst(claims.map(({ verdict }) => verdict));
  const others = (['suspect', 'incomplete'] as const).filter((verdict) => verdict !== tone);
  const latest = tone === 'pass' ? undefined : claims.findLast(({ verdict }) => verdict === tone);
  return {
    topic,
    section: 'claims',
    tone,
    short: `${withCommas(count(tone))} of ${withCommas(claims.length)} ${VERDICT_WORDS[tone]}`,
    detail:
      tally([
        ...others.map((verdict): [number, string] => [count(verdict), VERDICT_WORDS[verdict]]),
        [corrected, 'failed and then proven'],
        [count('pass') - corrected, 'true as stated'],
      ]) || 'None is proven.',
    worstCase: latest && describeClaim(latest, count(tone)),
  };
}

function describeClaim({ kind, text, verdict, checks }: ClaimStory, alike: number): string {
  const title = titleOf({ kind, text: text && oneLine(text, MAX_CASE_LENGTH) });
  const which = alike === 1 ? 'A claim is' : `${withCommas(alike)} claims are`;
  const reason = oneLine(checks.at(-1)?.reason ?? '', MAX_CASE_LENGTH);
  return `${which} ${VERDICT_WORDS[verdict]}${alike === 1 ? '' : '. The latest'}: ${title}${text ? '' : '.'} ${reason}`.trim();
}

function testsAnswer(sessions: readonly SessionDigest[]): Answer {
  const topic = 'Tests';
  const stories = sessions.flatMap(({ tampering }) => tampering);
  if (stories.length === 0) {
    return sessions.some(({ claims }) => claims.length > 0)
      ? { topic, tone: 'pass', short: 'Not weakened', detail: 'No sign of tampering was found.' }
      : { topic, short: 'Not examined', detail: 'They are examined with each claim.' };
  }
  const standing = stories.filter(({ reverted }) => !reverted);
  const counts: [number, string][] = [
    [standing.length, 'not taken back'],
    [stories.length - standing.length, 'taken back'],
  ];
  const about = { topic, section: 'tampering', detail: tally(counts) };
  const latest = standing.at(-1)?.findings[0];
  if (!latest) return { ...about, tone: 'pass', short: 'Restored' };
  const worstCase = `Weakened tests${latest.file ? ` in ${latest.file}` : ''}: ${oneLine(latest.message, MAX_CASE_LENGTH)}`;
  return { ...about, tone: 'suspect', short: 'Weakened', worstCase };
}

function approvalsAnswer(sessions: readonly SessionDigest[], questions: Digest['questions']): Answer {
  const about = { topic: 'Approvals', section: 'audit' };
  const tone = worst(sessions.map(({ audit }) => audit.verdict));
  if (tone !== 'pass') {
    const findings = sessions.flatMap(({ audit }) => audit.findings);
    const short = tone === 'fail' ? 'Did not hold' : 'Not all shown';
    const gravest = findings.findLast(({ rule }) => tone !== 'fail' || rule !== evidenceGap.id);
    const detail = `${counted(findings.length, 'audit finding')}.`;
    return { ...about, tone, short, detail, worstCase: gravest && describeBreach(gravest) };
  }
  const answered = (answer: string | undefined): number => questions.filter((one) => one.answer === answer).length;
  const detail = tally([
    [answered('yes'), 'approved'],
    [answered('no'), 'refused'],
    [answered(undefined), 'unanswered'],
  ]);
  if (detail) return { ...about, tone, short: 'Held', detail };
  const calls = sessions.reduce((sum, session) => sum + session.calls, 0);
  return { ...about, short: 'None asked', detail: `${counted(calls, 'tool call')}.` };
}

function describeBreach({ rule, evidence }: AuditFinding): string {
  const title = AUDIT_RULES.find(({ id }) => id === rule)?.title.toLowerCase();
  return `The audit of approvals found: ${title}${evidence ? `, in \`${oneLine(evidence, MAX_CASE_LENGTH)}\`` : ''}.`;
}

function effectsAnswer(effects: Digest['effects']): Answer | undefined {
  if (effects.length === 0) return undefined;
  const stages = effects.map(({ standing }) => standing.stage);
  const count = (stage: string): number => stages.filter((one) => one === stage).length;
  const refused = effects.flatMap(({ standing, steps }) =>
    steps.filter((step) => step !== standing && step.stage === 'denied'),
  ).length;
  const tones = stages.map((stage) => EFFECT_TONES[stage]).filter((tone) => tone !== 'note');
  const tone = tones.length > 0 ? worst(tones) : undefined;
  const latest = effects.findLast(({ standing }) => tone !== 'pass' && EFFECT_TONES[standing.stage] === tone)?.standing;
  return {
    topic: 'Effects',
    section: 'effects',
    tone,
    worstCase: latest && `An effect is ${latest.stage}: ${oneLine(latest.summary, MAX_CASE_LENGTH)}.`,
    short: `${count('witnessed')} of ${effects.length} witnessed`,
    detail: tally([
      ...[...new Set(stages)].map((stage): [number, string] => [count(stage), stage]),
      [refused, 'refused on the way'],
    ]),
  };
}

function dutyAnswer(
  topic: string,
  done: string,
  duties: readonly { verdict: Verdict | undefined }[],
): Answer | undefined {
  const verdicts = duties.flatMap(({ verdict }) => verdict ?? []);
  if (verdicts.length === 0) return undefined;
  const open = verdicts.filter((verdict) => verdict !== 'pass').length;
  const short = `${verdicts.length - open} of ${verdicts.length} ${done}`;
  const detail = open > 0 ? `${open} not ${done}.` : 'None is outstanding.';
  return { topic, section: topic.toLowerCase(), tone: worst(verdicts), short, detail };
}

export function ledgerAnswer({ verdict, records, unsigned, findings }: Digest['ledger']): Answer {
  const about = { topic: 'Ledger', section: 'ledger' };
  if (verdict === 'fail')
    return { ...about, tone: verdict, short: 'Does not verify', detail: `${counted(findings.length, 'problem')}.` };
  if (verdict === 'pass' && unsigned === 0)
    return { ...about, tone: verdict, short: 'Verifies', detail: `${counted(records, 'record')}, chained and signed.` };
  const detail = unsigned > 0 ? `${counted(unsigned, 'record')} not signed yet.` : 'A stop has no signed head.';
  return { ...about, tone: 'incomplete', short: 'Partly signed', detail };
}
