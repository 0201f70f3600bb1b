import type { Transcript } from '../audit/sources/transcript.js';
import type { Project } from '../platform/project.js';
import type { Driver } from './driving/driver.js';
import type { FileEdit } from './installing/file-edit.js';

/** `project` settings apply in one repository, and `user` settings everywhere. */
export type Scope = 'project' | 'user';
export const SCOPES: readonly Scope[] = ['user', 'project'];

/** What a host's settings say about Countersign's hooks, in both scopes. Reading them starts no program. */
export interface Installation {
  /** The files that hold Countersign's hooks. */
  files: string[];
  /** Where they are not from `init`: the folder of the package that the host loads as a plugin, with its own code and skill. */
  plugin?: string;
  /** A folder of skills that the host loads here, beside the project's and the user's. */
  skillsFolder?: string;
  /** What is wrong with those files, such as a missing entry, each with its cure. */
  faults: string[];
  /** Why the host would skip sound hooks, such as missing trust or a setting that switches them off, each with its cure. */
  obstacles: string[];
  /**
   * The hooks' settings, as plain JSON. Observations are bound to its digest,
   * so it leaves out what changes in ordinary use, such as remembered permissions.
   */
  configuration: Record<string, unknown>;
}

/** The host's own records of past sessions. */
export interface Transcripts {
  folder(): string;
  find(): string[];
  read(file: string): Transcript;
}

/** An agent host, less its hook adapter. */
export interface Host {
  id: string;
  name: string;
  /** The program's name on the PATH. It prints its version for `--version`. */
  binary: string;
  /** The host's folder in the user's home. It shows that the host is installed where its program is not on the PATH. */
  configFolder(): string;
  /** Its folder in a project. Like the one in the home, it holds `skills/`. */
  projectFolder: string;
  /** The file that `install` puts a path of this machine into. */
  hookFile(project: Project, scope: Scope): string;
  /** The edits that add the hooks, or bring them up to date. None when they are in place. */
  install(project: Project, scope: Scope): FileEdit[];
  uninstall(project: Project, scope: Scope): FileEdit[];
  inspect(project: Project): Installation;
  /** What is left for the person to do after `init`, such as trusting the hooks. Countersign never does it for them. */
  nextStep?(scope: Scope): string | undefined;
  /** What the hooks cannot cover on this host, a sentence each. `doctor` shows them. */
  limits?: readonly string[];
  transcripts?: Transcripts;
  /** Absent for a host that cannot be run offline. */
  driver?(): Promise<Driver>;
}
