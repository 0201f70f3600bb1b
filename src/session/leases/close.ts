import path from 'node:path';
import type { LeaseEvent } from '../../core/event.js';
import { listed, oneLine } from '../../core/text.js';
import type { Verdict } from '../../core/verdict.js';
import type { Project } from '../../platform/project.js';
import { takeSnapshot } from '../../platform/snapshot.js';
import { maskSecrets } from '../../secrets/mask.js';
import { readMessage } from '../../verify/claims/index.js';
import type { VerifyReport } from '../../verify/engine.js';
import { Memory } from '../../verify/memory.js';
import { diffTrees, treeWith } from '../../verify/trees.js';
import { observeWork, startAt, unseenPaths, type Start, type Work } from '../../verify/work.js';
import { policyOf, type Caller } from '../caller.js';
import { requiredText } from '../required-text.js';
import { eventOf } from '../stop/inquiry.js';
import type { Terms } from '../stop/on-request.js';
import { isLinkedTree } from './paths.js';
import { describeLease, scopeOf } from './scope.js';
import { findOutstanding, listLeases, saveLease, statusOf, withLeaseLock } from './store.js';
import type { Lease, LeaseStatus } from './store.js';

export interface CloseRequest {
  leaseId: string;
  evidence: string;
}

export interface Closing {
  id: string;
  status: LeaseStatus;
  verdict: Verdict;
  message: string;
  /** Changed files that neither this lease nor another allows. */
  outside: string[];
  /** Of the evidence. It is not checked while `outside` holds any. */
  report?: VerifyReport;
}

/** Closes a lease if its changes stayed inside it, and every claim in its evidence is proven. */
export async function closeLease(caller: Caller, request: CloseRequest, terms: Terms): Promise<Closing> {
  const { project, session, run } = caller;
  const lease = findOutstanding(project, request.leaseId);
  const evidence = requiredText('--evidence', request.evidence);
  const keepOpen = (verdict: Verdict, why: string): Omit<Closing, 'outside'> => {
    caller.record(step(lease, 'kept-open', why));
    return { id: lease.id, status: statusOf(lease), verdict, message: `${lease.id} is not closed. ${why}` };
  };

  const work = observeWork(project, startAt(lease.snapshot));
  if (!work) return { ...keepOpen('incomplete', 'The git repository is gone.'), outside: [] };
  const { outside, start } = divide(work, lease, project);
  if (outside.length > 0) {
    const cure = "If that is this lease's work, undo it. If not, leave it: whoever opened the lease can revoke it.";
    return { ...keepOpen('fail', `Changed outside its paths: ${listed(outside, 10)}. ${cure}`), outside };
  }

  const { verifyClaims } = await import('../../verify/engine.js');
  const folder = (run ?? session)?.folder;
  const memory = folder === undefined ? undefined : new Memory(project, folder);
  const message = readMessage(evidence);
  const report = await verifyClaims({ project, policy: policyOf(caller), message, start, memory, ...terms });
  if (report.claims.length > 0) caller.record(eventOf(report));
  if (report.verdict !== 'pass') {
    update(project, lease.id, { leftovers: [...lease.leftovers, ...leftBehind(work, project)] });
    return { ...keepOpen(report.verdict, shortfallOf(report)), outside, report };
  }
  end(caller, lease, 'closed', oneLine(maskSecrets(evidence), 300));
  return { id: lease.id, status: 'closed', verdict: 'pass', message: `${lease.id} is closed.`, outside, report };
}

/** Frees a lease's paths without a check. The record says so. */
export function revokeLease(caller: Caller, id: string): Pick<Closing, 'id' | 'status' | 'message'> {
  const lease = findOutstanding(caller.project, id);
  end(caller, lease, 'revoked', describeLease(lease));
  return { id, status: 'revoked', message: `${id} is revoked. Its work is unchecked, and its paths are free.` };
}

/** Sorts the changes since the lease opened. Those of other leases join the baseline, so that they prove nothing here. */
function divide(work: Work, lease: Lease, project: Project): { outside: string[]; start: Start } {
  const isOwn = scopeOf(lease, project.root);
  const otherScopes = listLeases(project)
    .filter((other) => other.id !== lease.id && (other.ended?.at ?? other.expiresAt) > lease.openedAt)
    .map((other) => scopeOf(other, project.root));
  const isExcused = (file: string): boolean =>
    lease.leftovers.includes(file) ||
    otherScopes.some((covers) => covers(file)) ||
    isLinkedTree(path.resolve(project.root, file), project.root);

  const edits = diffTrees(work.git, work.baseline, work.now.tree).filter((edit) => !isOwn(edit.path));
  const unseen = unseenPaths(work).filter((file) => !isOwn(file) && !lease.editedInside.includes(file));
  const outside = [...edits.map((edit) => edit.path), ...unseen].filter((file) => !isExcused(file));
  const tree = treeWith(work.git, lease.snapshot.tree, new Map(edits.map((edit) => [edit.path, edit.to])));
  return { outside, start: startAt({ ...lease.snapshot, tree }) };
}

/** The files that have appeared while the checks ran. */
function leftBehind({ git, now }: Work, project: Project): string[] {
  const edits = diffTrees(git, now.tree, takeSnapshot(project, git).tree);
  return edits.filter(({ from }) => from === undefined).map((edit) => edit.path);
}

function shortfallOf({ claims, findings }: VerifyReport): string {
  if (claims.length === 0)
    return 'Its evidence makes no claim that can be checked, such as "I changed src/a.ts, and all tests pass".';
  const isProven = claims.every(({ verdict }) => verdict === 'pass');
  return isProven && findings.length > 0 ? 'Its work weakened tests.' : 'Its evidence is not proven.';
}

function end(caller: Caller, lease: Lease, as: 'closed' | 'revoked', detail: string): void {
  update(caller.project, lease.id, { ended: { as, at: new Date().toISOString() } });
  caller.record(step(lease, as, detail));
}

/** It may have been ended while its checks ran. */
function update(project: Project, id: string, changes: Partial<Lease>): void {
  withLeaseLock(project, () => saveLease(project, { ...findOutstanding(project, id), ...changes }));
}

function step({ id }: Lease, taken: LeaseEvent['step'], detail: string): LeaseEvent {
  return { type: 'lease', lease: id, step: taken, detail };
}
