/*
 * Any hook's reason for sending the agent back arrives as a prompt, with no field that marks it. But the terminal
 * interface writes to its prompt history whenever the person submits one, and a headless run has only its first.
 * Under ACP there is no such history, and only the time since the stop tells.
 */
import { statSync } from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../../platform/files.js';
import { couldBeFeedback } from '../payloads/feedback.js';
import { memo, type Memo } from '../payloads/memos.js';
import { settingsFiles } from './places.js';

const NOT_YET = 'not yet';

/** When the agent last stopped. There is none under ACP, which reports no start. */
function lastStop(session: string): Memo {
  return memo('gemini last stop', session);
}

export function noteStart(session: string): void {
  lastStop(session).replace(NOT_YET);
}

export function noteStop(session: string, at: string): void {
  if (lastStop(session).read() !== undefined) lastStop(session).replace(at);
}

/** Whether the agent has stopped, and the person has submitted nothing since. `log` is the session's. */
export function isStopFeedback(session: string, log: string, cwd: string): boolean {
  const stoppedAt = lastStop(session).read();
  if (stoppedAt === undefined)
    return couldBeFeedback(session, { files: settingsFiles(cwd), events: ['AfterAgent'], timeoutUnitMs: 1 });
  if (stoppedAt === NOT_YET || !log) return false;
  const submittedAt = ifPresent(() => statSync(path.join(log, '../../logs.json')).mtimeMs) ?? 0;
  return submittedAt < Date.parse(stoppedAt);
}
