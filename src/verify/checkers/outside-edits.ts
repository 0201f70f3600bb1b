import { listed } from '../../core/text.js';
import { unproven, type Ruling } from './ruling.js';

/** Rules with and without the files that a person may have changed. A verdict that hangs on those is not known. */
export function ruleBothWays<File extends { path: string }>(
  files: readonly File[],
  isOutside: (file: File) => boolean,
  rule: (files: readonly File[]) => Ruling,
): Ruling {
  const ruling = rule(files);
  const outside = new Set(files.filter(isOutside).map(({ path }) => path));
  if (outside.size === 0) return ruling;
  const without = rule(files.filter(({ path }) => !outside.has(path)));
  if (without.verdict === ruling.verdict) return ruling;
  return unproven(`That depends on ${listed([...outside])}, which changed while the agent ran no tool.`);
}
