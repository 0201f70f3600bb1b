import path from 'node:path';
import { CountersignError, fileFault } from '../../core/errors.js';
import { finding } from '../../core/finding.js';
import { unreadable } from '../../platform/input.js';
import type { SessionAudit } from '../audit.js';
import type { AuditPolicy } from '../policy.js';
import { auditTranscript, HINDSIGHT_RULES, hindsightOn } from './hindsight.js';
import type { Transcript } from './transcript.js';

interface Source {
  host: { id: string; name: string };
  files: readonly string[];
  /** A person named the files, so one that is no transcript is a mistake to point out. */
  areNamed: boolean;
  read: (file: string) => Transcript;
}

/** Audits a host's transcripts. Of those that were only found, a bad one does not stop the audit of the others. */
export async function auditTranscripts(
  source: Source,
  policy: AuditPolicy,
  afterEach: () => void,
): Promise<SessionAudit[]> {
  const hindsight = hindsightOn(source.host.id);
  const sessions: SessionAudit[] = [];
  for (const file of source.files) {
    const read = readOne(source, file);
    if ('verdict' in read) sessions.push(read);
    // Hosts also keep files with nothing but a title or settings.
    else if (read.entries.length + read.damagedLines.length > 0)
      sessions.push(await auditTranscript(read, policy, hindsight));
    afterEach();
  }
  return sessions;
}

/** The transcript, or the audit of a file that cannot be read. */
function readOne({ host, areNamed, read }: Source, file: string): Transcript | SessionAudit {
  let transcript: Transcript;
  try {
    transcript = read(file);
  } catch (error) {
    if (areNamed) throw unreadable(file, error);
    const fault = finding(HINDSIGHT_RULES.damaged, { file, message: `It cannot be read: ${fileFault(error)}.` });
    return {
      id: path.basename(file),
      source: { file },
      verdict: 'incomplete',
      eventCount: 0,
      actions: [],
      findings: [fault],
    };
  }
  if (!areNamed || transcript.entries.length > 0) return transcript;
  throw new CountersignError('bad-input', `${file} holds no ${host.name} conversation. For a trace, leave out --host.`);
}
