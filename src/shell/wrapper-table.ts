import { wordsOf } from './options.js';

/** A program that runs the command in its arguments. Flags are in space-separated lists. */
export interface Wrapper {
  /** Flags that take a value, beside those in `code`. */
  valued?: string;
  /** Its own flags may also follow its operands. */
  order?: 'mixed';
  /** How many operands come before the command, such as a time limit. */
  skip?: number;
  /** The command is whatever follows one of these words. */
  after?: string;
  /**
   * How its words run, if not as a program and its arguments. `joined`: as one shell text. `each`: each as a shell text.
   * `keys`: typed into a terminal. `package`: the first names a package. `project`: the first may be a Python script.
   */
  runs?: 'joined' | 'each' | 'keys' | 'package' | 'project';
  /** Flags whose value is shell text to run. */
  code?: string;
  /** Flags whose value is the folder to run in. */
  folder?: string;
  /** Flags whose value is a file that it replaces. */
  writes?: string;
  /** Flags with which nothing runs. */
  inert?: string;
  /** Given no command, it starts a shell on its input: always, or with one of these flags. */
  opensShell?: true | string;
  /** The command can change the calling shell, as in `builtin cd`. */
  sharesShell?: boolean;
}

const TMUX_VALUED = '-L -S -f -s -n -t -c -x -y -e';

/** Keyed by program, or by program and subcommands with `+` between. The first entry that fits a call counts. */
const BY_NAMES: Record<string, Wrapper> = {
  'sudo doas pkexec run0': {
    valued: '-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir --prompt',
    folder: '-D --chdir',
    inert: '-l -v -K -V --list',
    opensShell: '-s -i',
  },
  'su sg': { valued: '-s -g --shell', code: '-c --command', order: 'mixed', skip: 1, opensShell: true },
  runuser: { valued: '-s -u -g --shell', code: '-c --command', order: 'mixed' },
  'at batch': { skip: Infinity, opensShell: true },
  env: { valued: '-u -C -P --unset --chdir', folder: '-C --chdir', code: '-S --split-string' },
  command: { inert: '-v -V', sharesShell: true },
  builtin: { sharesShell: true },
  exec: { valued: '-a' },
  'nohup setsid unbuffer chronic busybox toybox noglob cross-env corepack torsocks proxychains proxychains4 fakeroot eatmydata firejail valgrind entr':
    {},
  'time gtime': { valued: '-f -o --format --output', writes: '-o --output', sharesShell: true },
  'timeout gtimeout': { valued: '-s -k --signal --kill-after', skip: 1 },
  'nice ionice stdbuf': { valued: '-n -c -i -o -e --adjustment --class' },
  caffeinate: { valued: '-t -w' },
  'taskset chrt chroot gosu su-exec': { skip: 1 },
  flock: { valued: '-w -E --timeout', code: '-c --command', skip: 1 },
  script: { code: '-c --command', skip: 1 },
  'strace ltrace': { valued: '-e -o -p -s -u', writes: '-o' },
  'perf+stat perf+record': { valued: '-e -o -r -F -p' },
  'xvfb-run unshare systemd-run': { valued: '-s -n --server-args -p --unit' },
  sshpass: { valued: '-p -f -d' },

  'tmux+new tmux+new-session tmux+new-window tmux+split-window': { valued: TMUX_VALUED, folder: '-c', runs: 'joined' },
  'tmux+send-keys tmux+send': { valued: TMUX_VALUED, runs: 'keys' },
  screen: { valued: '-S -c', inert: '-ls -r -X -x' },
  watch: { valued: '-n --interval', runs: 'joined' },
  'cross-env-shell': { runs: 'joined' },
  watchexec: { valued: '-e -w -i -f -d --exts --watch --ignore --filter', runs: 'joined' },
  nodemon: { code: '-x --exec', order: 'mixed', skip: Infinity },
  hyperfine: {
    valued:
      '-w -r -m -M -n -S --warmup --runs --min-runs --max-runs --command-name --shell --export-json --export-markdown --export-csv',
    code: '-p -s -c --prepare --setup --cleanup',
    writes: '--export-json --export-markdown --export-csv',
    order: 'mixed',
    runs: 'each',
  },

  'npx bunx pnpx uvx uv+tool+run npm+exec npm+x pnpm+exec pnpm+dlx yarn+exec yarn+dlx bun+x pipx+run': {
    valued: '-p --package -w --workspace --registry --prefix --from --with --spec --python',
    code: '-c --call',
    runs: 'package',
  },
  'uv+run poetry+run pipenv+run pdm+run hatch+run rye+run pixi+run devbox+run bundle+exec composer+exec asdf+exec pyenv+exec rbenv+exec volta+run':
    {
      valued: '--with --python -p --project -C --directory --extra --group --env-file --package -e',
      folder: '-C --directory',
      runs: 'project',
    },
  'conda+run mamba+run micromamba+run': { valued: '-n -p --name --prefix --cwd', folder: '--cwd' },
  'direnv+exec aws-vault+exec rustup+run': { skip: 1 },
  'mise+exec mise+x fnm+exec': { after: '--' },
  'nix+develop nix+shell': { after: '-c --command' },
  'nix-shell': { code: '--run --command', order: 'mixed', skip: Infinity },
  'dotenv+run dotenv dotenvx+run env-cmd': { valued: '-e -f -c -v -p' },
  'op+run doppler+run infisical+run railway+run': {
    valued: '--env-file -p -c --project --config --env',
    code: '--command',
  },
};

type Entry = { verbs: string[]; wrapper: Wrapper };

let byProgram: Map<string, Entry[]> | undefined;

export function wrappersOf(program: string): readonly Entry[] {
  if (!byProgram) {
    byProgram = new Map();
    for (const [names, wrapper] of Object.entries(BY_NAMES)) {
      for (const [name = '', ...verbs] of wordsOf(names).map((each) => each.split('+')))
        byProgram.set(name, [...(byProgram.get(name) ?? []), { verbs, wrapper }]);
    }
  }
  return byProgram.get(program) ?? [];
}
