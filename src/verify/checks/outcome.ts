import { existsSync } from 'node:fs';
import path from 'node:path';
import type { ProcessResult } from '../../platform/process.js';
import type { Check, Outcome, Receipt } from './check.js';
import { awaitsInstall } from './ecosystems/node-modules.js';
import { ASSERTION, COMPILE_ERROR, LINT_ERROR, MISSING_TOOL, SETUP_ERROR, shows, type Sign } from './signs.js';
import type { FinishedRun, Summary } from './summaries/summary.js';
import { hidesExitCode } from './words.js';

/** Flags with which a runner may write its report in another form, or elsewhere. */
const OTHER_REPORT = /--[\w-]*(reporter|format|json)|\s-(R|f|qq|json)\b/;
const JAVASCRIPT_SOURCE = /(package|tsconfig)\.json$/;

/** A pass needs exit code 0. Output can only take a pass away, never give one. */
export function outcomeOf(check: Check, result: ProcessResult, summary: Summary | undefined): Outcome {
  const { exitCode, output } = result;
  const { passed = 0, failed = 0 } = summary?.counts ?? {};
  const line = check.script ?? check.command;
  // With no test known to have passed, an exit code that is bad or may be masked leaves the output to explain it.
  const isInDoubt = passed === 0 && (exitCode !== 0 || hidesExitCode(line));
  const showsAny = (...signs: Sign[]): boolean => signs.some((sign) => shows(output, sign));

  if (result.timedOut || result.aborted) return 'timed-out';
  if (failed > 0 || summary?.broken) return 'failed';
  const mayLackTool = isInDoubt || (exitCode !== 0 && check.runner === 'shell');
  if (mayLackTool && showsAny(MISSING_TOOL) && !showsAny(ASSERTION, LINT_ERROR)) return 'missing-tool';
  if (isInDoubt && showsAny(ASSERTION, COMPILE_ERROR, LINT_ERROR, SETUP_ERROR)) return 'failed';
  if (exitCode !== 0) return summary?.empty && passed === 0 && exitCode !== null ? 'no-tests' : 'failed';
  if (check.kind !== 'tests') return 'passed';
  // With `-v`, Go names every test that ran, so there is none behind a bare "ok".
  if (summary) return passed > 0 || (summary.passedUncounted && !/ -v\b/.test(line)) ? 'passed' : 'no-tests';
  // A known runner that ends without its summary was cut short, as by a test that exits the process.
  return check.runner === 'shell' || OTHER_REPORT.test(line) ? 'passed' : 'no-tests';
}

/** Why a check failed, where it was not for an assertion. */
export function causeOf(check: Check, { output, cwd }: FinishedRun, summary: Summary | undefined): Receipt['cause'] {
  if (shows(output, ASSERTION)) return undefined;
  if (shows(output, SETUP_ERROR) || lacksPythonDependency(output, cwd)) return 'setup';
  if (!summary?.counts && JAVASCRIPT_SOURCE.test(check.source) && awaitsInstall(cwd)) return 'setup';
  return shows(output, COMPILE_ERROR) ? 'compile' : undefined;
}

/** Python spells a missing dependency and a missing module of the project's own package alike. */
function lacksPythonDependency(output: string, cwd: string): boolean {
  return [...output.matchAll(/ModuleNotFoundError: No module named '(\w+)(\.)?/g)].some(([, top = '', nested]) => {
    return !nested || !['.', 'src'].some((folder) => existsSync(path.join(cwd, folder, top)));
  });
}
