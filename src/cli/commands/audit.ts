import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { auditSession, type SessionAudit } from '../../audit/audit.js';
import { defaultAuditPolicy, readAuditPolicy, type AuditPolicy } from '../../audit/policy.js';
import { readTrace } from '../../audit/trace/read.js';
import { CountersignError } from '../../core/errors.js';
import { LEDGER_RULES } from '../../ledger/rules.js';
import { findProject } from '../../platform/project.js';
import { auditReport, type AuditReport } from '../../report/audit.js';
import { examples, progress, whileShowing } from '../output.js';
import { presentAudit, type AuditOutputs } from '../present-audit.js';

interface Options extends AuditOutputs {
  policy?: string;
  host?: string;
}

type Policies = { policy: AuditPolicy; policyFile: string | undefined };

export function define(command: Command): void {
  command
    .description('Check that approvals held: that what ran is what a person agreed to')
    .argument('[file...]', "approval traces, or - for standard input; with none, this project's ledger")
    .option('--host <id>', "audit that host's past transcripts: all on this machine, or the files named")
    .option('--policy <file>', 'an AgentAck policy, in place of the default one')
    .option('--json [file]', 'print the report as JSON, or write it to a file')
    .option('--sarif <file>', 'also write the report as SARIF')
    .addHelpText(
      'after',
      examples(
        'countersign audit --host claude-code',
        'countersign audit',
        'countersign audit traces/*.jsonl --policy agentack.toml --sarif audit.sarif',
      ),
    )
    .action(run);
}

async function run(files: string[], options: Options): Promise<void> {
  if (typeof options.json === 'string' && isInput(options.json, files))
    return run([options.json, ...files], { ...options, json: true });
  if (typeof options.json === 'string' && options.sarif && path.resolve(options.json) === path.resolve(options.sarif)) {
    throw new CountersignError('usage', '--json and --sarif name the same file. Give each its own.');
  }
  const { host, policy: policyFile } = options;
  const policies = {
    policy: policyFile === undefined ? defaultAuditPolicy() : readAuditPolicy(policyFile),
    policyFile,
  };
  const named = [...new Set(files)];
  const report = host
    ? await ofTranscripts(host, named, policies)
    : await whileShowing('Auditing', () => (named.length > 0 ? ofTraces(named, policies) : ofLedger(policies)));
  await presentAudit(report, options);
}

/** In `audit --json traces/*.jsonl`, the word after `--json` is the first trace, and not where the report goes. */
function isInput(word: string, [firstFile]: readonly string[]): boolean {
  if (firstFile === undefined) return word === '-' || word.endsWith('.jsonl');
  return word.endsWith('.jsonl') && existsSync(word) && process.argv.indexOf(word) < process.argv.indexOf(firstFile);
}

async function ofTraces(files: readonly string[], policies: Policies): Promise<AuditReport> {
  const sessions: SessionAudit[] = [];
  for (const file of files) sessions.push(auditSession(await readTrace(file), policies.policy));
  return auditReport({ kind: 'trace', ...policies, sessions });
}

async function ofLedger(policies: Policies): Promise<AuditReport> {
  const { auditLedger } = await import('../../audit/sources/ledger-audit.js');
  const project = findProject(process.cwd());
  // Grants carry their own expiry, which only a policy that someone named may shorten.
  const sessions = auditLedger(
    project,
    policies.policy,
    policies.policyFile === undefined ? undefined : policies.policy.max_age_seconds,
  );
  if (sessions.length === 0) {
    throw new CountersignError(
      'usage',
      `Nothing is recorded for ${project.root} yet. Name a trace file, or try: countersign audit --host claude-code`,
    );
  }
  return auditReport({ kind: 'ledger', ...policies, sessions, otherRules: Object.values(LEDGER_RULES) });
}

async function ofTranscripts(hostId: string, named: readonly string[], policies: Policies): Promise<AuditReport> {
  const { hostById } = await import('../../hosts/registry.js');
  const { HINDSIGHT_RULES } = await import('../../audit/sources/hindsight.js');
  const { auditTranscripts } = await import('../../audit/sources/transcript-audit.js');
  const { id, name, transcripts } = hostById(hostId);
  if (!transcripts) throw new CountersignError('usage', `Countersign cannot read ${name}'s transcripts.`);
  const files = named.length > 0 ? named : transcripts.find();
  const none = new CountersignError('bad-input', `There are no ${name} transcripts in ${transcripts.folder()}.`);
  if (files.length === 0) throw none;
  const meter = progress(`Reading ${name} transcripts`, files.length);
  const source = {
    host: { id, name },
    files,
    areNamed: named.length > 0,
    read: (file: string) => transcripts.read(file),
  };
  const sessions = await auditTranscripts(source, policies.policy, () => meter.advance());
  if (sessions.length === 0) throw none;
  return auditReport({ kind: 'transcript', ...policies, sessions, otherRules: Object.values(HINDSIGHT_RULES) });
}
