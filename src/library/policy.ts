import { projectAt } from '../platform/project.js';
import { policyFrom } from '../policy/committed.js';
import { layered, parseLayer } from '../policy/load.js';
import type { Policy } from '../policy/schema.js';

export interface FolderOptions {
  /** Any folder of the project. The default is the working directory. */
  cwd?: string;
}

export interface ProjectOptions extends FolderOptions {
  /** In place of the project's and the user's countersign.toml. */
  policy?: Policy;
}

/** The built-in defaults with `toml` laid over them. It reads no file, and throws on any fault in the text. */
export function parsePolicy(toml: string = ''): Policy {
  return layered(parseLayer(toml.replace(/^\ufeff/, ''), 'The policy'));
}

/** The user's and the project's files as written, trusted or not. With `revision`, the project's is that commit's. */
export function loadPolicy({ cwd, revision }: FolderOptions & { revision?: string } = {}): Policy {
  return policyFrom(projectAt(cwd), revision);
}
