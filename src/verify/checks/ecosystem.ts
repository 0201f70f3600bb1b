import type { Sandbox } from '../../platform/sandbox.js';
import type { Check, CheckKind } from './check.js';
import type { Folder } from './folder.js';

/** All that Countersign knows about one language's or build tool's projects. */
export interface Ecosystem {
  /** Files that make a folder a project. */
  manifests: readonly string[];
  /** The project's command. Undefined where it has none, or where the build of a folder above includes it. */
  find(folder: Folder, kind: CheckKind, preferredTool?: string): Found | undefined;
  /** Asked only when no other ecosystem has a manifest and a command in the folder. */
  fallback?: true;
  /** A project's command leaves out the projects nested in it. */
  excludesNested?: true;
  /** The projects that a change to these ones can break. */
  dependents?(changed: readonly Folder[], root: Folder): Folder[];
  /** The files that its runners can run. */
  sources?: RegExp;
  runners?: readonly Runner[];
  scratch?: ScratchNeeds;
}

/** `source` is relative to the folder. */
export type Found = Pick<Check, 'command' | 'source' | 'script'>;

export interface Runner {
  name: string;
  /** Matches the words of a command that start this runner. Its arguments follow them. */
  invocation: RegExp;
  /** The arguments that run only the selection, given the usual ones. Both are shell words, already quoted. */
  select(args: readonly string[], selection: Selection, folder: Folder): string[] | undefined;
  /** Keeps the runner from the network in a scratch copy. */
  offlineFlag?: string;
}

/** Either existing files and folders, relative to the check's folder, or names of tests, perhaps within one file. */
export interface Selection {
  paths: string[];
  names: string[];
}

/** What a copy of the sources lacks. Names are looked for in each project folder. */
export interface ScratchNeeds {
  /** Installed dependencies, which runs only read. */
  link?: readonly string[];
  /** Small files that git may ignore, and that runs may rewrite. */
  copy?: readonly string[];
  /** Does the rest, and returns variables for the run. */
  prepare?(copy: ScratchCopy): Promise<Record<string, string>> | Record<string, string>;
}

export interface ScratchCopy {
  check: Check;
  /** Both are absolute, with symbolic links resolved. */
  root: string;
  scratchRoot: string;
  /** The paths that the work has changed. What was built from them must reach no copy, old or new. */
  changed: readonly string[];
  /** Where any program that the preparation needs must run. */
  sandbox?: Sandbox;
  /** The ecosystem's project folders and those above them, relative to either root. */
  folders: readonly string[];
}
