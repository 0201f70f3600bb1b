import path from 'node:path';
import type { Loss } from '../../core/loss.js';
import type { ScanTarget } from '../../secrets/scan.js';
import { Holes, type Origin } from '../../shell/holes.js';
import type { Call, Shell, Site } from '../../shell/machine.js';
import type { Consequence } from '../consequence.js';
import type { readProgram } from '../inline/index.js';
import type { Carriage, GuardContext } from '../judgement.js';
import type { ProgramMatch } from '../programs/call.js';
import type { Deed } from '../user-rules/index.js';
import { Disk } from './disk.js';
import { Places } from './places.js';
import { Repository } from './repository.js';

/** How much of a file or folder a program takes. */
export interface Reading {
  /** Only the lines that match. */
  only?: RegExp | undefined;
  /** Not the lines that match. */
  except?: RegExp | undefined;
  /** The lines around those that are taken, too. */
  withContext?: boolean | undefined;
  /** What is read leaves the machine. */
  isSent?: boolean | undefined;
  /** A folder is read with everything under it. */
  recursive?: boolean | undefined;
  /** Files under such a folder that are left out, by their relative path. */
  skips?: ((relative: string) => boolean) | undefined;
}

/** Where data came from. */
export type Source =
  | Origin
  /** `at` is the simulation's clock when it was read. */
  | ({ kind: 'file'; word: string; site: Site; at: number } & Reading)
  | { kind: 'download'; url: string }
  | ({ kind: 'output'; call: Call } & Pick<Reading, 'only'>)
  /** A diff of uncommitted work. `holds` gives the files that have all their changes in it. */
  | { kind: 'patch'; covers: (file: string) => boolean; holds: () => string[] };

/** Who is acting when a consequence arises. */
export interface Actor {
  /** The host's tool. */
  tool: string;
  /** The calls that are under way, outermost first. */
  calls: readonly Call[];
  /** Inside a script that was on disk before the action. */
  stored: boolean;
  /** A program is writing its own output. */
  builds?: boolean;
  /** The MCP call, if that is what is being judged. */
  deed?: Deed;
}

/** A rule met by a program's name and arguments alone. */
export type Match = ProgramMatch & { losses?: Loss[] };

/** A look for secrets that has to wait until the action has been played through. */
export interface Scan {
  repository: Repository;
  target: ScanTarget;
  actor: Actor;
  /** Whether a file, as the scan finds it, would not be in the commit after all. */
  leavesOut?: (file: string) => boolean;
}

export interface Listener {
  consequence(consequence: Consequence, actor: Actor): void;
  match(match: Match, actor: Actor): void;
}

/** The world as an action would leave it, step by step. */
export class Simulation {
  readonly context: GuardContext;
  readonly holes = new Holes<Source>();
  readonly disk: Disk;
  readonly places: Places;
  /** Set by `simulate`, as the shell and its machine need each other. */
  shell!: Shell;
  /** The reader of inline programs is large, so it is loaded, and the action played again, only once it is wanted. */
  inlineReader: typeof readProgram | undefined;

  actor: Actor;
  clock = 0;

  readonly programs = new Set<string>();
  readonly ownCommands: string[][] = [];
  readonly writes = new Set<string>();
  /** Those of `writes` that the command itself asks for, and not one of the project's scripts. */
  readonly authored = new Set<string>();
  /** By its new path, the real path of what the action copies or moves. */
  readonly copies = new Map<string, string>();
  /** Folders of existing files in which the action runs `git init`. */
  readonly newRepositories = new Set<string>();
  /** The work trees that the action adds, each with the repository whose refs and hooks it shares. */
  readonly linkedTrees = new Map<string, Repository>();
  /** By path, the SHA-256 of each script that runs. */
  readonly scripts = new Map<string, string>();
  readOnly = true;
  readonly carriage: Carriage = { to: [], toTracked: false, toAnywhere: false };
  formats = false;
  /** Package scripts that the action has set with `npm pkg set`. */
  readonly addedScripts: Record<string, string> = {};
  /** How to take back the steps that look set to fail. They hold only for what runs because they succeeded. */
  readonly failing: (() => void)[] = [];
  /** Commits and pushes, to scan for secrets afterwards. */
  readonly scans: Scan[] = [];
  /** Calls that print a secret or a dump, which matters only once their output gets out. A call's copies share its `args`. */
  readonly secretOutputs = new Map<Call['args'], ProgramMatch[]>();

  readonly #listener: Listener;
  readonly #repositories = new Map<string, Repository>();
  readonly #branches: (() => void)[][] = [];

  constructor(context: GuardContext, tool: string, listener: Listener) {
    this.context = context;
    this.disk = new Disk(!context.stateUnknown, context.project.root);
    this.places = new Places(context.project.root);
    this.actor = { tool, calls: [], stored: false };
    this.#listener = listener;
  }

  /** Rules judge a consequence at once, against the world as it is at that step. */
  record(consequence: Consequence): void {
    this.#listener.consequence(consequence, this.actor);
  }

  report(match: Match): void {
    this.#listener.match(match, this.actor);
  }

  /** Runs `body` with its consequences put down to `call`, or to the shell itself. */
  acting<T>(site: Site | Call, body: () => T): T {
    const outer = this.actor;
    this.actor = {
      ...outer,
      calls: 'program' in site ? [...outer.calls, site] : outer.calls,
      stored: site.frame.stored,
    };
    const result = body();
    this.actor = outer;
    return result;
  }

  /** Runs `body` as the writing of a program's own output, which git may ignore because that program makes it again. */
  building(body: () => void): void {
    const outer = this.actor;
    this.actor = { ...outer, builds: true };
    body();
    this.actor = outer;
  }

  enterBranch(): () => void {
    const depth = this.#branches.push([]);
    return () =>
      this.#branches
        .splice(depth - 1)
        .flat()
        .forEach((forget) => forget());
  }

  /** A safeguard taken in a branch that may not run protects nothing after that branch. */
  untilBranchEnds(forget: () => void): void {
    this.#branches.at(-1)?.push(forget);
  }

  /** The top of the work tree that holds a path, among the folders as the action has left them. */
  workTreeOf(file: string): string | undefined {
    for (let folder = file; ; folder = path.dirname(folder)) {
      const kind = this.disk.kindOf(path.join(folder, '.git'));
      if (kind === 'folder' || kind === 'file') return folder;
      if (folder === path.dirname(folder)) return undefined;
    }
  }

  repositoryAt(root: string): Repository {
    let repository = this.#repositories.get(root);
    if (!repository) this.#repositories.set(root, (repository = new Repository(root, this.context.deadline)));
    return repository;
  }
}
