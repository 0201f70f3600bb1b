import { parse, TomlError } from 'smol-toml';
import * as v from 'valibot';
import { PolicySchema } from './schema.js';

/** A policy file as written: valid, but without defaults, so that it can be laid over another. */
export type PolicyLayer = v.InferInput<typeof PolicySchema>;

/** Where a value is in the policy, such as `['rules', 0, 'commands']`. */
export type KeyPath = readonly (string | number)[];

export interface PolicyFault {
  message: string;
  at: KeyPath;
  isUnknownKey: boolean;
}

export type ParsedPolicy =
  | { layer: PolicyLayer }
  /** Not TOML. */
  | { syntax: { message: string; line: number } }
  /** TOML, but not a policy. */
  | { document: unknown; faults: PolicyFault[] };

/** The schema's names for types, in TOML's words. */
const TYPE_NAMES: Record<string, string> = {
  Array: 'a list',
  Object: 'a table',
  string: 'text in quotes',
  number: 'a number',
  boolean: 'true or false',
};

export function parsePolicy(text: string): ParsedPolicy {
  try {
    const document = parse(text);
    const { issues } = v.safeParse(PolicySchema, document);
    return issues ? { document, faults: issues.map(faultOf) } : { layer: document as PolicyLayer };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { syntax: { message: error.message.split('\n')[0] ?? '', line: error.line } };
  }
}

function faultOf(issue: v.BaseIssue<unknown>): PolicyFault {
  const at = (issue.path ?? []).map(({ key }) => key as string | number);
  const fault = (what: string, keys: KeyPath = at): PolicyFault => ({
    message: `${keys.join('.')} ${what}`,
    at: keys,
    isUnknownKey: false,
  });
  if (issue.kind !== 'schema') return fault(issue.message);
  // The schema takes a list for a table, and its first index for a key.
  const isInList = issue.path?.at(-1)?.type === 'object' && Array.isArray(issue.path.at(-1)?.input);
  if (isInList) return fault('must be a table, not a list', at.slice(0, -1));
  if (issue.expected === 'never') return { ...fault('is not a known key'), isUnknownKey: true };
  if (issue.received === 'undefined') return fault('is missing');
  // The parser's tables have no prototype, for which the schema has no name.
  const found = issue.received === 'null' ? 'Object' : issue.received;
  const [expected, received] = [issue.expected ?? '', found].map((type) => TYPE_NAMES[type] ?? type);
  const cure = issue.expected === 'Array' && found === 'Object' ? `: write [[${at.join('.')}]]` : '';
  return fault(`must be ${expected}, not ${received}${cure}`);
}
