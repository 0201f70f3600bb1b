import { createHash } from 'node:crypto';
import { appendFileSync, lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Judgement } from '../guard/judgement.js';
import { ifPresent } from '../platform/files.js';
import { Git } from '../platform/git.js';
import { workTreeOf } from '../platform/project.js';
import { snapshotGit } from '../platform/snapshot.js';
import type { Session } from './session.js';

/** A file's content, as git would name it, and its times. */
interface Stamp {
  blob: string;
  born: number;
  changed: number;
}

/** What a call may write, noted before it runs. A file that does not exist yet has a null stamp. */
export interface Authoring {
  before: Record<string, Stamp | null>;
  /** Those of them that it overwrites, with the loss of what they hold. */
  replaced: string[];
  /** It runs a program that may write files that the guard cannot name. */
  mayCreate: boolean;
  /** The files that someone else has changed since the agent last wrote them. */
  touched: string[];
}

type Write = { file: string; before: Stamp | null; after: Stamp };
type Period = { from: number; to: number };

const MAX_STAMPED_BYTES = 5 * 2 ** 20;
const MAX_STAMPED_FILES = 200;
/** Hooks take a moment to start after the tool has ended. */
const HOOK_DELAY_MS = 1000;
/** A file system's clock runs a little behind the system's. */
const CLOCK_SLACK_MS = 50;

/** How many of the agent's latest writes are watched for a formatter's changes. */
const MAX_WATCHED_WRITES = 100;
/** What changes during a longer call may as well be a person's edit. */
const MAX_REWRITE_MS = 30_000;

export function planAuthoring(session: Session, { writes, losses, readOnly, carriesFiles }: Judgement): Authoring {
  // If the call goes ahead, nothing is left of what a file that it overwrites held before.
  const lost = new Set(losses.flatMap((loss) => (loss.kind === 'file' ? loss.path : [])));
  const stamps = writes.slice(0, MAX_STAMPED_FILES).flatMap((file) => {
    const stamp = stampOf(file);
    return stamp === undefined ? [] : [[file, stamp] as const];
  });
  const mayCreate = !readOnly && !carriesFiles;
  const touched = mayCreate ? changedSinceWritten(session).map(({ file }) => file) : [];
  return { before: Object.fromEntries(stamps), replaced: writes.filter((file) => lost.has(file)), mayCreate, touched };
}

/** `durationMs` leaves out the time for which the call waited for a person, who may have been editing. */
export function recordAuthoring(
  session: Session,
  plan: Authoring,
  startedAt: number,
  durationMs: number | undefined,
): void {
  const entries: (Write | Period)[] = Object.entries(plan.before).flatMap(([file, before]) => {
    const after = stampOf(file);
    if (!after || after.blob === before?.blob) return [];
    return { file, before: plan.replaced.includes(file) ? null : before, after };
  });
  const to = Date.now();
  const from = Math.max(startedAt, to - (durationMs ?? Infinity) - HOOK_DELAY_MS);
  if (plan.mayCreate) entries.push({ from, to });
  if (plan.mayCreate && to - startedAt <= MAX_REWRITE_MS) {
    // A formatter or a generator that the agent ran has rewritten the agent's own work.
    const isRewrite = ({ file, after }: Write): boolean =>
      after.changed >= from - CLOCK_SLACK_MS && !plan.touched.includes(file) && !Object.hasOwn(plan.before, file);
    entries.push(...changedSinceWritten(session).filter(isRewrite));
  }
  // Each entry starts its own line, so that one cut short by a kill cannot spoil the next.
  const lines = entries.map((entry) => `\n${JSON.stringify(entry)}`).join('');
  if (lines) appendFileSync(journalFile(session), lines, { mode: 0o600 });
}

/**
 * Tells whether all that is uncommitted in a file is the agent's own work from this session. That takes an unbroken
 * line of its writes, from a committed or absent file to the present content. Any doubt makes the file the person's.
 */
