import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import { builtInRules } from '../../guard/rules/index.js';
import { findOnPath } from '../../platform/launcher.js';
import { snapshotGit, takeSnapshot } from '../../platform/snapshot.js';
import { maskSecrets } from '../../secrets/mask.js';
import { lookInsideNested } from '../../verify/unseen.js';
import { policyOf, type Caller } from '../caller.js';
import { requiredText } from '../required-text.js';
import { ignoresCase, overlap, toGlobs } from './paths.js';
import { describeLease } from './scope.js';
import { dropOldLeases, listLeases, saveLease, statusOf, viewOf, withLeaseLock } from './store.js';
import type { Lease, LeaseView, Prohibition } from './store.js';

export interface OpenRequest {
  goal: string;
  /** As typed, in `cwd`. */
  allowedPaths: string[];
  forbid: string[];
  minutes: number;
  cwd: string;
}

/** "make no changes" starts with a program's name too. */
const PROSE = /\s(a|any|be|must|no|not|of|only|the|to)\s/i;

const MAX_MINUTES = 7 * 24 * 60;

/** Sets paths aside for one task, unless an open lease holds any of them. */
export function openLease(caller: Caller, request: OpenRequest): LeaseView & { message: string } {
  const lease = draft(caller, request);
  const { project } = caller;
  withLeaseLock(project, () => {
    dropOldLeases(project);
    refuseOverlap(lease, listLeases(project), ignoresCase(project.root));
    saveLease(project, lease);
  });
  caller.record({ type: 'lease', lease: lease.id, step: 'opened', detail: describeLease(lease) });
  const message = [
    `Opened ${lease.id}: ${describeLease(lease)}, for ${request.minutes} minutes.`,
    ...lease.forbid.map(({ kind, text }) =>
      kind === 'instruction'
        ? `Only told to the subagent, as it is no rule, path or command: ${text}`
        : `Forbidden ${kind}: ${text}`,
    ),
    "Put the id in the subagent's prompt.",
  ].join('\n');
  return { ...viewOf(lease), message };
}

function draft(caller: Caller, { goal, allowedPaths, forbid, minutes, cwd }: OpenRequest): Lease {
  const { project } = caller;
  if (!project.inGit)
    throw new CountersignError(
      'usage',
      `A lease is checked by its diff, and ${project.root} is not in a git repository.`,
    );
  if (!(minutes > 0 && minutes <= MAX_MINUTES))
    throw new CountersignError('usage', `--minutes takes a number above 0, up to ${MAX_MINUTES}.`);
  if (allowedPaths.length === 0) throw new CountersignError('usage', '--allowed-paths needs at least one path.');
  const now = Date.now();
  const git = snapshotGit(project);
  const snapshot = takeSnapshot(project, git);
  return {
    id: `lease-${randomBytes(5).toString('hex')}`,
    goal: maskSecrets(requiredText('--goal', goal)),
    allowedPaths: toGlobs(allowedPaths, cwd, project.root),
    forbid: forbid.flatMap((text) => prohibitionsOf(requiredText('--forbid', text), caller, cwd)),
    openedAt: new Date(now).toISOString(),
    expiresAt: new Date(now + minutes * 60_000).toISOString(),
    snapshot,
    editedInside: lookInsideNested(git, snapshot).edited,
    leftovers: [],
  };
}

function prohibitionsOf(text: string, caller: Caller, cwd: string): Prohibition[] {
  if ([...builtInRules(), ...policyOf(caller).rules].some(({ id }) => id === text)) return [{ kind: 'rule', text }];
  const [first = '', ...more] = text.split(/\s+/);
  const exists = text.length < 255 && existsSync(path.resolve(cwd, text));
  const family = /^[a-z]+\.(?=[a-z-]{5,}$)/.exec(text)?.[0];
  if (!exists && family && builtInRules().some(({ id }) => id.startsWith(family)))
    throw new CountersignError('usage', `There is no rule "${text}". \`countersign rules\` lists them.`);
  if (exists || (more.length === 0 && /[/*.]/.test(text)))
    return toGlobs([text], cwd, caller.project.root).map((glob) => ({ kind: 'path', text: glob }));
  return [{ kind: findOnPath(first) && !PROSE.test(text) ? 'command' : 'instruction', text: maskSecrets(text) }];
}

function refuseOverlap(lease: Lease, others: readonly Lease[], nocase: boolean): void {
  for (const other of others.filter((each) => statusOf(each) === 'open')) {
    const shared = lease.allowedPaths.find((glob) => other.allowedPaths.some((held) => overlap(glob, held, nocase)));
    if (shared === undefined) continue;
    const cure = 'Choose other paths, or close or revoke that lease first.';
    throw new CountersignError('refused', `${shared} overlaps ${other.id}, ${describeLease(other)}. ${cure}`);
  }
}
