import { isCountersignError } from '../../core/errors.js';
import type { ClaimRecord } from '../../core/event.js';
import type { Project } from '../../platform/project.js';
import type { Policy } from '../../policy/schema.js';
import { nameOf } from '../../verify/checkers/runs.js';
import { discoverEveryCheck, filesOnDisk, type Check } from '../../verify/checks/index.js';
import { policyOf, type Caller } from '../caller.js';
import { listLeases, viewOf, type LeaseView } from '../leases/store.js';
import { repositoryState, type RepositoryState } from './repository.js';
import { lastTally, tallyInWords } from './tally.js';
import { describeBranch, describeHeld, describeUncommitted, describeUnfinished, describeUnproven } from './wording.js';

export interface Preflight {
  project: string;
  /** Null outside git. */
  repository: RepositoryState | null;
  checks: Pick<Check, 'kind' | 'command' | 'folder'>[];
  /** Why they could not be found. */
  checksProblem?: string;
  /** By type of change, for the types that need any. */
  requiredProofs: Record<string, string[]>;
  /** Those that are open or have expired. */
  leases: LeaseView[];
  lastSession: { session: string; summary: string } | null;
  /** What that session left unproven. */
  unproven: ClaimRecord[];
}

/** The state of a project, for whoever is about to work in it. It runs no check. */
export function preflight(caller: Caller): Preflight {
  const { project, session, run } = caller;
  const policy = policyOf(caller);
  const last = lastTally(project, run?.ledger ?? session?.key);
  return {
    project: project.root,
    repository: repositoryState(project) ?? null,
    ...checksIn(project, policy),
    requiredProofs: Object.fromEntries(Object.entries(policy.proofs).filter(([, names]) => names.length > 0)),
    leases: listLeases(project).flatMap((lease) => (lease.ended ? [] : viewOf(lease))),
    lastSession: last ? { session: last.session, summary: tallyInWords(last) } : null,
    unproven: last?.unproven ?? [],
  };
}

/** A manifest is often broken in an unfinished merge, which is when the rest of the report matters most. */
function checksIn({ root }: Project, policy: Policy): Pick<Preflight, 'checks' | 'checksProblem'> {
  try {
    const checks = discoverEveryCheck(filesOnDisk(root), policy);
    return { checks: checks.map(({ kind, command, folder }) => ({ kind, command, folder })) };
  } catch (error) {
    if (isCountersignError(error)) return { checks: [], checksProblem: error.message };
    throw error;
  }
}

/** The report in words. A row with no label continues the one above. */
export function preflightRows({
  repository,
  checks,
  checksProblem,
  requiredProofs,
  leases,
  lastSession,
  unproven,
}: Preflight): [label: string, value: string][] {
  const rows: Record<string, string[]> = {
    Branch: [repository ? describeBranch(repository) : 'none; this is not a git repository'],
    Uncommitted: repository ? [describeUncommitted(repository)] : [],
    Unfinished: repository?.unfinished ? [describeUnfinished(repository)] : [],
    Checks:
      checks.length > 0 ? checks.map((check) => `${check.kind}: ${nameOf(check)}`) : [checksProblem ?? 'none found'],
    Proofs: Object.entries(requiredProofs).map(([type, names]) => `${type}: ${names.join(', ')}`),
    Leases: leases.length > 0 ? leases.map(describeHeld) : ['none open'],
    'Last session': lastSession?.summary ? [lastSession.summary] : [],
    Unproven: unproven.map(describeUnproven),
  };
  return Object.entries(rows).flatMap(([label, values]) =>
    values.map((value, index): [string, string] => [index === 0 ? label : '', value]),
  );
}
