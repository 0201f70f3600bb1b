import { listed } from '../../core/text.js';
import { Git } from '../../platform/git.js';
import type { ScanTarget } from '../../secrets/scan.js';
import type { Bench } from '../bench.js';
import { proven, refuted, unproven, type Ruling } from '../checkers/ruling.js';
import { unseenPaths, type Work } from '../work.js';

/** Scans the work, with its commits. What a session found lying there, or pulled in, is not its doing. */
export async function scanWork({ project, policy, seen }: Bench): Promise<Ruling> {
  const { scanForSecrets } = await import('../../secrets/scan.js');
  const scan = await scanForSecrets(new Git(project.root), targetOf(seen), policy.sensitive);
  const isOwn = ownership(seen);
  const found = scan.findings.filter(isOwn).map(({ file, line, message }) => {
    return `${[file, line].filter(Boolean).join(':')} (${message})`;
  });
  const unread = scan.unread.filter(isOwn).map(({ file }) => file);
  if (found.length > 0) return refuted(`The secret scan found ${listed(found)}.`);
  if (unread.length > 0) return unproven(`The secret scan could not read ${listed(unread)}.`);
  return proven('The secret scan found nothing.');
}

function targetOf(work: Work | undefined): ScanTarget {
  if (!work) return { kind: 'tree' };
  const { start, git } = work;
  if (start.kind !== 'session') return { kind: 'since', revision: start.kind === 'revision' ? start.revision : 'HEAD' };
  const revision = start.snapshot.head && git.ask(['merge-base', start.snapshot.head, 'HEAD']);
  return revision ? { kind: 'since', revision } : { kind: 'tree' };
}

function ownership(work: Work | undefined): (place: { file?: string; commit?: string }) => boolean {
  if (work?.start.kind !== 'session') return () => true;
  const files = new Set([...work.changes.files.map((file) => file.path), ...unseenPaths(work)]);
  return ({ file = '', commit }) =>
    files.has(file) || (commit !== undefined && work.history.own.some(({ id }) => id.startsWith(commit)));
}
