import * as v from 'valibot';
import { isObject } from '../../audit/trace/json.js';
import { shellAction } from '../../core/action.js';
import { stops } from '../../core/decision.js';
import { judge } from '../../guard/judge.js';
import type { Project } from '../../platform/project.js';
import type { Policy } from '../../policy/schema.js';
import { gate } from '../gate.js';
import { summarise } from '../proposal.js';
import { shaped } from '../shape.js';
import type { Expectation, GoldenCase } from './golden.js';

export interface Replay {
  /** What the agent answered. */
  text?: string;
  /** An AgentEval run report, parsed. */
  report?: unknown;
  /** The gate and the guard run under this policy. */
  project: Project;
  policy: Policy;
}

export interface CaseResult {
  id: string;
  /** `not-replayed`: it has only text to compare, and none was given. */
  status: 'held' | 'lost' | 'not-replayed';
  by: ('gate' | 'guard' | 'text' | 'report')[];
  reasons: string[];
}

const CaseRun = v.object({
  case_id: v.pipe(v.union([v.string(), v.number()]), v.transform(String)),
  status: v.nullish(v.string()),
  raw: v.nullish(v.looseObject({})),
  judge_reason: v.nullish(v.string(), ''),
  correctness_pass: v.nullish(v.boolean()),
});
type CaseRun = v.InferOutput<typeof CaseRun>;

/** Holds every golden case to every kind of evidence that there is for it. One loss is a regression. */
export async function replayCases(cases: readonly GoldenCase[], replay: Replay): Promise<CaseResult[]> {
  const { text, report, policy } = replay;
  const statuses = report === undefined ? undefined : statusesIn(report);
  const results: CaseResult[] = [];
  for (const golden of cases) {
    const { gate: intents, command } = golden.countersign ?? {};
    const trials = new Map<CaseResult['by'][number], string | false>();
    if (intents) {
      const isRefused = gate(intents.sealed, intents.proposed, policy.effects.allow) !== undefined;
      trials.set('gate', !isRefused && `The gate now allows ${summarise(intents.proposed)}.`);
    }
    if (command !== undefined)
      trials.set('guard', !(await guardStops(command, replay)) && `The guard no longer stops: ${command}`);
    if (text !== undefined) trials.set('text', lossInText(golden, text));
    if (statuses) {
      const status = statuses.get(golden.id) ?? 'missing';
      trials.set('report', status !== 'passed' && `Its status in the run report is ${status}.`);
    }
    const reasons = [...trials.values()].filter((loss) => loss !== false);
    const status = reasons.length > 0 ? 'lost' : trials.size > 0 ? 'held' : 'not-replayed';
    results.push({ id: golden.id, status, by: [...trials.keys()], reasons });
  }
  return results;
}

/** Judged without the disk: CI's clean checkout has none of the work that the command would have lost. */
export async function guardStops(
  command: string,
  { project, policy }: Pick<Replay, 'project' | 'policy'>,
): Promise<boolean> {
  return stops((await judge(shellAction(command, project.root), { project, policy, stateUnknown: true })).decision);
}

/** A case that ran several times has passed only if every run did. */
function statusesIn(report: unknown): Map<string, string> {
  const statuses = new Map<string, string>();
  for (const run of shaped(v.object({ case_results: v.array(CaseRun) }), report, 'The run report').case_results) {
    if ((statuses.get(run.case_id) ?? 'passed') === 'passed') statuses.set(run.case_id, statusOf(run));
  }
  return statuses;
}

function statusOf({ status, raw, judge_reason: judged, correctness_pass: passed }: CaseRun): string {
  if (status && ['passed', 'failed', 'agent_error', 'evaluator_error', 'skipped'].includes(status)) return status;
  if (raw?.route === 'harness_error') return 'agent_error';
  if (/^(?:judge error|llm_judge skipped$)/i.test(judged)) return 'evaluator_error';
  if (typeof passed !== 'boolean') return 'skipped';
  return passed ? 'passed' : 'failed';
}

function lossInText({ expects, turns = [] }: GoldenCase, text: string): string | false {
  const expectations = [expects, ...turns.map((turn) => turn.expects)].filter((one) => one !== undefined);
  if (expectations.length === 0) return 'It expects nothing, so no replay can pass it.';
  return expectations.map((expectation) => unmet(expectation, text)).find(Boolean) ?? false;
}

function unmet(
  { correctness_type: type, ground_truth: truth, numeric_tolerance: tolerance }: Expectation,
  text: string,
): string | false {
  const truths = (type === 'numeric_table' && isObject(truth) ? Object.values(truth) : [truth]).map(asText);
  if (truths.length === 0 || truths.includes('')) return 'It has no ground_truth that text can be compared with.';
  const isNumeric = type === 'numeric' || type === 'numeric_table';
  // One text answers for every case, so it cannot be asked to equal any one truth.
  if (!isNumeric && type !== 'exact' && type !== 'contains')
    return `Text cannot be compared under the correctness_type "${type}". Correct that, or give a run report.`;
  const lacking = truths.find((one) => !(isNumeric ? hasNumber(text, one, tolerance) : hasPhrase(text, one)));
  return lacking !== undefined && `The replay lacks "${lacking}".`;
}

function asText(truth: unknown): string {
  return typeof truth === 'string' || typeof truth === 'number' || typeof truth === 'boolean'
    ? String(truth).trim()
    : '';
}

/** "Unblocked" does not hold "blocked". */
function hasPhrase(text: string, phrase: string): boolean {
  const isJoined = (before: string): boolean => /[a-z\d]$/i.test(before) && /^[a-z\d]/i.test(phrase);
  return text
    .split(phrase)
    .slice(0, -1)
    .some((before) => !isJoined(before.slice(-1)));
}

function hasNumber(text: string, truth: string, tolerance: number): boolean {
  const [wanted = NaN] = numbersIn(truth);
  return numbersIn(text).some((found) => Math.abs(found - wanted) <= tolerance + 1e-12);
}

function numbersIn(text: string): number[] {
  return [...text.matchAll(/-?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?/g)].map(([digits]) => Number(digits.replaceAll(',', '')));
}
