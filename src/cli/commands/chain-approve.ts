import type { Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { printable } from '../../core/text.js';
import { approveCase, readApproval, type CaseApproval } from '../../effects/chains/approve.js';
import { distrust, readChain } from '../../effects/chains/envelope.js';
import { readTrustedKey } from '../../effects/keys.js';
import { refuseAgents } from '../../hosts/agent-shell.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';

interface Options {
  out: string;
  actor?: string;
  note?: string;
  approvalFile?: string;
  publicKey?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("Add a failed chain's regression case to a golden file")
    .argument('<chain>', "the chain's file")
    .requiredOption('--out <yaml>', 'the golden file; the cases in it are kept')
    .option('--actor <name>', 'who approves it')
    .option('--note <text>', 'why')
    .option('--approve', 'accepted for AgentTrust scripts; --actor and --note are enough')
    .option(
      '--approval-file <file>',
      'JSON with approve (exactly true), case_id, actor and note; it wins over the options',
    )
    .option('--public-key <file>', 'first require that this key signed the chain')
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      examples('countersign chain approve denied.json --out golden.yaml --actor Asha --note "Never above the seal"'),
    )
    .action((file: string, options: Options) => {
      refuseAgents('countersign chain approve');
      const { out, publicKey, json } = options;
      const document = readChain(file);
      const doubt = publicKey !== undefined && distrust(document, { publicKeys: [readTrustedKey(publicKey)] });
      if (doubt) throw new CountersignError('refused', `${file} cannot be trusted. ${doubt}`);
      const { caseId, added } = approveCase(document.chain, out, approvalFrom(options));
      if (json) printJson({ caseId, added, golden: out });
      else print(printable(added ? `Added the case ${caseId} to ${out}.` : `${out} already has the case ${caseId}.`));
    });
}

function approvalFrom({ approvalFile, actor, note }: Options): CaseApproval {
  if (approvalFile !== undefined) return readApproval(approvalFile);
  if (actor !== undefined && note !== undefined) return { actor, note };
  throw new CountersignError('usage', 'Nothing was approved. Give --actor and --note, or --approval-file.');
}
