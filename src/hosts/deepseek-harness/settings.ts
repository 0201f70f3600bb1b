import { homedir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { isWithin } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { stateFolder } from '../../platform/state.js';
import type { Installation, Scope } from '../host.js';
import { planEdit, readForEdit, type FileEdit } from '../installing/file-edit.js';
import { noteFailure, nothingFound, reinstallCure } from '../installing/inspection.js';
import { addPlugin, pluginStatus, removePlugin, type PluginFile } from '../plugin/file.js';
import { PatchFile } from './patch-file.js';
import type { Reach } from './plugin-api.js';

export function configFolder(): string {
  return process.env.DSH_HOME || path.join(homedir(), '.dsh');
}

export function patchFile(): string {
  return path.join(configFolder(), 'cordis.patch.yml');
}

/** In the state folder, which the guard keeps an agent from changing. */
function plugin(): PluginFile {
  const removal = 'To remove the hook by hand, delete the countersign entry from ~/.dsh/cordis.patch.yml.';
  return { host: 'deepseek-harness', file: path.join(stateFolder(), 'plugins/countersign.mjs'), removal };
}

/** A module's address, in which a path's `#`, `%` or drive letter cannot be misread. */
function pluginAddress(): string {
  return pathToFileURL(plugin().file).href;
}

/** The host has no project settings for plugins, so a project is an item in the one mount's list. */
function changed({ everywhere, projects = [] }: Reach = {}, { root }: Project, scope: Scope, on: boolean): Reach {
  if (scope === 'user') everywhere = on;
  else if (on !== projects.includes(root)) projects = on ? [...projects, root] : projects.filter((one) => one !== root);
  return { ...(everywhere && { everywhere }), ...(projects.length > 0 && { projects }) };
}

export function install(project: Project, scope: Scope): FileEdit[] {
  const mount = planEdit(patchFile(), (text) => {
    const patches = new PatchFile(patchFile(), text);
    return patches.with(pluginAddress(), changed(patches.mount?.config, project, scope, true));
  });
  // The plugin comes first and goes last, because the host does not start while a mount lacks its file.
  return [...addPlugin(plugin()), ...mount];
}

export function uninstall(project: Project, scope: Scope): FileEdit[] {
  const patches = new PatchFile(patchFile(), readForEdit(patchFile()));
  const { config = {}, name = '' } = patches.mount ?? {};
  if (!(scope === 'user' ? config.everywhere : config.projects?.includes(project.root))) return [];
  const rest = changed(config, project, scope, false);
  const isLast = Object.keys(rest).length === 0;
  const mount = planEdit(patchFile(), () => patches.with(name, isLast ? undefined : rest));
  return [...mount, ...(isLast ? removePlugin(plugin()) : [])];
}

export function inspect(project: Project): Installation {
  const found = nothingFound();
  noteFailure(found, () => {
    const { mount, settings } = new PatchFile(patchFile(), readForEdit(patchFile()));
    const { everywhere, projects = [] } = mount?.config ?? {};
    if (!everywhere && !projects.some((root) => isWithin(root, project.root))) return;
    const status = pluginStatus(plugin());
    found.files = [patchFile(), ...(status === 'missing' ? [] : [plugin().file])];
    const overrides = settings.slice(1);
    found.configuration = { name: mount?.name, overrides, plugin: readForEdit(plugin().file) };
    if (status !== 'current' || mount?.name !== pluginAddress()) {
      const cure = reinstallCure('deepseek-harness', everywhere ? 'user' : 'project');
      found.faults.push(`The plugin that ${patchFile()} mounts is missing, changed or out of date. ${cure}`);
    }
    if (mount?.disabled || overrides.length > 0)
      found.obstacles.push(`${patchFile()} disables or overrides the countersign plugin. Remove that setting.`);
  });
  return found;
}
