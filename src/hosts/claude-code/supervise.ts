import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { shellQuote } from '../../core/text.js';
import { readTextIfPresent, writeAtomically } from '../../platform/files.js';
import type { Launch, Witnessed } from '../driving/driver.js';
import { whileServing } from '../driving/loopback.js';
import { placeEnvironment } from '../driving/place.js';
import { joinTelemetry } from './telemetry.js';

const WATCHED_EVENTS = ['PreToolUse', 'PermissionRequest', 'Interrupt'];

/** Hands our terminal to Claude Code's own interface, with hooks that only take notes and telemetry on loopback. */
export async function supervise({ binary, place, prompt }: Launch, offline: NodeJS.ProcessEnv): Promise<Witnessed[]> {
  const notes = path.join(place.state, 'hooks.jsonl');
  const write = (name: string, content: object): void =>
    writeAtomically(path.join(place.home, '.claude', name), JSON.stringify(content));
  const note = [{ hooks: [{ type: 'command', command: `{ cat; echo; } >> ${shellQuote(notes)}` }] }];
  write('settings.json', { hooks: Object.fromEntries(WATCHED_EVENTS.map((event) => [event, note])) });
  write('.claude.json', {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [offline.ANTHROPIC_API_KEY] },
    projects: { [place.project]: { hasTrustDialogAccepted: true } },
  });

  const batches: string[] = [];
  const collect = (batch: string): string => {
    batches.push(batch);
    return '{}';
  };
  await whileServing('application/json', collect, (collector) => {
    const env = {
      ...placeEnvironment(place),
      ...offline,
      TERM: process.env.TERM,
      LANG: process.env.LANG,
      CLAUDE_CODE_ENABLE_TELEMETRY: '1',
      OTEL_LOGS_EXPORTER: 'otlp',
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_EXPORTER_OTLP_ENDPOINT: collector,
      OTEL_LOGS_EXPORT_INTERVAL: '500',
    };
    // Its screen goes to stderr, because stdout may be one JSON document.
    const args = ['--permission-mode', 'default', prompt];
    return once(spawn(binary, args, { cwd: place.project, env, stdio: [0, 2, 2] }), 'close');
  });
  return joinTelemetry(readTextIfPresent(notes)?.split('\n').filter(Boolean) ?? [], batches);
}
