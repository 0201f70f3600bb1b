import { homedir } from 'node:os';
import path from 'node:path';
import spawn from 'cross-spawn';
import { CountersignError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { findOnPath } from '../../platform/launcher.js';

export interface Part {
  type?: string;
  text?: string;
  synthetic?: boolean;
  tool?: string;
  callID?: string;
  state?: {
    status?: string;
    input?: Record<string, unknown>;
    output?: string;
    error?: string;
    metadata?: { exit?: number | null };
  };
}

/** A message, as `opencode export` prints it. */
export interface StoredMessage {
  info: {
    role?: string;
    summary?: unknown;
    time?: { created?: number };
    path?: { cwd?: string };
    error?: { name?: string };
  };
  parts: Part[];
}

const LIMITS = { timeout: 300_000, maxBuffer: 500 * 2 ** 20 };

/** The same file holds credentials, so this names its two tables, and the file is never opened or copied here. */
const QUERY = `SELECT message.session_id AS session, json_remove(message.data, '$.summary.diffs') AS info, (
  SELECT json_group_array(json(data)) FROM (
    SELECT json_set(json_remove(data, '$.state.attachments'),
      '$.state.output', CASE data ->> 'tool' WHEN 'bash' THEN substr(data ->> '$.state.output', -8000) ELSE '' END,
      '$.state.metadata', json_object('exit', data ->> '$.state.metadata.exit')) AS data
    FROM part WHERE message_id = message.id AND data ->> 'type' IN ('text', 'tool') ORDER BY id)) AS parts
  FROM message ORDER BY time_created, id`;

export function dataFolder(): string {
  return path.join(process.env.XDG_DATA_HOME || path.join(homedir(), '.local/share'), 'opencode');
}

/** Every session's messages, by its id. OpenCode runs the query, because Node 20 has no SQLite. */
export function storedSessions(): Map<string, StoredMessage[]> {
  const binary = findOnPath('opencode');
  if (!binary) throw unreadable('opencode is not on the PATH');
  const args = ['db', QUERY.replace(/\s+/g, ' '), '--format', 'json', '--pure'];
  const { status, stdout, stderr, error } = spawn.sync(binary, args, {
    ...LIMITS,
    cwd: dataFolder(),
    encoding: 'utf8',
  });
  if (status !== 0) throw unreadable(`\`opencode db\` failed (${error?.message ?? oneLine(stderr, 300)})`);
  const sessions = new Map<string, StoredMessage[]>();
  for (const { session, info, parts } of JSON.parse(stdout) as Record<'session' | 'info' | 'parts', string>[]) {
    if (!sessions.has(session)) sessions.set(session, []);
    sessions
      .get(session)
      ?.push({ info: JSON.parse(info) as StoredMessage['info'], parts: JSON.parse(parts) as Part[] });
  }
  return sessions;
}

function unreadable(cause: string): CountersignError {
  const cure = 'Save a session with `opencode export ID > session.json`, and name that file.';
  return new CountersignError('refused', `OpenCode's sessions cannot be read, because ${cause}. ${cure}`);
}
