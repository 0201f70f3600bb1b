import path from 'node:path';
import { readStored, writeStored } from '../platform/stored.js';
import type { ProbeResult } from './capabilities.js';
import { changedAt, type Survey } from './survey.js';

/** What has been seen of one version of a host under one configuration. It says nothing of any other. */
export interface Observations {
  hostVersion: string | null;
  digest: string;
  /** Only a hook that fired after this, in epoch milliseconds, ran under that version and configuration. */
  since: number;
  /** When they were last seen to be in force. */
  seenAt: number;
  results: (ProbeResult & { at: string })[];
  /** Why earlier results were dropped. */
  lapsed?: string;
}

const VERSION = 1;

export function evidenceFile({ project, host }: Survey, suffix: string): string {
  return path.join(project.state, 'conformance', `${host.id}${suffix}`);
}

/** Adds `results`, in place of earlier ones for the same modes, to the observations that still apply. */
export function observe(found: Survey, results: readonly ProbeResult[]): Observations {
  const file = evidenceFile(found, '.json');
  const earlier = stillValid(found, readStored<Observations>(file, VERSION));
  const at = new Date().toISOString();
  const kept = earlier.results.filter((old) => !results.some(({ mode }) => mode === old.mode));
  const observations = {
    ...earlier,
    seenAt: Date.now(),
    results: [...kept, ...results.map((one) => ({ ...one, at }))],
  };
  if (found.files.length > 0 || observations.results.length > 0) writeStored(file, VERSION, observations);
  return observations;
}

function stillValid(found: Survey, stored: Observations | undefined): Observations {
  const hostVersion = found.version ?? null;
  if (stored?.hostVersion === hostVersion && stored.digest === found.digest) return stored;
  const fresh = { hostVersion, digest: found.digest, since: changedAt(found), seenAt: Date.now(), results: [] };
  if (!stored) return fresh;
  const what = stored.digest === found.digest ? "The host's version" : 'The configuration';
  return {
    ...fresh,
    // A change that no file's time shows, as behind a version manager's shim, may have come at any moment until now.
    since: fresh.since > stored.seenAt ? fresh.since : Date.now(),
    lapsed: stored.results.length > 0 ? `${what} has changed since the last probe.` : stored.lapsed,
  };
}
