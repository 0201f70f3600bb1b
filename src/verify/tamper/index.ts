import { finding, type Finding } from '../../core/finding.js';
import { roleOf } from './paths.js';
import { tamperRule } from './rules.js';

export { TAMPER_RULES } from './rules.js';

export interface TamperFinding extends Finding {
  /** The same after later, unrelated edits, so that a finding is reported once. */
  key: string;
}

export async function findTampering(changes: {
  files: { path: string; after(): string | undefined }[];
}): Promise<TamperFinding[]> {
  return changes.files
    .filter((file) => roleOf(file.path) === 'test' && file.after() === undefined)
    .map(({ path }) => ({
      ...finding(tamperRule('test-deleted'), { message: 'The test file was deleted.', file: path }),
      key: `test-deleted ${path}`,
    }));
}
