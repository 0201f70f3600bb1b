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
  /** It runs a program that may create files that the guard cannot name. */
  mayCreate: boolean;
}

type Write = { file: string; before: Stamp | null; after: string };
type Period = { from: number; to: number };

const MAX_STAMPED_BYTES = 5 * 2 ** 20;
const MAX_STAMPED_FILES = 200;
/** Hooks take a moment to start after the tool has ended. */
const HOOK_DELAY_MS = 1000;
/** A file system's clock runs a little behind the system's. */
const CLOCK_SLACK_MS = 50;

/** The new files that these make may hold anybody's work. */
const CARRIERS = new Set('cp mv ln install rsync scp tar unzip git patch cat dd'.split(' '));

export function planAuthoring({ writes, readOnly, programs }: Judgement): Authoring {
  const stamps = writes.slice(0, MAX_STAMPED_FILES).flatMap((file) => {
    const stamp = stampOf(file);
    return stamp === undefined ? [] : [[file, stamp] as const];
  });
  return { before: Object.fromEntries(stamps), mayCreate: !readOnly && !programs.some((name) => CARRIERS.has(name)) };
}

/** `durationMs` leaves out the time for which the call waited for a person, who may have been editing. */
export function recordAuthoring(
  session: Session,
  plan: Authoring,
  startedAt: number,
  durationMs: number | undefined,
): void {
  const entries: (Write | Period)[] = Object.entries(plan.before).flatMap(([file, before]) => {
    const after = stampOf(file)?.blob;
    return after === undefined || after === before?.blob ? [] : { file, before, after };
  });
  const to = Date.now();
  if (plan.mayCreate) entries.push({ from: Math.max(startedAt, to - (durationMs ?? Infinity) - HOOK_DELAY_MS), to });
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
    for (const write of entriesIn<Write>(journal, `{"file":${JSON.stringify(file)},`).reverse()) {
      if (write.after !== stamp?.blob) break;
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
  return [
    ...new Set(
      entriesIn<Write>(readJournal(session), '{"file":')
        .map(({ file }) => file)
        .reverse(),
    ),
  ];
}

function readJournal(session: Session): Buffer {
  return ifPresent(() => readFileSync(journalFile(session))) ?? Buffer.alloc(0);
}

/** The entries that begin so. Only those are parsed, since the journal grows by a line with most calls. */
function entriesIn<Entry extends Write | Period>(journal: Buffer, beginning: string): Entry[] {
  const entries: Entry[] = [];
  for (let start = journal.indexOf(beginning); start >= 0; start = journal.indexOf(beginning, start + 1)) {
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

/** Null for a file that does not exist, and undefined for one that cannot be stamped. */
function stampOf(file: string): Stamp | null | undefined {
  try {
    const stats = ifPresent(() => lstatSync(file));
    if (!stats) return null;
    if (!stats.isFile() || stats.size > MAX_STAMPED_BYTES) return undefined;
    const content = readFileSync(file);
    const blob = createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
    return { blob, born: stats.birthtimeMs, changed: stats.mtimeMs };
  } catch {
    return undefined;
  }
}
