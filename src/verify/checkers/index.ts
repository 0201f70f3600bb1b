import { allowsNetwork } from '../../platform/sandbox.js';
import type { Bench } from '../bench.js';
import type { Claim, Message } from '../claims/index.js';
import { otherTree } from '../work.js';
import { checkChange } from './change.js';
import { checkCommand, checkTests } from './commands.js';
import { checkDone } from './done.js';
import { checkFix } from './fix.js';
import { checkCommitted, checkPushed } from './git.js';
import { checkHttp } from './http.js';
import { noBaseline, unproven, type Ruling } from './ruling.js';

/** Hands one of the message's claims to the checker for its kind. */
export async function checkClaim(claim: Claim, message: Message, bench: Bench): Promise<Ruling> {
  const { work } = bench;
  const elsewhere = work && otherTree(work);
  if (!work || !elsewhere || claim.kind === 'http') return checkHere(claim, message, bench);

  // This tree cannot speak for another, and what is absent here may be there.
  const outOfReach = unproven(`It may be about the work in ${elsewhere}, which this session does not follow.`);
  if (work.changes.files.length === 0 && !work.history.arrivals) return outOfReach;
  const ruling = await checkHere(claim, message, bench);
  const endedElsewhere = work.start.kind === 'session' && work.start.lastTree === elsewhere;
  if (endedElsewhere && ruling.verdict === 'pass' && ruling.receipts.length > 0) return outOfReach;
  return ruling.verdict === 'fail' && ruling.receipts.length === 0 ? outOfReach : ruling;
}

async function checkHere(claim: Claim, message: Message, bench: Bench): Promise<Ruling> {
  const { work, seen } = bench;
  switch (claim.kind) {
    case 'tests':
      return checkTests(claim, message.admissions.includes('tests'), bench);
    case 'build':
    case 'typecheck':
    case 'lint':
      return checkCommand(claim, bench);
    case 'done':
      return checkDone(message.admissions, bench);
    case 'fix':
      return work ? checkFix(claim, message, work, bench) : noBaseline();
    case 'change':
    case 'tests-added':
      return work ? checkChange(claim, work) : noBaseline();
    case 'committed':
      return seen ? checkCommitted(claim, seen) : noBaseline();
    case 'pushed':
      return seen ? checkPushed(claim, seen) : noBaseline();
    case 'http':
      return allowsNetwork(bench.sandbox) ? checkHttp(claim) : unproven("The agent's sandbox allows no request to it.");
  }
}
