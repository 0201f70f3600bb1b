import { folderFrom, printEnvironment, splitAssignment } from './builtins.js';
import type { Call, Shell } from './machine.js';
import { byName, isListed, Options } from './options.js';
import { runParallel, runXargs } from './per-item.js';
import { assign, either, type Flow } from './scope.js';
import { quote, runText } from './shells.js';

/** A program that runs the command in its arguments. */
interface Wrapper {
  /** Flags that take a value. */
  valued?: string;
  /** Operands before the command, such as a time limit. */
  skip?: number;
  /** Flags whose value is shell text to run. */
  code?: string;
  /** Flags whose value is the folder to run in. */
  folder?: string;
  /** Flags with which nothing runs. */
  inert?: string;
  /** The command's words are joined and given to a shell. */
  joins?: boolean;
}

const PACKAGE_RUNNER: Wrapper = {
  valued: '-p --package -c --call -w --workspace --registry --prefix --from --with --spec --python',
  code: '-c --call',
};

/** Keyed by program, or by program and subcommand with `+` between. */
const BY_NAMES: Record<string, Wrapper> = {
  'sudo doas pkexec run0': {
    valued: '-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir --prompt',
    folder: '-D --chdir',
    inert: '-l -v -K -V --list',
  },
  env: { valued: '-u -C -S -P --unset --chdir --split-string', folder: '-C --chdir', code: '-S --split-string' },
  command: { inert: '-v -V' },
  'builtin nohup setsid unbuffer chronic busybox toybox noglob cross-env corepack torsocks proxychains proxychains4 fakeroot eatmydata':
    {},
  exec: { valued: '-a' },
  'time gtime': { valued: '-f -o --format --output' },
  'timeout gtimeout': { valued: '-s -k --signal --kill-after', skip: 1 },
  'nice ionice stdbuf': { valued: '-n -c -i -o -e --adjustment --class' },
  caffeinate: { valued: '-t -w' },
  'taskset chrt chroot gosu su-exec': { skip: 1 },
  flock: { valued: '-w -E -c --timeout --command', skip: 1, code: '-c --command' },
  'su runuser script sg': { valued: '-c -s -u -g --command --shell', code: '-c --command', skip: 1 },
  'strace ltrace': { valued: '-e -o -p -s -u' },
  'xvfb-run unshare systemd-run': { valued: '-s -n --server-args -p --unit' },
  sshpass: { valued: '-p -f -d' },
  'tmux+new tmux+new-session tmux+new-window tmux+split-window': {
    valued: '-s -n -t -c -x -y -e',
    folder: '-c',
    joins: true,
  },
  screen: { valued: '-S -c', inert: '-ls -r -X -x' },
  watch: { valued: '-n --interval', joins: true },
  'dotenv dotenvx+run': { valued: '-e -f -c -v -p' },
  'npx bunx pnpx uvx npm+exec npm+x pnpm+exec pnpm+dlx yarn+exec yarn+dlx bun+x pipx+run': PACKAGE_RUNNER,
  'uv+run poetry+run pipenv+run pdm+run hatch+run rye+run pixi+run bundle+exec composer+exec asdf+exec pyenv+exec rbenv+exec volta+run':
    {
      valued: '--with --python -p --project --directory --extra --group --env-file --package -e',
      folder: '--directory',
    },
  'conda+run mamba+run micromamba+run': { valued: '-n -p --name --prefix --cwd', folder: '--cwd' },
  'direnv+exec aws-vault+exec rustup+run': { skip: 1 },
  'op+run doppler+run infisical+run railway+run': {
    valued: '--env-file -p -c --project --config --env --command',
    code: '--command',
  },
  'nix-shell': { valued: '--run --command', code: '--run --command', skip: Infinity },
};

const WRAPPERS = byName(BY_NAMES);

/** The program that a package runner starts: `vercel@latest` is `vercel`, and `@railway/cli` is `railway`. */
export function programOfPackage(spec: string): string {
  return spec.replace(/(?<=.)(?:@|==)[^/]*$/, '').replace(/^@([^/]+)\/cli$/, '$1');
}

/** Runs what a wrapper wraps. Undefined when the call is no wrapper. */
export function unwrap(shell: Shell, call: Call): Flow | undefined {
  const { program, args } = call;
  if (program === 'xargs') return runXargs(shell, call);
  if (program === 'parallel') return runParallel(shell, call);
  if (isListed('mise fnm', program) && isListed('exec x', args[0]) && args.includes('--')) {
    return shell.invoke(args.slice(args.indexOf('--') + 1), call);
  }
  if (program === 'at' || program === 'batch') return shell.invoke(['sh'], call);
  if (program === 'dotenv' && args[0] === 'run') return shell.invoke(['dotenv', ...args.slice(1)], call);
  const plain = WRAPPERS.get(program);
  const wrapper = plain ?? WRAPPERS.get(`${program}+${args[0]}`);
  if (!wrapper) return undefined;
  const options = new Options(args.slice(plain ? 0 : 1), wrapper.valued, 'leading');
  if (options.has(`--help --version ${wrapper.inert ?? ''}`))
    return program === 'command' ? undefined : either(call.scope);

  // Without a command to run, dotenv prints what it has loaded.
  if (program === 'dotenv' && (options.has('-p') || isListed('list get', options.operands[0]))) {
    const name = options.value('-p') ?? options.operands[1];
    return shell.invoke(['grep', `^${name ?? ''}`, options.value('-e -f') ?? '.env'], call);
  }
  let { scope } = call;
  const folder = options.value(wrapper.folder ?? '');
  if (folder !== undefined) scope = { ...scope, cwd: folderFrom(shell, scope, folder) };
  const words = options.operands.slice(program === 'runuser' && options.has('-u') ? 0 : (wrapper.skip ?? 0));
  while (words[0] === '--' || words[0] === '-' || splitAssignment(words[0] ?? '')) {
    const [name, value] = splitAssignment(words.shift() ?? '') ?? [];
    if (name !== undefined) scope = assign(scope, name, [value ?? ''], true);
  }
  const site = { scope, frame: call.frame };
  // After an operand such as a user's name, the flag may still follow.
  const code = wrapper.code && (wrapper.skip ? new Options(args, wrapper.valued) : options).value(wrapper.code);
  if (code !== undefined) runText(shell, program === 'env' ? [code, ...words.map(quote)].join(' ') : code, site);
  else if (wrapper.joins) runText(shell, words.join(' '), site);
  else if (words.length > 0) {
    if (wrapper === PACKAGE_RUNNER) words[0] = programOfPackage(words[0] ?? '');
    // `uv run` and its like take a script in place of a program.
    if (!plain && words[0]?.endsWith('.py')) words.unshift('python');
    if (program === 'uv' && options.has('-m --module')) words.unshift('python', '-m');
    const flow = shell.invoke(words, site);
    return isListed('command builtin time', program) ? flow : { ...either(call.scope), doubtful: flow.doubtful };
  } else if (program === 'env' && !options.has('-i')) printEnvironment(shell, call);
  else if (program === 'su' || options.has('-s -i')) shell.invoke(['sh'], site);
  return either(call.scope);
}
