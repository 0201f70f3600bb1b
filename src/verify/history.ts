import type { Git } from '../platform/git.js';
import type { Snapshot } from '../platform/snapshot.js';

export interface Commit {
  id: string;
  parents: string[];
}

/** How HEAD got from the session's start to the present, as this work tree's reflog tells it. */
export interface History {
  /** Whether any commit was made here, on whatever branch. */
  committed: boolean;
  /** The commits under HEAD that were made here, also in their rebased forms. Children come before parents. */
  own: Commit[];
  /** Whether a pull, merge, rebase, reset or branch switch brought in work that was made elsewhere or earlier. */
  arrivals: boolean;
}

interface Move {
  commit: string;
  identity: string;
  action: string;
  second: number;
}

/** What a rebase or a cherry-pick keeps of a commit: its author, its time and its subject. */
const IDENTITY = '%ae %at %s';
const MAKES_COMMIT = /^(commit|revert|am)\b|^[^:]*\((reword|squash|fixup)\):/;
const MAX_MOVES = 5000;

export function historySince(git: Git, start: Snapshot, head: string | null): History {
  if (head === null) return { committed: false, own: [], arrivals: false };
  const moves = movesSince(git, start);
  const madeHere = new Set(moves.filter(({ action }) => MAKES_COMMIT.test(action)).map(({ identity }) => identity));
  const gained = head === start.head ? [] : commitsBetween(git, start.head, head);
  // Without a reflog, nothing shows that a commit came from elsewhere.
  const own = moves.length === 0 ? gained : gained.filter(({ identity }) => madeHere.has(identity));
  const switched = moves.some(({ action, commit }) => action.startsWith('checkout:') && commit !== start.head);
  return {
    committed: madeHere.size > 0 || own.length > 0,
    own,
    arrivals: head !== start.head && (switched || own.length < gained.length),
  };
}

/** Newest first. */
function movesSince(git: Git, start: Snapshot): Move[] {
  const format = `--format=%H%x00${IDENTITY}%x00%gs%x00%gd`;
  const log = git.ask(['log', '--walk-reflogs', `--max-count=${MAX_MOVES}`, '--date=unix', format, 'HEAD', '--']);
  const moves = lines(log).map(([commit = '', identity = '', action = '', selector = '']) => ({
    commit,
    identity,
    action,
    second: Number(/\d+/.exec(selector)?.[0]),
  }));
  // A reflog counts whole seconds. Within the first one, the move that led to the start marks the boundary.
  const startSecond = Math.floor(Date.parse(start.takenAt) / 1000);
  const boundary = moves.findIndex(
    ({ second, commit }) => second < startSecond || (second === startSecond && commit === start.head),
  );
  return boundary < 0 ? moves : moves.slice(0, boundary);
}

function commitsBetween(git: Git, from: string | null, to: string): (Commit & { identity: string })[] {
  const range = from === null ? [to] : [to, `^${from}`];
  const log = git.text(['log', '--topo-order', `--format=%H%x00%P%x00${IDENTITY}`, ...range, '--']);
  return lines(log).map(([id = '', parents = '', identity = '']) => ({
    id,
    parents: parents.split(' ').filter(Boolean),
    identity,
  }));
}

function lines(log: string | undefined): string[][] {
  return log ? log.split('\n').map((line) => line.split('\0')) : [];
}
