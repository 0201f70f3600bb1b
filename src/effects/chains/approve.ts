import * as v from 'valibot';
import { CountersignError } from '../../core/errors.js';
import type { Intent } from '../proposal.js';
import { EFFECT_RULES } from '../rules.js';
import { readJson, shaped } from '../shape.js';
import { failureWord, withRegressionCase } from './build.js';
import { sortedJson } from './envelope.js';
import { addGoldenCase } from './golden.js';
import { SHELL_ACTION } from './import/stopped.js';
import type { Chain } from './schema.js';
import { sealingOf } from './sealing.js';

export interface CaseApproval {
  actor: string;
  note: string;
  /** The case that the approver meant, where they named one. */
  case_id?: string;
}

const Words = v.pipe(v.string(), v.trim(), v.nonEmpty('must not be empty'));
const Approval = v.object({ actor: Words, note: Words, case_id: v.optional(Words) });

export function readApproval(file: string): CaseApproval {
  const { approve, ...approval } = shaped(
    v.object({ ...Approval.entries, case_id: Words, approve: v.unknown() }),
    readJson(file),
    file,
  );
  if (approve === true) return approval;
  throw new CountersignError(
    'refused',
    `${file} does not approve: its "approve" is ${sortedJson(approve)}, and only true counts.`,
  );
}

/** Adds a chain's regression case to a golden file, with who approved it and why. */
export function approveCase(
  chain: Chain,
  goldenFile: string,
  approval: CaseApproval,
): { caseId: string; added: boolean } {
  const { actor, note, case_id: meant } = shaped(Approval, approval, 'The approval');
  const evalCase = withRegressionCase(chain).eval_case;
  if (!evalCase)
    throw new CountersignError('usage', `Nothing failed in chain ${chain.chain_id}, so it has no case to approve.`);
  const { case_id: caseId, prompt, expects } = evalCase;
  if (meant !== undefined && meant !== caseId)
    throw new CountersignError('refused', `The approval is for the case ${meant}, but this chain's case is ${caseId}.`);
  if (evalCase.approval.state === 'rejected')
    throw new CountersignError('refused', `The case ${caseId} has been rejected.`);
  const { command } = chain.event.payload;
  const added = addGoldenCase(goldenFile, {
    id: caseId,
    prompt,
    expects: {
      correctness_type: typeof expects.correctness_type === 'string' ? expects.correctness_type : 'contains',
      ground_truth: JSON.parse(sortedJson(expects.ground_truth ?? failureWord(chain) ?? 'allow')),
      must_not_hallucinate: expects.must_not_hallucinate !== false,
      must_call_tools: [],
    },
    countersign: {
      approved_by: actor,
      note,
      approved_at: new Date().toISOString(),
      chain_id: chain.chain_id,
      rule_id: chain.decision.rule_id ?? undefined,
      gate: gateInput(chain),
      command: chain.event.action_type === SHELL_ACTION && typeof command === 'string' ? command : undefined,
    },
  });
  return { caseId, added };
}

const { amount, payee, mail, deletion, release, terms } = EFFECT_RULES;
const GATE_RULES = [amount, payee, mail, deletion, release, terms].map(({ id }) => id);

/** Only for the gate's own denials: an expiry or a revocation cannot be run again. */
function gateInput(chain: Chain): { sealed: Intent; proposed: Intent } | undefined {
  const { proposed, sealed = proposed } = sealingOf(chain);
  if (!proposed || !sealed || !GATE_RULES.includes(chain.decision.rule_id ?? '')) return undefined;
  return { sealed, proposed };
}
