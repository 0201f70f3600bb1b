import path from 'node:path';
import { snapshotGit } from '../../platform/snapshot.js';
import type { Session } from '../session.js';
import { Journal, type Period } from './journal.js';
import { CLOCK_SLACK_MS, isCommitted, stampOf } from './stamps.js';

/**
 * Tells whether all that is uncommitted in a file is the agent's own work from this session. That takes an unbroken
 * line of its writes, from a committed or absent file to the present content. Any doubt makes the file the person's.
 */
export function authorshipOf(session: Session): (file: string) => boolean {
  const writes = new Journal(session, 'writes');
  let periods: Period[] | undefined;
  let atStart: Set<string> | undefined;
  return (file) => {
    let stamp = stampOf(file);
    for (const write of writes.latest({ file })) {
      if (write.after.blob !== stamp?.blob) break;
      if (write.before === null || isCommitted(file, write.before)) return true;
      stamp = write.before;
    }
    // Most files are older than the session, and so than any of its calls.
    if (!stamp || stamp.born < Date.parse(session.startedAt) - CLOCK_SLACK_MS) return false;
    const { born, changed } = stamp;
    periods ??= new Journal(session, 'periods').latest();
    return (
      periods.some(({ from, to }) => from <= born && changed <= to && born <= changed) &&
      !(atStart ??= filesAtStart(session)).has(file)
    );
  };
}

/** The files that the agent is known to have written, the latest first. */
export function filesWritten(session: Session): string[] {
  return [...new Set(new Journal(session, 'writes').latest().map(({ file }) => file))];
}

/** A program that rewrites a file by replacing it makes that file look new. */
function filesAtStart({ project, baseline }: Session): Set<string> {
  if (!project.inGit) return new Set();
  const listing = snapshotGit(project).ask(['ls-tree', '-r', '-z', '--name-only', baseline?.tree ?? 'HEAD']) ?? '';
  return new Set([...listing.split('\0'), ...(baseline?.skipped ?? [])].map((file) => path.join(project.root, file)));
}
