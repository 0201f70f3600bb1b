import { CountersignError } from '../core/errors.js';
import type { Answerer, Attestation } from '../core/event.js';
import { listed, oneLine } from '../core/text.js';
import type { Verdict } from '../core/verdict.js';
import { proofNames, recipeOf, type Recipe } from '../policy/proofs-schema.js';
import { maskSecrets } from '../secrets/mask.js';
import { attesterOf, saveAttestation } from '../verify/proofs/attestations.js';
import { presentDigest } from '../verify/unseen.js';
import { policyOf, type Caller } from './caller.js';
import { requiredText } from './required-text.js';

export interface AttestRequest {
  proof: string;
  evidence: string;
}

export interface Attested {
  /** `incomplete` where it is on record, but does not meet the proof. */
  verdict: Verdict;
  message: string;
  attestation: Attestation;
}

/** Records somebody's word that a proof holds for the work tree as it is now. */
export function attest(caller: Caller, { proof, evidence }: AttestRequest, attester: Answerer): Attested {
  const { project } = caller;
  const policy = policyOf(caller);
  const known = proofNames(policy);
  if (known.length > 0 && !known.includes(proof)) {
    const message = `The policy has no proof "${oneLine(proof, 80)}". It has ${listed(known, 20)}.`;
    throw new CountersignError('usage', message);
  }
  const attestation: Attestation = {
    proof: requiredText('The name of the proof', proof),
    evidence: maskSecrets(requiredText('--evidence', evidence)),
    ...attester,
    tree: presentDigest(project),
    attestedAt: new Date().toISOString(),
  };
  caller.record({ type: 'attest', ...attestation });
  saveAttestation(project, attestation);

  const shortfall = shortfallOf(recipeOf(policy, proof), attester);
  const effect = known.length === 0 ? 'The policy requires no proofs yet.' : 'It holds until a file changes.';
  const message = `${proof} is attested by ${attesterOf(attester)}. ${shortfall ?? effect}`;
  return { verdict: shortfall ? 'incomplete' : 'pass', message, attestation };
}

function shortfallOf(recipe: Recipe, { person }: Answerer): string | undefined {
  if (recipe.kind !== 'manual') return 'That does not meet it: this proof is run, by `countersign verify`.';
  if (recipe.by === 'person' && !person) return 'That does not meet it: it needs a person, at their own terminal.';
  return undefined;
}
