import { counted } from '../core/text.js';
import type { Host } from '../hosts/host.js';
import { HOSTS } from '../hosts/registry.js';
import { runtimeStatus } from '../hosts/runtime.js';
import { listSessions, readRecords } from '../ledger/read.js';
import { verifyLedger } from '../ledger/verify.js';
import { findOnPath } from '../platform/launcher.js';
import type { Project } from '../platform/project.js';
import { explainFailure, stateFolder } from '../platform/state.js';
import { enforcedPolicy, POLICY_FILE } from '../policy/load.js';
import { localTime } from '../report/time.js';
import { accessSync, constants, existsSync } from 'node:fs';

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

/** Answers "am I protected here, right now?". It starts no agent. */
export function diagnose(project: Project): Diagnosis[] {
  const topics: [string, () => Observation[]][] = [
    ...HOSTS.map((host): [string, () => Observation[]] => [host.name, () => checkHost(host, project)]),
    ['Runtime', checkRuntime],
    ['Policy', () => checkPolicy(project)],
    ['Ledger', () => checkLedger(project)],
    ['Shells', checkShells],
  ];
  return topics.flatMap(([topic, check]) => attempt(check).map((observation) => ({ topic, ...observation })));
}

function attempt(check: () => Observation[]): Observation[] {
  try {
    return check();
  } catch (error) {
    return [fault(explainFailure(error))];
  }
}

function checkHost(host: Host, project: Project): Observation[] {
  const { files, obstacles, ...found } = host.inspect(project);
  const faults = [...found.faults, ...obstacles];
  if (files.length === 0) return [fault('No hooks are installed here. Run: countersign init'), ...faults.map(fault)];
  const latest = listSessions(project).findLast((session) => session.startsWith(`${host.id}-`));
  const firedAt = latest && readRecords(project, latest).at(-1)?.at;
  return [
    ...(faults.length > 0 ? faults.map(fault) : [ok(`Hooks are installed in ${files.join(', ')}.`)]),
    firedAt
      ? ok(`A hook last ran here at ${localTime(firedAt)}.`)
      : warning('No hook has run in this project yet. Start the agent, then look again.'),
  ];
}

function checkRuntime(): Observation[] {
  if (existsSync(stateFolder())) accessSync(stateFolder(), constants.W_OK);
  const observations = {
    current: ok(`The hooks run this version, from ${stateFolder()}.`),
    'other-build': warning('The hooks run another version than this command. To update them, run: countersign init'),
    damaged: fault("The hooks' copy of Countersign is damaged, so tool calls are blocked. Run: countersign init"),
    missing: fault('The launcher that hooks name does not exist. Run: countersign init'),
  };
  return [observations[runtimeStatus()], ...(findOnPath('git') ? [] : [fault('Git is not on the PATH. Install it.')])];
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

function checkShells(): Observation[] {
  const hasPowerShell = process.platform === 'win32' || findOnPath('pwsh') !== undefined;
  return [
    (hasPowerShell ? warning : ok)(
      'Bash commands are guarded. PowerShell cannot be read, so its commands are not guarded.',
    ),
  ];
}
