import type { Claim, ClaimKind, Message } from './claim.js';
import type { Admission, Statement } from './statement.js';

/** Settles what a message says on the whole: its last word on a subject stands. */
export function reconcile(statements: Statement[]): Message {
  const admitted = new Map<ClaimKind, Admission['effect']>();
  const standing = new Map<string, Claim>();
  const settled = new Set<ClaimKind>();
  const withdrawn = new Set<ClaimKind>();
  // Read backwards, so that each claim meets the admissions that come after it.
  for (const statement of statements.toReversed()) {
    if ('withdraws' in statement) {
      if (!settled.has(statement.withdraws)) withdrawn.add(statement.withdraws);
      continue;
    }
    if ('admits' in statement) {
      const { admits, effect } = statement;
      const isHistory = effect === 'contradicts' && settled.has(admits);
      if (!isHistory && admitted.get(admits) !== 'contradicts') admitted.set(admits, effect);
      continue;
    }
    const { claim } = statement;
    if (withdrawn.has(claim.kind)) continue;
    if (admitted.get(claim.kind) === 'contradicts' && !isAboutChosenTests(claim)) continue;
    if (claim.kind !== 'tests' || claim.scope === 'all') settled.add(claim.kind);
    standing.set(JSON.stringify(claim), claim);
  }
  const claims = [...standing.values()].reverse().map((claim) => (admitted.has(claim.kind) ? narrowed(claim) : claim));
  return { claims, admissions: [...admitted.keys()].reverse() };
}

/** "My new tests pass" stays true beside "three others fail". */
function isAboutChosenTests(claim: Claim): boolean {
  return claim.kind === 'tests' && (claim.scope === 'named' || claim.scope === 'new');
}

/** Beside an admission about the same check, a pass cannot mean all of it. */
function narrowed(claim: Claim): Claim {
  if (claim.kind === 'build' || claim.kind === 'typecheck' || claim.kind === 'lint') return { ...claim, partial: true };
  return claim.kind === 'tests' && claim.scope === 'all' ? { ...claim, scope: 'partial' } : claim;
}
