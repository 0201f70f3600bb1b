import type { Command } from 'commander';
import { printable } from '../../core/text.js';
import type { Host, Scope } from '../../hosts/host.js';
import { isTracked } from '../../hosts/installing/git-exclude.js';
import { applyInstall, findHosts, planInstall } from '../../hosts/installing/plan.js';
import { hostById } from '../../hosts/registry.js';
import { installRuntime, runtimeStatus } from '../../hosts/runtime.js';
import { ownCommand } from '../../platform/launcher.js';
import { findProject, type Project } from '../../platform/project.js';
import { stateFolder } from '../../platform/state.js';
import { grantTrust, trustedLayer, trustOf } from '../../policy/trust.js';
import { paint } from '../../report/style.js';
import { examples, printJson } from '../output.js';
import { agreed } from '../person.js';
import { namedHosts, scopeOf, show, showPlan, trustOffer, withSetupOptions, type SetupOptions } from '../setup.js';

export function define(command: Command): void {
  withSetupOptions(command)
    .description("Add Countersign's hooks and skill to the agents on this machine")
    .addHelpText('after', examples('countersign init', 'countersign init --host codex --user --activate'))
    .action(init);
}

async function init(options: SetupOptions): Promise<void> {
  const project = findProject(process.cwd());
  const scope = scopeOf(options);
  const plan = planInstall(namedHosts(options.host) ?? hostsHere(project, options), project, scope);
  const { hosts, edits } = plan;
  const offer = options.user ? undefined : trustOffer(project);
  const toTrust = offer && trustOf(offer.layer, trustedLayer(project)) !== 'trusted' ? offer : undefined;
  const toCopy = runtimeStatus() !== 'current';

  const skipped = showPlan(plan, options);
  if (toCopy) show(options, `Copy this version of Countersign to ${printable(stateFolder())}`, '');
  if (toTrust) show(options, toTrust.text, '');
  const isInPlace = edits.length === 0 && !toCopy && !toTrust;
  const active = isInPlace || (await agreed('Go ahead?', options.activate));
  if (active && !isInPlace) {
    installRuntime();
    applyInstall(plan, project, scope);
    if (toTrust) grantTrust(project, toTrust.layer);
  }

  const steps = active ? hosts.flatMap((host) => stepsLeft(host, project, scope)) : [];
  if (options.json)
    printJson({ active, hosts: hosts.map(({ id }) => id), files: edits.map(({ file }) => file), steps, skipped });
  else if (active) {
    const where = options.user ? 'in all your projects' : `in ${project.root}`;
    const names = hosts.map(({ name }) => name).join(', ');
    show(options, paint('green', `Countersign is ${isInPlace ? 'already ' : ''}installed for ${names} ${where}.`));
    for (const step of steps) show(options, paint('yellow', step));
    if (options.user)
      show(options, printable(`To let it run a project's checks, run \`${ownCommand()} trust\` there.`));
    show(options, printable(`Start your agent as usual. \`${ownCommand()} log\` shows what was stopped and checked.`));
  }
}

function hostsHere(project: Project, options: SetupOptions): Host[] {
  const found = findHosts(project);
  if (found.length > 0) return found;
  show(options, 'No agent was found on this machine, so this is for Claude Code. To choose another, add --host.', '');
  return [hostById('claude-code')];
}

/** What the settings show to be in the way, or else the host's usual step. */
function stepsLeft(host: Host, project: Project, scope: Scope): string[] {
  const { faults, obstacles } = host.inspect(project);
  const steps = obstacles.length > 0 ? obstacles : [host.nextStep?.(scope) ?? []].flat();
  // A project's file is kept out of git, but a user's may be among their dotfiles, and the host reads no other.
  const file = host.hookFile(project, scope);
  const dotfiles = `Git tracks ${file}. Before you use this change on another machine, run countersign init --user there.`;
  return [...faults, ...steps, ...(isTracked(file) ? [dotfiles] : [])].map((step) =>
    step.includes(host.name) ? step : `${host.name}: ${step}`,
  );
}
