import path from 'node:path';
import type { Command } from 'commander';
import { stringify } from 'smol-toml';
import { CountersignError } from '../core/errors.js';
import { indent, printable } from '../core/text.js';
import { EXIT_CODES } from '../core/verdict.js';
import type { Host, Scope } from '../hosts/host.js';
import type { Plan } from '../hosts/installing/plan.js';
import { hostById, HOSTS } from '../hosts/registry.js';
import type { Project } from '../platform/project.js';
import { POLICY_FILE, readLayer, writtenPolicy } from '../policy/load.js';
import type { PolicyLayer } from '../policy/parse.js';
import { renderEdit } from '../report/edits.js';
import { paint } from '../report/style.js';
import { discoverEveryCheck, filesOnDisk } from '../verify/checks/index.js';
import { JSON_OPTION, print } from './output.js';

export interface SetupOptions {
  host?: string[];
  user?: boolean;
  activate?: boolean;
  verbose?: boolean;
  json?: boolean;
}

export function withHostOption(command: Command): Command {
  return command.option('--host <id...>', `which agent hosts: ${HOSTS.map(({ id }) => id).join(', ')}`);
}

/** The options that `init` and `uninstall` share. */
export function withSetupOptions(command: Command): Command {
  return withHostOption(command)
    .option('--user', 'in your user settings, for every project')
    .option('--activate', 'apply the change without asking')
    .option('--verbose', 'show every changed line')
    .option(...JSON_OPTION);
}

export function namedHosts(ids: string[] | undefined): Host[] | undefined {
  return ids && [...new Set(ids)].map(hostById);
}

export function scopeOf({ user }: SetupOptions): Scope {
  return user ? 'user' : 'project';
}

/** With `--json`, what a person needs to see before answering goes to stderr. */
export function show({ json }: SetupOptions, ...lines: string[]): void {
  if (json) process.stderr.write(`${lines.join('\n')}\n`);
  else print(...lines);
}

/** Shows the edits, and returns why any host is left out. That makes the command's result incomplete. */
export function showPlan({ hosts, edits, refused }: Plan, options: SetupOptions): string[] {
  const skipped = refused.map(({ host, reason }) => `${host.name} is left out. ${reason}`);
  if (hosts.length === 0) throw new CountersignError('refused', skipped.join('\n'));
  for (const edit of edits) {
    const [heading = '', ...lines] = renderEdit(edit, options.verbose === true).split('\n');
    // The skill is the same prose for every host, and would bury the settings.
    show(options, heading, ...(options.verbose || !edit.file.endsWith('SKILL.md') ? lines : []), '');
  }
  for (const line of skipped) show(options, paint('yellow', line), '');
  if (skipped.length > 0) process.exitCode = EXIT_CODES.incomplete;
  return skipped;
}

/** What trusting a project accepts: its policy, and the commands that hooks will run to check claims. */
export function trustOffer(project: Project): { layer: PolicyLayer; checks: string[]; text: string } {
  const layer = readLayer(path.join(project.root, POLICY_FILE));
  const policy = writtenPolicy(project);
  const found = discoverEveryCheck(filesOnDisk(project.root), policy);
  const checks = found.map(
    ({ kind, command, folder }) => `${kind}: ${command}${folder && folder !== '.' ? `  (in ${folder})` : ''}`,
  );
  const settings = stringify(layer).trim();
  const text = [
    `Trust ${project.root}, so that hooks may run its checks when an agent claims that they pass:`,
    indent(checks.join('\n') || `(none found yet; name them under [commands] in ${POLICY_FILE})`),
    ...(settings ? [`and so that its ${POLICY_FILE} applies in full:`, indent(settings)] : []),
  ].join('\n');
  return { layer, checks, text: printable(text) };
}
