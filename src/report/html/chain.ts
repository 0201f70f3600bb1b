import { counted } from '../../core/text.js';
import type { Verdict } from '../../core/verdict.js';
import type { ChainReport, CheckedChain } from '../../effects/chains/check.js';
import { sortedJson, type ChainDocument } from '../../effects/chains/envelope.js';
import type { CaseResult } from '../../effects/chains/replay.js';
import type { Chain, Fields } from '../../effects/chains/schema.js';
import { sealingOf } from '../../effects/chains/sealing.js';
import { summarise } from '../../effects/proposal.js';
import { CHAIN_TONES } from '../chain.js';
import { badge, code, facts, page } from './page.js';
import { html, type Content, type Html } from './template.js';

export function chainsPage({ chains, cases }: Pick<ChainReport, 'chains' | 'cases'>): string {
  const passed = chains.filter(({ status }) => status === 'pass').length;
  return page({
    title: 'Evidence of sealed effects',
    subtitle: `${counted(chains.length, 'chain')}, ${passed} witnessed. The signed files are the evidence; this page only shows them.`,
    body: [chains.map(chainView), cases.length > 0 && casesView(cases)],
  });
}

function chainView({ file, status, reason, document }: CheckedChain): Html {
  const chain = document?.chain;
  const proposed = chain && sealingOf(chain).proposed;
  const title = proposed ? summarise(proposed) : (chain?.event.action_type ?? file);
  // What an untrusted chain says of itself gets no colour of success.
  const steps =
    document &&
    status !== 'invalid' &&
    html`<ol class="steps">
      ${stepsOf(document)}
    </ol>`;
  return html`<section class="card">
    <h2>${badge(CHAIN_TONES[status], status === 'pass' ? 'witnessed' : status)} ${title}</h2>
    <p>${reason}</p>
    <p class="quiet">${code(file)}</p>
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
        ['Given', `${seal.sealed_at}, until ${seal.expires_at}`],
        ["Approver's key", code(seal.key_id)],
        ['Manifest', code(seal.manifest_hash)],
      ]),
    step('Proposal', undefined, [
      ...(proposed ? [['For', summarise(proposed)] as const] : rowsOf(event.payload)),
      ['By', `${event.actor_id}, at ${event.timestamp}`],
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
  const row = ({ id, status, by, reasons }: CaseResult): Html =>
    html`<tr>
      <td>${badge(CHAIN_TONES[status], status)}</td>
      <td>${code(id)}<br />${reasons.join(' ')}</td>
      <td>${by.join(', ')}</td>
    </tr>`;
  return html`<section class="card">
    <h2>Approved regression cases</h2>
    <table>
      <tr>
        <th>Result</th>
        <th>Case</th>
        <th>Replayed by</th>
      </tr>
      ${cases.map(row)}
    </table>
  </section>`;
}
