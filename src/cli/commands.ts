import type { Command } from 'commander';

/** A line for the top-level help, and the module, which is loaded only when the command is asked for. */
type Entry = [summary: string, load: () => Promise<{ define(command: Command): void }>];

/** Under the headings of `--help`, in its order. */
export const COMMANDS: Record<string, Record<string, Entry>> = {
  'Setting up': {
    demo: ['See it work on a throwaway repository', () => import('./commands/demo.js')],
    init: ['Add the hooks to your agents', () => import('./commands/init.js')],
    trust: ["Accept this project's policy and check commands", () => import('./commands/trust.js')],
    doctor: ['Check that you are protected here', () => import('./commands/doctor.js')],
    conformance: ['Prove that the controls work on your agent', () => import('./commands/conformance.js')],
    uninstall: ['Remove the hooks', () => import('./commands/uninstall.js')],
    hook: ['The entry that agent hosts call', () => import('./commands/hook.js')],
  },
  'Before an action': {
    guard: ['Show the decision on a command, without running it', () => import('./commands/guard.js')],
    approve: ['Say yes to a stopped action, or list them', () => import('./commands/approve.js')],
    deny: ['Say no to a stopped action', () => import('./commands/deny.js')],
    undo: ['Get back what an approved action destroyed', () => import('./commands/undo.js')],
    secrets: ['Scan for credentials and forbidden files', () => import('./commands/secrets.js')],
    effect: ['Pay, mail, delete or release only as a person signed it', () => import('./commands/effect.js')],
  },
  'Rules and policy': {
    rules: ['List every rule', () => import('./commands/rules.js')],
    explain: ['Say what a rule is for', () => import('./commands/explain.js')],
    policy: ['Start or lint a countersign.toml', () => import('./commands/policy.js')],
  },
  'When the agent stops': {
    verify: ['Check claims by running them', () => import('./commands/verify.js')],
    claims: ['List the claims in a message', () => import('./commands/claims.js')],
    tamper: ['Look for weakened tests', () => import('./commands/tamper.js')],
    attest: ['Put a manual proof on record', () => import('./commands/attest.js')],
  },
  'Handing work over': {
    preflight: ['Show the state of the repository', () => import('./commands/preflight.js')],
    lease: ['Limit a subagent to the files of its task', () => import('./commands/lease.js')],
  },
  Afterwards: {
    log: ['Read, verify and export the ledger', () => import('./commands/log.js')],
    report: ['Write the record as one HTML page', () => import('./commands/report.js')],
    audit: ['Check that approvals held', () => import('./commands/audit.js')],
    chain: ['Check and import evidence chains', () => import('./commands/chain.js')],
  },
};
