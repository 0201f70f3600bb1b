import { sha256 } from '../../core/digest.js';
import { finding, type Finding } from '../../core/finding.js';
import type { ChangeSet } from '../changes.js';
import { roleOf } from './paths.js';
import type { History } from './reverts.js';
import { tamperRule } from './rules.js';

export { TAMPER_RULES } from './rules.js';

export interface TamperFinding extends Finding {
  /** The same after later, unrelated edits, so that a finding is reported once. */
  key: string;
}

/** The ways in which a change makes the tests easier to pass. It reads files and history, and runs nothing. */
export async function findTampering(changes: ChangeSet, history: History | undefined): Promise<TamperFinding[]> {
  const paths = changes.files.flatMap(({ path, oldPath }) => [path, oldPath ?? path]);
  if (paths.every((path) => roleOf(path) === 'docs')) return [];
  const { detect } = await import('./detect.js');
  const findings = (await detect(changes, history)).map(({ rule, about, path, ...details }) => ({
    ...finding(tamperRule(rule), { ...details, file: path }),
    key: sha256(`${rule}\0${about}`).slice(0, 16),
  }));
  return [...new Map(findings.map((found) => [found.key, found])).values()];
}
