import { once } from 'node:events';
import { EXIT_CODES } from '../core/verdict.js';
import { auditJson, auditSarif } from '../report/audit-json.js';
import { jsonPieces } from '../report/json-pieces.js';
import { auditText } from '../report/audit-text.js';
import type { AuditReport } from '../report/audit.js';
import { writeReport } from '../report/write.js';
import { print } from './output.js';

export interface AuditOutputs {
  json?: true | string;
  sarif?: string;
}

/** Writes and prints the reports that were asked for, and sets the exit code. */
export async function presentAudit(report: AuditReport, { json, sarif }: AuditOutputs): Promise<void> {
  const jsonFile = json === true || json === '-' ? undefined : json;
  if (jsonFile !== undefined) writeReport(jsonFile, auditJson(report));
  if (sarif !== undefined) writeReport(sarif, auditSarif(report));
  // Set first, because a reader such as `head` may end the process in mid-report.
  process.exitCode = EXIT_CODES[report.verdict];
  if (json !== undefined && jsonFile === undefined) await printInPieces(auditJson(report));
  else print(auditText(report));
}

async function printInPieces(document: object): Promise<void> {
  for (const piece of jsonPieces(document)) {
    if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
}
