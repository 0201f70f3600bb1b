import { indent, printable, shorten } from '../../src/core/text.js';
import { EXIT_CODES, type Verdict } from '../../src/core/verdict.js';
import type { Run } from './job.js';

export interface Result {
  name: string;
  /** Absent for a check that had nothing to look at. */
  verdict?: Verdict;
  /** Its verdict is shown, and does not fail the job. */
  isAdvisory?: boolean;
  /** May hold anything that the pull request's author wrote. */
  output: string;
}

const LABELS: Record<Verdict, string> = {
  pass: '✅ pass',
  fail: '❌ fail',
  suspect: '⚠️ suspect',
  incomplete: '❔ incomplete',
};

/** GitHub drops a summary of more than 1 MiB. The log has the whole output. */
const MAX_OUTPUT = 20_000;

/** Standard error holds only progress, unless the command could not do its work. */
export function resultOf(name: string, { status, stdout, stderr }: Run): Result {
  const verdicts: Verdict[] = ['pass', 'incomplete', 'suspect'];
  return { name, verdict: verdicts.find((one) => EXIT_CODES[one] === status) ?? 'fail', output: stdout || stderr };
}

export function summaryOf(verdict: Verdict, base: string, results: readonly Result[]): string {
  const sections = results.flatMap((result) => [
    `### ${result.name}: ${result.verdict ? LABELS[result.verdict] : 'not run'}${result.isAdvisory ? ', which does not fail the job' : ''}`,
    // An indented block has no closing mark for the text to imitate.
    indent(shorten(printable(result.output).trim(), MAX_OUTPUT), '    '),
  ]);
  const lead = `Judged by the policy, keys and golden cases of ${base}.`;
  return `${[`## Countersign: ${LABELS[verdict]}`, lead, ...sections].join('\n\n')}\n`;
}
