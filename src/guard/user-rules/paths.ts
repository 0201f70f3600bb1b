import os from 'node:os';
import path from 'node:path';
import picomatch from 'picomatch';
import { isWithin } from '../../platform/files.js';

/** Whether `glob` names `file` or a folder that holds it. As in .gitignore, a bare name matches at any depth. */
export function covers(glob: string, file: string, root: string): boolean {
  const { base, rest } = anchored(glob, root);
  if (!isWithin(base, file)) return false;
  const relative = path.relative(base, file).replaceAll(path.sep, '/');
  if (rest === '' || rest === '**') return true;
  return relative !== '' && matcherFor(rest)(relative);
}

const matchers = new Map<string, picomatch.Matcher>();

function matcherFor(glob: string): picomatch.Matcher {
  const matcher = matchers.get(glob) ?? picomatch([glob, `${glob}/**`], { dot: true, flags: 's' });
  matchers.set(glob, matcher);
  return matcher;
}

/** Whether `folder` holds the place that `glob` names. A glob such as `*.csv` names no place. */
export function holds(folder: string, glob: string, root: string): boolean {
  const { base } = anchored(glob, root);
  return base !== root && isWithin(folder, base);
}

/** The fixed folder is split off first, so that brackets in the project's own path are not read as a glob. */
function anchored(glob: string, root: string): { base: string; rest: string } {
  const trimmed = glob.replace(/(?<=.)\/$/, '');
  const inHome = trimmed === '~' || trimmed.startsWith('~/');
  const anywhere = !inHome && !trimmed.includes('/') && trimmed !== '.';
  const { base, glob: rest } = picomatch.scan(inHome ? trimmed.slice(2) : anywhere ? `**/${trimmed}` : trimmed);
  return { base: path.resolve(inHome ? os.homedir() : root, base), rest };
}

export function absoluteGlob(glob: string, root: string): string {
  const { base, rest } = anchored(glob, root);
  return path.join(base, rest);
}
