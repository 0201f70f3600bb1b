/** A settings file of any format, as plain data. */
export type Data = string | number | boolean | null | undefined | Data[] | { [key: string]: Data };

export function fieldsOf(data: Data): Record<string, Data> {
  return typeof data === 'object' && data !== null && !Array.isArray(data) ? data : {};
}

export function itemsOf(data: Data): Data[] {
  return Array.isArray(data) ? data : data === undefined || data === null ? [] : [data];
}

export function stringsOf(data: Data): string[] {
  return itemsOf(data).filter((item) => typeof item === 'string');
}

/** Every dotted key, with all the values given for it. Positions in lists are left out. */
export function flatten(data: Data, key: string = '', into: Map<string, string[]> = new Map()): Map<string, string[]> {
  if (Array.isArray(data)) for (const item of data) flatten(item, key, into);
  else if (typeof data === 'object' && data !== null) {
    for (const [name, value] of Object.entries(data)) flatten(value, key ? `${key}.${name}` : name, into);
  } else if (data !== undefined && data !== null) into.set(key, [...(into.get(key) ?? []), String(data)]);
  return into;
}

/** Stands for a value that only running the code would give. */
export const UNKNOWN = '\0';
