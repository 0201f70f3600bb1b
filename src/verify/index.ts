import { projectAt } from '../platform/project.js';
import { writtenPolicy } from '../policy/load.js';
import type { ChangeType } from '../policy/proofs-schema.js';
import type { Policy } from '../policy/schema.js';
import { readMessage } from './claims/index.js';
import type { VerifyReport } from './engine.js';

export type { VerifyReport } from './engine.js';

export interface VerifyOptions {
  /** Any folder of the project. The default is the working directory. */
  cwd?: string;
  /** The baseline is this revision's merge-base with HEAD. The default is HEAD. */
  since?: string;
  /** The default is what the project's and the user's countersign.toml say. */
  policy?: Policy;
  /** The types whose proofs are required. The default is what the diff shows. */
  changeTypes?: readonly ChangeType[];
  /** Stops the running check, which leaves its claim unproven. */
  signal?: AbortSignal;
  /** Told of each command before it runs. */
  onProgress?: (text: string) => void;
}

/**
 * Checks what a message claims, by running the project's own commands and reading git. With no message it runs every
 * check that the project has. Call it only on projects whose commands you would run yourself.
 */
export async function verify(message?: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  const { cwd, since, policy, changeTypes, signal, onProgress } = options;
  const project = projectAt(cwd);
  const { verifyClaims } = await import('./engine.js');
  return verifyClaims({
    project,
    policy: policy ?? writtenPolicy(project),
    message: message === undefined ? undefined : readMessage(message),
    start: since === undefined ? { kind: 'head' } : { kind: 'revision', revision: since },
    changeTypes,
    signal,
    onProgress,
  });
}