export function authorshipOf(session: Session): (file: string) => boolean {
  let journal: Buffer | undefined;
  let periods: Period[] | undefined;
  let atStart: Set<string> | undefined;
  return (file) => {
    journal ??= readJournal(session);
    if (journal.length === 0) return false;
    let stamp = stampOf(file);
    for (const write of entriesIn<Write>(journal, `{"file":${JSON.stringify(file)},`)) {
      if (write.after.blob !== stamp?.blob) break;
      if (write.before === null || isCommitted(file, write.before.blob)) return true;
      stamp = write.before;
    }
    // Most files are older than the session, and so than any of its calls.
    if (!stamp || stamp.born < Date.parse(session.startedAt) - CLOCK_SLACK_MS) return false;
    const { born, changed } = stamp;
    periods ??= entriesIn<Period>(journal, '{"from":');
    return (
      periods.some(({ from, to }) => from <= born && changed <= to && born <= changed) &&
      !(atStart ??= filesAtStart(session)).has(file)
    );
  };
}

/** The files that the agent is known to have written, the latest first. */
export function filesWritten(session: Session): string[] {
  return [...new Set(entriesIn<Write>(readJournal(session), '{"file":').map(({ file }) => file))];
}

/** How the files that the agent wrote lately have changed since. */
function changedSinceWritten(session: Session): Write[] {
  const writes = entriesIn<Write>(readJournal(session), '{"file":', MAX_WATCHED_WRITES);
  const latest = new Map(writes.reverse().map(({ file, after }) => [file, after]));
  return [...latest].flatMap(([file, before]) => {
    const after = stampOf(file, before);
    return after && after.blob !== before.blob ? { file, before, after } : [];
  });
}

function readJournal(session: Session): Buffer {
  return ifPresent(() => readFileSync(journalFile(session))) ?? Buffer.alloc(0);
}

/** The entries that begin so, the latest first. Only those are parsed, since most calls add a line to the journal. */
function entriesIn<Entry extends Write | Period>(
  journal: Buffer,
  beginning: string,
  limit: number = Infinity,
): Entry[] {
  const entries: Entry[] = [];
  let start = journal.lastIndexOf(beginning);
  for (; start > 0 && entries.length < limit; start = journal.lastIndexOf(beginning, start - 1)) {
    const end = journal.indexOf('\n', start);
    const entry = parseEntry(journal.toString('utf8', start, end < 0 ? undefined : end));
    if (entry) entries.push(entry as Entry);
  }
  return entries;
}

function parseEntry(line: string): Write | Period | undefined {
  try {
    return JSON.parse(line) as Write | Period;
  } catch {
    return undefined;
  }
}

function isCommitted(file: string, blob: string): boolean {
  const root = workTreeOf(path.dirname(file));
  return (
    root !== undefined &&
    new Git(root).ask(['rev-parse', '--quiet', '--verify', `HEAD:${path.relative(root, file)}`]) === blob
  );
}

/** A program that rewrites a file by replacing it makes that file look new. */
function filesAtStart({ project, baseline }: Session): Set<string> {
  if (!project.inGit) return new Set();
  const listing = snapshotGit(project).ask(['ls-tree', '-r', '-z', '--name-only', baseline?.tree ?? 'HEAD']) ?? '';
  return new Set([...listing.split('\0'), ...(baseline?.skipped ?? [])].map((file) => path.join(project.root, file)));
}

function journalFile(session: Session): string {
  return path.join(session.folder, 'authored.jsonl');
}

/** Null for a file that does not exist, and undefined for one that cannot be stamped. A `known` stamp spares a read. */
function stampOf(file: string, known?: Stamp): Stamp | null | undefined {
  try {
    const stats = ifPresent(() => lstatSync(file));
    if (!stats) return null;
    if (stats.mtimeMs === known?.changed) return known;
    if (!stats.isFile() || stats.size > MAX_STAMPED_BYTES) return undefined;
    const content = readFileSync(file);
    const blob = createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
    return { blob, born: stats.birthtimeMs, changed: stats.mtimeMs };
  } catch {
    return undefined;
  }
}
