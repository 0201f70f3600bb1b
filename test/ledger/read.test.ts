import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sessionFromLedger } from '../../src/audit/sources/ledger.js';
import { ledgerFile } from '../../src/ledger/layout.js';
import { readRecords, readRecordsAndDamage } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { toOtlp } from '../../src/report/export/otlp.js';
import { toTrace } from '../../src/report/export/trace.js';
import { renderSession } from '../../src/report/log.js';
import { tallyInWords, tallyOf } from '../../src/session/handover/tally.js';
import { eventfulSession, makeTrustedShop, report, startAgent } from '../report/story.js';
import { countersign, jsonl } from '../support/world.js';

/** Copies of `value`, each with one field, at any depth, taken out or given another type. */
function* spoiled(value) {
  if (typeof value !== 'object' || value === null) return;
  for (const key of Object.keys(value)) {
    for (const other of [undefined, null, 0.5, 'x', [null], {}, ...spoiled(value[key])])
      yield Object.assign(structuredClone(value), { [key]: other });
  }
}

test('a record with a missing or wrongly typed field trips no reader, and is still reported', async () => {
  const root = makeTrustedShop();
  const agent = await eventfulSession(root);
  const [project, session] = [findProject(root), agent.key];
  const file = ledgerFile(project, session);
  const written = readRecordsAndDamage(project, session);
  expect(written.map(({ type }) => type)).not.toContain('damaged');
  const save = (records: object[]) => fs.writeFileSync(file, jsonl(records));

  save([...written.flatMap((record) => [...spoiled(record)]), ...written]);
  const records = readRecords(project, session);
  expect(records.slice(-written.length)).toEqual(written);
  expect(tallyInWords(tallyOf(records))).toContain('proven: tests');
  expect(renderSession({ session, records }, true)).toContain('terraform destroy');
  expect(toTrace(sessionFromLedger(session, file, records))).toContain('action_executed');
  expect(JSON.stringify(toOtlp({ session, records }))).not.toContain('NaN');

  save(written.map((record) => (record.type === 'verify' ? { ...record, claims: 7 } : record)));
  expect(countersign(root, ['preflight'])).toMatchObject({ stdout: expect.stringContaining('1 action'), stderr: '' });
  expect(countersign(root, ['log']).stdout).toMatch(/terraform destroy.*damaged.*log verify/s);
  expect(countersign(root, ['log', 'verify']).status).toBe(1);
  expect(countersign(root, ['audit'])).toMatchObject({ status: 1, stderr: '' });
  expect(countersign(root, ['log', 'export']).stderr).toContain('does not verify');
  expect(report(root).page).toContain('terraform destroy');
  const next = await startAgent(root);
  expect((await next.send('SessionStart', { source: 'startup' })).toPerson).toBeUndefined();
  expect((await agent.send('Stop')).toPerson ?? '').not.toContain('could not be made');
});
