import { recordAndSign } from '../ledger/write.js';
import { findProject } from '../platform/project.js';
import { afterTool } from './after-tool.js';
import { beforeTool } from './before-tool.js';
import type { HookEvent, Reply, StopEvent } from './events.js';
import { onBrief } from './leases/index.js';
import { onEnd, onPrompt, onStart } from './lifecycle.js';
import { settleQuestions } from './questions.js';
import { joinReplies } from './replies.js';
import { openSession, type Session } from './session.js';
import { onStop } from './stop/index.js';

/** Everything that Countersign does for one hook call, on any host. */
export async function handle(event: HookEvent): Promise<Reply> {
  const project = findProject(event.projectFolder);
  if (event.type === 'start') return onStart(project, event);
  if (event.type === 'prompt') return onPrompt(project, event);
  const session = openSession(project, { host: event.host, id: event.sessionId });
  switch (event.type) {
    case 'before-tool':
      return beforeTool(session, event);
    case 'after-tool':
      return afterTool(session, event);
    case 'brief':
      return onBrief(session, event);
    case 'stop':
      return atStop(session, event);
    case 'interrupt':
      await settleQuestions(session, event);
      recordAndSign(project, session.key, { type: 'interrupt' });
      return {};
    case 'end':
      return onEnd(session, event);
  }
}

async function atStop(session: Session, event: StopEvent): Promise<Reply> {
  await settleQuestions(session, event);
  const reply = await onStop(session, event);
  recordAndSign(session.project, session.key, { type: 'stop' });
  // Most hosts show nobody what a hook says at the end of a session, so the summary comes when a turn is over.
  if (reply.hold || event.backgroundWork) return reply;
  return joinReplies(reply, (await import('./handover/index.js')).summaryToPerson(session, event));
}
