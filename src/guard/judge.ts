import type { Action } from '../core/action.js';
import { strictest } from '../core/decision.js';
import { messageOf } from '../core/errors.js';
import { Assessment } from './assessment.js';
import { findingsOf, lossesOf } from './findings.js';
import type { GuardContext, Judgement } from './judgement.js';
import { simulate } from './operations.js';
import { scanCommits } from './scans.js';

export type { GuardContext, GuardFinding, Judgement } from './judgement.js';

/** Decides whether an action may run. It never throws: what cannot be judged is `ask`. */
export async function judge(action: Action, context: GuardContext): Promise<Judgement> {
  const { simulation, hits, trace } = new Assessment(context, action.tool);
  try {
    simulate(simulation, action);
    if (simulation.scans.length > 0) await scanCommits(simulation);
    if (Date.now() > (context.deadline ?? Infinity)) throw new Error('time ran out');
  } catch (error) {
    simulation.readOnly = false;
    simulation.actor = { tool: action.tool, calls: [], stored: false };
    simulation.record({ kind: 'unreadable', reason: messageOf(error) });
  }
  const findings = findingsOf(hits, context, simulation.places);
  return {
    decision: strictest(findings.map(({ decision }) => decision)),
    findings,
    consequences: trace,
    losses: lossesOf(hits),
    lossesComplete: !hits.some(({ unlisted }) => unlisted),
    scripts: Array.from(simulation.scripts, ([path, sha256]) => ({ path, sha256 })),
    writes: [...simulation.writes],
    readOnly: simulation.readOnly,
    programs: [...simulation.programs],
  };
}
