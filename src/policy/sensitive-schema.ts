import * as v from 'valibot';
import { texts } from './fields.js';

export const SensitiveSchema = v.strictObject({
  forbidden_files: texts('Globs of files that must never be committed, beside the built-in ones.'),
});

export type Sensitive = v.InferOutput<typeof SensitiveSchema>;

/** The part of an untrusted project's table that can only find more. */
export function tightenSensitive(base: Sensitive, project: Sensitive): Sensitive {
  return { ...base, forbidden_files: [...base.forbidden_files, ...project.forbidden_files] };
}
