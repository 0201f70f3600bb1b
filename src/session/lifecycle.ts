import { messageOf } from '../core/errors.js';
import { recordAndSign } from '../ledger/write.js';
import type { Project } from '../platform/project.js';
import { takeSnapshot, type Snapshot } from '../platform/snapshot.js';
import { enforcedPolicy, POLICY_FILE } from '../policy/load.js';
import type { Origin, PromptEvent, Reply, StartEvent } from './events.js';
import { isExpired, sweep } from './expiry.js';
import { closeQuestions, liftRefusals, settleQuestions } from './questions.js';
import { hasSession, isFirstTime, openSession, recordStart, updateSession, type Session } from './session.js';

export async function onStart(project: Project, event: StartEvent): Promise<Reply> {
  const notices: string[] = [];
  const name = { host: event.host, id: event.sessionId };
  const isKnown = hasSession(project, name);
  let session = openSession(project, name, () => tryBaseline(project, notices));
  if (isKnown && event.source !== 'continued') {
    // A resume keeps the baseline, so that it cannot launder what the agent changed before it.
    const kept = session.baseline && !isExpired(session.baseline.takenAt) ? session.baseline : undefined;
    session = updateSession(session, { ...enforcedPolicy(project), baseline: kept ?? tryBaseline(project, notices) });
    recordStart(session, true);
  }
  // Here, because some hosts never report a session's end.
  sweep(project);
  const { briefingToAgent } = await import('./handover/index.js');
  return { ...tellPerson([...notices, ...policyNotices(session, event)]), ...briefingToAgent(session, event) };
}

export async function onPrompt(project: Project, event: PromptEvent): Promise<Reply> {
  const notices: string[] = [];
  let session = openSession(project, { host: event.host, id: event.sessionId });
  await settleQuestions(session, event);
  session.record({ type: 'prompt', typed: event.typed });
  if (!event.typed) return {};
  liftRefusals(session);
  // Hooks that were installed in mid-session missed its start, and a new project may have had no git then.
  if (!session.baseline && project.inGit && isFirstTime(session, 'late baseline')) {
    session = updateSession(session, { baseline: tryBaseline(project, notices) });
  }
  if (session.trust !== 'trusted') {
    // Only a person can grant trust, so it may take effect without a restart.
    const loaded = enforcedPolicy(project);
    if (loaded.trust === 'trusted') session = updateSession(session, loaded);
  }
  return tellPerson([...notices, ...policyNotices(session, event)]);
}

export async function onEnd(session: Session, event: Origin): Promise<Reply> {
  await closeQuestions(session, event);
  recordAndSign(session.project, session.key, { type: 'end' });
  return (await import('./handover/index.js')).summaryToPerson(session, event);
}

/** What the person should know about the policy, each thing once a session. */
export function policyNotices(session: Session, { command }: Origin): string[] {
  const notices = [...session.problems];
  if (session.trust === 'changed') {
    notices.push(
      `${POLICY_FILE} has changed, so its new settings can only tighten. To accept them, run: ${command} trust`,
    );
  }
  return notices.filter((notice) => isFirstTime(session, notice));
}

export function tellPerson(notices: string[]): Reply {
  return notices.length === 0 ? {} : { toPerson: notices.map((notice) => `Countersign: ${notice}`).join('\n') };
}

/** The guard works without a baseline, so a repository that git cannot read must not keep the session from starting. */
function tryBaseline(project: Project, notices: string[]): Snapshot | undefined {
  try {
    return project.inGit ? takeSnapshot(project) : undefined;
  } catch (error) {
    notices.push(`No baseline was taken, so changes are measured from the last commit. ${messageOf(error)}`);
    return undefined;
  }
}
