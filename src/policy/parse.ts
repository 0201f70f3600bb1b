import { parse, TomlError } from 'smol-toml';
import * as v from 'valibot';
import { PolicySchema } from './schema.js';

/** A policy file as written: valid, but without defaults, so that it can be laid over another. */
export type PolicyLayer = v.InferInput<typeof PolicySchema>;

export interface PolicyFault {
  message: string;
  line?: number;
}

export function parsePolicy(text: string): { layer: PolicyLayer } | { faults: PolicyFault[] } {
  try {
    const layer = parse(text);
    const { issues } = v.safeParse(PolicySchema, layer);
    return issues ? { faults: issues.map(describeIssue) } : { layer: layer as PolicyLayer };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { faults: [{ message: error.message.split('\n')[0] ?? '', line: error.line }] };
  }
}

function describeIssue(issue: v.BaseIssue<unknown>): PolicyFault {
  const key = v.getDotPath(issue) ?? 'the policy';
  if (issue.kind !== 'schema') return { message: `${key} ${issue.message}` };
  if (issue.expected === 'never') return { message: `${key} is not a known key` };
  if (issue.received === 'undefined') return { message: `${key} is missing` };
  return { message: `${key} must be ${issue.expected}, not ${issue.received}` };
}
