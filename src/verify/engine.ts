import { worst, type Verdict } from '../core/verdict.js';
import type { ChangeType } from '../policy/proofs-schema.js';
import { maskSecrets } from '../secrets/mask.js';
import { Bench } from './bench.js';
import { checksOfDone } from './checkers/done.js';
import { checkClaim } from './checkers/index.js';
import { combined, type Ruling } from './checkers/ruling.js';
import type { CheckKind } from './checks/index.js';
import type { Claim, ClaimKind, Message } from './claims/index.js';
import { checkProofs, rulingOnProofs, type Proofs } from './proofs/index.js';
import type { RunTerms } from './runner.js';
import { tamperingIn, type WeakenedTest } from './tampering.js';
import type { Start } from './work.js';

export interface Inquiry extends RunTerms {
  /** Without one, each check that the project has is claimed to pass. */
  message: Message | undefined;
  start: Start;
  /** The types whose proofs are required, in place of those that the diff shows. */
  changeTypes?: readonly ChangeType[];
  /** Keys of findings that have been reported already. */
  known?: readonly string[];
}

export interface ClaimResult extends Ruling {
  kind: ClaimKind;
  /** The sentence that made the claim. */
  text: string;
}

/** Plain JSON, with secrets masked. */
export interface VerifyReport extends Proofs {
  verdict: Verdict;
  /** In the order of the message. With none, the verdict is never `pass`. */
  claims: ClaimResult[];
  /** Signs that the tests were weakened. */
  findings: WeakenedTest[];
  /** The git trees that were compared. Null outside git, and the baseline also where a session has none. */
  tree: string | null;
  baseline: string | null;
  /** The commit that was checked out. */
  head: string | null;
}

const CHECK_CLAIMS: readonly (Claim & { kind: CheckKind })[] = [
  { kind: 'typecheck', text: 'The types check.' },
  { kind: 'lint', text: 'The linter finds nothing.' },
  { kind: 'build', text: 'The build succeeds.' },
  { kind: 'tests', text: 'All tests pass.', scope: 'all', names: [] },
];

const PROOFS_CLAIM: Claim = { kind: 'done', text: 'The change has its required proofs.' };
const NO_PROOFS: Proofs = { changeTypes: [], proofs: [] };

/** Checks each claim, then whether the tests were weakened. The stop hook, the command and the library all come here. */
export async function verifyClaims(inquiry: Inquiry): Promise<VerifyReport> {
  const bench = new Bench(inquiry, inquiry.start);
  const required = needsProofs(inquiry) ? await checkProofs(bench, inquiry.changeTypes) : NO_PROOFS;
  const proofs = required.proofs.map((proof) => ({ ...proof, reason: maskSecrets(proof.reason) }));
  const message = inquiry.message ?? everyCheckPasses(bench, proofs.length > 0);
  const claims = await checkClaims(message, proofs.length > 0 ? rulingOnProofs(proofs) : undefined, bench);
  const findings = await tamperingIn(bench, inquiry.known ?? [], testsPass(claims));
  bench.forgiveLeftovers();

  const verdicts = claims.map(({ verdict }) => verdict);
  if (claims.length === 0) verdicts.push('incomplete');
  if (findings.length > 0) verdicts.push('suspect');
  const { tree = null, head = null } = bench.seen?.now ?? {};
  const baseline = bench.work?.baseline ?? null;
  return { verdict: worst(verdicts), claims, findings, ...required, proofs, tree, baseline, head };
}

/** A claim to be done needs them. So does a request to check everything, or one that names the type of change. */
function needsProofs({ message, changeTypes }: Inquiry): boolean {
  return !message || message.claims.some(({ kind }) => kind === 'done' || changeTypes !== undefined);
}

/** The required proofs are part of the claim to be done, which is added if the message does not make it. */
async function checkClaims(message: Message, proofs: Ruling | undefined, bench: Bench): Promise<ClaimResult[]> {
  const results: ClaimResult[] = [];
  for (const claim of message.claims) {
    const ruling = await checkClaim(claim, message, bench);
    results.push(resultOf(claim, claim.kind === 'done' && proofs ? withProofs(ruling, proofs, bench) : ruling));
  }
  if (proofs && !results.some(({ kind }) => kind === 'done')) results.push(resultOf(PROOFS_CLAIM, proofs));
  return results;
}

/** In a project with no check of its own, the policy's proofs are all that "done" means. */
function withProofs(done: Ruling, proofs: Ruling, bench: Bench): Ruling {
  return checksOfDone(bench).length === 0 ? proofs : combined([done, proofs]);
}

/** A project with no check and no proof gets the claim about tests, whose result says how to name one. */
function everyCheckPasses(bench: Bench, hasProofs: boolean): Message {
  const claims = CHECK_CLAIMS.filter(({ kind }) => bench.checks(kind).length > 0);
  return { claims: claims.length > 0 || hasProofs ? claims : CHECK_CLAIMS.slice(-1), admissions: [] };
}

function resultOf({ kind, text }: Claim, ruling: Ruling): ClaimResult {
  const receipts = [...new Set(ruling.receipts)];
  return { kind, text: maskSecrets(text), ...ruling, reason: maskSecrets(ruling.reason), receipts };
}

function testsPass(claims: readonly ClaimResult[]): boolean {
  const tested = claims.filter(({ receipts }) => receipts.some(({ kind }) => kind === 'tests'));
  return tested.length > 0 && tested.every(({ verdict }) => verdict !== 'fail');
}
