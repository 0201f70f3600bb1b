/*
 * Several hosts report a stop hook's reason for sending the agent back as if the person had typed it.
 * It must not pass for the person's word, which lifts their no.
 */
import { isObject, parseObject } from '../../core/json.js';
import { readTextIfPresent } from '../../platform/files.js';
import { handlersFor, isOurs } from '../entry.js';
import { memo } from './memos.js';
import { REFLEX_MS } from './reflex.js';

/** For a hook that names no timeout. */
const DEFAULT_TIMEOUT_MS = 60_000;

/** Where a host keeps the other hooks that run at a stop. */
export interface StopHooks {
  files: readonly string[];
  events: readonly string[];
  /** The unit of their timeouts. */
  timeoutUnitMs: number;
}

/** Whether a prompt is Countersign's own reason. Other hooks' reasons may stand before it. */
export function isOwnFeedback(prompt: string): boolean {
  return /^Countersign checked your last message\b/m.test(prompt);
}

/** Call it as the stop is answered. */
export function noteStopAnswered(session: string): void {
  memo('stop answered', session).replace(String(Date.now()));
}

/** Where nothing else tells: whether a prompt comes so soon after a stop that another hook could have sent it. */
export function couldBeFeedback(session: string, hooks: StopHooks): boolean {
  const answeredAt = memo('stop answered', session).read();
  return answeredAt !== undefined && Date.now() - Number(answeredAt) < REFLEX_MS + longestTimeout(hooks);
}

function longestTimeout({ files, events, timeoutUnitMs }: StopHooks): number {
  const timeouts = files.flatMap((file) => {
    const text = readTextIfPresent(file) ?? '';
    const settings = parseObject(text);
    // A file with comments, which the hook has no parser for.
    if (!settings) return events.some((event) => text.includes(`"${event}"`)) ? [DEFAULT_TIMEOUT_MS] : [];
    const others = events.flatMap((event) => handlersFor(event, settings)).filter((handler) => !isOurs(handler));
    return others.filter(isObject).map(({ timeout }) => Number(timeout) * timeoutUnitMs || DEFAULT_TIMEOUT_MS);
  });
  return Math.max(0, ...timeouts);
}
