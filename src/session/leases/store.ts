import { rmSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import { compareTimes, oneLine } from '../../core/text.js';
import { listFolder } from '../../platform/files.js';
import { withLock } from '../../platform/lock.js';
import type { Project } from '../../platform/project.js';
import type { Snapshot } from '../../platform/snapshot.js';
import { readStored, writeStored } from '../../platform/stored.js';
import { isExpired } from '../expiry.js';
import { leaseIdsIn } from './names.js';

/** One `--forbid`. The guard enforces every kind but `instruction`, which the subagent is only told. */
export interface Prohibition {
  kind: 'rule' | 'path' | 'command' | 'instruction';
  text: string;
}

export interface Lease {
  id: string;
  goal: string;
  allowedPaths: string[];
  forbid: Prohibition[];
  openedAt: string;
  expiresAt: string;
  /** The work tree when it opened. */
  snapshot: Snapshot;
  /** The uncommitted files of submodules at that time, which a snapshot does not show. */
  editedInside: string[];
  /** Files that checks left behind in an attempt to close it. */
  leftovers: string[];
  ended?: { as: 'closed' | 'revoked'; at: string };
}

export type LeaseStatus = 'open' | 'expired' | 'closed' | 'revoked';

/** A lease as it is shown. */
export type LeaseView = Omit<Lease, 'snapshot' | 'editedInside' | 'leftovers' | 'ended'> & { status: LeaseStatus };

const VERSION = 1;

function leasesFolder(project: Project): string {
  return path.join(project.state, 'leases');
}

function leaseFile(project: Project, id: string): string {
  return path.join(leasesFolder(project), `${id}.json`);
}

export function statusOf({ ended, expiresAt }: Lease): LeaseStatus {
  return ended?.as ?? (Date.now() < Date.parse(expiresAt) ? 'open' : 'expired');
}

export function viewOf(lease: Lease): LeaseView {
  const { id, goal, allowedPaths, forbid, openedAt, expiresAt } = lease;
  return { id, status: statusOf(lease), goal, allowedPaths, forbid, openedAt, expiresAt };
}

export function readLease(project: Project, id: string): Lease | undefined {
  return leaseIdsIn(id)[0] === id ? readStored<Lease>(leaseFile(project, id), VERSION) : undefined;
}

/** A lease that has been neither closed nor revoked. */
export function findOutstanding(project: Project, id: string): Lease {
  const lease = readLease(project, id);
  if (lease?.ended) throw new CountersignError('usage', `${id} is already ${lease.ended.as}.`);
  if (lease) return lease;
  const message = `${project.root} has no lease "${oneLine(id, 80)}". \`countersign lease list\` shows its leases.`;
  throw new CountersignError('usage', message);
}

/** Oldest first. */
export function listLeases(project: Project): Lease[] {
  return listFolder(leasesFolder(project))
    .flatMap((name) => readLease(project, path.basename(name, '.json')) ?? [])
    .sort((a, b) => compareTimes(a.openedAt, b.openedAt));
}

export function saveLease(project: Project, lease: Lease): void {
  writeStored(leaseFile(project, lease.id), VERSION, lease);
}

/** The ledger keeps their history. */
export function dropOldLeases(project: Project): void {
  for (const { id, openedAt } of listLeases(project))
    if (isExpired(openedAt)) rmSync(leaseFile(project, id), { force: true });
}

export function withLeaseLock<T>(project: Project, work: () => T): T {
  return withLock(path.join(project.state, 'leases-lock'), work);
}
