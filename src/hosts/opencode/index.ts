import path from 'node:path';
import type { Project } from '../../platform/project.js';
import { configHome } from '../../platform/state.js';
import { SCOPES, type Host, type Installation, type Scope } from '../host.js';
import { readForEdit } from '../installing/file-edit.js';
import { noteFailure, nothingFound, reinstallCure } from '../installing/inspection.js';
import { addPlugin, pluginStatus, removePlugin, type PluginFile } from '../plugin/file.js';
import { transcripts } from './transcript.js';

export const openCode: Host = {
  id: 'opencode',
  name: 'OpenCode',
  binary: 'opencode',
  configFolder,
  projectFolder: '.opencode',
  hookFile: (project, scope) => pluginIn(project, scope).file,
  install: (project, scope) => addPlugin(pluginIn(project, scope)),
  uninstall: (project, scope) => removePlugin(pluginIn(project, scope)),
  inspect,
  nextStep: () => 'Restart it if it is running: it loads plugins only at its start.',
  limits: [
    '`opencode --pure` loads no plugin, so nothing is guarded there.',
    'Under `opencode run` and ACP, a false claim is sent back only from a message that makes a claim.',
  ],
  transcripts,
  driver: async () => (await import('./driver.js')).openCodeDriver,
};

function configFolder(): string {
  return path.join(configHome(), 'opencode');
}

function pluginIn({ root }: Project, scope: Scope): PluginFile {
  const folder = scope === 'user' ? configFolder() : path.join(root, openCode.projectFolder);
  const file = path.join(folder, 'plugins/countersign.js');
  return { host: 'opencode', file, removal: 'To remove the hook by hand, delete this file.' };
}

function inspect(project: Project): Installation {
  const found = nothingFound();
  for (const scope of SCOPES) {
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
