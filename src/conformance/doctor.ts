import { accessSync, constants, existsSync } from 'node:fs';
import { counted } from '../core/text.js';
import type { Host } from '../hosts/host.js';
import { findHosts } from '../hosts/installing/plan.js';
import { RUNTIME_FAULTS, runtimeStatus } from '../hosts/runtime.js';
import { verifyLedger } from '../ledger/verify.js';
import { findOnPath } from '../platform/launcher.js';
import type { Project } from '../platform/project.js';
import { findBash, runningResident } from '../platform/resident.js';
import { explainFailure, stateFolder, userPolicyFile } from '../platform/state.js';
import { allowsResident, enforcedPolicy, POLICY_FILE } from '../policy/load.js';
import { localTime } from '../report/time.js';
import { staleInHandoff } from '../session/handover/handoff-file.js';
import { survey } from './survey.js';

export interface Diagnosis {
  topic: string;
  /** `warning` limits the protection; `fault` means that it cannot be relied on. */
  status: 'ok' | 'warning' | 'fault';
  /** With the cure, unless all is well. */
  message: string;
}

type Observation = Omit<Diagnosis, 'topic'>;

const ok = (message: string): Observation => ({ status: 'ok', message });
const warning = (message: string): Observation => ({ status: 'warning', message });
const fault = (message: string): Observation => ({ status: 'fault', message });

const PLUGIN_ONLY = 'Only sessions that load that plugin are protected. To cover them all, run: countersign init';

type Check = () => Observation[] | Promise<Observation[]>;

/** Answers "am I protected here, right now?". It starts an agent only to ask for its version. */
export async function diagnose(project: Project): Promise<Diagnosis[]> {
  const hosts = findHosts(project);
  const installations = hosts.map((host) => host.inspect(project)).filter(({ files }) => files.length > 0);
  const usesLauncher = installations.some(({ plugin }) => !plugin);
  const topics: [string, Check][] = [
    ['Hooks', () => (installations.length > 0 ? [] : [fault('No hooks are installed here. Run: countersign init')])],
    ...hosts.map((host): [string, Check] => [host.name, () => checkHost(host, project)]),
    ['Runtime', () => (usesLauncher ? checkRuntime() : [])],
    ['Resident', () => (usesLauncher ? [ok(describeResident())] : [])],
    ['Git', () => (findOnPath('git') ? [] : [fault('Git is not on the PATH. Install it.')])],
    ['Policy', () => checkPolicy(project)],
    ['Ledger', () => checkLedger(project)],
    ['Shells', checkShells],
    ['Handoff', () => checkHandoff(project)],
  ];
  const diagnoses = topics.map(async ([topic, check]) => (await attempt(check)).map((seen) => ({ topic, ...seen })));
  return (await Promise.all(diagnoses)).flat();
}

async function attempt(check: Check): Promise<Observation[]> {
  try {
    return await check();
  } catch (error) {
    return [fault(explainFailure(error))];
  }
}

async function checkHost(host: Host, project: Project): Promise<Observation[]> {
  const { binary, version, files, faults, obstacles, plugin, skill, firedAt } = await survey(host, project);
  const program = binary ? `Version ${version ?? 'unknown'}, at ${binary}.` : `\`${host.binary}\` is not on the PATH.`;
  if (files.length === 0) {
    const cure = `It has no hooks here. Run: countersign init --host ${host.id}`;
    return [warning(`${program} ${cure}`), ...faults.map(warning)];
  }
  const problems = [...faults, ...obstacles].map(fault);
  const needsSkill = !skill || skill.status === 'outdated';
  return [
    (binary ? ok : warning)(program),
    ...(problems.length > 0 ? problems : [ok(`Hooks are installed in ${files.join(', ')}.`)]),
    ...(plugin ? [warning(PLUGIN_ONLY)] : []),
    ...(needsSkill ? [warning('The skill is missing or out of date. Run: countersign init')] : []),
    firedAt
      ? ok(`A hook last ran here at ${localTime(firedAt)}.`)
      : warning('No hook has run in this project yet. Start the agent, then look again.'),
    ...(host.limits ?? []).map(warning),
  ];
}

function checkRuntime(): Observation[] {
  if (existsSync(stateFolder())) accessSync(stateFolder(), constants.W_OK);
  const status = runtimeStatus();
  const problem = RUNTIME_FAULTS[status];
  if (problem) return [fault(problem)];
  return status === 'current'
    ? [ok(`The hooks run this version, from ${stateFolder()}.`)]
    : [warning('The hooks run another version than this command. To update them, run: countersign init')];
}

/** Never a fault, since hooks give the same answers without it. */
function describeResident(): string {
  const resident = runningResident();
  const setting = `\`resident = false\` under [hook] in ${userPolicyFile()}`;
  if (!allowsResident()) return `Off, so each hook call starts Node. The cause is ${setting}, or a fault in that file.`;
  if (resident)
    return `Process ${resident.pid} answers routine calls, and ends when idle. To turn it off, set ${setting}.`;
  return findBash()
    ? 'Not running. The next hook call starts it.'
    : 'It needs Bash, which is not installed, so each hook call starts Node.';
}

function checkPolicy(project: Project): Observation[] {
  const { trust, problems } = enforcedPolicy(project);
  const observations = {
    trusted: ok('This project is trusted, so its checks may run.'),
    changed: warning(
      `${POLICY_FILE} has changed since it was trusted, so the changes can only tighten. Run: countersign trust`,
    ),
    untrusted: warning('This project is not trusted, so no hook runs its checks. Run: countersign trust'),
  };
  return [...problems.map(fault), observations[trust]];
}

function checkLedger(project: Project): Observation[] {
  const { verdict, records, findings } = verifyLedger(project);
  if (verdict === 'pass') return [ok(`Intact, with ${counted(records, 'record')}.`)];
  return [
    (verdict === 'fail' ? fault : warning)(`${counted(findings.length, 'problem')}. Run: countersign log verify`),
  ];
}

function checkHandoff(project: Project): Observation[] {
  const stale = staleInHandoff(project);
  return stale?.length === 0 ? [ok('HANDOFF.md agrees with the repository.')] : (stale ?? []).map(warning);
}

function checkShells(): Observation[] {
  const hasPowerShell = process.platform === 'win32' || findOnPath('pwsh') !== undefined;
  return [
    (hasPowerShell ? warning : ok)(
      'Bash commands are guarded. PowerShell cannot be read, so its commands are not guarded.',
    ),
  ];
}
