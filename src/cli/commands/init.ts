import type { Command } from 'commander';
import { printable } from '../../core/text.js';
import { applyEdit, mergeEdits } from '../../hosts/file-edit.js';
import { installRuntime, runtimeStatus } from '../../hosts/runtime.js';
import { ownCommand } from '../../platform/launcher.js';
import { findProject } from '../../platform/project.js';
import { stateFolder } from '../../platform/state.js';
import { grantTrust, trustedLayer, trustOf } from '../../policy/trust.js';
import { paint } from '../../report/style.js';
import { examples, printJson } from '../output.js';
import { agreed } from '../person.js';
import { chosenHosts, scopeOf, show, showEdits, trustOffer, withSetupOptions, type SetupOptions } from '../setup.js';

export function define(command: Command): void {
  withSetupOptions(command)
    .description("Add Countersign's hooks to your agent's settings")
    .addHelpText('after', examples('countersign init', 'countersign init --user --activate'))
    .action(init);
}

async function init(options: SetupOptions): Promise<void> {
  const project = findProject(process.cwd());
  const hosts = chosenHosts(options);
  // Everything is planned before anything is written, so that a refusal leaves no half of an install.
  const edits = mergeEdits(hosts.flatMap((host) => host.install(project, scopeOf(options))));
  const offer = options.user ? undefined : trustOffer(project);
  const toTrust = offer && trustOf(offer.layer, trustedLayer(project)) !== 'trusted' ? offer : undefined;
  const toCopy = runtimeStatus() !== 'current';

  showEdits(edits, options);
  if (toCopy) show(options, `Copy this version of Countersign to ${printable(stateFolder())}`, '');
  if (toTrust) show(options, toTrust.text, '');
  const isInPlace = edits.length === 0 && !toCopy && !toTrust;
  const active = isInPlace || (await agreed('Go ahead?', options.activate));
  if (active && !isInPlace) {
    installRuntime();
    edits.forEach(applyEdit);
    if (toTrust) grantTrust(project, toTrust.layer);
  }

  const faults = active
    ? hosts.map((host) => host.inspect(project)).flatMap((found) => [...found.faults, ...found.obstacles])
    : [];
  if (options.json)
    printJson({ active, hosts: hosts.map(({ id }) => id), files: edits.map(({ file }) => file), faults });
  else if (active) {
    const where = options.user ? 'in all your projects' : `in ${project.root}`;
    const names = hosts.map(({ name }) => name).join(', ');
    show(options, paint('green', `Countersign is ${isInPlace ? 'already ' : ''}installed for ${names} ${where}.`));
    for (const fault of faults) show(options, paint('yellow', `But: ${fault}`));
    if (options.user)
      show(options, printable(`To let it run a project's checks, run \`${ownCommand()} trust\` there.`));
    show(options, printable(`Start your agent as usual. \`${ownCommand()} log\` shows what was stopped and checked.`));
  }
}
