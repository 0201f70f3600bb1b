import * as v from 'valibot';
import { amount, text, texts } from './fields.js';

/** A URL may hold a password, so the policy names the variable that has it. */
function urlVariable(description: string): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, not the URL itself'),
    v.description(`The environment variable that holds ${description}.`),
  );
}

const Approver = v.strictObject({
  name: text('Who holds the key. Chains name this person.'),
  key: v.pipe(
    v.string(),
    v.regex(/^[A-Za-z0-9+/]{43}=$/, 'must be the 44 characters that `countersign effect keygen` prints'),
    v.description('An Ed25519 public key: its 32 bytes in base64.'),
  ),
});

const Simulator = v.strictObject({
  books: text('The file in which the simulator keeps its transfers.'),
  opening_balances: v.pipe(
    v.record(v.string(), v.pipe(v.number(), v.integer('must be whole minor units'))),
    v.description('Minor units, by currency.'),
  ),
});

const Mailbox = v.pipe(
  v.strictObject({
    recipients: text('A glob of the addresses whose mail arrives here.'),
    maildir: v.optional(text('A Maildir folder.')),
    imap_url_env: v.optional(urlVariable('an imaps:// URL, whose path is the mailbox')),
  }),
  v.check((box) => !box.maildir !== !box.imap_url_env, 'needs either maildir or imap_url_env'),
);

const Email = v.strictObject({
  from: text('The sender.'),
  smtp_url_env: v.optional(urlVariable('an smtp:// or smtps:// URL'), 'SMTP_URL'),
  mailboxes: v.optional(v.array(Mailbox), []),
});

const Rows = v.strictObject({
  url_env: urlVariable('the URL of the PostgreSQL database whose rows may be deleted'),
  witness_url_env: v.optional(urlVariable('the URL by which the witness reads it, if that is another')),
});

const Release = v.pipe(
  v.strictObject({
    remote: v.optional(text('The git remote to push to.')),
    ref: v.optional(
      v.pipe(text('The ref to move there.'), v.regex(/^refs\/[^\s:*?[]+$/, 'must be like refs/heads/live')),
    ),
    command: v.optional(text('A shell line that releases. It gets COUNTERSIGN_VERSION and COUNTERSIGN_ENVIRONMENT.')),
    version_url: v.optional(
      v.pipe(text('Answers with the running version.'), v.regex(/^https?:\/\//, 'must be an HTTP URL')),
    ),
    version_field: v.optional(text('The field that holds the version, where the answer is JSON.')),
  }),
  v.check(
    ({ remote, ref, command, version_url }) => (version_url ? !remote && !ref : Boolean(remote && ref && !command)),
    'needs either remote and ref, or version_url with an optional command',
  ),
);

const Mapping = v.strictObject({
  server: text('The MCP server, as the host names it.'),
  tool: text('Its tool.'),
  effect: text('The type of effect that a call has, such as payment.transfer.'),
  arguments: v.optional(
    v.pipe(v.record(v.string(), v.string()), v.description("For each field of the effect, the tool's argument.")),
    {},
  ),
  fixed: v.optional(
    v.pipe(
      v.record(v.string(), v.union([v.string(), v.number()])),
      v.description('Fields that the tool has no argument for.'),
    ),
    {},
  ),
  also_sealed: texts('Further arguments that the person sees and seals.'),
  ignored: texts('Arguments that cannot change the effect. A call with any other argument is refused.'),
  witness: v.optional(
    v.union([
      v.picklist(['payment.simulator', 'email.mailbox', 'data.files', 'data.rows', 'deploy.version']),
      v.pipe(
        v.array(v.string()),
        v.minLength(1, 'must name a program'),
        v.description('A program that reads the outside system, and its arguments.'),
      ),
    ]),
  ),
  paused: v.optional(v.pipe(v.boolean(), v.description('Refuse every call.')), false),
});

export const EffectsSchema = v.strictObject({
  approvers: v.optional(v.array(Approver), []),
  allow: v.optional(
    v.pipe(
      v.record(v.string(), v.array(text('A glob.'))),
      v.description('For each type of effect, globs of the targets that it may have.'),
    ),
    {},
  ),
  expires_after: amount('Seconds for which a manifest and its seal stay good.', {
    default: 3600,
    min: 1,
    max: 2_592_000,
  }),
  timeout: amount('Seconds that a commit may take.', { default: 120, min: 1, max: 86_400 }),
  store_url_env: v.optional(urlVariable('the URL of a PostgreSQL database for grants')),
  simulator: v.optional(Simulator),
  email: v.optional(Email),
  rows: v.optional(Rows),
  releases: v.optional(v.record(v.string(), Release), {}),
  mcp: v.optional(v.array(Mapping), []),
});

export type EffectsPolicy = v.InferOutput<typeof EffectsSchema>;
export type McpMapping = EffectsPolicy['mcp'][number];

/** An untrusted project can have a tool refused. It cannot name an approver, a target, a witness or a command. */
export function tightenEffects(base: EffectsPolicy, project: EffectsPolicy): EffectsPolicy {
  const twinIn = ({ mcp }: EffectsPolicy, { server, tool }: McpMapping): McpMapping | undefined =>
    mcp.find((other) => other.server === server && other.tool === tool);
  const known = base.mcp.map((mapping) => (twinIn(project, mapping)?.paused ? { ...mapping, paused: true } : mapping));
  const added = project.mcp.filter((mapping) => !twinIn(base, mapping));
  return { ...base, mcp: [...known, ...added.map((mapping) => ({ ...mapping, witness: undefined, paused: true }))] };
}
