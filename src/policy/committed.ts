import { CountersignError } from '../core/errors.js';
import { Git } from '../platform/git.js';
import { checkInputSize, decodeExactly } from '../platform/input.js';
import type { Project } from '../platform/project.js';
import { userPolicyFile } from '../platform/state.js';
import { MAX_POLICY_MEGABYTES } from './file.js';
import { layered, parseLayer, POLICY_FILE, readLayer, writtenPolicy } from './load.js';
import type { Policy } from './schema.js';

/** The policy as `revision` has it, so that a branch is not judged by rules of its own making. With none, as written. */
export function policyFrom(project: Project, revision: string | undefined): Policy {
  if (revision === undefined) return writtenPolicy(project);
  const source = `${revision}:${POLICY_FILE}`;
  const bytes = committedFile(new Git(project.root), revision, POLICY_FILE) ?? Buffer.alloc(0);
  checkInputSize(source, bytes.length, MAX_POLICY_MEGABYTES);
  return layered(readLayer(userPolicyFile()), parseLayer(decodeExactly(bytes, source), source));
}

/** Undefined where the revision has no such file. A symbolic link is followed inside that revision, and never out of it. */
export function committedFile(git: Git, revision: string, file: string): Buffer | undefined {
  const commit = git.commitOf(revision);
  if (!commit)
    throw new CountersignError(
      'bad-input',
      `${revision} is not a commit in this repository. Fetch it first; with actions/checkout, set \`fetch-depth: 0\`.`,
    );
  const found = git.text(['cat-file', '--batch-check', '--follow-symlinks'], { input: `${commit}:${file}\n` });
  const [object = '', type] = found.split(' ');
  if (type === 'blob') return git.bytes(['cat-file', 'blob', object]);
  if (git.text(['ls-tree', '--full-tree', commit, '--', file]) === '') return undefined;
  throw new CountersignError(
    'bad-input',
    `${file} in ${revision} is not a file of that commit. Commit the file itself.`,
  );
}
