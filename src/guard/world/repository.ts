import { existsSync } from 'node:fs';
import path from 'node:path';
import { Git } from '../../platform/git.js';
import type { Staging } from '../../secrets/changes.js';
import type { PlannedFile } from '../../secrets/planned.js';
import { addTo } from './disk.js';

/** One line of `git status`. An ignored folder is one entry. */
export interface StatusEntry {
  /** Absolute. */
  path: string;
  state: 'tracked' | 'conflicted' | 'untracked' | 'ignored';
  /** The work tree has content that the index lacks. */
  edited: boolean;
  /** The blob in the index, when it differs from the last commit. */
  staged?: string | undefined;
  /** It is in the index, and not in the last commit. */
  isNew?: boolean;
}

/** Changes that an earlier command of the action has put somewhere safe. */
export interface Save {
  by: 'commit' | 'stash';
  covers: (entry: StatusEntry) => boolean;
  /** For a commit, how many `switches` and `refs` came before it. A later ref may keep it. */
  after?: { switches: number; refs: number };
}

/** The number of fields before the path, by the first character of a `--porcelain=v2` line. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1, '!': 1 };
const STATES: Record<string, StatusEntry['state']> = { u: 'conflicted', '?': 'untracked', '!': 'ignored' };

/** A repository's real state, read lazily, and what the action has changed in it so far. */
export class Repository {
  readonly root: string;
  readonly git: Git;
  /** What `git add` has put in the index. */
  readonly stagings: (Staging & Pick<Save, 'covers'>)[] = [];
  /** The order in which paths were put in the index or kept out of it. */
  readonly indexSteps: { covers: (file: string) => boolean; adds: boolean }[] = [];
  /** What `git rm --cached` has taken out of it. */
  readonly untrackings: ((file: string) => boolean)[] = [];
  /** By path, the staged files that the action itself wrote. Their text may have holes. */
  readonly planned = new Map<string, PlannedFile>();
  readonly saves: Save[] = [];
  /** Refs that were made, moved or (undefined) deleted. Each value is a revision of the real repository. */
  readonly refs = new Map<string, string | undefined>();
  /** By commit, the ref onto which the action has cherry-picked it. */
  readonly picked = new Map<string, string>();
  /** Stash entries that were applied, and so are also in the work tree. */
  readonly appliedStashes = new Set<number>();
  /** What the action has set with `git config`, by lower-case key. */
  readonly settings = new Map<string, string>();
  /** What the action has checked out, in order and as written. */
  readonly switches: string[] = [];
  #status: Map<string, StatusEntry> | undefined;
  #unsaved: Map<string, Set<string>> | undefined;
  #submodules: string[] | undefined;
  #head: string | undefined;

  constructor(root: string, deadline: number | undefined) {
    this.root = root;
    this.git = new Git(root, { deadline });
  }

