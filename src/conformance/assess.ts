import type { Driver } from '../hosts/driving/driver.js';
import { RUNTIME_FAULTS, runtimeStatus } from '../hosts/runtime.js';
import { localTime } from '../report/time.js';
import {
  APPROVAL_PROBES,
  CONTROLS,
  failed,
  keysOf,
  notConfigured,
  proven,
  tableOf,
  unsupported,
  unverified,
  type Capability,
  type Outcome,
  type Probe,
  type Status,
} from './capabilities.js';
import type { Observations } from './observations.js';
import { modesFor } from './probes/index.js';
import type { Survey } from './survey.js';

export interface Assessed extends Outcome {
  /** For a capability that was probed: its outcome in each mode. */
  modes?: Record<string, Outcome & { at: string }>;
}

export interface HostReport {
  id: string;
  name: string;
  version: string | null;
  configured: boolean;
  /** The configuration's digest. */
  digest: string;
  files: string[];
  capabilities: Record<Capability, Assessed>;
}

/** Files prove the first two capabilities. The rest need an observation of this version and configuration. */
export function assess(found: Survey, seen: Observations, driver: Driver | undefined): HostReport {
  const { host, version, digest, files } = found;
  const firing = firingHere(found, seen);
  const probed = tableOf([...keysOf(CONTROLS), ...keysOf(APPROVAL_PROBES)], (probe) => {
    const everyday = probe === 'runtime_invocation' && firing.status === 'proven' ? firing : undefined;
    return acrossModes(probe, seen) ?? everyday ?? unprobed(probe, found, seen, driver);
  });
  const capabilities = {
    skill_distribution: skillDistribution(found),
    lifecycle_adapter: lifecycleAdapter(found),
    activation: activation(found, firing),
    ...probed,
  };
  const configured = files.length > 0;
  return { id: host.id, name: host.name, version: version ?? null, configured, digest, files, capabilities };
}

export function overallOf(hosts: readonly HostReport[]): Status {
  const outcomes = (among: readonly HostReport[]): Outcome[] =>
    among
      .flatMap(({ capabilities }) => Object.values(capabilities))
      .flatMap((outcome) => [outcome, ...Object.values(outcome.modes ?? {})]);
  if (outcomes(hosts).some(({ status }) => status === 'failed')) return 'failed';
  const configured = outcomes(hosts.filter((host) => host.configured));
  if (configured.length === 0) return 'not-configured';
  return configured.every(({ status }) => status === 'proven' || status === 'unsupported') ? 'proven' : 'unverified';
}

function notInstalled({ host }: Survey): Outcome {
  return notConfigured(`Not installed. Run: countersign init --host ${host.id}`);
}

function skillDistribution(found: Survey): Outcome {
  const { skill, files } = found;
  if (files.length === 0 || !skill) return notInstalled(found);
  if (skill.status === 'current') return proven(`${skill.file} is this version's skill.`);
  if (skill.status === 'theirs') return unverified(`${skill.file} is your own, so Countersign leaves it alone.`);
  return failed(`${skill.file} differs from this version's skill. Run: countersign init`);
}

function lifecycleAdapter(found: Survey): Outcome {
  const { files, faults } = found;
  if (files.length === 0) return notConfigured([notInstalled(found).evidence, ...faults].join('\n'));
  const runtimeFault = found.plugin ? undefined : RUNTIME_FAULTS[runtimeStatus()];
  const all = runtimeFault ? [...faults, runtimeFault] : faults;
  return all.length > 0 ? failed(all.join('\n')) : proven(`Every hook is in ${files.join(', ')}.`);
}

function activation(found: Survey, firing: Outcome): Outcome {
  if (found.files.length === 0) return notInstalled(found);
  return found.obstacles.length > 0 ? failed(found.obstacles.join('\n')) : firing;
}

function firingHere({ host, files, firedAt }: Survey, { since }: Observations): Outcome {
  if (files.length > 0 && firedAt !== undefined && Date.parse(firedAt) > since)
    return proven(
      `A hook wrote to this project's ledger at ${localTime(firedAt)}, under this version and configuration.`,
    );
  return unverified(
    `No hook has fired here under this version and configuration. Start ${host.name}, then look again.`,
  );
}

/** The worst outcome among the modes that ran, short of a known weakness. The evidence names every mode. */
function acrossModes(probe: Probe, seen: Observations): Assessed | undefined {
  const results = seen.results.filter((result) => result.probe === probe);
  const order: Status[] = ['failed', 'unverified', 'proven', 'unsupported'];
  const ran = order.flatMap((status) => results.filter((result) => result.status === status && !result.skipped));
  const leading = ran[0] ?? results[0];
  if (!leading) return undefined;
  const modesByEvidence = new Map<string, string[]>();
  for (const { status, evidence, mode } of results) {
    const text = status === leading.status ? evidence : `${status}. ${evidence}`;
    modesByEvidence.set(text, [...(modesByEvidence.get(text) ?? []), mode]);
  }
  return {
    status: leading.status,
    evidence: Array.from(modesByEvidence, ([text, modes]) => `${modes.join(', ')}: ${text}`).join('\n'),
    cause: leading.cause,
    modes: Object.fromEntries(
      results.map(({ mode, status, evidence, cause, at }) => [mode, { status, evidence, cause, at }]),
    ),
  };
}

function unprobed(probe: Probe, found: Survey, { lapsed }: Observations, driver: Driver | undefined): Outcome {
  const { host, files, binary } = found;
  if (files.length === 0) return notInstalled(found);
  if (!driver) return unverified(`${host.name} cannot be run offline, so this cannot be probed.`);
  if (modesFor(probe, driver).length === 0) return unsupported(`Countersign cannot play ${host.name}'s approver.`);
  const cure = binary ? 'Run: countersign conformance --live' : `\`${host.binary}\` is not on the PATH.`;
  return unverified(`${lapsed ?? 'Not probed yet.'} ${cure}`);
}
