import path from 'node:path';
import type { Command } from 'commander';
import { auditSession, type SessionAudit } from '../../audit/audit.js';
import { defaultAuditPolicy, readAuditPolicy } from '../../audit/policy.js';
import { readTrace } from '../../audit/trace/read.js';
import { CountersignError } from '../../core/errors.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { auditJson, auditSarif } from '../../report/audit-json.js';
import { auditText } from '../../report/audit-text.js';
import { auditReport, type AuditReport } from '../../report/audit.js';
import { writeReport } from '../../report/write.js';
import { examples, print, printJson } from '../output.js';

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
  // In `audit --json trace.jsonl`, the file is an input: no report is named so.
  if (
    typeof options.json === 'string' &&
    (options.json.endsWith('.jsonl') || (options.json === '-' && files.length === 0))
  ) {
    return run([options.json, ...files], { ...options, json: true });
  }
  if (typeof options.json === 'string' && options.sarif && path.resolve(options.json) === path.resolve(options.sarif)) {
    throw new CountersignError('usage', '--json and --sarif name the same file. Give each its own.');
  }
  if (files.length === 0) throw new CountersignError('usage', 'Name a trace file, or - for standard input.');
  presentAudit(await auditTraces(files, options.policy), options);
}

async function auditTraces(files: readonly string[], policyFile: string | undefined): Promise<AuditReport> {
  const policy = policyFile === undefined ? defaultAuditPolicy() : readAuditPolicy(policyFile);
  const sessions: SessionAudit[] = [];
  for (const file of new Set(files)) sessions.push(auditSession(await readTrace(file), policy));
  return auditReport({ kind: 'trace', policy, policyFile, sessions });
}

/** Writes and prints the reports that were asked for, and sets the exit code. */
export function presentAudit(report: AuditReport, { json, sarif }: Outputs): void {
  const jsonFile = json === true || json === '-' ? undefined : json;
  if (jsonFile !== undefined) writeReport(jsonFile, auditJson(report));
  if (sarif !== undefined) writeReport(sarif, auditSarif(report));
  if (json !== undefined && jsonFile === undefined) printJson(auditJson(report));
  else print(auditText(report));
  process.exitCode = EXIT_CODES[report.verdict];
}
