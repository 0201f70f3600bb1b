import { CountersignError } from '../core/errors.js';
import type { Host } from '../hosts/host.js';
import type { Project } from '../platform/project.js';
import { assess, overallOf, type HostReport } from './assess.js';
import { CAPABILITIES, keysOf, tableOf, type Capability, type ProbeResult, type Status } from './capabilities.js';
import { observe } from './observations.js';
import { modesFor, probeLive, type Progress } from './probes/index.js';
import { probeSupervised } from './probes/supervised.js';
import { survey, type Survey } from './survey.js';

export interface ConformanceOptions {
  live?: boolean;
  /** Called with the instructions for the person, before the host takes over the terminal. */
  supervised?: (instructions: string) => Promise<void>;
  /** Whether to probe hosts that have no hooks here too, with a fresh install. That also happens where none has any. */
  probeAll?: boolean;
  progress: Progress;
}

export interface ConformanceReport {
  overall: Status;
  /** A probe that was asked for, and that this machine allows, settled nothing. */
  incomplete: boolean;
  hosts: HostReport[];
}

/** Surveys each host, probes it if asked, records what was seen, and reports all that is known. */
export async function conformance(
  hosts: readonly Host[],
  project: Project,
  options: ConformanceOptions,
): Promise<ConformanceReport> {
  const surveys = await Promise.all(hosts.map((host) => survey(host, project)));
  const anyConfigured = surveys.some(({ files }) => files.length > 0);
  const reports: HostReport[] = [];
  let incomplete = false;
  for (const found of surveys) {
    const isWanted = options.probeAll || (anyConfigured ? found.files.length > 0 : found.binary !== undefined);
    const { results, settled } = isWanted ? await probe(found, options) : { results: [], settled: true };
    incomplete ||= !settled;
    reports.push(assess(found, observe(found, results), await found.host.driver?.()));
  }
  return { overall: overallOf(reports), incomplete, hosts: reports };
}

async function probe(
  found: Survey,
  { live, supervised, progress }: ConformanceOptions,
): Promise<{ results: ProbeResult[]; settled: boolean }> {
  const { host, binary, version } = found;
  const driver = live || supervised ? await host.driver?.() : undefined;
  if (!driver) return { results: [], settled: true };
  if (supervised && !binary) throw new CountersignError('usage', `\`${host.binary}\` is not on the PATH.`);
  // An observation that is bound to no version could never lapse.
  if (!binary || !version) {
    progress(
      `${host.name}: not probed, because \`${host.binary}\` ${binary ? 'gave no version' : 'is not on the PATH'}.`,
    );
    return { results: [], settled: false };
  }
  const subject = { ...found, binary, driver };
  const results = [
    ...(live ? await probeLive(subject, progress) : []),
    ...(supervised ? await probeSupervised(subject, supervised) : []),
  ];
  return { results, settled: results.every(({ status, skipped }) => status !== 'unverified' || skipped) };
}

/** For each capability, what can prove it: `files`, `ledger`, or the modes in which it is probed. */
export interface Coverage {
  id: string;
  name: string;
  capabilities: Record<Capability, string[]>;
}

export async function coverageOf(host: Host): Promise<Coverage> {
  const driver = await host.driver?.();
  const capabilities = tableOf(keysOf(CAPABILITIES), (capability) => {
    if (capability === 'skill_distribution' || capability === 'lifecycle_adapter') return ['files'];
    if (capability === 'activation') return ['ledger'];
    if (driver) return modesFor(capability, driver).map(({ id }) => id);
    return capability === 'runtime_invocation' ? ['ledger'] : [];
  });
  return { id: host.id, name: host.name, capabilities };
}
