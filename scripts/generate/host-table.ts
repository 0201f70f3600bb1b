import type { HostReport } from '../../src/conformance/assess.js';
import { APPROVAL_PROBES, CONTROLS, keysOf } from '../../src/conformance/capabilities.js';

const GENERATED = /(?<=<!-- Made by `test\/live\/run --write-docs`\. -->\n)[^]*(?=\n<!-- End of what is made\. -->)/;

/** The page, with its table made anew from the reports of `conformance --live`. */
export function withHostTable(page: string, hosts: readonly HostReport[]): string {
  const probes = [...keysOf(CONTROLS), ...keysOf(APPROVAL_PROBES)];
  const rows = [
    ['Probe', ...hosts.map(({ name }) => name)],
    ['---', ...hosts.map(() => '---')],
    ['Version', ...hosts.map(({ version }) => version ?? '')],
    ['Modes', ...hosts.map(({ capabilities }) => Object.keys(capabilities.deny_holds.modes ?? {}).join(', '))],
    ...probes.map((probe) => [`\`${probe}\``, ...hosts.map(({ capabilities }) => cellOf(capabilities[probe]))]),
  ];
  const table = rows.map((row) => `| ${row.join(' | ')} |`).join('\n');
  return page.replace(GENERATED, () => `\n<!-- prettier-ignore -->\n${table}\n`);
}

function cellOf({ status, cause, modes = {} }: HostReport['capabilities']['deny_holds']): string {
  if (status === 'unsupported') return cause === 'host' ? "**host's weakness**" : 'not probed';
  const others = Object.entries(modes).filter(([, outcome]) => outcome.status !== status);
  return others.length > 0 ? `${status}, **not in ${others.map(([mode]) => mode).join(', ')}**` : status;
}
