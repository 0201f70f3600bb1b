import { CountersignError } from '../core/errors.js';
import { claudeCode } from './claude-code/index.js';
import { codex } from './codex/index.js';
import { copilot } from './copilot/index.js';
import { gemini } from './gemini/index.js';
import { cursor } from './cursor/index.js';
import { deepSeekHarness } from './deepseek-harness/index.js';
import type { Host } from './host.js';
import { openCode } from './opencode/index.js';

export const HOSTS: readonly Host[] = [claudeCode, codex, gemini, copilot, openCode, cursor, deepSeekHarness];

export function hostById(id: string): Host {
  const host = HOSTS.find((candidate) => candidate.id === id);
  if (host) return host;
  throw new CountersignError(
    'usage',
    `There is no host "${id}". Use one of: ${HOSTS.map((known) => known.id).join(', ')}.`,
  );
}
