import type { Attestation } from '../../core/event.js';
import { oneLine } from '../../core/text.js';
import { recipeOf, type ChangeType, type Recipe } from '../../policy/proofs-schema.js';
import type { Bench } from '../bench.js';
import { checkAll } from '../checkers/commands.js';
import { combined, proven, unproven, type Obstacle, type Ruling } from '../checkers/ruling.js';
import { noCheck, rulingOn } from '../checkers/runs.js';
import { discoverChecks } from '../checks/index.js';
import { attestationsOf, attesterOf } from './attestations.js';
import { inferChangeTypes } from './change-types.js';
import { scanWork } from './secret-scan.js';

/** `pending` and `stale` wait for an attestation. `unproven` could not be run. */
export type ProofStatus = 'met' | 'failed' | 'pending' | 'stale' | 'unproven';

export interface ProofResult extends Ruling {
  name: string;
  recipe: Recipe['kind'];
  status: ProofStatus;
  /** The one that meets it, or that has gone stale. */
  attestation?: Attestation;
}

export interface Proofs {
  /** Empty where the policy requires no proof of any type. */
  changeTypes: ChangeType[];
  proofs: ProofResult[];
}

type Outcome = Ruling & Partial<Pick<ProofResult, 'status' | 'attestation'>>;

const MAX_EVIDENCE_SHOWN = 160;

/** Finds which proofs the work needs, and whether each holds for the tree as it is now. */
export async function checkProofs(bench: Bench, given: readonly ChangeType[] | undefined): Promise<Proofs> {
  const { policy } = bench;
  const requiresAny = Object.values(policy.proofs).some((names) => names.length > 0);
  const changeTypes = [...new Set(given ?? (requiresAny ? inferChangeTypes(bench.seen, policy.change_types) : []))];
  const proofs: ProofResult[] = [];
  for (const name of new Set(changeTypes.flatMap((type) => policy.proofs[type]))) {
    const recipe = recipeOf(policy, name);
    const outcome = await follow(recipe, name, bench);
    const status = outcome.verdict === 'pass' ? 'met' : outcome.verdict === 'fail' ? 'failed' : 'unproven';
    proofs.push({ name, recipe: recipe.kind, status, ...outcome });
  }
  return { changeTypes, proofs };
}

/** What the proofs, taken together, make of a claim to be done. */
export function rulingOnProofs(proofs: readonly ProofResult[]): Ruling {
  return combined(proofs.map((proof) => ({ ...proof, reason: `Required proof ${proof.name}: ${proof.reason}` })));
}

async function follow(recipe: Recipe, name: string, bench: Bench): Promise<Outcome> {
  switch (recipe.kind) {
    case 'secrets':
      return scanWork(bench);
    case 'check': {
      const checks = bench.checks(recipe.check);
      return checks.length === 0 ? noCheck(recipe.check) : checkAll(checks, bench);
    }
    case 'adapter':
      return runAdapter(recipe.adapter, bench);
    case 'manual':
      return findAttestation(name, recipe.by === 'person', bench);
  }
}

async function runAdapter(name: string, bench: Bench): Promise<Ruling> {
  const adapter = bench.policy.adapters.findLast((each) => each.name === name);
  if (!adapter) {
    const cure = 'Add it under [[adapters]] in countersign.toml, or run `countersign trust` if it is there.';
    return unproven(`No adapter "${name}" is in force. ${cure}`);
  }
  // A build is judged by its exit code alone.
  const kind = adapter.kind === 'tests' ? 'tests' : 'build';
  const checks = discoverChecks(bench.files, { kind, policy: { commands: { test: adapter.cmd, build: adapter.cmd } } });
  return combined((await bench.runAll(checks)).map(rulingOn));
}

function findAttestation(name: string, needsPerson: boolean, bench: Bench): Outcome {
  const all = attestationsOf(bench.project, name);
  const eligible = all.filter(({ person }) => person || !needsPerson);
  const fresh = eligible.find(({ tree }) => bench.isPresentTree(tree));
  if (fresh) {
    const reason = `Attested by ${attesterOf(fresh)}: "${oneLine(fresh.evidence, MAX_EVIDENCE_SHOWN)}"`;
    return { ...proven(reason), attestation: fresh };
  }
  const obstacle: Obstacle = needsPerson ? 'needs-person' : 'needs-attestation';
  const [stale] = eligible;
  if (stale) {
    const reason = `Stale: files have changed since ${attesterOf(stale)} attested it.`;
    return { ...unproven(reason), status: 'stale', obstacle, attestation: stale };
  }
  const aside = all.length > 0 ? " An agent's attestation does not count for it." : '';
  const reason = `Pending manual attestation${needsPerson ? ' by a person' : ''}.${aside}`;
  return { ...unproven(reason), status: 'pending', obstacle };
}
