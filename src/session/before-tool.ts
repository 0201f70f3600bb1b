import { actionDigest } from '../core/action.js';
import { judge, type Judgement } from '../guard/judge.js';
import { authorshipOf } from './authorship/index.js';
import { planAuthoring } from './authorship/recording.js';
import type { BeforeToolEvent, Reply } from './events.js';
import { judgeCall } from './leases/index.js';
import { policyNotices, tellPerson } from './lifecycle.js';
import { mappedCall } from './mapped-call.js';
import { callName, savePending } from './pending.js';
import { joinReplies } from './replies.js';
import type { Ruling } from './ruling.js';
import type { Session } from './session.js';

export async function beforeTool(session: Session, event: BeforeToolEvent): Promise<Reply> {
  const { action, subagent, deadline } = event;
  const { project, policy, id, startedAt } = session;
  const digest = actionDigest(action);
  const context = { project, policy, deadline, session: { id, startedAt, wroteByAgent: authorshipOf(session) } };
  const { judgement, toAgent } = await judgeCall(session, event, (lease) => judge(action, { ...context, ...lease }));
  const { reply, record, manifest } = await ruleOn(session, event, judgement);

  const call = callName(event);
  const { decision, programs } = judgement;
  session.record({ type: 'call', call, digest, tool: action.tool, programs, decision, subagent, ...record });
  if (reply.hold?.kind !== 'deny') {
    const request = reply.hold && record.request;
    const scripts =
      decision === 'ask' ? judgement.scripts.filter(({ path }) => !judgement.writes.includes(path)) : undefined;
    savePending(session, {
      call,
      subagent,
      digest,
      cwd: action.cwd,
      request,
      scripts,
      manifest,
      ownCommands: judgement.ownCommands.flatMap(([name]) => name ?? []),
      authoring: planAuthoring(session, judgement),
    });
  }
  return joinReplies({ ...tellPerson(policyNotices(session, event)), toAgent }, reply);
}

async function ruleOn(
  session: Session,
  event: BeforeToolEvent,
  judgement: Judgement,
): Promise<Ruling & { manifest?: string }> {
  const mapped = mappedCall(event.action, session.policy.effects.mcp);
  // A seal is a person's yes to this very call, so it stands in for the guard's question, though not for its refusal.
  if (mapped && judgement.decision !== 'deny')
    return (await import('./sealed-call.js')).beforeSealedCall(session, event, mapped.mapping, mapped.input);
  if (judgement.decision === 'allow') return { reply: {}, record: {} };
  return (await import('./ruling.js')).rule(session, event, judgement);
}
