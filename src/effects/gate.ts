import picomatch from 'picomatch';
import type { Rule } from '../core/finding.js';
import { listed } from '../core/text.js';
import { summarise, targetsIn, type Intent } from './proposal.js';
import { EFFECT_RULES as RULES, refusal, type Refusal } from './rules.js';

/** For each type of effect, globs of the targets that it may have. */
export type Allowlists = Readonly<Record<string, readonly string[]>>;

export const GATE_VERSION = 'countersign-gate-1';

const PAYMENT = 'payment.transfer';

/** These types must have an allowlist. For any other, the seal is enough unless there is one. */
const LISTED_TYPES = new Map<string, Rule>([
  ['email.send', RULES.mail],
  ['data.delete', RULES.deletion],
  ['deploy.release', RULES.release],
]);

/** Why the proposal may not go ahead under this seal, or undefined if it may. */
export function gate(sealed: Intent, proposed: Intent, allow: Allowlists): Refusal | undefined {
  return departure(sealed, proposed) ?? offList(proposed, allow);
}

export function departure(sealed: Intent, proposed: Intent): Refusal | undefined {
  const differs = (...fields: (keyof Intent)[]): boolean => fields.some((field) => sealed[field] !== proposed[field]);
  const type = sealed.effect_type;
  const contrast = `Proposed ${summarise(proposed)}, but the seal is for ${summarise(sealed)}.`;
  if (differs('effect_type', 'amount_minor', 'currency'))
    return refusal(type === PAYMENT ? RULES.amount : targetRule(type), contrast);
  if (differs('target')) return refusal(targetRule(type), contrast);
  if (!differs('terms')) return undefined;
  return refusal(
    LISTED_TYPES.get(type) ?? RULES.terms,
    `The content of ${summarise(proposed)} is not what was sealed.`,
  );
}

export function offList(intent: Intent, allow: Allowlists): Refusal | undefined {
  const type = intent.effect_type;
  const globs = allow[type];
  if (!globs) {
    const cure = `Add effects.allow."${type}" to the policy.`;
    return LISTED_TYPES.has(type) ? refusal(RULES.noEvidence, `There is no allowlist for ${type}. ${cure}`) : undefined;
  }
  const outside = targetsIn(intent).filter((target) => !globs.some((glob) => matches(glob, target, type)));
  if (outside.length === 0) return undefined;
  return refusal(targetRule(type), `The allowlist for ${type} does not have ${listed(outside)}.`);
}

function matches(glob: string, target: string, type: string): boolean {
  // `**` spans folders only as a whole part of a path, which it is not in `file:**`.
  const parted = (text: string): string => (glob.startsWith('file:') ? text.replace(/^file:/, 'file:/') : text);
  // With negation, one entry such as !x would allow everything else.
  return picomatch.isMatch(parted(target), parted(glob), { dot: true, nonegate: true, nocase: type === 'email.send' });
}

function targetRule(type: string): Rule {
  return type === PAYMENT ? RULES.payee : (LISTED_TYPES.get(type) ?? RULES.terms);
}
