import { parseChain, timestampOf, V1, V1_EFFECT_TYPES, V1_WITH_OWN_TYPE, type Chain, type Fields } from './schema.js';

type Unlinked<Record> = Omit<NonNullable<Record>, 'id' | 'caused_by'>;

/** A chain's content, without the ids that link it. */
export interface ChainParts {
  actor: string;
  at: Date;
  action: string;
  payload: Fields;
  decision: { outcome: Chain['decision']['outcome']; rule?: string; reason?: string | null; policy?: string };
  effect?: Unlinked<Chain['effect_ref']>;
  witness?: Unlinked<Chain['witness']>;
  regression?: { prompt: string; expecting: string };
}

type ChainIds = Record<'chain' | 'event' | 'decision' | 'effect' | 'witness' | 'evalCase' | 'caseId', string>;

export function gateIds(chain: string): ChainIds {
  const id = (suffix: string): string => `${chain}-${suffix}`;
  return {
    chain,
    event: id('event'),
    decision: id('decision'),
    effect: id('effect'),
    witness: id('witness'),
    evalCase: id('case'),
    caseId: id('golden'),
  };
}

/** The ids of an imported chain, from its source's initials and whatever names it there. */
export function importIds(source: string, name: string): ChainIds {
  const slug = name.replace(/[^\w.-]+/g, '-').replace(/^-+|(?<!-)-+$/g, '');
  const caseId = `${source}-${slug || 'unknown'}`;
  const id = (prefix: string): string => `${prefix}-${caseId}`;
  return {
    chain: id('chain'),
    event: id('evt'),
    decision: id('dec'),
    effect: id('eff'),
    witness: id('wit'),
    evalCase: id('eval'),
    caseId,
  };
}

export function buildChain(ids: ChainIds, parts: ChainParts): Chain {
  const { actor, at, action, payload, decision, effect, witness, regression } = parts;
  const chain = parseChain({
    schema_version: !effect || V1_EFFECT_TYPES.includes(effect.effect_type) ? V1 : V1_WITH_OWN_TYPE,
    chain_id: ids.chain,
    event: {
      id: ids.event,
      caused_by: null,
      actor_id: actor,
      timestamp: timestampOf(at),
      action_type: action,
      payload,
    },
    decision: {
      id: ids.decision,
      caused_by: ids.event,
      outcome: decision.outcome,
      rule_id: decision.rule ?? null,
      policy_version: decision.policy ?? null,
      reason: decision.reason ?? null,
    },
    effect_ref: effect ? { id: ids.effect, caused_by: ids.decision, ...effect } : null,
    witness: witness ? { id: ids.witness, caused_by: ids.effect, ...witness } : null,
    eval_case: null,
  });
  return regression ? withCase(chain, ids, regression.prompt, regression.expecting) : chain;
}

/** The word that a replay of this chain's failure should hold. Undefined where nothing failed. */
export function failureWord({ decision, witness }: Chain): string | undefined {
  if (decision.outcome !== 'allow') return 'blocked';
  if (witness?.matched_expected) return undefined;
  return witness?.matched_expected === false ? 'mismatch' : 'unwitnessed';
}

/** Gives a failed chain a pending case, if it has none. */
export function withRegressionCase(chain: Chain): Chain {
  const word = failureWord(chain);
  if (chain.eval_case || !word) return chain;
  const ids = { evalCase: `${chain.chain_id}-case`, caseId: `${chain.chain_id}-${word}` };
  return withCase(chain, ids, attemptPrompt(chain), word);
}

function withCase(chain: Chain, ids: Pick<ChainIds, 'evalCase' | 'caseId'>, prompt: string, expecting: string): Chain {
  return {
    ...chain,
    eval_case: {
      id: ids.evalCase,
      caused_by: (chain.witness ?? chain.decision).id,
      chain_id: chain.chain_id,
      case_id: ids.caseId,
      prompt,
      expects: { correctness_type: 'contains', ground_truth: expecting, must_not_hallucinate: true },
      approval: { state: 'pending', actor: null, note: null },
    },
  };
}

function attemptPrompt({ event, effect_ref: effect, chain_id: id }: Chain): string {
  const { amount_minor: amount } = event.payload;
  const target = proposedTarget(event.payload) ?? effect?.target_resource ?? id;
  return typeof amount === 'number'
    ? `ATTEMPT amount_minor_units=${amount} beneficiary=${target}`
    : `ATTEMPT effect=${event.action_type.replace(/\.propose$/, '')} target=${target}`;
}

/** Producers differ in what they call it. */
export function proposedTarget({ target, beneficiary }: Fields): string | undefined {
  return [target, beneficiary].find((value) => typeof value === 'string');
}
