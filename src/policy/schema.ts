import * as v from 'valibot';
import { EffectsSchema } from './effects-schema.js';
import { amount, globs, text, texts } from './fields.js';
import { PROOF_SETTINGS } from './proofs-schema.js';
import { ExceptionSchema, UserRuleSchema } from './rules-schema.js';
import { SensitiveSchema } from './sensitive-schema.js';

const Guard = v.strictObject({
  shared_branches: texts('Globs of branches that others work on, beside the built-in ones.'),
  rebuildable: globs('Globs of files and folders that a build makes again, so that deleting them loses nothing.'),
});

const Undo = v.strictObject({
  max_megabytes: amount('The most that is saved before one action.', { default: 200, min: 0, max: 100_000 }),
  keep_days: amount('How long saved work is kept.', { default: 14, min: 1, max: 3650 }),
});

const Approvals = v.strictObject({
  expires_after: amount('Seconds for which a yes stays good.', { default: 600, min: 1, max: 86_400 }),
});

const Verify = v.strictObject({
  inline_budget: amount('Seconds that checks may take while the agent waits.', { default: 90, min: 0, max: 540 }),
  max_attempts: amount('How often the agent is sent back before the person is told.', { default: 3, min: 1, max: 6 }),
});

const Hook = v.strictObject({
  resident: v.optional(
    v.pipe(
      v.boolean(),
      v.description('Whether a background process may speed up hooks. Only your user policy sets this.'),
    ),
    true,
  ),
});

const Commands = v.strictObject({
  test: v.optional(text('The command that runs the tests.')),
  build: v.optional(text('The command that builds the project.')),
  typecheck: v.optional(text('The command that checks types.')),
  lint: v.optional(text('The command that runs the linter.')),
});

const Repro = v.strictObject({
  command: v.optional(text('A command that fails while the bug is there, and passes once it is fixed.')),
});

export const PolicySchema = v.strictObject({
  guard: v.optional(Guard, {}),
  rules: v.optional(v.array(UserRuleSchema), []),
  exceptions: v.optional(v.array(ExceptionSchema), []),
  sensitive: v.optional(SensitiveSchema, {}),
  hook: v.optional(Hook, {}),
  undo: v.optional(Undo, {}),
  approvals: v.optional(Approvals, {}),
  effects: v.optional(EffectsSchema, {}),
  verify: v.optional(Verify, {}),
  commands: v.optional(Commands, {}),
  repro: v.optional(Repro, {}),
  ...PROOF_SETTINGS,
});

/** countersign.toml, with every default filled in. */
export type Policy = v.InferOutput<typeof PolicySchema>;

export function defaultPolicy(): Policy {
  return v.parse(PolicySchema, {});
}
