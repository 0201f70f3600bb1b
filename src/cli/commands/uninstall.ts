import type { Command } from 'commander';
import { printable } from '../../core/text.js';
import { applyEdit } from '../../hosts/installing/file-edit.js';
import { planUninstall } from '../../hosts/installing/plan.js';
import { HOSTS } from '../../hosts/registry.js';
import { findProject, mainCheckoutOf } from '../../platform/project.js';
import { stateFolder } from '../../platform/state.js';
import { examples, printJson } from '../output.js';
import { agreed } from '../person.js';
import { namedHosts, scopeOf, show, showPlan, withSetupOptions, type SetupOptions } from '../setup.js';

export function define(command: Command): void {
  withSetupOptions(command)
    .description("Remove Countersign's hooks and skill from your agents' settings")
    .addHelpText('after', examples('countersign uninstall', 'countersign uninstall --user --activate'))
    .action(uninstall);
}

async function uninstall(options: SetupOptions): Promise<void> {
  const project = findProject(process.cwd());
  const plan = planUninstall(namedHosts(options.host) ?? HOSTS, project, scopeOf(options));
  const { hosts, edits } = plan;
  const skipped = showPlan(plan, options);
  const removed = edits.length > 0 && (await agreed('Remove the hooks?', options.activate));
  if (removed) edits.forEach(applyEdit);

  const remaining = hosts.map((host) => host.inspect(project)).flatMap(({ files, plugin }) => (plugin ? [] : files));
  if (options.json) return printJson({ removed, files: edits.map(({ file }) => file), remaining, skipped });
  if (removed) show(options, printable(`The hooks are removed. Ledgers and saved work stay in ${stateFolder()}.`));
  else if (edits.length === 0)
    show(options, `There are no hooks to remove in ${options.user ? 'your user' : "this project's"} settings.`);
  if (remaining.length > 0 && (removed || edits.length === 0)) {
    const elsewhere = mainCheckoutOf(project) ? ', or in the main checkout' : '';
    const cure = `Run this again ${options.user ? 'without' : 'with'} --user${elsewhere}.`;
    show(options, printable(`Hooks are still in ${remaining.join(', ')}. ${cure}`));
  }
}
