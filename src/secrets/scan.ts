import { CountersignError } from '../core/errors.js';
import type { Verdict } from '../core/verdict.js';
import type { Git } from '../platform/git.js';
import { mergeBase } from '../platform/merge-base.js';
import { workTreeOf } from '../platform/project.js';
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
import { contentsOf } from './contents.js';
import { plannedContents, type PlannedFile } from './planned.js';
import { credentialFindings, Inspector, pathMatcher, type SecretFinding } from './inspect.js';

export type ScanTarget =
  /** Every tracked or untracked file that is not ignored. It needs no repository. */
  | { kind: 'tree' }
  /** What a commit would add: the index, and what `stagings` put there first. */
  | { kind: 'commit'; stagings?: readonly Staging[] }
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
  const { changes, commits } = select(git, target);
  const isIgnored = pathMatcher(sensitive.ignore_paths);
  const inspector = new Inspector(git, sensitive);
  const found: SecretFinding[][] = [];
  const unread: SecretScan['unread'] = [];
  const contents =
    target.kind === 'planned'
      ? plannedContents(
          git,
          target.files.filter(({ file }) => !isIgnored(file)),
        )
      : contentsOf(
          git,
          changes.filter(({ file }) => !isIgnored(file)),
        );
  for (const [change, content] of contents) {
    if (content.unread) unread.push({ file: change.file, cause: content.unread });
    found.push(await inspector.inspect(change, content));
  }
  const scanned = found.length;
  for (const [commit, message] of messagesOf(git, commits)) {
    found.push(await credentialFindings({ file: 'COMMIT_EDITMSG', commit }, message));
  }
  const { findings, waived } = applyWaivers(distinct(found.flat()), sensitive.waivers);
  const verdict = findings.length > 0 ? 'fail' : unread.length > 0 ? 'incomplete' : 'pass';
  return { verdict, scanned, findings, waived, unread };
}

function select(git: Git, target: ScanTarget): { changes: Change[]; commits: string[] } {
  if (target.kind === 'planned') return { changes: [], commits: [] };
  const inGit = workTreeOf(git.folder) !== undefined;
  if (target.kind === 'tree') return { changes: inGit ? wholeTree(git) : wholeFolder(git.folder), commits: [] };
  if (!inGit)
    throw new CountersignError(
      'usage',
      `${git.folder} is not in a git repository, so it has no changes. Scan the whole folder.`,
    );
  if (target.kind === 'commit') return { changes: pendingChanges(git, target.stagings ?? []), commits: [] };
  if (target.kind === 'push') {
    const commits = commitsIn(git, target.revisions);
    return { changes: committedChanges(git, commits), commits };
  }
  const base = mergeBase(git, target.revision);
  const commits = base ? commitsIn(git, [`${base}..HEAD`]) : [];
  const inWorkTree = pendingChanges(git, [{ pathspecs: [], reach: 'untracked' }]);
  return { changes: [...inWorkTree, ...pendingChanges(git, []), ...committedChanges(git, commits)], commits };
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
