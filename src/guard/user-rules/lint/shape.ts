import type { KeyPath, PolicyFault } from '../../../policy/parse.js';
import { PolicySchema } from '../../../policy/schema.js';
import type { Fault } from './rules.js';
import { didYouMean } from './suggest.js';

/** The parts of a Valibot schema that hold other schemas. */
interface Shape {
  type: string;
  wrapped?: Shape;
  item?: Shape;
  entries?: Record<string, Shape>;
}

/** The schema stops at a table's first unknown key, so those are looked for again here, each with a hint. */
export function shapeFaults(document: unknown, faults: readonly PolicyFault[]): Fault[] {
  const invalid = faults
    .filter(({ isUnknownKey }) => !isUnknownKey)
    .map(({ at, message }): Fault => ({ rule: 'policy.invalid', at, message }));
  return [...unknownKeys(PolicySchema, document, []), ...invalid];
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
