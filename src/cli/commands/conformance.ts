import { Option, type Command } from 'commander';
import { conformance, coverageOf, type ConformanceReport } from '../../conformance/index.js';
import { CountersignError } from '../../core/errors.js';
import { EXIT_CODES, type Verdict } from '../../core/verdict.js';
import { HOSTS } from '../../hosts/registry.js';
import { findProject } from '../../platform/project.js';
import { conformanceSarif, renderConformance, renderCoverage } from '../../report/conformance.js';
import { writeReport } from '../../report/write.js';
import { examples, JSON_OPTION, print, printJson, tell } from '../output.js';
import { atTerminal, confirm } from '../person.js';
import { namedHosts, withHostOption } from '../setup.js';

interface Options {
  host?: string[];
  live?: boolean;
  supervised?: boolean;
  coverage?: boolean;
  verbose?: boolean;
  json?: boolean;
  sarif?: string;
}

export function define(command: Command): void {
  withHostOption(command)
    .description('Show what is proven to work on each agent host, and probe the real ones')
    .option('--live', 'probe the installed hosts, offline, in a throwaway home')
    .option('--supervised', "probe Claude Code's approvals in its terminal interface, with you answering")
    .addOption(
      new Option('--coverage', 'print what can be probed, and run nothing').conflicts(['live', 'supervised', 'sarif']),
    )
    .option('--verbose', 'show the evidence for what is proven, too')
    .option(...JSON_OPTION)
    .option('--sarif <file>', 'also write the findings as SARIF')
    .addHelpText('after', examples('countersign conformance', 'countersign conformance --live --host codex'))
    .action((options: Options) => (options.coverage ? printCoverage(options) : run(options)));
}

async function printCoverage({ host, json }: Options): Promise<void> {
  const hosts = await Promise.all((namedHosts(host) ?? HOSTS).map(coverageOf));
  if (json) printJson({ hosts });
  else print(renderCoverage(hosts));
}

async function run({ host, live, supervised, verbose = false, json, sarif }: Options): Promise<void> {
  if (supervised && host?.some((id) => id !== 'claude-code'))
    throw new CountersignError('usage', '--supervised works only with Claude Code. For other hosts, use --live.');
  if (supervised && !atTerminal())
    throw new CountersignError('usage', '--supervised needs a terminal and a person at it. Without one, use --live.');
  const named = namedHosts(supervised ? ['claude-code'] : host);
  const report = await conformance(named ?? HOSTS, findProject(process.cwd()), {
    live,
    supervised: supervised ? brief : undefined,
    probeAll: named !== undefined,
    progress: tell,
  });
  if (json) printJson(report);
  else print(renderConformance(report, verbose));
  if (sarif !== undefined) writeReport(sarif, conformanceSarif(report));
  process.exitCode = EXIT_CODES[verdictOf(report)];
}

async function brief(instructions: string): Promise<void> {
  tell(instructions);
  if (!(await confirm('Start?', true))) throw new CountersignError('refused', 'Nothing was probed.');
}

function verdictOf({ overall, incomplete }: ConformanceReport): Verdict {
  if (overall === 'failed') return 'fail';
  return overall === 'not-configured' || incomplete ? 'incomplete' : 'pass';
}
