import { parse } from 'yaml';
import { checkYamlDepth } from '../../../platform/yaml.js';

/** A module of its own, because the parser is slow to load and most changes touch no YAML. */
export function parseYaml(text: string): unknown {
  checkYamlDepth(text, 'The file');
  return parse(text, { merge: true, logLevel: 'error', uniqueKeys: false });
}
