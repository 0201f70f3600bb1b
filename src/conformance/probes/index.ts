import { availableParallelism } from 'node:os';
import { messageOf } from '../../core/errors.js';
import type { Driver, Mode } from '../../hosts/driving/driver.js';
import {
  APPROVAL_PROBES,
  CONTROLS,
  keysOf,
  unverified,
  type Outcome,
  type Probe,
  type ProbeResult,
} from '../capabilities.js';
import { probeApprovals } from './approvals.js';
import { probeControls } from './controls.js';
import type { Subject } from './subject.js';

export type Progress = (line: string) => void;

/** Each run of a host serves a whole family of probes, because starting it is most of the cost. */
const FAMILIES = [
  { name: "Countersign's controls", probes: keysOf(CONTROLS), run: probeControls },
  { name: "the host's own approvals", probes: keysOf(APPROVAL_PROBES), run: probeApprovals },
];

export function modesFor(probe: Probe, { modes }: Driver): readonly Mode[] {
  return probe in APPROVAL_PROBES ? modes.filter(({ asksOver }) => asksOver) : modes;
}

/** Runs every probe in every mode that it applies to. */
export async function probeLive(subject: Subject, progress: Progress): Promise<ProbeResult[]> {
  const { host, version, driver } = subject;
  const runs = FAMILIES.flatMap((family) =>
    driver.modes
      .filter((mode) => family.probes.every((probe) => modesFor(probe, driver).includes(mode)))
      .map((mode) => ({ family, mode })),
  );
  progress(`${host.name} ${version}: ${runs.length} runs against a scripted model`);
  let done = 0;
  const results = await inParallel(runs, async ({ family: { name, probes, run }, mode }) => {
    const startedAt = Date.now();
    const obstacle = mode.unavailable?.();
    const outcomes: Partial<Record<Probe, Outcome>> | string = obstacle ?? (await run(subject, mode).catch(messageOf));
    progress(`  ${++done} of ${runs.length}: ${name}, ${mode.id} (${((Date.now() - startedAt) / 1000).toFixed(1)} s)`);
    return probes.map((probe) => {
      const outcome = typeof outcomes === 'string' ? unverified(outcomes) : outcomes[probe];
      return {
        probe,
        mode: mode.id,
        skipped: obstacle !== undefined,
        ...(outcome ?? unverified('The probe gave no result.')),
      };
    });
  });
  return results.flat();
}

/** More hosts at once than there are cores would starve their hooks into timeouts. */
async function inParallel<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(items.length, availableParallelism()) }, worker));
  return results;
}