  /** The one `git status` of this judgement, by path. */
  get status(): ReadonlyMap<string, StatusEntry> {
    const args = ['status', '--porcelain=v2', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
    this.#status ??= new Map(
      this.git
        .fields(args)
        .map((line) => this.#parse(line))
        .map((entry) => [entry.path, entry]),
    );
    return this.#status;
  }

  /**
   * The names in a folder at or under which something is not committed. Undefined where the status does not say: in
   * an ignored folder, or in another repository.
   */
  unsavedIn(folder: string): ReadonlySet<string> | undefined {
    for (let at = folder; at !== this.root; at = path.dirname(at))
      if (this.status.has(at) || this.submodules().includes(at)) return undefined;
    if (!this.#unsaved) {
      this.#unsaved = new Map();
      for (const file of [...this.status.keys(), ...this.submodules()])
        for (let at = file; at !== this.root; at = path.dirname(at))
          addTo(this.#unsaved, path.dirname(at), path.basename(at));
    }
    return this.#unsaved.get(folder) ?? new Set();
  }

  /** The full name of the branch that is checked out, or `HEAD` when none is. */
  get head(): string {
    return this.headAfter(this.switches.length);
  }

  /** What is checked out once so many of the `switches` are made. */
  headAfter(count: number): string {
    const name = this.switches[count - 1];
    if (name === undefined) return (this.#head ??= this.git.ask(['symbolic-ref', '--quiet', 'HEAD']) ?? 'HEAD');
    if (name === '-' && count > 1) return this.headAfter(count - 2);
    return this.#refNamed(name) ?? this.headAfter(count - 1);
  }

  config(key: string): string | undefined {
    return this.settings.get(key.toLowerCase()) ?? this.git.ask(['config', '--get', key]);
  }

  isSaved(entry: StatusEntry): boolean {
    return this.saves.some((save) => save.covers(entry));
  }

  isAdded(entry: StatusEntry): boolean {
    return this.stagings.some((staging) => staging.covers(entry)) && !this.isUnstaged(entry);
  }

  /** Whether the action has taken a file's changes out of the index, so that only the work tree has them. */
  isUnstaged({ path: file }: StatusEntry): boolean {
    return this.indexSteps.findLast(({ covers }) => covers(file))?.adds === false;
  }

  /** The state that the action's `git add`, `git reset` and `git rm --cached` have left a file in. */
  stateOf(entry: StatusEntry): StatusEntry['state'] {
    if (entry.state === 'conflicted') return entry.state;
    if (this.isAdded(entry)) return 'tracked';
    const isLetGo = (entry.isNew || this.untrackings.some((covers) => covers(entry.path))) && this.isUnstaged(entry);
    return entry.state === 'tracked' && isLetGo ? 'untracked' : entry.state;
  }

  /** A revision as it would be meant after the action's earlier commands, in terms of the real repository. */
  translate(revision: string): string {
    const [, name = '', suffix = ''] = /^([^~^]*)(.*)$/s.exec(revision) ?? [];
    const isHead = name === 'HEAD' || name === '@';
    if (isHead && this.switches.length === 0 && this.refs.size === 0) return revision;
    const ref = isHead ? this.head : name.startsWith('refs/') ? name : `refs/heads/${name}`;
    return (this.refs.get(ref) ?? (isHead ? ref : name)) + suffix;
  }

  commitOf(revision: string): string | undefined {
    return this.git.commitOf(this.translate(revision));
  }

  /** The commits that only `ref` reaches, newest first, if `kept` stays too. */
  commitsOnlyOn(ref: string, kept: string | undefined): string[] {
    const tip = this.refs.has(ref) ? this.refs.get(ref) : ref;
    const start = tip && this.git.commitOf(tip);
    if (!start) return [];
    const others = [...this.refs].flatMap(([name, revision]) => (name !== ref && revision ? [revision] : []));
    const excluded = [ref, 'refs/stash', ...this.refs.keys()].map((name) => `--exclude=${name}`);
    const keepers = [...others, ...(kept === undefined ? [] : [kept])].flatMap(
      (revision) => this.git.commitOf(revision) ?? [],
    );
    const hasCopy = (commit: string): boolean => {
      const onto = this.picked.get(commit);
      return onto !== undefined && onto !== ref && !this.refs.has(onto);
    };
    const commits = this.lines(['rev-list', start, '--not', ...excluded, '--glob=refs/*', ...keepers]);
    return commits.filter((commit) => !hasCopy(commit));
  }

  ignoredAmong(files: readonly string[]): string[] {
    const listing = this.git.ask(['check-ignore', '-z', '--stdin'], { input: files.join('\0') });
    return listing?.split('\0').filter(Boolean) ?? [];
  }

  /** The folders of the submodules that it declares. */
  submodules(): string[] {
    const query = ['config', '--file', '.gitmodules', '--get-regexp', String.raw`\.path$`];
    this.#submodules ??= (existsSync(path.join(this.root, '.gitmodules')) ? this.lines(query) : []).map((line) =>
      path.join(this.root, line.slice(line.indexOf('.path ') + '.path '.length)),
    );
    return this.#submodules;
  }

  stashes(): { commit: string; message: string }[] {
    return this.lines(['log', '--walk-reflogs', '--format=%H %gs', 'refs/stash', '--']).map((line) => ({
      commit: line.slice(0, line.indexOf(' ')),
      message: line.slice(line.indexOf(' ') + 1),
    }));
  }

  /** Empty when git says no. */
  lines(args: readonly string[]): string[] {
    return (this.git.ask(args) ?? '').split('\n').filter(Boolean);
  }

  /** Undefined if there is nothing of that name, so that git would stay where it is. */
  #refNamed(name: string): string | undefined {
    const branch = `refs/heads/${name}`;
    if (this.refs.get(branch) !== undefined || name.includes('$')) return branch;
    const full = this.git.ask([
      'rev-parse',
      '--quiet',
      '--verify',
      '--symbolic-full-name',
      '--end-of-options',
      name === '-' ? '@{-1}' : name,
    ]);
    if (full !== undefined) return full.startsWith('refs/heads/') ? full : 'HEAD';
    return this.git.commitOf(`refs/remotes/origin/${name}`) && branch;
  }

  #parse(line: string): StatusEntry {
    const type = line.charAt(0);
    const fields = line.split(' ');
    const file = path.resolve(this.root, fields.slice(FIELDS_BEFORE_PATH[type]).join(' '));
    const state = STATES[type];
    if (state) return { path: file, state, edited: true };
    const [, codes = '..', submodule = 'N', , , , , blob] = fields;
    // A deletion, or a submodule at another commit, holds no content of its own.
    const hasContent = (code: string | undefined): boolean => submodule.startsWith('N') && code !== '.' && code !== 'D';
    return {
      path: file,
      state: 'tracked',
      edited: hasContent(codes[1]),
      staged: hasContent(codes[0]) ? blob : undefined,
      isNew: codes[0] === 'A',
    };
  }
}
