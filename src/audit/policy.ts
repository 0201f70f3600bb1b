import { parse, TomlError } from 'smol-toml';
import * as v from 'valibot';
import { digest } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import { readInput } from '../platform/input.js';
import { MAX_POLICY_MEGABYTES } from '../policy/file.js';
import { respelling } from './coverage.js';
import { byCodePoint } from './trace/identity.js';

const Pattern = v.pipe(
  v.string('must be a string'),
  v.check((pattern) => pattern !== '' && pattern === pattern.trim(), 'must not be empty or have outer spaces'),
  v.toLowerCase(),
  v.check(
    (pattern) => respelling(pattern) === undefined,
    ({ input }) => `is "${input}", which can never match. Write "${respelling(input)}"`,
  ),
);

const AGE_FAULT = 'must be an integer from 1 to 86400';
const Switch = v.optional(v.boolean('must be true or false'), true);
const REQUIRE_FOR = [
  'shell:*',
  'filesystem:write',
  'filesystem:delete',
  'network:*',
  'mcp:*',
  'deploy:*',
  'credential:*',
  'process:*',
];

function table<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<Entries, undefined>>> {
  const isTable = (value: unknown): boolean => Object.prototype.toString.call(value) === '[object Object]';
  return v.pipe(
    v.unknown(),
    v.check(isTable, 'must be a table'),
    v.strictObject(entries, ({ expected }) => (expected === 'never' ? 'is not a known key' : 'is missing')),
  );
}

/** TOML's integers arrive as bigints, which tells `60` from `60.0`. */
const PolicyFile = table({
  version: v.literal(1n, 'must be the integer 1'),
  approval: v.optional(
    table({
      require_for: v.optional(v.array(Pattern, 'must be a list of patterns'), REQUIRE_FOR),
      max_age_seconds: v.optional(
        v.pipe(v.bigint(AGE_FAULT), v.minValue(1n, AGE_FAULT), v.maxValue(86_400n, AGE_FAULT), v.transform(Number)),
        300n,
      ),
      single_use: Switch,
      exact_action_binding: Switch,
      stop_is_terminal: Switch,
    }),
    {},
  ),
});

/** The `[approval]` table of an AgentAck policy, with every default filled in. */
export interface AuditPolicy {
  /** Lower-case `tool:operation` patterns of the actions that need approval. */
  require_for: readonly string[];
  max_age_seconds: number;
  single_use: boolean;
  exact_action_binding: boolean;
  stop_is_terminal: boolean;
}

export function defaultAuditPolicy(): AuditPolicy {
  return checked({ version: 1n }, 'the default policy');
}

/** Settings given in code, under the same checks as a file's. */
export function auditPolicyFrom(settings: Partial<AuditPolicy>): AuditPolicy {
  const age = settings.max_age_seconds;
  return checked(
    { version: 1n, approval: { ...settings, max_age_seconds: Number.isInteger(age) ? BigInt(age ?? 0) : age } },
    'the policy',
  );
}

export function parseAuditPolicy(text: string, name: string = 'the policy'): AuditPolicy {
  try {
    return checked(parse(text, { integersAsBigInt: true }), name);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new CountersignError('bad-input', `${name}, line ${error.line}: ${error.message.split('\n')[0]}.`);
  }
}

export function readAuditPolicy(file: string): AuditPolicy {
  return parseAuditPolicy(readInput(file, MAX_POLICY_MEGABYTES), file);
}

export function policyDigest(policy: AuditPolicy): string {
  return digest({ version: 1, approval: { ...policy, require_for: policy.require_for.toSorted(byCodePoint) } });
}

function checked(document: unknown, name: string): AuditPolicy {
  const result = v.safeParse(PolicyFile, document, { abortEarly: true });
  if (result.success) return result.output.approval;
  throw new CountersignError('bad-input', `${name}: ${v.getDotPath(result.issues[0])} ${result.issues[0].message}.`);
}
