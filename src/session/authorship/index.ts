import path from 'node:path';
import { isWithin } from '../../platform/files.js';
import { Git } from '../../platform/git.js';
import { snapshotGit } from '../../platform/snapshot.js';
import type { Session } from '../session.js';
import { Journal, type Period, type Write } from './journal.js';
import { CLOCK_SLACK_MS, isCommitted, isInHistory, isTracked, placedAt, stampOf, type Stamp } from './stamps.js';

/**
 * Tells whether all that is uncommitted in a file is the agent's own work from this session. That takes an unbroken
 * line of its writes up to the present content, from a committed or absent file, from one that its calls made, or from
 * the `backup` that is being put back. Any doubt makes the file the person's.
 */
export function authorshipOf(session: Session): (file: string, backup?: string) => boolean {
  const authorship = new Authorship(session);
  return (file, backup) => authorship.isAgents(file, backup);
}

/** The files that the agent is known to have written, the latest first. */
export function filesWritten(session: Session): string[] {
  return [...new Set(new Journal(session, 'writes').latest().map(({ file }) => file))];
}

/** Each record is read when it is first needed. */
class Authorship {
  readonly #session: Session;
  readonly #writes: Journal<'writes'>;
  #allWrites: Write[] | undefined;
  #periods: Period[] | undefined;
  #atStart: Set<string> | undefined;
  #committed: string | undefined;

  constructor(session: Session) {
    this.#session = session;
    this.#writes = new Journal(session, 'writes');
  }

  isAgents(file: string, backup: string | undefined): boolean {
    const stamp = stampOf(file);
    if (!stamp) return false;
    const kept = backup === undefined ? undefined : stampOf(backup)?.blob;
    return (
      this.#wasWritten(file, stamp, this.#writes.latest({ file }), kept) ||
      this.#isSpareCopy(file, stamp) ||
      this.#isOldVersion(file, stamp)
    );
  }

  #wasWritten(file: string, present: Stamp, writes: readonly Write[], kept?: string): boolean {
    let stamp = present;
    for (const { before, after } of writes) {
      if (after.blob !== stamp.blob) break;
      if (before === null || before.blob === kept || isCommitted(file, before)) return true;
      stamp = before;
    }
    return this.#wasCreated(file, stamp);
  }

  /** By a program of which the guard cannot say what it writes. */
  #wasCreated(file: string, { born, changed }: Stamp): boolean {
    const period = this.#periodAround(born, Math.max(born, changed));
    // A copy that keeps an older time has older content.
    if (!period || (changed < born && !period.carried?.unpacks)) return false;
    if (this.#existedAtStart(file)) return false;
    const { to = [], toTracked } = period.carried ?? {};
    return !to.some((place) => isWithin(place, file)) && !(toTracked && isTracked(file));
  }

  #existedAtStart(file: string): boolean {
    return (this.#atStart ??= filesAtStart(this.#session)).has(file);
  }

  /** One of the agent's calls left it there, as `sed -i.bak` does, and its content is committed or the agent's. */
  #isSpareCopy(file: string, { blob }: Stamp): boolean {
    const placed = placedAt(file);
    if (!this.#periodAround(placed, placed) || this.#existedAtStart(file)) return false;
    const { project } = this.#session;
    this.#committed ??= (project.inGit && new Git(project.root).ask(['ls-tree', '-r', 'HEAD'])) || '';
    const writes = (this.#allWrites ??= this.#writes.latest());
    const isAgentsContent = writes.some((write, index) => {
      if (write.after.blob !== blob || write.file === file) return false;
      const upToIt = writes.slice(index).filter((earlier) => earlier.file === write.file);
      return this.#wasWritten(write.file, write.after, upToIt);
    });
    return (isAgentsContent || this.#committed.includes(` ${blob}\t`)) && !isTracked(file);
  }

  /** As after `git checkout HEAD~1 -- file`. */
  #isOldVersion(file: string, stamp: Stamp): boolean {
    const wasCheckedOut = this.#periodAround(stamp.changed, stamp.changed)?.carried?.toTracked === true;
    return wasCheckedOut && !isCommitted(file, stamp) && isInHistory(file, stamp);
  }

  #periodAround(first: number, last: number): Period | undefined {
    // Most files are older than the session, and so than any of its calls.
    if (first < Date.parse(this.#session.startedAt) - CLOCK_SLACK_MS) return undefined;
    this.#periods ??= new Journal(this.#session, 'periods').latest();
    // A period ends on a whole millisecond, and a file time may be finer.
    return this.#periods.find(({ from, to }) => from <= first && Math.floor(last) <= to);
  }
}

/** A program that rewrites a file by replacing it makes that file look new. */
function filesAtStart({ project, baseline }: Session): Set<string> {
  if (!project.inGit) return new Set();
  const listing = snapshotGit(project).ask(['ls-tree', '-r', '-z', '--name-only', baseline?.tree ?? 'HEAD']) ?? '';
  return new Set([...listing.split('\0'), ...(baseline?.skipped ?? [])].map((file) => path.join(project.root, file)));
}
