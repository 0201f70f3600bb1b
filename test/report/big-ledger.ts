import fs from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../src/core/digest.js';
import { formatLine, origin } from '../../src/ledger/chain.js';
import { ledgerFile } from '../../src/ledger/layout.js';
import { signHead } from '../../src/ledger/write.js';
import { findProject } from '../../src/platform/project.js';

/** Writes one whole, signed session at once. An event may bring its own `at`. */
export function writeSession(root: string, session: string, events: object[]) {
  const project = findProject(root);
  const file = ledgerFile(project, session);
  let head = origin(file);
  const lines = events.map((event) => {
    const { line, position } = formatLine(head, event);
    head = position;
    return line;
  });
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, lines.join(''));
  signHead(project, { session, head });
}

/** A month of made-up sessions. One call in 50 is approved, and the very first ran as something else. */
export function writeBigLedger(root: string, records: number, sessions = 50) {
  for (let session = 0; session < sessions; session++) {
    const start = Date.UTC(2027, 0, 1 + Math.floor((session * 30) / sessions), 9);
    const events: object[] = [
      { type: 'start', host: 'claude-code', session: `s${session}`, resumed: false, policy: '' },
    ];
    for (let index = 0; events.length < records / sessions - 1; index++) {
      const call = { call: `toolu_${session}_${index}`, digest: sha256(`${session} ${index}`), tool: 'Bash' };
      const request = call.digest.slice(0, 10);
      const findings = [
        { rule: 'containers.volumes', severity: 'high', message: 'Deletes a volume.', remedy: 'Keep it.' },
      ];
      const asked = index % 50 === 0 && { decision: 'ask', request, text: 'docker volume rm uploads', findings };
      events.push({ type: 'call', ...call, programs: ['docker'], decision: 'allow', ...asked });
      if (asked)
        events.push({
          type: 'answer',
          request,
          call: call.call,
          answer: 'yes',
          by: 'asha',
          channel: 'host-prompt',
          person: true,
        });
      events.push({ type: 'result', ...call, ...(session + index === 0 && { changed: 'It ran as: the needle' }) });
      if (index % 200 === 199)
        events.push({
          type: 'verify',
          verdict: 'pass',
          claims: [{ kind: 'tests', verdict: 'pass', receipts: [] }],
          findings: [],
        });
    }
    const timed = [...events, { type: 'end' }].map((event, index) => ({
      at: new Date(start + index * 100).toISOString(),
      ...event,
    }));
    writeSession(root, `claude-code-s${session}`, timed);
  }
}
