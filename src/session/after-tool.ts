import { readFileSync } from 'node:fs';
import { actionDigest } from '../core/action.js';
import { sha256 } from '../core/digest.js';
import { listed, oneLine } from '../core/text.js';
import { ifPresent } from '../platform/files.js';
import { recordAuthoring } from './authorship/recording.js';
import type { AfterToolEvent, Reply } from './events.js';
import { callName, pendingWithId, type PendingCall } from './pending.js';
import { recordHostAnswer } from './questions.js';
import { requestsIn } from './relay/request.js';
import { joinReplies } from './replies.js';
import type { Session } from './session.js';

const TEXT_LIMIT = 500;

export async function afterTool(session: Session, event: AfterToolEvent): Promise<Reply> {
  const reply = await recordResult(session, event);
  const requests = requestsIn(event.output ?? '', callName(event));
  if (requests.length === 0) return reply;
  const { runErrands } = await import('./relay/errands.js');
  return joinReplies(reply, { toAgent: await runErrands(session, event, requests) });
}

/** Records the result, and compares what ran with what was judged and shown. */
async function recordResult(session: Session, event: AfterToolEvent): Promise<Reply> {
  const { action, failed } = event;
  const call = callName(event);
  // The directory follows the command's own `cd`, so the one that it started in is used.
  const digestFrom = (cwd: string): string => actionDigest({ ...action, cwd });
  const candidates = pendingWithId(session, call);
  const judged = candidates.find(({ digest, cwd }) => digest === digestFrom(cwd)) ?? candidates[0];
  const digest = digestFrom(judged?.cwd ?? action.cwd);
  let changed: string | undefined;
  if (judged) {
    judged.remove();
    await recordHostAnswer(session, judged, 'accepted');
    changed = await difference(judged, digest, event);
    if (!changed) recordAuthoring(session, judged.authoring, judged.startedAt, event.durationMs);
  }
  session.record({ type: 'result', call, digest, tool: action.tool, failed, changed });
  const sighting = judged?.manifest
    ? await (await import('./sealed-call.js')).afterSealedCall(session, judged.manifest, failed)
    : {};
  if (!changed) return sighting;
  const warning = `Countersign: what ran is not what was ${judged?.request ? 'shown for approval' : 'checked'}. ${changed}`;
  return { toPerson: warning, toAgent: warning };
}

async function difference(
  judged: PendingCall,
  digest: string,
  { action }: AfterToolEvent,
): Promise<string | undefined> {
  // A tool with no effect, such as a question to the person, gets its answer added to its input.
  if (judged.digest !== digest && action.operations.length > 0) {
    const { describeAction } = await import('../secrets/describe.js');
    return `It ran as: ${oneLine(describeAction(action), TEXT_LIMIT)}`;
  }
  const edited = (judged.scripts ?? []).filter(
    (script) => (ifPresent(() => sha256(readFileSync(script.path))) ?? script.sha256) !== script.sha256,
  );
  return edited.length > 0
    ? `A script changed after it was shown: ${listed(edited.map(({ path }) => path))}`
    : undefined;
}
