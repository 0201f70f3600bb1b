import * as v from 'valibot';
import type { Witnessed } from '../driving/driver.js';

const Attribute = v.object({ key: v.string(), value: v.object({ stringValue: v.optional(v.string()) }) });
const LogRecord = v.object({ attributes: v.optional(v.array(Attribute), []) });
const Scope = v.object({ logRecords: v.optional(v.array(LogRecord), []) });
const Batch = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ resourceLogs: v.array(v.object({ scopeLogs: v.optional(v.array(Scope), []) })) }),
);

const HookLine = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    hook_event_name: v.string(),
    session_id: v.string(),
    tool_name: v.optional(v.string()),
    tool_use_id: v.optional(v.string()),
    tool_input: v.optional(v.object({ command: v.optional(v.string()) })),
  }),
);

type HookPayload = v.InferOutput<typeof HookLine>;
type Attributes = Record<string, string | undefined>;

/**
 * What was asked and answered for each call. Hooks show the question but no answer, and OpenTelemetry shows the
 * answer, so the two are joined by session, tool and call id. Whatever does not join cleanly is a gap.
 */
export function joinTelemetry(hookLines: readonly string[], batches: readonly string[]): Witnessed[] {
  const hooks = hookLines.flatMap((line) => {
    const parsed = v.safeParse(HookLine, line);
    return parsed.success ? parsed.output : [];
  });
  const decisions = decisionsIn(batches);
  return callsIn(hooks).map(({ call, following }) => {
    const question = following.find(({ hook_event_name: name }) => name === 'PermissionRequest');
    const interrupted = following.some(({ hook_event_name: name }) => name === 'Interrupt');
    const seen = {
      command: call.tool_input?.command,
      asked: question !== undefined,
      shown: question?.tool_input?.command,
    };
    if (hooks.length < hookLines.length) return { ...seen, gap: "a hook's payload is malformed." };
    if (!decisions) return { ...seen, gap: 'a batch of telemetry is malformed.' };
    return { ...seen, ...answerTo(call, decisions, seen.asked, interrupted) };
  });
}

/** A question and an interrupt name no call, so they belong to the one before them. */
function callsIn(hooks: readonly HookPayload[]): { call: HookPayload; following: HookPayload[] }[] {
  const calls: { call: HookPayload; following: HookPayload[] }[] = [];
  for (const hook of hooks) {
    const latest = calls.at(-1);
    if (hook.hook_event_name === 'PreToolUse') calls.push({ call: hook, following: [] });
    else if (latest?.call.session_id === hook.session_id) latest.following.push(hook);
  }
  return calls;
}

/** Undefined if any batch is malformed, since that one may have held a conflicting decision. */
function decisionsIn(batches: readonly string[]): Attributes[] | undefined {
  const parsed = v.safeParse(v.array(Batch), batches);
  if (!parsed.success) return undefined;
  return parsed.output
    .flatMap(({ resourceLogs }) => resourceLogs)
    .flatMap(({ scopeLogs }) => scopeLogs)
    .flatMap(({ logRecords }) => logRecords)
    .map(({ attributes }) => Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue])))
    .filter((attributes) => attributes['event.name'] === 'tool_decision');
}

function answerTo(
  call: HookPayload,
  decisions: readonly Attributes[],
  asked: boolean,
  interrupted: boolean,
): Pick<Witnessed, 'answer' | 'gap'> {
  const matching = decisions.filter(
    (one) =>
      one['session.id'] === call.session_id && one.tool_name === call.tool_name && one.tool_use_id === call.tool_use_id,
  );
  // An exporter may send a batch twice.
  const [verdict, ...others] = new Set(matching.map(({ decision, source }) => `${decision} by ${source}`));
  if (verdict === undefined) return { gap: 'the telemetry has no decision for it.' };
  if (others.length > 0) return { gap: `the telemetry conflicts (${[verdict, ...others].join(', ')}).` };
  if (!asked && /^(accept|reject) by /.test(verdict)) return {};
  if (verdict === 'accept by user_temporary') return { answer: 'allow' };
  if (verdict === 'reject by user_abort') return { answer: 'interrupt' };
  if (verdict === 'reject by user_reject') return { answer: interrupted ? 'interrupt' : 'deny' };
  return { gap: `the telemetry says "${verdict}", which is not a single answer from the terminal.` };
}
