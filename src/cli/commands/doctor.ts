import type { Command } from 'commander';
import { diagnose, type Diagnosis } from '../../conformance/doctor.js';
import { printable } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { findProject } from '../../platform/project.js';
import { paint, paintOutcome } from '../../report/style.js';
import { examples, JSON_OPTION, print, printJson, whileShowing } from '../output.js';

export function define(command: Command): void {
  command
    .description('Check whether Countersign protects you here, right now')
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign doctor'))
    .action(async ({ json }: { json?: boolean }) => {
      const checks = await whileShowing('Checking the install', () => diagnose(findProject(process.cwd())));
      const healthy = checks.every(({ status }) => status !== 'fault');
      if (json) printJson({ healthy, checks });
      else
        print(
          ...checks.map((check) => renderDiagnosis(check, Math.max(...checks.map(({ topic }) => topic.length)) + 2)),
        );
      process.exitCode = EXIT_CODES[healthy ? 'pass' : 'fail'];
    });
}

function renderDiagnosis({ topic, status, message }: Diagnosis, width: number): string {
  const tone = ({ ok: 'pass', warning: 'incomplete', fault: 'fail' } as const)[status];
  return `${paintOutcome(tone, status.padEnd(8))}${paint('bold', topic.padEnd(width))}${printable(message)}`;
}
