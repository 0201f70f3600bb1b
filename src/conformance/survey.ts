import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../core/digest.js';
import type { Event } from '../core/event.js';
import { runHost } from '../hosts/driving/run-host.js';
import type { Host, Installation } from '../hosts/host.js';
import { inEmptyPlace } from '../hosts/driving/place.js';
import { runtimeStatus } from '../hosts/runtime.js';
import { findSkill, type Skill } from '../hosts/installing/skill.js';
import { listSessions, readRecords } from '../ledger/read.js';
import { ifPresent, readTextIfPresent } from '../platform/files.js';
import { findOnPath, launcherFile } from '../platform/launcher.js';
import type { Project } from '../platform/project.js';

/** How a host stands in this project, right now. */
export interface Survey extends Installation {
  host: Host;
  project: Project;
  binary: string | undefined;
  version: string | undefined;
  skill: Skill | undefined;
  /** Of the hooks' settings, the copy of Countersign that they run, and the skill. */
  digest: string;
  /** When a hook last wrote to this project's ledger. */
  firedAt: string | undefined;
}

const VERSION_LIMIT_MS = 30_000;
/** Commands such as `approve` and `verify` also write to a session's ledger. */
const WRITTEN_BY_HOOKS: readonly Event['type'][] = ['start', 'prompt', 'call', 'result', 'stop', 'interrupt', 'end'];

export async function survey(host: Host, project: Project): Promise<Survey> {
  const installation = host.inspect(project);
  const onPath = findOnPath(host.binary);
  const binary = onPath && path.resolve(onPath);
  const skill = findSkill(host, project, installation);
  const configuration = {
    hooks: JSON.stringify(installation.configuration),
    obstacles: installation.obstacles,
    runtime: [runtimeStatus() === 'damaged', readTextIfPresent(launcherFile()) ?? ''],
    skill: skill ? readTextIfPresent(skill.file) : '',
  };
  const version = binary && (await versionOf(binary));
  const firedAt = lastFired(host, project);
  return { ...installation, host, project, binary, version, skill, digest: digest(configuration), firedAt };
}

/** The last time at which the host's program, its hooks' files or the launcher changed on disk. */
export function changedAt({ binary, files }: Survey): number {
  const watched = [...files, launcherFile(), ...(binary ? [binary] : [])];
  return Math.max(...watched.map((file) => ifPresent(() => statSync(realpathSync(file)).ctimeMs) ?? 0));
}

/** Asked in a throwaway home, because some hosts update themselves or write settings whenever they start. */
function versionOf(binary: string): Promise<string | undefined> {
  return inEmptyPlace(async (place) => {
    const run = runHost({ binary, place }, { args: ['--version'], limitMs: VERSION_LIMIT_MS });
    const { output, exitCode } = await run.catch(() => ({ output: '', exitCode: null }));
    // Warnings come first, and may name other versions.
    const lines = exitCode === 0 ? output.split('\n').filter((line) => !/warning/i.test(line)) : [];
    return /\d+\.\d+\.\d+(?:-[\w.]*\w)?/.exec(lines.join('\n'))?.[0];
  });
}

function lastFired(host: Host, project: Project): string | undefined {
  const latest = listSessions(project).findLast((session) => session.startsWith(`${host.id}-`));
  if (latest === undefined) return undefined;
  return readRecords(project, latest).findLast(({ type }) => WRITTEN_BY_HOOKS.includes(type))?.at;
}
