import { fileGrantStore } from '../approvals/file-grants.js';
import { listRequests, readRequest, removeRequest, saveRequest } from '../approvals/requests.js';
import type { HostAnswer, Origin } from './events.js';
import { clearPending, pendingQuestions, type PendingCall } from './pending.js';
import type { Session } from './session.js';

/** No hook reports a refusal in the host's prompt, so open questions are looked up in the host's own record. */
export async function settleQuestions(session: Session, origin: Origin): Promise<void> {
  for (const question of pendingQuestions(session)) {
    const answer = origin.answerTo?.(question.call, question.subagent);
    // An accepted call may be about to report its result, which records the yes.
    if (!answer || answer === 'accepted') continue;
    question.remove();
    await recordHostAnswer(session, question, answer);
  }
}

export async function recordHostAnswer(
  session: Session,
  { call, request: id }: PendingCall,
  answer: HostAnswer,
): Promise<void> {
  if (id === undefined) return;
  if (answer === 'unanswered') return session.record({ type: 'unanswered', request: id, call });
  const person = answer === 'person-refused';
  const said = answer === 'accepted' ? 'yes' : 'no';
  session.record({ type: 'answer', request: id, call, answer: said, by: session.host, channel: 'host-prompt', person });
  const request = readRequest(id);
  if (!request) return;
  // A program's no leaves the request waiting for a person.
  if (answer === 'program-refused') return saveRequest({ ...request, refusedByProgram: true });
  // A yes from the terminal to the same question must not buy a second run, or outlive a no.
  await fileGrantStore().take(request.digest);
  if (person) saveRequest({ ...request, status: 'denied' });
  else removeRequest(id);
}

/** A person's no holds until they next speak. */
export function liftRefusals(session: Session): void {
  for (const request of listRequests()) {
    if (request.session === session.key && request.status === 'denied') removeRequest(request.id);
  }
}

/** At the end, no question can be answered in the host any more. Its request still waits, for the next session's retry. */
export async function closeQuestions(session: Session, origin: Origin): Promise<void> {
  for (const question of pendingQuestions(session)) {
    await recordHostAnswer(session, question, origin.answerTo?.(question.call, question.subagent) ?? 'unanswered');
  }
  clearPending(session);
}
