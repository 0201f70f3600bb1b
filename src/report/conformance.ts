import type { Log } from 'sarif';
import type { Assessed, HostReport } from '../conformance/assess.js';
import {
  CAPABILITIES,
  CONFORMANCE_RULES,
  keysOf,
  type Capability,
  type Outcome,
  type Status,
} from '../conformance/capabilities.js';
import type { ConformanceReport, Coverage } from '../conformance/index.js';
import { finding } from '../core/finding.js';
import { indent, printable } from '../core/text.js';
import { toSarif } from './sarif.js';
import { paint } from './style.js';

const COLOURS = {
  proven: 'green',
  failed: 'red',
  unverified: 'yellow',
  unsupported: 'magenta',
  'not-configured': 'dim',
} as const satisfies Record<Status, string>;

type Cell = { text: string; status?: Status };
type Remark = Outcome & { host: HostReport; capability: Capability; mode?: string };

/** A table of capabilities against hosts, then the evidence for all that is not proven, by whose concern it is. */
export function renderConformance({ overall, hosts }: ConformanceReport, verbose: boolean): string {
  const shown = hosts.filter((host) => host.configured || remarksOf(host).some(({ mode }) => mode));
  const others = hosts.filter((host) => !shown.includes(host)).map(({ id }) => id);
  const remarks = shown.flatMap(remarksOf);
  const section = (heading: string, wanted: (remark: Remark) => boolean): string[] => {
    const lines = explained(remarks.filter(wanted));
    return lines.length > 0 ? [`${paint('bold', heading)}\n${indent(printable(lines.join('\n')))}`] : [];
  };
  return [
    ...(shown.length > 0 ? [statusTable(shown)] : []),
    ...section('Faults in Countersign or in how it is set up', ({ cause }) => cause === 'countersign'),
    ...section('Weaknesses of the host', ({ cause }) => cause === 'host'),
    ...section('Not proven', ({ cause, status }) => !cause && status !== 'proven'),
    ...section('Proven', ({ status }) => verbose && status === 'proven'),
    ...(remarks.some(({ evidence }) => evidence.includes('A program played the approver'))
      ? ["A program played the approver in the probes of the hosts' own approvals."]
      : []),
    ...(others.length > 0 ? [`Not configured: ${others.join(', ')}. To add one, run: countersign init --host ID`] : []),
    `Overall: ${paint(COLOURS[overall], overall)}`,
  ].join('\n\n');
}

export function renderCoverage(hosts: readonly Coverage[]): string {
  const cell = (sources: string[]): string => (sources.length > 1 ? `${sources.length} modes` : (sources[0] ?? '-'));
  const rows = [
    ['', ...hosts.map(({ name }) => name)],
    ...keysOf(CAPABILITIES).map((id) => [id, ...hosts.map(({ capabilities }) => cell(capabilities[id]))]),
  ];
  const modes = hosts.map(({ name, capabilities }) => [name, capabilities.deny_holds.join(', ') || 'none']);
  const plain = (lines: string[][]): string => table(lines.map((line) => line.map((text) => ({ text }))));
  return [
    plain(rows),
    'A cell says what proves the capability: the files, the ledger, or the modes in which --live probes it.',
    `Modes:\n${indent(plain(modes))}`,
  ].join('\n\n');
}

/** Failures and the hosts' weaknesses are results. What is unverified is not, but the statuses are all in `properties`. */
export function conformanceSarif({ overall, hosts }: ConformanceReport): Log {
  const findings = hosts.flatMap(remarksOf).flatMap(({ host, capability, mode, status, cause, evidence }) => {
    if (!cause) return [];
    const message = `${host.name}${mode ? ` (${mode})` : ''}: ${evidence}`;
    const rule = { id: capability, ...CAPABILITIES[capability] };
    const severity = status === 'failed' ? rule.severity : 'medium';
    const properties = { host: host.id, version: host.version, mode, status, cause };
    return { ...finding(rule, { message, severity, file: host.files[0] }), properties };
  });
  return toSarif(CONFORMANCE_RULES, findings, { properties: { overall, hosts } });
}

/** A capability's status, with a star where some mode has another. */
function statusLabel({ status, modes = {} }: Assessed): string {
  return Object.values(modes).some((mode) => mode.status !== status) ? `${status}*` : status;
}

function statusTable(hosts: readonly HostReport[]): string {
  const rows = keysOf(CAPABILITIES).map((id) => [
    { text: id },
    ...hosts.map(({ capabilities }) => ({ text: statusLabel(capabilities[id]), status: capabilities[id].status })),
  ]);
  const head = (text: (host: HostReport) => string): Cell[] => ['', ...hosts.map(text)].map((text) => ({ text }));
  const note = rows.flat().some(({ text }) => text.endsWith('*')) ? '\n* Not in every mode: see below.' : '';
  return table([head(({ name }) => name), head(({ version }) => version ?? 'no version'), ...rows]) + note;
}

function table(rows: Cell[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.text.length ?? 0)) + 2;
  const cell = ({ text, status }: Cell, column: number): string =>
    (status ? paint(COLOURS[status], text) : printable(text)) + ' '.repeat(width(column) - text.length);
  return rows.map((row) => row.map(cell).join('').trimEnd()).join('\n');
}

function remarksOf(host: HostReport): Remark[] {
  return keysOf(host.capabilities).flatMap((capability) => {
    const { modes, ...whole } = host.capabilities[capability];
    if (!modes) return { ...whole, host, capability };
    return Object.entries(modes).map(([mode, outcome]) => ({ ...outcome, host, capability, mode }));
  });
}

/** Remarks with the same evidence are said once. */
function explained(remarks: readonly Remark[]): string[] {
  const groups = new Map<string, Remark[]>();
  for (const remark of remarks) {
    const key = `${remark.host.id} ${remark.evidence}`;
    groups.set(key, [...(groups.get(key) ?? []), remark]);
  }
  return Array.from(groups.values(), (group) => {
    const distinct = (field: 'mode' | 'capability'): string =>
      [...new Set(group.flatMap((one) => one[field] ?? []))].join(', ');
    const modes = distinct('mode') && ` (${distinct('mode')})`;
    return `${group[0]?.host.name}${modes}: ${distinct('capability')}\n${indent(group[0]?.evidence ?? '')}`;
  });
}
