import { parse } from 'yaml';

/** A module of its own, because the parser is slow to load and most changes touch no YAML. */
export function parseYaml(text: string): unknown {
  return parse(text, { merge: true, logLevel: 'error', uniqueKeys: false });
}
