import { spawnSync, type ChildProcess } from 'node:child_process';
import { toolEnvironment } from './programs.js';

export function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

/** Ends a child that leads a process group, with everything that it started. */
export function killTree(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (process.platform === 'win32') {
    if (isRunning(child)) spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  for (const group of isRunning(child) ? groupsUnder(child.pid) : [child.pid]) {
    try {
      process.kill(-group, 'SIGKILL');
    } catch {
      // The group is already empty.
    }
  }
}

/** The leader's process group, and those that its descendants made, as test runners do for servers and browsers. */
function groupsUnder(leader: number): Set<number> {
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], {
    encoding: 'utf8',
    env: toolEnvironment(),
  });
  const processes = (listing.stdout ?? '').split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([leader]);
  const groups = new Set([leader]);
  // Iterating a set also visits what is added on the way.
  for (const member of family) {
    for (const [id, parent, group] of processes) {
      if (!id || !group || (parent !== member && group !== member)) continue;
      family.add(id);
      groups.add(group);
    }
  }
  return groups;
}
