import path from 'node:path';
import { pause } from '../../platform/clock.js';
import { readObject } from '../../platform/files.js';
import type { Brief } from '../../session/events.js';

const LOOKS = 10;
const BETWEEN_LOOKS_MS = 50;

export function subagentFile(transcript: string, subagent: string, ending: string): string {
  return path.join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${subagent}${ending}`);
}

/**
 * No hook's payload joins a subagent to the call that started it before a foreground one has ended, and its transcript
 * lags. A file of metadata beside that does, and is written about when the subagent starts.
 */
export function briefOf(transcript: string, subagent: string): Brief | undefined {
  for (let look = 0; look < LOOKS; look++) {
    const file = subagentFile(transcript, subagent, '.meta.json');
    const metadata = readObject<{ toolUseId?: string; parentAgentId?: string }>(file);
    // One that the host started by itself has no such call.
    if (metadata) return { call: metadata.toolUseId ?? '', parent: metadata.parentAgentId };
    pause(BETWEEN_LOOKS_MS);
  }
  return undefined;
}
