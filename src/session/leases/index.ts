import { existsSync } from 'node:fs';
import type { BeforeToolEvent, BriefEvent, Reply } from '../events.js';
import type { Session } from '../session.js';
import type { Judge, LeasedJudgement } from './enforce.js';
import { bindingsFolder, leaseIdsIn } from './names.js';

/** Judges a call under its lease. With no lease in play, that costs a subagent one look-up and the main agent nothing. */
export async function judgeCall(session: Session, event: BeforeToolEvent, judge: Judge): Promise<LeasedJudgement> {
  if (!concernsLeases(session, event.subagent, event.delegates)) return { judgement: await judge() };
  return (await import('./enforce.js')).judgeWithLeases(session, event, judge);
}

export async function onBrief(session: Session, { subagent, prompt }: BriefEvent): Promise<Reply> {
  if (concernsLeases(session, subagent, prompt)) (await import('./enforce.js')).bind(session, subagent, { prompt });
  return {};
}

function concernsLeases(session: Session, subagent: string | undefined, prompt: string = ''): boolean {
  return leaseIdsIn(prompt).length > 0 || (subagent !== undefined && existsSync(bindingsFolder(session)));
}
