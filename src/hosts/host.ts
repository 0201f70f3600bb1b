import type { Transcript } from '../audit/sources/transcript.js';
import type { Project } from '../platform/project.js';
import type { FileEdit } from './file-edit.js';

/** `project` settings apply in one repository, and `user` settings everywhere. */
export type Scope = 'project' | 'user';

export interface Installation {
  /** The settings files that hold Countersign's hooks. */
  files: string[];
  /** Why the hooks would not run as they should, each with its cure. */
  faults: string[];
}

/** An agent host, less its hook adapter. */
export interface Host {
  id: string;
  name: string;
  /** The program's name on the PATH. */
  binary: string;
  /** The edits that add the hooks, or bring them up to date. None when they are in place. */
  install(project: Project, scope: Scope): FileEdit[];
  uninstall(project: Project, scope: Scope): FileEdit[];
  inspect(project: Project): Installation;
  /** The host's own records of past sessions. */
  transcripts: { folder(): string; find(): string[]; read(file: string): Transcript };
}
