import * as v from 'valibot';
import { amount, globs, text } from './fields.js';

const DEFAULT_MAX_FILE_MEGABYTES = 5;

const Waiver = v.strictObject({
  fingerprint: v.pipe(
    v.string(),
    v.regex(/^[0-9a-f]{16}$/, 'must be the 16 characters that `countersign secrets` prints'),
    v.description('The fingerprint of one finding.'),
  ),
  reason: text('Why this one is safe to commit.'),
});

export const SensitiveSchema = v.strictObject({
  forbidden_files: globs('Globs of files that must never be committed, beside the built-in ones.'),
  ignore_paths: globs('Globs of files that are not scanned, such as test fixtures.'),
  max_file_megabytes: amount('The largest file that may be committed.', {
    default: DEFAULT_MAX_FILE_MEGABYTES,
    min: 0.001,
    max: 100_000,
  }),
  waivers: v.optional(v.array(Waiver), []),
});

export type Sensitive = v.InferOutput<typeof SensitiveSchema>;

/** The part of an untrusted project's table that can only find more. */
export function tightenSensitive(base: Sensitive, project: Sensitive): Sensitive {
  const limitIsSet = project.max_file_megabytes !== DEFAULT_MAX_FILE_MEGABYTES;
  return {
    ...base,
    forbidden_files: [...base.forbidden_files, ...project.forbidden_files],
    max_file_megabytes: Math.min(base.max_file_megabytes, limitIsSet ? project.max_file_megabytes : Infinity),
  };
}
