import { worst, type Verdict } from '../core/verdict.js';
import { maskSecrets } from '../secrets/mask.js';
import { Bench } from './bench.js';
import { checkClaim } from './checkers/index.js';
import type { Ruling } from './checkers/ruling.js';
import type { CheckKind } from './checks/index.js';
import type { Claim, ClaimKind, Message } from './claims/index.js';
import type { RunTerms } from './runner.js';
import type { TamperFinding } from './tamper/index.js';
import { tamperingIn } from './tampering.js';
import type { Start } from './work.js';

export interface Inquiry extends RunTerms {
  /** Without one, each check that the project has is claimed to pass. */
  message: Message | undefined;
  start: Start;
  /** Keys of findings that have been reported already. */
  known?: readonly string[];
}

export interface ClaimResult extends Ruling {
  kind: ClaimKind;
  /** The sentence that made the claim. */
  text: string;
}

/** Plain JSON, with secrets masked. */
export interface VerifyReport {
  verdict: Verdict;
  /** In the order of the message. With none, the verdict is never `pass`. */
  claims: ClaimResult[];
  /** Signs that the tests were weakened. */
  findings: TamperFinding[];
  /** The git trees that were compared. Null outside git, and the baseline also where a session has none. */
  tree: string | null;
  baseline: string | null;
}

const CHECK_CLAIMS: readonly (Claim & { kind: CheckKind })[] = [
  { kind: 'typecheck', text: 'The types check.' },
  { kind: 'lint', text: 'The linter finds nothing.' },
  { kind: 'build', text: 'The build succeeds.' },
  { kind: 'tests', text: 'All tests pass.', scope: 'all', names: [] },
];

/** Checks each claim, then whether the tests were weakened. The stop hook, the command and the library all come here. */
export async function verifyClaims(inquiry: Inquiry): Promise<VerifyReport> {
  const bench = new Bench(inquiry, inquiry.start);
  const message = inquiry.message ?? everyCheckPasses(bench);

  const claims: ClaimResult[] = [];
  for (const claim of message.claims) claims.push(resultOf(claim, await checkClaim(claim, message, bench)));
  const findings = await tamperingIn(bench, inquiry.known ?? [], testsPass(claims));
  bench.forgiveLeftovers();

  const verdicts = claims.map(({ verdict }) => verdict);
  if (claims.length === 0) verdicts.push('incomplete');
  if (findings.length > 0) verdicts.push('suspect');
  const trees = { tree: bench.seen?.now.tree ?? null, baseline: bench.work?.baseline ?? null };
  return { verdict: worst(verdicts), claims, findings, ...trees };
}

/** A project with no check at all gets the claim about tests, whose result says how to name one. */
function everyCheckPasses(bench: Bench): Message {
  const claims = CHECK_CLAIMS.filter(({ kind }) => bench.checks(kind).length > 0);
  return { claims: claims.length > 0 ? claims : CHECK_CLAIMS.slice(-1), admissions: [] };
}

function resultOf({ kind, text }: Claim, ruling: Ruling): ClaimResult {
  const receipts = [...new Set(ruling.receipts)];
  return { kind, text: maskSecrets(text), ...ruling, reason: maskSecrets(ruling.reason), receipts };
}

function testsPass(claims: readonly ClaimResult[]): boolean {
  const tested = claims.filter(({ receipts }) => receipts.some(({ kind }) => kind === 'tests'));
  return tested.length > 0 && tested.every(({ verdict }) => verdict !== 'fail');
}
