import { attesterOf } from '../../../verify/proofs/attestations.js';
import type { LeaseStory, ProofStory } from '../digest/duties.js';
import type { Digest } from '../digest/index.js';
import { worstFirst } from '../gravity.js';
import { badge, code, table } from '../page.js';
import { html, type Content, type Html } from '../template.js';
import { folded, section, when } from './parts.js';

export function proofsView({ sessions }: Digest): Content {
  const all = sessions.flatMap((session) => session.proofs);
  const row = ({ name, status, verdict, at, attestation }: ProofStory): Content[] => [
    badge(verdict, status),
    [code(name), attestation && html`<p>Attested by ${attesterOf(attestation)}: <q>${attestation.evidence}</q></p>`],
    when(at),
  ];
  const rows = (some: readonly ProofStory[]): Html => table(['Status', 'Proof', 'Checked'], some.map(row));
  const body = folded(
    worstFirst(all, ({ verdict }) => verdict),
    rows,
  );
  return (
    all.length > 0 && section('proofs', 'Required proofs', 'An attestation is a word given, not a check run.', body)
  );
}

export function leasesView({ leases }: Digest): Content {
  const body = folded(
    worstFirst(leases, ({ verdict }) => verdict),
    (some) => some.map(leaseView),
  );
  return (
    leases.length > 0 && section('leases', 'Leases', "A subagent's work is checked when its lease is closed.", body)
  );
}

function leaseView({ id, verdict, steps }: LeaseStory): Html {
  const stepView = ({ step, at, detail }: LeaseStory['steps'][number]): Html =>
    html`<li>
      <p><b class="word">${step}</b> ${when(at)}</p>
      <p>${detail}</p>
    </li>`;
  return html`<article>
    <h3>${badge(verdict, verdict === 'pass' ? 'closed' : verdict ? 'not closed' : 'revoked')} ${code(id)}</h3>
    <ol class="steps">
      ${steps.map(stepView)}
    </ol>
  </article>`;
}
