import type { Command } from 'commander';
import { auditSession } from '../../audit/audit.js';
import { defaultAuditPolicy, readAuditPolicy } from '../../audit/policy.js';
import { SCENARIOS, scenarioTrace } from '../../audit/scenarios.js';
import { parseTrace } from '../../audit/trace/read.js';
import { CountersignError } from '../../core/errors.js';
import { auditReport } from '../../report/audit.js';
import { writeNewFile } from '../../report/write.js';
import { PAYMENT_SCENARIO, paymentDemo } from '../demo/payment.js';
import { tour } from '../demo/tour.js';
import { examples, print, printJson, tell } from '../output.js';
import { presentAudit, type AuditOutputs } from '../present-audit.js';

interface Options extends AuditOutputs {
  list?: boolean;
  write?: string;
  policy?: string;
}

export function define(command: Command): void {
  command
    .description('See Countersign at work on a throwaway repository')
    .argument('[scenario]', 'a scenario from --list; with none, a tour')
    .option('--list', 'list the scenarios')
    .option('--write <file>', "save the scenario's trace; for payment, a folder for its chains and page")
    .option('--policy <file>', 'audit the scenario under this AgentAck policy')
    .option('--json [file]', "print the result as JSON, or write a scenario's report to a file")
    .option('--sarif <file>', "also write the scenario's report as SARIF")
    .addHelpText('after', examples('countersign demo', 'countersign demo action-swap --write trace.jsonl'))
    .action(demo);
}

async function demo(name: string | undefined, options: Options): Promise<void> {
  if (options.list) return list(options);
  if (name === PAYMENT_SCENARIO.name) return paymentDemo(options);
  if (name !== undefined) return auditScenario(name, options);
  const option = Object.keys(options).find((key) => key !== 'json' || options.json !== true);
  if (option)
    throw new CountersignError('usage', `--${option} needs a scenario. \`countersign demo --list\` shows them.`);
  return tour(options.json === true);
}

function list({ json }: Options): void {
  const scenarios = [...SCENARIOS, PAYMENT_SCENARIO].map(({ name, summary }) => ({ name, summary }));
  if (json) printJson({ scenarios });
  else print(...scenarios.map(({ name, summary }) => `${name.padEnd(18)}${summary}`));
}

async function auditScenario(name: string, options: Options): Promise<void> {
  const { write, policy: policyFile } = options;
  const trace = scenarioTrace(name);
  const policy = policyFile === undefined ? defaultAuditPolicy() : readAuditPolicy(policyFile);
  if (write !== undefined) writeNewFile(write, trace);
  tell(`${SCENARIOS.find((scenario) => scenario.name === name)?.summary}\n`);
  const session = auditSession(parseTrace(trace, write ?? `${name}.jsonl`), policy);
  await presentAudit(auditReport({ kind: 'trace', policy, policyFile, sessions: [session] }), options);
}
