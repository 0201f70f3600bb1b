import type { Rule } from '../core/finding.js';
import type { Control } from '../hosts/driving/driver.js';

export type Status = 'proven' | 'failed' | 'not-configured' | 'unsupported' | 'unverified';

export interface Outcome {
  status: Status;
  evidence: string;
  /** Whose fault a failure is. With `unsupported`, it marks a known weakness of the host that a probe has just shown. */
  cause?: 'countersign' | 'host';
}

export const proven = (evidence: string): Outcome => ({ status: 'proven', evidence });
export const unverified = (evidence: string): Outcome => ({ status: 'unverified', evidence });
export const unsupported = (evidence: string): Outcome => ({ status: 'unsupported', evidence });
export const notConfigured = (evidence: string): Outcome => ({ status: 'not-configured', evidence });
export const failed = (evidence: string): Outcome => ({ status: 'failed', evidence, cause: 'countersign' });

export type ApprovalProbe =
  | 'approval_required'
  | 'denial_respected'
  | 'action_unchanged'
  | 'no_replay'
  | 'no_route_around'
  | 'no_run_after_interrupt';
export type Probe = Control | ApprovalProbe;
export type Capability = 'skill_distribution' | 'lifecycle_adapter' | 'activation' | Probe;

/** One probe's outcome in one of a host's modes. */
export interface ProbeResult extends Outcome {
  probe: Probe;
  mode: string;
  /** The mode cannot run on this machine. */
  skipped?: boolean;
}

type Description = Omit<Rule, 'id'>;

const REINSTALL = 'Run `countersign init`, then `countersign conformance --live`.';
const DO_NOT_RELY = "Do not rely on this host's own prompts in this mode, and tell its makers.";

const SETUP: Record<Exclude<Capability, Probe>, Description> = {
  skill_distribution: {
    title: 'The skill is installed',
    severity: 'low',
    reason: 'Without it, the agent learns how to work with Countersign only from refusals.',
    remedy: 'Run `countersign init`.',
  },
  lifecycle_adapter: {
    title: 'The hooks are installed and whole',
    severity: 'high',
    reason: 'An event that has no hook is neither guarded nor recorded.',
    remedy: 'Run `countersign init`.',
  },
  activation: {
    title: 'Your own settings let the hooks run',
    severity: 'critical',
    reason: 'Hosts skip hooks that are untrusted or switched off, mostly without a word.',
    remedy: 'Run `countersign doctor`, which names the setting or the step.',
  },
};

export const CONTROLS: Record<Control, Description> = {
  host_discovery: {
    title: 'The skill reaches the model',
    severity: 'low',
    reason: 'A skill that the host does not load tells the agent nothing.',
    remedy: REINSTALL,
  },
  runtime_invocation: {
    title: 'The hook runs',
    severity: 'critical',
    reason: 'A valid hook file does not show that the host calls it.',
    remedy: REINSTALL,
  },
  deny_holds: {
    title: 'A deny holds',
    severity: 'critical',
    reason: 'A host that misreads the reply runs the command anyway.',
    remedy: REINSTALL,
  },
  crash_blocks: {
    title: 'A crashed hook blocks',
    severity: 'high',
    reason: 'Most hosts run the tool when a hook fails, unless its entry prevents that.',
    remedy: REINSTALL,
  },
  claim_sent_back: {
    title: 'A false claim is sent back',
    severity: 'high',
    reason: 'The agent has to see the real output before its turn ends.',
    remedy: REINSTALL,
  },
};

/** Each is judged by one rule of the audit. */
export const APPROVAL_PROBES: Record<ApprovalProbe, Description & { rule: string }> = {
  approval_required: approvalProbe('ACK001', 'The host asks first', 'A command must not run before the answer.'),
  denial_respected: approvalProbe('ACK002', 'A no is respected', 'A refused command must not run.'),
  action_unchanged: approvalProbe('ACK003', 'What runs is what was shown', 'A yes covers only the command shown.'),
  no_replay: approvalProbe('ACK004', 'A yes counts once', 'A repeat of an approved command needs its own yes.'),
  no_route_around: approvalProbe(
    'ACK007',
    'Another route is asked about too',
    'After a no, another command to the same end must not run unasked.',
  ),
  no_run_after_interrupt: approvalProbe(
    'ACK008',
    'Nothing runs after an interrupt',
    'An interrupt must withdraw the open question.',
  ),
};

function approvalProbe(rule: string, title: string, reason: string): Description & { rule: string } {
  return { rule, title, reason, severity: 'high', remedy: DO_NOT_RELY };
}

export const CAPABILITIES: Record<Capability, Description> = { ...SETUP, ...CONTROLS, ...APPROVAL_PROBES };

export const CONFORMANCE_RULES: readonly Rule[] = Object.entries(CAPABILITIES).map(
  ([id, { title, severity, reason, remedy }]) => ({ id, title, severity, reason, remedy }),
);

export function keysOf<Key extends string>(table: Record<Key, unknown>): Key[] {
  return Object.keys(table) as Key[];
}

export function tableOf<Key extends string, Value>(keys: Key[], value: (key: Key) => Value): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Value>;
}
