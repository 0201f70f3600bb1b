import type { Host } from '../host.js';
import { installerOf } from '../installing/hook-file.js';
import { configFolder } from './hook-file.js';
import { HOOKS, inspect } from './settings.js';

/** It has no transcript reader: its transcripts do not show whether a call ran, or how it ended. */
export const cursor: Host = {
  ...installerOf(HOOKS),
  binary: 'cursor-agent',
  configFolder,
  projectFolder: '.cursor',
  inspect,
  nextStep: (scope) =>
    `${scope === 'project' ? 'Trust this workspace if it asks. ' : ''}Have its agent run one command, then check with: countersign doctor`,
  limits: [
    '`cursor-agent --print` fires no stop hook, so claims are not checked there.',
    'It shows no notices from hooks. `countersign log` lists what is unproven.',
  ],
};
