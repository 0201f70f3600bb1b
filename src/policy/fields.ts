import * as v from 'valibot';

export function text(description: string): v.GenericSchema<string> {
  return v.pipe(v.string(), v.nonEmpty('must not be empty'), v.description(description));
}

export function texts(description: string): v.OptionalSchema<v.GenericSchema<string[]>, []> {
  return v.optional(
    v.pipe(v.array(v.pipe(v.string(), v.nonEmpty('must not be empty'))), v.description(description)),
    [],
  );
}

/** Each of these would match nothing, or everything else, and in silence. */
export const Glob: v.GenericSchema<string> = v.pipe(
  v.string(),
  v.nonEmpty('must not be empty'),
  v.check((glob) => !/\\[\p{L}\p{N}_*.]|\\$/u.test(glob), 'must separate folders with forward slashes'),
  v.check((glob) => !/^\$\{?[A-Z]|^%\w+%/.test(glob), 'cannot hold a variable, because none is expanded'),
  v.check((glob) => !glob.startsWith('!'), 'cannot be negated: list only what it should match'),
);

export function globs(description: string): v.OptionalSchema<v.GenericSchema<string[]>, []> {
  return v.optional(v.pipe(v.array(Glob), v.description(description)), []);
}

export function amount(
  description: string,
  range: { default: number; min: number; max: number },
): v.OptionalSchema<v.GenericSchema<number>, number> {
  const outOfRange = `must be between ${range.min} and ${range.max}`;
  const limited = v.pipe(
    v.number(),
    v.minValue(range.min, outOfRange),
    v.maxValue(range.max, outOfRange),
    v.description(description),
  );
  return v.optional(limited, range.default);
}
