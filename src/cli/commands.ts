import type { Command } from 'commander';

/** Each command is loaded only when it is asked for. The order is that of `--help`. */
export const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  // Setting up
  demo: () => import('./commands/demo.js'),
  init: () => import('./commands/init.js'),
  trust: () => import('./commands/trust.js'),
  uninstall: () => import('./commands/uninstall.js'),
  doctor: () => import('./commands/doctor.js'),
  conformance: () => import('./commands/conformance.js'),
  hook: () => import('./commands/hook.js'),

  // Before an action
  guard: () => import('./commands/guard.js'),
  approve: () => import('./commands/approve.js'),
  deny: () => import('./commands/deny.js'),
  rules: () => import('./commands/rules.js'),
  explain: () => import('./commands/explain.js'),
  policy: () => import('./commands/policy.js'),
  effect: () => import('./commands/effect.js'),
  secrets: () => import('./commands/secrets.js'),
  undo: () => import('./commands/undo.js'),

  // When the agent stops
  verify: () => import('./commands/verify.js'),
  attest: () => import('./commands/attest.js'),
  claims: () => import('./commands/claims.js'),
  tamper: () => import('./commands/tamper.js'),

  // Handing work over
  preflight: () => import('./commands/preflight.js'),
  lease: () => import('./commands/lease.js'),

  // Afterwards
  audit: () => import('./commands/audit.js'),
  chain: () => import('./commands/chain.js'),
  log: () => import('./commands/log.js'),
  report: () => import('./commands/report.js'),
};
