import type { AuditFinding } from '../../../audit/audit.js';
import { evidenceGap } from '../../../audit/rules/gaps.js';
import type { Finding } from '../../../core/finding.js';
import { counted, indent } from '../../../core/text.js';
import type { Verdict } from '../../../core/verdict.js';
import { EFFECT_TONES } from '../../chain-effects.js';
import type { EffectStep, EffectStory } from '../digest/effects.js';
import type { Digest } from '../digest/index.js';
import { worstFirst } from '../gravity.js';
import { badge, code, prose } from '../page.js';
import { html, type Content, type Html } from '../template.js';
import { findingView, folded, section, when } from './parts.js';

/** One fault often leaves many findings. */
const FINDINGS_SHOWN = 5;

export function effectsView({ effects, session }: Digest): Content {
  const stories = worstFirst(effects, ({ standing }) => toneOf(standing));
  const lead = `${session === undefined ? '' : 'Those with a step while this session ran. '}Only a witnessed effect is known to have happened as sealed.`;
  const body = folded(stories, (some) => some.map(effectView));
  return effects.length > 0 && section('effects', 'Sealed effects', lead, body);
}

function toneOf({ stage }: EffectStep): Verdict | undefined {
  const tone = EFFECT_TONES[stage];
  return tone === 'note' ? undefined : tone;
}

function effectView({ standing, steps }: EffectStory): Html {
  const stepView = (step: EffectStep): Html =>
    html`<li class="${step.stage === 'committing' && step !== standing ? undefined : toneOf(step)}">
      <p><b class="word">${step.stage}</b> ${when(step.at)} <span class="quiet">by ${step.by}</span></p>
      ${step.summary !== standing.summary && html`<p>${step.summary}</p>`}
      ${step.reason && html`<p>${step.reason} ${code(step.rule && `[${step.rule}]`)}</p>`}
    </li>`;
  return html`<article>
    <h3>${badge(toneOf(standing), standing.stage)} ${standing.summary}</h3>
    <ol class="steps">
      ${steps.map(stepView)}
    </ol>
  </article>`;
}

export function auditView({ sessions, ledger }: Digest): Html {
  const all = sessions.flatMap(({ audit }) => audit.findings);
  const findings = worstFirst(all, ({ rule }) => (rule === evidenceGap.id ? 'incomplete' : 'fail'));
  const clean =
    ledger.verdict === 'fail'
      ? 'No finding in the records that are left, which proves nothing.'
      : 'No finding: nothing ran without the approval that it needed, after a refusal, or in a changed form.';
  const lead =
    findings.length === 0 ? clean : `${counted(findings.length, 'finding')} on whether what ran is what was agreed to.`;
  return section(
    'audit',
    'Audit of approvals',
    lead,
    findingsView(findings.map(withChangeAsDiff), 'countersign audit'),
  );
}

function withChangeAsDiff(found: AuditFinding): Finding {
  const { expected, evidence } = found;
  return expected && evidence ? { ...found, evidence: `${indent(expected, '- ')}\n${indent(evidence, '+ ')}` } : found;
}

export function ledgerView({ ledger: { verdict, sessions, records, unsigned, findings } }: Digest): Html {
  const size = `This project's ledger has ${counted(records, 'record')} in ${counted(sessions, 'file')}.`;
  const state = {
    pass: 'Every hash and signature held when this page was made.',
    fail: 'It does not verify. Records that were edited are left out of this page.',
  };
  const open =
    unsigned > 0 &&
    ` ${counted(unsigned, 'record')} came after the last signature, so a missing end cannot be ruled out.`;
  const lead = html`${size} ${verdict === 'pass' || verdict === 'fail' ? state[verdict] : ''}${open} The page itself is
  not signed: ${code('countersign log verify')} checks again.`;
  return section('ledger', 'Ledger', lead, findingsView(findings, 'countersign log verify'));
}

/** Each remedy is given once, above the findings. */
function findingsView(findings: readonly Finding[], command: string): Content {
  const remedies = new Set(findings.map(({ remedy }) => remedy));
  return [
    Array.from(remedies, (remedy) => html`<p>${prose(remedy)}</p>`),
    folded(findings, (some) => some.map((found) => html`<article>${findingView(found)}</article>`), {
      command,
      shown: FINDINGS_SHOWN,
    }),
  ];
}
