import path from 'node:path';
import { postgresGrantStore } from '../approvals/postgres-grants.js';
import { CountersignError } from '../core/errors.js';
import { findProject } from '../platform/project.js';
import type { EffectsPolicy, McpMapping } from '../policy/effects-schema.js';
import { enforcedPolicy } from '../policy/load.js';
import {
  adapter,
  commandRelease,
  fileDeletion,
  gitRelease,
  rowDeletion,
  simulatedPayments,
  smtpEmail,
} from './builtin.js';
import type { DeskOptions } from './desk.js';
import type { AnyEffect, Witness } from './effect.js';
import { effectsFor } from './office.js';
import type { Proposal, Release } from './proposal.js';
import { reveal } from './secret.js';
import { commandWitness } from './witnesses/command.js';
import { versionWitness } from './witnesses/version.js';

/** The options that countersign.toml gives. An agent can write that file, so only what a person has trusted counts. */
export function deskOptionsFromPolicy(cwd: string = process.cwd()): DeskOptions {
  const project = findProject(cwd);
  const { policy, problems } = enforcedPolicy(project);
  if (problems.length > 0) throw new CountersignError('bad-input', problems.join(' '));
  return deskOptions(policy.effects, project.root);
}

export function deskOptions(policy: EffectsPolicy, root: string): DeskOptions {
  const { approvers, allow, timeout, expires_after: expiresAfter, store_url_env: env } = policy;
  const builtIn = builtInEffects(policy, root);
  // Where a tool is mapped, that is what the agent will use, so it comes first.
  const mapped = policy.mcp
    .filter(({ paused }) => !paused)
    .map((mapping): AnyEffect => ({
      type: mapping.effect,
      adapter: mcpAdapter(mapping, root),
      witness: mappedWitness(mapping, { policy, root, builtIn }),
    }));
  const store = env === undefined ? undefined : postgresGrantStore(reveal({ env }));
  return { effects: [...mapped, ...builtIn], approvers, allow, store, cwd: root, timeout, expiresAfter };
}

/** Projects share a grant store, and each has its own idea of what a server's name means. */
export function mcpAdapter({ server, tool }: McpMapping, root: string): string {
  return adapter(`mcp:${server}/${tool}`, root);
}

function builtInEffects({ simulator, email, rows, releases }: EffectsPolicy, root: string): AnyEffect[] {
  const inProject = (file: string): string => path.resolve(root, file);
  const effects = [
    simulator && simulatedPayments({ books: inProject(simulator.books), openingBalances: simulator.opening_balances }),
    email &&
      smtpEmail({
        url: { env: email.smtp_url_env },
        from: email.from,
        mailboxes: email.mailboxes.map(({ recipients, maildir, imap_url_env: env = '' }) =>
          maildir ? { recipients, maildir: inProject(maildir) } : { recipients, imapUrl: { env } },
        ),
      }),
    fileDeletion({ root }),
    rows &&
      rowDeletion({
        url: { env: rows.url_env },
        witnessUrl: { env: rows.witness_url_env ?? rows.url_env },
        name: rows.url_env,
      }),
    ...Object.entries(releases).map(
      ([environment, { remote, ref, command, version_url: url, version_field: field }]) => {
        if (remote && ref) return gitRelease({ environment, cwd: root, remote, ref });
        return command && url
          ? commandRelease({ environment, command, cwd: root, endpoint: { url, field } })
          : undefined;
      },
    ),
  ];
  return effects.filter((effect) => effect !== undefined);
}

/** The adapter whose witness each name stands for. */
const WITNESS_OWNERS = {
  'payment.simulator': 'payment.simulator',
  'email.mailbox': 'email.smtp',
  'data.files': 'data.files',
  'data.rows': 'data.rows',
  'deploy.version': 'deploy.',
};

function mappedWitness(
  { witness: name, effect: type }: McpMapping,
  { policy, root, builtIn }: { policy: EffectsPolicy; root: string; builtIn: AnyEffect[] },
): Witness | undefined {
  if (typeof name !== 'string') return name && commandWitness(name, root);
  const witnessFor = (proposal: Proposal): Witness => {
    const { version_url: url, version_field: field } = policy.releases[(proposal as Release).environment] ?? {};
    if (name === 'deploy.version' && url) return versionWitness({ url, field }) as Witness;
    // The further terms are the MCP server's business.
    const owner = effectsFor(builtIn, { ...proposal, extra: undefined } as Proposal).find((effect) =>
      effect.adapter.startsWith(WITNESS_OWNERS[name]),
    );
    if (owner?.witness) return owner.witness;
    throw new CountersignError('bad-input', `The witness ${name} has no settings under [effects] for this ${type}.`);
  };
  return {
    name,
    patience: name === 'email.mailbox' || name === 'deploy.version' ? policy.timeout : 0,
    state: async (proposal) => (await witnessFor(proposal).state?.(proposal)) ?? {},
    observe: (proposal, inquiry) => witnessFor(proposal).observe(proposal, inquiry),
  };
}
