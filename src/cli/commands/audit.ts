import { once } from 'node:events';
import path from 'node:path';
import type { Command } from 'commander';
import { auditSession, type SessionAudit } from '../../audit/audit.js';
import { defaultAuditPolicy, readAuditPolicy } from '../../audit/policy.js';
import { readTrace } from '../../audit/trace/read.js';
import { CountersignError } from '../../core/errors.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { auditJson, auditSarif } from '../../report/audit-json.js';
import { jsonPieces } from '../../report/audit-pieces.js';
import { auditText } from '../../report/audit-text.js';
import { auditReport, type AuditReport } from '../../report/audit.js';
import { writeReport } from '../../report/write.js';
import { examples, print } from '../output.js';

interface Outputs {
  json?: true | string;
  sarif?: string;
}

interface Options extends Outputs {
  policy?: string;
}

export function define(command: Command): void {
  command
    .description('Check that approvals held: that what ran is what a person agreed to')
    .argument('[trace...]', 'approval traces, or - for standard input')
    .option('--policy <file>', 'an AgentAck policy, in place of the default one')
    .option('--json [file]', 'print the report as JSON, or write it to a file')
    .option('--sarif <file>', 'also write the report as SARIF')
    .addHelpText(
      'after',
      examples(
        'countersign audit trace.jsonl',
        'countersign audit traces/*.jsonl --policy agentack.toml --sarif audit.sarif',
      ),
    )
    .action(run);
}

async function run(files: string[], options: Options): Promise<void> {
  // In `audit --json trace.jsonl`, the only file named is the input.
  if (files.length === 0 && typeof options.json === 'string' && /^-$|\.jsonl$/.test(options.json)) {
    return run([options.json], { ...options, json: true });
  }
  if (typeof options.json === 'string' && options.sarif && path.resolve(options.json) === path.resolve(options.sarif)) {
    throw new CountersignError('usage', '--json and --sarif name the same file. Give each its own.');
  }
  if (files.length === 0) throw new CountersignError('usage', 'Name a trace file, or - for standard input.');
  await presentAudit(await auditTraces(files, options.policy), options);
}

async function auditTraces(files: readonly string[], policyFile: string | undefined): Promise<AuditReport> {
  const policy = policyFile === undefined ? defaultAuditPolicy() : readAuditPolicy(policyFile);
  const sessions: SessionAudit[] = [];
  for (const file of new Set(files)) sessions.push(auditSession(await readTrace(file), policy));
  return auditReport({ kind: 'trace', policy, policyFile, sessions });
}

/** Writes and prints the reports that were asked for, and sets the exit code. */
export async function presentAudit(report: AuditReport, { json, sarif }: Outputs): Promise<void> {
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
  process.stdout.write('\n');
}
