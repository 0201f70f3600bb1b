import { finding, type Finding, type Rule } from '../core/finding.js';
import type { Verdict } from '../core/verdict.js';
import type { ClaimResult } from './engine.js';

const RULES: Record<Exclude<Verdict, 'pass'>, Rule> = {
  fail: {
    id: 'verify.claim-false',
    title: 'A claim is false',
    severity: 'high',
    reason: 'A check, or git, contradicts what was said about the work.',
    remedy: 'Repair the cause, or say plainly what does not work.',
  },
  suspect: {
    id: 'verify.fix-not-reproduced',
    title: 'A fix has no failing reproduction',
    severity: 'medium',
    reason: 'The reproduction passes without the fix too, so it says nothing about the bug.',
    remedy: 'Write a test that fails without the fix. If the bug cannot be reproduced, tell the person so.',
  },
  incomplete: {
    id: 'verify.claim-unproven',
    title: 'A claim is unproven',
    severity: 'low',
    reason: 'Nothing that could be run or read shows whether it is true.',
    remedy: 'Check it yourself, or supply what was missing.',
  },
};

export const VERIFY_RULES: readonly Rule[] = Object.values(RULES);

/** Undefined for a claim that passed. */
export function findingOf({ verdict, text, reason }: ClaimResult): Finding | undefined {
  return verdict === 'pass' ? undefined : finding(RULES[verdict], { message: `"${text}" ${reason}` });
}
