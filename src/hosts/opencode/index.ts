import { homedir } from 'node:os';
import path from 'node:path';
import type { Project } from '../../platform/project.js';
import type { Host, Installation, Scope } from '../host.js';
import { keepOutOfGit, readForEdit } from '../installing/file-edit.js';
import { newInspection, noteFailure, reinstallCure } from '../installing/inspection.js';
import { addPlugin, pluginStatus, removePlugin, type PluginFile } from '../plugin/file.js';
import { transcripts } from './transcript.js';

export const openCode: Host = {
  id: 'opencode',
  name: 'OpenCode',
  binary: 'opencode',
  configFolder,
  install(project, scope) {
    const plugin = pluginIn(project, scope);
    return [...(scope === 'project' ? keepOutOfGit(project, plugin.file) : []), ...addPlugin(plugin)];
  },
  uninstall: (project, scope) => removePlugin(pluginIn(project, scope)),
  inspect,
  skillsFolder: (project, scope) => path.join(folderOf(project, scope), 'skills'),
  nextStep: () => 'Restart it if it is running: it loads plugins only at its start.',
  limits: [
    '`opencode --pure` loads no plugin, so nothing is guarded there.',
    'Under `opencode run` and ACP, a false claim is sent back only from a message that makes a claim.',
  ],
  transcripts,
  driver: async () => (await import('./driver.js')).openCodeDriver,
};

function configFolder(): string {
  return path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'opencode');
}

function folderOf(project: Project, scope: Scope): string {
  return scope === 'user' ? configFolder() : path.join(project.root, '.opencode');
}

function pluginIn(project: Project, scope: Scope): PluginFile {
  const file = path.join(folderOf(project, scope), 'plugins/countersign.js');
  return { host: 'opencode', file, removal: 'To remove the hook by hand, delete this file.' };
}

function inspect(project: Project): Installation {
  const found = newInspection();
  for (const scope of ['user', 'project'] as const) {
    const plugin = pluginIn(project, scope);
    noteFailure(found, () => {
      const status = pluginStatus(plugin);
      if (status === 'missing' || status === 'theirs') return;
      found.files.push(plugin.file);
      found.configuration[plugin.file] = readForEdit(plugin.file);
      if (status === 'current') return;
      const cause = `${plugin.file} is changed or out of date, and OpenCode skips a broken plugin in silence.`;
      found.faults.push(`${cause} ${reinstallCure('opencode', scope)}`);
    });
  }
  const isForUser = found.files.includes(pluginIn(project, 'user').file);
  for (const name of ['OPENCODE_PURE', ...(isForUser ? [] : ['OPENCODE_DISABLE_PROJECT_CONFIG'])]) {
    if (/^(1|true)$/i.test(process.env[name] ?? ''))
      found.obstacles.push(`${name} makes it skip the plugin. Unset it.`);
  }
  return found;
}
