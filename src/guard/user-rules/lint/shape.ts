import { parse } from 'smol-toml';
import * as v from 'valibot';
import { didYouMean } from './suggest.js';
import type { PolicyFault } from '../../../policy/parse.js';
import { PolicySchema } from '../../../policy/schema.js';
import type { Fault, KeyPath } from './rules.js';

/** The parts of a Valibot schema that hold other schemas. */
interface Shape {
  type: string;
  wrapped?: Shape;
  item?: Shape;
  entries?: Record<string, Shape>;
}

/** Places the faults that `parsePolicy` found in well-formed TOML. It stops at a table's first unknown key; this does not. */
export function shapeFaults(toml: string, faults: readonly PolicyFault[]): Fault[] {
  const document = parse(toml);
  const others = (v.safeParse(PolicySchema, document).issues ?? []).flatMap((issue, index): Fault[] => {
    const at = (issue.path ?? []).map(({ key }) => key as string | number);
    const message = faults[index]?.message ?? issue.message;
    return issue.expected === 'never' && typeof at.at(-1) === 'string' && !isListIndex(issue)
      ? []
      : [{ rule: 'policy.invalid', at, message }];
  });
  return [...unknownKeys(PolicySchema, document, []), ...others];
}

/** `[[guard]]` in place of `[guard]` makes a list, whose first index the schema reports as an unknown key. */
function isListIndex({ path }: v.BaseIssue<unknown>): boolean {
  return Array.isArray(path?.at(-1)?.input);
}

function unknownKeys({ wrapped, item, entries }: Shape, value: unknown, at: KeyPath): Fault[] {
  if (wrapped) return unknownKeys(wrapped, value, at);
  if (Array.isArray(value))
    return item ? value.flatMap((entry, index) => unknownKeys(item, entry, [...at, index])) : [];
  if (!entries || typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, entry]): Fault[] => {
    const shape = Object.hasOwn(entries, key) ? entries[key] : undefined;
    if (shape) return unknownKeys(shape, entry, [...at, key]);
    const hint = didYouMean(key, Object.keys(entries)) || rightTable(key);
    return [
      { rule: 'policy.unknown-key', at: [...at, key], message: `${[...at, key].join('.')} is not a known key.${hint}` },
    ];
  });
}

function rightTable(key: string): string {
  const tables = Object.entries<Shape>(PolicySchema.entries);
  const [name] = tables.find(([, { wrapped }]) => Object.hasOwn(wrapped?.entries ?? {}, key)) ?? [];
  return name ? ` It belongs under [${name}].` : '';
}
