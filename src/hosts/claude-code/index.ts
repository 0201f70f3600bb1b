import type { Host } from '../host.js';
import { inspect, install, uninstall } from './settings.js';
import { transcripts } from './transcript.js';

export const claudeCode: Host = {
  id: 'claude-code',
  name: 'Claude Code',
  binary: 'claude',
  install,
  uninstall,
  inspect,
  transcripts,
};
