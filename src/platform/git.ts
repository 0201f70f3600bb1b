import { spawnSync } from 'node:child_process';
import { CountersignError, systemCode } from '../core/errors.js';
import { toolEnvironment } from './programs.js';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

type Setting = readonly [key: string, value: string];

/** Each of these could name a program in a repository's configuration, or make git write into the repository. */
const INERT_SETTINGS: readonly Setting[] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', '/dev/null'],
  ['core.splitIndex', 'false'],
  ['core.alternateRefsCommand', 'true'],
  ['log.showSignature', 'false'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
  ['submodule.recurse', 'false'],
  ['diff.submodule', 'short'],
  ['diff.autoRefreshIndex', 'false'],
  ['status.submoduleSummary', 'false'],
  ['core.quotePath', 'false'],
  ['color.ui', 'false'],
];

const INERT_ENVIRONMENT = { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' };

/** A submodule has its own configuration, so nothing descends into one. */
const DIFF_FLAGS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty'];
const INERT_FLAGS: Record<string, readonly string[]> = {
  status: ['--ignore-submodules=dirty'],
  diff: DIFF_FLAGS,
  'diff-files': DIFF_FLAGS,
  'diff-index': DIFF_FLAGS,
  log: DIFF_FLAGS,
  show: DIFF_FLAGS,
};

/** Commands that never touch a work-tree file, and so never start a filter. */
const OBJECTS_ONLY = new Set(
  'cat-file config diff-tree for-each-ref log ls-tree merge-base pack-objects rev-list rev-parse symbolic-ref'.split(
    ' ',
  ),
);

/** Set by git for its own hooks. Inherited, they would point every call at another repository or index. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|CONFIG_PARAMETERS|\w*OBJECT_DIRECTOR\w+)$/;

/** Runs git in one folder. No call reaches the network or starts a program that the repository names. */
export class Git {
  readonly folder: string;
  readonly #env: Record<string, string>;
  readonly #deadline: number | undefined;
  #filterSettings: Setting[] | undefined;

  /** `deadline` is in epoch milliseconds: a call that would pass it throws. */
  constructor(folder: string, options: { env?: Record<string, string>; deadline?: number } = {}) {
    this.folder = folder;
    this.#env = options.env ?? {};
    this.#deadline = options.deadline;
  }

  /** Standard output. Throws with git's own message when it fails. */
  bytes(args: readonly string[], options?: GitOptions): Buffer {
    const { status, stdout, stderr } = this.run(args, options);
    if (status !== 0) throw new CountersignError('git', `git ${args[0]} failed in ${this.folder}: ${stderr.trim()}`);
    return stdout;
  }

  text(args: readonly string[], options?: GitOptions): string {
    return this.bytes(args, options).toString().trimEnd();
  }

  /** The NUL-separated fields of a `-z` command. */
  fields(args: readonly string[], options?: GitOptions): string[] {
    return this.bytes(args, options).toString().split('\0').slice(0, -1);
  }

  /** For questions where a non-zero exit means "no". */
  ask(args: readonly string[], options?: GitOptions): string | undefined {
    const { status, stdout } = this.run(args, options);
    return status === 0 ? stdout.toString().trimEnd() : undefined;
  }

  commitOf(revision: string): string | undefined {
    return this.ask(['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`]);
  }

  run([command = '', ...rest]: readonly string[], options: GitOptions = {}): GitResult {
    const settings = OBJECTS_ONLY.has(command) ? INERT_SETTINGS : [...INERT_SETTINGS, ...this.#withoutFilters()];
    const result = spawnSync('git', [command, ...(INERT_FLAGS[command] ?? []), ...rest], {
      cwd: this.folder,
      env: { ...environmentWith(settings, this.folder), ...this.#env, ...options.env },
      input: options.input,
      maxBuffer: 2 ** 30,
      timeout: this.#deadline === undefined ? undefined : Math.max(1, this.#deadline - Date.now()),
    });
    const code = systemCode(result.error);
    // EPIPE only means that git exited before reading its input; its status says why.
    if (result.error && code !== 'EPIPE') {
      const cause = code === 'ETIMEDOUT' ? 'ran out of time' : `could not run (${result.error.message})`;
      throw new CountersignError('git', `git ${command} ${cause} in ${this.folder}.`, { cause: result.error });
    }
    return { status: result.status ?? 1, stdout: result.stdout, stderr: result.stderr.toString() };
  }

  /** Filters from the user's own configuration, such as Git LFS, stay on. */
  #withoutFilters(): Setting[] {
    this.#filterSettings ??= (
      this.ask(['config', '-z', '--show-scope', '--name-only', '--get-regexp', '^filter\\.']) ?? ''
    )
      .split('\0')
      .filter((_, index, fields) => index % 2 === 1 && !['system', 'global'].includes(fields[index - 1] ?? ''))
      .flatMap((key): Setting[] => {
        const filter = key.slice(0, key.lastIndexOf('.'));
        return ['clean', 'smudge', 'process', 'required'].map((name) => [`${filter}.${name}`, '']);
      });
    return this.#filterSettings;
  }
}

function environmentWith(settings: readonly Setting[], folder: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(toolEnvironment(folder)).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env: NodeJS.ProcessEnv = { ...Object.fromEntries(inherited), ...INERT_ENVIRONMENT };
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of settings) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}
