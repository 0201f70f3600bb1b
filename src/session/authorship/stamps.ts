import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.js';
import { ifPresent } from '../../platform/files.js';
import { Git } from '../../platform/git.js';
import { workTreeOf } from '../../platform/project.js';

/** A file's content, as git would name it, and its times. */
export interface Stamp {
  blob: string;
  born: number;
  changed: number;
}

/** A file system's clock runs a little behind the system's. */
export const CLOCK_SLACK_MS = 50;

const MAX_STAMPED_BYTES = 5 * 2 ** 20;

/** Null for a file that does not exist, and undefined for one that cannot be stamped. A `known` stamp spares a read. */
export function stampOf(file: string, known?: Stamp): Stamp | null | undefined {
  return attempt(() => {
    const stats = ifPresent(() => lstatSync(file));
    if (!stats) return null;
    if (stats.mtimeMs === known?.changed) return known;
    if (!stats.isFile() || stats.size > MAX_STAMPED_BYTES) return undefined;
    const content = readFileSync(file);
    const blob = createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
    return { blob, born: stats.birthtimeMs, changed: stats.mtimeMs };
  });
}

/** When a file last got its name or its content. No program can set this time. */
export function placedAt(file: string): number {
  return lstatSync(file).ctimeMs;
}

export function isTracked(file: string): boolean {
  const root = workTreeOf(path.dirname(file));
  return root !== undefined && new Git(root).ask(['ls-files', '--', `:(literal)${path.relative(root, file)}`]) !== '';
}

/** Whether a branch has had this content at this path. */
export function isInHistory(file: string, { blob }: Stamp): boolean {
  const root = workTreeOf(path.dirname(file));
  if (root === undefined) return false;
  const query = ['log', '-1', '--format=%H', `--find-object=${blob}`, '--branches', '--remotes'];
  return Boolean(new Git(root).ask([...query, '--', `:(literal)${path.relative(root, file)}`]));
}

export function isCommitted(file: string, { blob }: Stamp): boolean {
  const root = workTreeOf(path.dirname(file));
  return (
    root !== undefined &&
    new Git(root).ask(['rev-parse', '--quiet', '--verify', `HEAD:${path.relative(root, file)}`]) === blob
  );
}
