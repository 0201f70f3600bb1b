import path from 'node:path';
import type { Judgement } from '../../guard/judgement.js';
import { isWithin } from '../../platform/files.js';
import { Git } from '../../platform/git.js';
import type { Session } from '../session.js';
import { authorshipOf, filesWritten } from './index.js';
import { Journal, type Period, type Write } from './journal.js';
import { CLOCK_SLACK_MS, isCommitted, stampOf, type Stamp } from './stamps.js';

/** What a call may write, noted before it runs. A file that does not exist yet has a null stamp. */
export interface Authoring {
  before: Record<string, Stamp | null>;
  /** Those of them that it overwrites, with the loss of what they hold. */
  replaced: string[];
  /** It runs a program that may write files that the guard cannot name. */
  mayCreate: boolean;
  carried: Period['carried'];
  /** Before a formatter, the tracked files that had uncommitted edits. */
  edited: string[] | undefined;
  /** The files that someone else has changed since the agent last wrote them. */
  touched: string[];
}

const MAX_STAMPED_FILES = 200;
/** Each may cost a git process. */
const MAX_COPIES = 5;
/** Hooks take a moment to start after the tool has ended. */
const HOOK_DELAY_MS = 1000;
/** How many of the agent's latest writes are watched for a formatter's changes. */
const MAX_WATCHED_WRITES = 100;
/** What changes during a longer call may as well be a person's edit. */
const MAX_REWRITE_MS = 30_000;

export function planAuthoring(session: Session, judgement: Judgement): Authoring {
  const { losses, readOnly, formats } = judgement;
  const writes = [...judgement.writes.slice(0, MAX_STAMPED_FILES), ...harmlessCopies(session, judgement)];
  // If the call goes ahead, nothing is left of what a file that it overwrites held before.
  const lost = new Set(losses.flatMap((loss) => (loss.kind === 'file' ? loss.path : [])));
  const stamps = writes.flatMap((file) => {
    const stamp = stampOf(file);
    return stamp === undefined ? [] : [[file, stamp] as const];
  });
  const { to, toTracked, toAnywhere, unpacks } = judgement.carriage;
  const mayCreate = !readOnly && !toAnywhere && to.length <= MAX_STAMPED_FILES;
  const carried = mayCreate && (to.length > 0 || toTracked || unpacks) ? { to, toTracked, unpacks } : undefined;
  const mayRewrite = mayCreate && !carried;
  return {
    before: Object.fromEntries(stamps),
    replaced: writes.filter((file) => lost.has(file)),
    mayCreate,
    carried,
    edited: mayRewrite && formats ? editedFiles(session) : undefined,
    touched: mayRewrite ? changedSinceWritten(session).map(({ file }) => file) : [],
  };
}

/** `durationMs` leaves out the time for which the call waited for a person, who may have been editing. */
export function recordAuthoring(
  session: Session,
  plan: Authoring,
  startedAt: number,
  durationMs: number | undefined,
): void {
  const writes = Object.entries(plan.before).flatMap(([file, before]): Write | [] => {
    const after = stampOf(file);
    if (!after || after.blob === before?.blob) return [];
    return { file, before: plan.replaced.includes(file) ? null : before, after };
  });
  // A file's time has fractions of a millisecond.
  const to = Date.now() + 1;
  const from = Math.max(startedAt, to - (durationMs ?? Infinity) - HOOK_DELAY_MS);
  if (plan.mayCreate) new Journal(session, 'periods').add([{ from, to, carried: plan.carried }]);
  if (plan.mayCreate && !plan.carried && to - startedAt <= MAX_REWRITE_MS) {
    // A formatter or a generator that the agent ran has rewritten the agent's own work.
    const isRewrite = ({ file, after }: Write): boolean =>
      after.changed >= from - CLOCK_SLACK_MS && !plan.touched.includes(file) && !Object.hasOwn(plan.before, file);
    writes.push(...[...changedSinceWritten(session), ...newlyEdited(session, plan)].filter(isRewrite));
  }
  new Journal(session, 'writes').add(writes);
}

/** The new places of files that hold no uncommitted work of a person's, such as a backup made before an edit. */
function harmlessCopies(session: Session, { copies }: Judgement): string[] {
  const wroteByAgent = authorshipOf(session);
  return copies.slice(0, MAX_COPIES).flatMap(({ from, to }) => {
    const stamp = stampOf(from);
    if (stamp) return wroteByAgent(from) || isCommitted(from, stamp) ? to : [];
    const inside = filesWritten(session).filter((file) => isWithin(from, file));
    const own = inside.slice(0, MAX_WATCHED_WRITES).filter((file) => wroteByAgent(file));
    return own.map((file) => path.join(to, path.relative(from, file)));
  });
}

/** Undefined where git cannot say. */
function editedFiles({ project }: Session): string[] | undefined {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=no'];
  const { status, stdout } = project.inGit ? new Git(project.root).run(['status', ...flags]) : {};
  if (status !== 0) return undefined;
  const entries = String(stdout).split('\0').filter(Boolean);
  return entries.map((entry) => path.join(project.root, entry.slice('XY '.length)));
}

/** The files that were as committed before a formatter ran, and are not any more. */
function newlyEdited(session: Session, { edited }: Authoring): Write[] {
  if (!edited) return [];
  const earlier = new Set(edited);
  const files = (editedFiles(session) ?? []).filter((file) => !earlier.has(file));
  return files.slice(0, MAX_STAMPED_FILES).flatMap((file) => {
    const after = stampOf(file);
    return after ? { file, before: null, after } : [];
  });
}

/** How the files that the agent wrote lately have changed since. */
function changedSinceWritten(session: Session): Write[] {
  const writes = new Journal(session, 'writes').latest({ limit: MAX_WATCHED_WRITES });
  const latest = new Map(writes.reverse().map(({ file, after }) => [file, after]));
  return [...latest].flatMap(([file, before]) => {
    const after = stampOf(file, before);
    return after && after.blob !== before.blob ? { file, before, after } : [];
  });
}
