import path from 'node:path';
import { counted } from '../../core/text.js';
import type { Verdict } from '../../core/verdict.js';
import type { ChainReport, ChainStatus, CheckedChain } from '../../effects/chains/check.js';
import { sortedJson, type ChainDocument } from '../../effects/chains/envelope.js';
import type { CaseResult } from '../../effects/chains/replay.js';
import type { Chain, Fields } from '../../effects/chains/schema.js';
import { sealingOf } from '../../effects/chains/sealing.js';
import { summarise } from '../../effects/proposal.js';
import { CHAIN_TONES } from '../chain.js';
import { timeZone } from '../time.js';
import { worstFirst } from './gravity.js';
import { badge, code, facts, page, table } from './page.js';
import { html, type Content, type Html } from './template.js';
import { verdictView, type Standing } from './verdict.js';
import { section, when } from './views/parts.js';

const HEADLINES: Record<ChainStatus, string> = {
  pass: 'The evidence holds',
  invalid: 'This evidence cannot be trusted',
  denied: 'An action was refused',
  unwitnessed: 'An effect is not shown to have happened as sealed',
  regression: 'An approved case no longer holds',
};

export function chainsPage(report: ChainReport): string {
  const { chains, cases } = report;
  const views = worstFirst(chains, toneOf).map(chainView);
  return page({
    title: 'Evidence of sealed effects',
    subtitle: `The signed files are the evidence; this page only shows them. Times are in ${timeZone()}.`,
    body: [verdictView(standingOfChains(report)), views, cases.length > 0 && casesView(cases)],
  });
}

export function standingOfChains({ status, chains, cases }: ChainReport): Standing {
  const witnessed = chains.filter((chain) => chain.status === 'pass');
  const unsigned = witnessed.filter(({ document }) => !document?.signature).length;
  const notReplayed = cases.filter((one) => one.status === 'not-replayed').length;
  const reason = [
    chains.length > 0 && `${counted(chains.length, 'chain')}, ${witnessed.length} witnessed.`,
    unsigned > 0 && `${unsigned} of those unsigned, which anyone could have written.`,
    cases.length > 0 &&
      `${counted(cases.length, 'case')}, ${cases.filter((one) => one.status === 'held').length} held.`,
  ]
    .filter(Boolean)
    .join(' ');
  if (status === 'pass' && unsigned + notReplayed > 0)
    return { verdict: 'incomplete', headline: 'The evidence is not complete', reason, answers: [] };
  return { verdict: CHAIN_TONES[status], headline: HEADLINES[status], reason, answers: [] };
}

function toneOf({ status, document }: CheckedChain): Verdict {
  return status === 'pass' && !document?.signature ? 'incomplete' : CHAIN_TONES[status];
}

function chainView(checked: CheckedChain): Html {
  const { file, status, reason, document } = checked;
  const chain = document?.chain;
  const proposed = chain && sealingOf(chain).proposed;
  const title = proposed ? summarise(proposed) : (chain?.event.action_type ?? path.basename(file));
  // What an untrusted chain says of itself gets no colour of success.
  const steps =
    document &&
    status !== 'invalid' &&
    html`<ol class="steps ${toneOf(checked) !== 'pass' && 'unverified'}">
      ${stepsOf(document)}
    </ol>`;
  return html`<section class="card">
    <h2>${badge(toneOf(checked), status === 'pass' ? 'witnessed' : status)} ${title}</h2>
    <p>${reason}</p>
    <p class="quiet">${code(path.isAbsolute(file) ? path.basename(file) : file)}</p>
    ${steps}
  </section>`;
}

function stepsOf({ chain, signature }: ChainDocument): Content {
  const { event, decision, effect_ref: effect, witness, eval_case: evalCase } = chain;
  const { proposed, sealed, seal } = sealingOf(chain);
  const outcomeTone = ({ allow: 'pass', deny: 'fail', unknown: 'incomplete' } as const)[decision.outcome];
  return [
    sealed &&
      seal &&
      step('Seal', undefined, [
        ['For', summarise(sealed)],
        ['Given', [when(seal.sealed_at), ', until ', when(seal.expires_at)]],
        ["Approver's key", code(seal.key_id)],
        ['Manifest', code(seal.manifest_hash)],
      ]),
    step('Proposal', undefined, [
      ...(proposed ? [['For', summarise(proposed)] as const] : rowsOf(event.payload)),
      ['By', [event.actor_id, ', at ', when(event.timestamp)]],
    ]),
    step(`Decision: ${decision.outcome}`, outcomeTone, [
      ['Rule', code(decision.rule_id)],
      ['Reason', decision.reason],
    ]),
    effect &&
      step('Effect', undefined, [
        [
          'Executor',
          [code(effect.adapter_id), effect.adapter_id.includes('simulator') && ' (a simulator: no real money moved)'],
        ],
        ['Target', effect.target_resource],
      ]),
    witness && witnessStep(witness),
    evalCase &&
      step(`Regression case: ${evalCase.approval.state}`, undefined, [
        ['Id', code(evalCase.case_id)],
        ['Prompt', evalCase.prompt],
        ['Approver', evalCase.approval.actor],
      ]),
    signature
      ? step('Signature verified', 'pass', [['Ed25519 key', code(signature.key_id)]])
      : step('Unsigned', 'incomplete', [['Meaning', 'Anyone could have written this chain.']]),
  ];
}

function witnessStep({ matched_expected: matched, adapter_id: name, detail }: NonNullable<Chain['witness']>): Html {
  const rows = [
    ['Read by', code(name)],
    ['Found', detail],
  ] as const;
  if (matched === null) return step('Witness: none', 'incomplete', rows);
  return matched ? step('Witness: matched', 'pass', rows) : step('Witness: did not match', 'fail', rows);
}

function step(title: string, tone: Verdict | undefined, rows: Parameters<typeof facts>[0]): Html {
  return html`<li class="${tone}">
    <h3>${title}</h3>
    ${facts(rows)}
  </li>`;
}

function rowsOf(fields: Fields): [string, string][] {
  return Object.entries(fields).map(([name, value]) => [name, typeof value === 'string' ? value : sortedJson(value)]);
}

function casesView(cases: readonly CaseResult[]): Html {
  const rows = cases.map(({ id, status, by, reasons }) => [
    badge(CHAIN_TONES[status], status),
    html`${code(id)}<br />${reasons.join(' ')}`,
    by.join(', '),
  ]);
  return section('cases', 'Approved regression cases', undefined, table(['Result', 'Case', 'Replayed by'], rows));
}
