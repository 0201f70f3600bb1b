import path from 'node:path';
import { finding, type Finding, type Rule } from '../../core/finding.js';
import { isWithin, realLocation } from '../../platform/files.js';
import type { ChainReport, ChainStatus } from './check.js';

/** One rule for each way in which `chain check` can fail. */
export const CHAIN_RULES: Record<Exclude<ChainStatus, 'pass'>, Rule> = {
  invalid: {
    id: 'chain.invalid',
    title: 'A chain is invalid or untrusted',
    severity: 'critical',
    reason: 'Without its shape, a trusted signature and any required seal, anyone could have written it.',
    remedy: 'Use the file as its producer wrote it, and give the check the keys that you trust.',
  },
  denied: {
    id: 'chain.denied',
    title: 'An action was refused',
    severity: 'high',
    reason: 'The agent proposed something that the gate denied, or could not decide on.',
    remedy: 'Find out why it was proposed. `countersign chain approve` keeps it as a regression case.',
  },
  unwitnessed: {
    id: 'chain.unwitnessed',
    title: 'An effect is not shown to have happened as sealed',
    severity: 'high',
    reason: "Only a witness's reading of the outside system shows what was done.",
    remedy: 'Run `countersign effect witness ID`. If it still does not match, look at the outside system yourself.',
  },
  regression: {
    id: 'chain.regression',
    title: 'An approved case no longer holds',
    severity: 'high',
    reason: 'A person approved the case so that this failure would not come back.',
    remedy: 'Undo the change to the agent or the policy, or have a person remove the case from the golden file.',
  },
};

/** What failed, with each file named from `root` where it lies under it, as code scanning expects. */
export function chainFindings({ chains, cases }: ChainReport, root: string, golden: string = ''): Finding[] {
  const fromRoot = (file: string): string => {
    const real = realLocation(path.resolve(file));
    return isWithin(root, real) ? path.relative(root, real).replaceAll(path.sep, '/') : real;
  };
  const ofChains = chains.flatMap(({ status, reason, file }) =>
    status === 'pass' ? [] : finding(CHAIN_RULES[status], { message: reason, file: fromRoot(file) }),
  );
  const ofCases = cases
    .filter(({ status }) => status === 'lost')
    .map(({ id, reasons }) =>
      finding(CHAIN_RULES.regression, { message: `Case ${id} is lost. ${reasons.join(' ')}`, file: fromRoot(golden) }),
    );
  return [...ofChains, ...ofCases];
}
