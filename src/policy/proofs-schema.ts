import * as v from 'valibot';
import { Glob, text } from './fields.js';

export const CHANGE_TYPES = ['commit', 'code', 'dependency', 'migration', 'ui', 'docs', 'release'] as const;

export type ChangeType = (typeof CHANGE_TYPES)[number];

/** A name goes into commands that the agent is told to run. */
const Name = v.pipe(v.string(), v.regex(/^[A-Za-z][\w-]{0,63}$/, 'must be a name of letters, digits, _ and -'));

type ByType = Record<ChangeType, string[]>;

function byType(item: v.GenericSchema<string>, describe: string): v.GenericSchema<Partial<ByType>, ByType> {
  const list = v.optional(v.pipe(v.array(item), v.description(describe)), []);
  return v.strictObject(eachType(() => list));
}

function eachType<T>(valueOf: (type: ChangeType) => T): Record<ChangeType, T> {
  return Object.fromEntries(CHANGE_TYPES.map((type) => [type, valueOf(type)])) as Record<ChangeType, T>;
}

const RecipeSchema = v.variant('kind', [
  v.strictObject({ kind: v.literal('secrets') }),
  v.strictObject({ kind: v.literal('check'), check: v.picklist(['tests', 'build', 'typecheck', 'lint']) }),
  v.strictObject({ kind: v.literal('adapter'), adapter: Name }),
  v.strictObject({ kind: v.literal('manual'), by: v.optional(v.picklist(['anyone', 'person']), 'anyone') }),
]);

const AdapterSchema = v.strictObject({
  name: Name,
  cmd: text('The command, run at the top of the project.'),
  kind: v.optional(text('With "tests", a run in which no test ran proves nothing. Any other word is only a label.')),
  success: v.optional(v.literal('exit0'), 'exit0'),
});

export const PROOF_SETTINGS = {
  proofs: v.optional(byType(Name, 'The proofs that "done" needs after a change of this type.'), {}),
  change_types: v.optional(byType(Glob, 'Globs of files of this type, beside the built-in ones.'), {}),
  verify_recipes: v.optional(v.record(Name, RecipeSchema), {}),
  adapters: v.optional(v.array(AdapterSchema), []),
};

export type Recipe = v.InferOutput<typeof RecipeSchema>;

export type ProofSettings = { [Key in keyof typeof PROOF_SETTINGS]: v.InferOutput<(typeof PROOF_SETTINGS)[Key]> };

/** Every proof that the policy requires or has a recipe for. */
export function proofNames({ proofs, verify_recipes }: ProofSettings): string[] {
  return [...new Set([...Object.values(proofs).flat(), ...Object.keys(verify_recipes)])];
}

/** A proof with no recipe has to be attested. */
export function recipeOf({ verify_recipes: recipes }: ProofSettings, proof: string): Recipe {
  return (Object.hasOwn(recipes, proof) && recipes[proof]) || { kind: 'manual', by: 'anyone' };
}

/**
 * An untrusted project may ask for more proofs, and reserve a manual one for a person.
 * It cannot change how any other proof is met, and its adapters are left out.
 */
export function tightenProofs(base: ProofSettings, project: ProofSettings): ProofSettings {
  const known = proofNames(base);
  const accepted = Object.entries(project.verify_recipes).filter(
    ([proof, recipe]) =>
      !known.includes(proof) ||
      (recipe.kind === 'manual' && recipe.by === 'person' && recipeOf(base, proof).kind === 'manual'),
  );
  const united = (one: ByType, other: ByType): ByType =>
    eachType((type) => [...new Set([...one[type], ...other[type]])]);
  return {
    proofs: united(base.proofs, project.proofs),
    change_types: united(base.change_types, project.change_types),
    verify_recipes: { ...base.verify_recipes, ...Object.fromEntries(accepted) },
    adapters: base.adapters,
  };
}
