import { CountersignError } from '../core/errors.js';
import type { Verdict } from '../core/verdict.js';
import type { Git } from '../platform/git.js';
import { mergeBase } from '../platform/merge-base.js';
import { workTreeOf } from '../platform/project.js';
import { pathMatcher } from '../policy/globs.js';
import type { Sensitive } from '../policy/sensitive-schema.js';
import {
  committedChanges,
  commitsIn,
  pendingChanges,
  wholeFolder,
  wholeTree,
  type Change,
  type Staging,
} from './changes.js';
import { contentsOf, type Content } from './contents.js';
import { plannedContents, type PlannedFile } from './planned.js';
import { credentialFindings, Inspector, type SecretFinding } from './inspect.js';

export type ScanTarget =
  /** Every tracked or untracked file that is not ignored. It needs no repository. */
  | { kind: 'tree' }
  /** What a commit would add: the index, what `stagings` put there first, and its message. */
  | { kind: 'commit'; stagings?: readonly Staging[]; message?: string }
  /** Files that are yet to be written, and then committed. */
  | { kind: 'planned'; files: readonly PlannedFile[] }
  /** What a push would send: every commit that `git rev-list` gives for these, such as `main --not --remotes`. */
  | { kind: 'push'; revisions: readonly string[] }
  /** Every commit since the merge-base with `revision`, the index and the work tree. */
  | { kind: 'since'; revision: string };

export interface SecretScan {
  /** `incomplete` when nothing was found but something could not be read. */
  verdict: Verdict;
  /** How many versions of files were scanned. */
  scanned: number;
  findings: SecretFinding[];
  waived: (SecretFinding & { reason: string })[];
  unread: { file: string; cause: string }[];
}

/** `git` runs at the top of the work tree, and its deadline bounds the scan. Nothing in the result holds a secret. */
export async function scanForSecrets(git: Git, target: ScanTarget, sensitive: Sensitive): Promise<SecretScan> {
  const isIgnored = pathMatcher(sensitive.ignore_paths);
  const { contents, commits } = select(git, target, ({ file }) => !isIgnored(file));
  const inspector = new Inspector(git, sensitive);
  const found: SecretFinding[][] = [];
  const unread: SecretScan['unread'] = [];
  for (const [change, content] of contents) {
    if (content.unread) unread.push({ file: change.file, cause: content.unread });
    found.push(await inspector.inspect(change, content));
  }
  const scanned = found.length;
  const pending = target.kind === 'commit' && target.message ? [[undefined, target.message] as const] : [];
  for (const [commit, message] of [...pending, ...messagesOf(git, commits)]) {
    found.push(await credentialFindings({ file: 'COMMIT_EDITMSG', commit }, message));
  }
  const { findings, waived } = applyWaivers(distinct(found.flat()), sensitive.waivers);
  const verdict = findings.length > 0 ? 'fail' : unread.length > 0 ? 'incomplete' : 'pass';
  return { verdict, scanned, findings, waived, unread };
}

/** The versions of files to scan, and the commits whose messages are scanned too. */
function select(
  git: Git,
  target: ScanTarget,
  isWanted: (version: { file: string }) => boolean,
): { contents: Iterable<[Change, Content]>; commits: string[] } {
  if (target.kind === 'planned') return { contents: plannedContents(git, target.files.filter(isWanted)), commits: [] };
  const inGit = workTreeOf(git.folder) !== undefined;
  if (!inGit && target.kind !== 'tree')
    throw new CountersignError(
      'usage',
      `${git.folder} is not in a git repository, so it has no changes. Scan the whole folder.`,
    );
  const commits = commitsOf(git, target);
  const uncommitted = inGit ? uncommittedIn(git, target) : wholeFolder(git.folder);
  return { contents: contentsOf(git, [...uncommitted, ...committedChanges(git, commits)].filter(isWanted)), commits };
}

function commitsOf(git: Git, target: ScanTarget): string[] {
  if (target.kind === 'push') return commitsIn(git, target.revisions);
  const base = target.kind === 'since' && mergeBase(git, target.revision);
  return base ? commitsIn(git, [`${base}..HEAD`]) : [];
}

function uncommittedIn(git: Git, target: ScanTarget): Change[] {
  switch (target.kind) {
    case 'tree':
      return wholeTree(git);
    case 'commit':
      return pendingChanges(git, target.stagings ?? []);
    case 'since':
      return [...pendingChanges(git, [{ pathspecs: [], reach: 'untracked' }]), ...pendingChanges(git, [])];
    default:
      return [];
  }
}

function messagesOf(git: Git, commits: readonly string[]): [commit: string, message: string][] {
  if (commits.length === 0) return [];
  const entries = git.fields(['log', '--stdin', '--no-walk', '-z', '--format=%H %B'], {
    input: `${commits.join('\n')}\n`,
  });
  return entries.map((entry) => [entry.slice(0, entry.indexOf(' ')), entry]);
}

/** A secret that is both staged and in the work tree, or twice in one file, is one finding. */
function distinct(findings: readonly SecretFinding[]): SecretFinding[] {
  const first = new Map<string, SecretFinding>();
  for (const found of findings) if (!first.has(found.fingerprint)) first.set(found.fingerprint, found);
  return [...first.values()];
}

function applyWaivers(
  found: readonly SecretFinding[],
  waivers: Sensitive['waivers'],
): Pick<SecretScan, 'findings' | 'waived'> {
  const reasons = new Map(waivers.map(({ fingerprint, reason }) => [fingerprint, reason]));
  return {
    findings: found.filter(({ fingerprint }) => !reasons.has(fingerprint)),
    waived: found.flatMap((finding) => {
      const reason = reasons.get(finding.fingerprint);
      return reason === undefined ? [] : { ...finding, reason };
    }),
  };
}
