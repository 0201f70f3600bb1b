import type { Action } from '../core/action.js';
import { strictest } from '../core/decision.js';
import { messageOf } from '../core/errors.js';
import { Assessment } from './assessment.js';
import { InlineReaderWanted } from './commands/interpreters.js';
import { findingsOf, lossesOf } from './findings.js';
import type { GuardContext, Judgement } from './judgement.js';
import { simulate } from './operations.js';
import { scanCommits } from './scans.js';
import type { Simulation } from './world/simulation.js';

export type { GuardContext, GuardFinding, Judgement } from './judgement.js';

let inlineReader: Simulation['inlineReader'];

/** Decides whether an action may run. It never throws: what cannot be judged is `ask`. */
export async function judge(action: Action, context: GuardContext): Promise<Judgement> {
  const { simulation, hits, trace, changes } = await play(action, context);
  const findings = findingsOf(hits, context, simulation.places);
  return {
    decision: strictest(findings.map(({ decision }) => decision)),
    findings,
    consequences: trace,
    losses: lossesOf(hits),
    lossesComplete: !hits.some(({ unlisted }) => unlisted),
    scripts: Array.from(simulation.scripts, ([path, sha256]) => ({ path, sha256 })),
    writes: [...simulation.writes],
    copies: Array.from(simulation.copies, ([to, from]) => ({ from, to })),
    readOnly: simulation.readOnly,
    carriage: simulation.carriage,
    formats: simulation.formats,
    programs: [...simulation.programs],
    ownCommands: simulation.ownCommands,
    ...(context.listsChanges && { changes }),
  };
}

async function play(action: Action, context: GuardContext): Promise<Assessment> {
  const assessment = new Assessment(context, action.tool);
  const { simulation } = assessment;
  simulation.inlineReader = inlineReader;
  try {
    simulate(simulation, action);
    if (simulation.scans.length > 0) await scanCommits(simulation);
    if (Date.now() > (context.deadline ?? Infinity)) throw new Error('time ran out');
  } catch (error) {
    const cause = error instanceof InlineReaderWanted ? await loadInlineReader() : messageOf(error);
    if (cause === undefined) return play(action, context);
    simulation.readOnly = false;
    simulation.actor = { tool: action.tool, calls: [], stored: false };
    simulation.record({ kind: 'unreadable', reason: cause });
  }
  return assessment;
}

/** Returns the cause if that fails. */
async function loadInlineReader(): Promise<string | undefined> {
  try {
    inlineReader = (await import('./inline/index.js')).readProgram;
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
