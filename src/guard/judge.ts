import type { Action } from '../core/action.js';
import type { GuardContext, Judgement } from './judgement.js';

export type { GuardContext, GuardFinding, Judgement } from './judgement.js';

/** Decides whether an action may run. It never throws: what cannot be judged is `ask`. */
export async function judge(action: Action, _context: GuardContext): Promise<Judgement> {
  const unread = action.operations.length > 0;
  return {
    decision: unread ? 'ask' : 'allow',
    findings: [],
    consequences: [],
    losses: [],
    lossesComplete: !unread,
    scripts: [],
    writes: [],
    readOnly: false,
    programs: [],
  };
}
