import type { Command } from 'commander';

/** Each command is loaded only when it is asked for. The order is that of `--help`. */
export const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  // Setting up

  // Before an action
  secrets: () => import('./commands/secrets.js'),

  // When the agent stops
  claims: () => import('./commands/claims.js'),

  // Afterwards
  audit: () => import('./commands/audit.js'),
};
