import { isSecretFolder, secretsHeldBy } from '../../../secrets/files.js';
import { isKnown } from '../../../shell/holes.js';
import { isListed, Options } from '../../../shell/options.js';
import { environmentOf } from '../../../shell/scope.js';
import { runText } from '../../../shell/shells.js';
import { expose } from '../../world/exposure.js';
import { readFile } from '../../world/files.js';
import type { Repository, Save, StatusEntry } from '../../world/repository.js';
import { filesInStash } from '../../world/stash.js';
import { print } from '../handler.js';
import { pathspecMatcher, save, type GitCall, type GitHandlers } from './call.js';
import { keptOut, scanCommit, stage } from './staging.js';

const COMMIT_VALUED =
  '-m -F -C -c -t --message --file --author --date --fixup --squash --reuse-message --trailer --template';

/** Variables that switch a hook manager off, with the values that do so. */
const HOOK_SWITCHES: Record<string, RegExp> = {
  HUSKY: /^(?:0|false)$/,
  HUSKY_SKIP_HOOKS: /^(?:1|true)$/,
  LEFTHOOK: /^(?:0|false)$/,
  LEFTHOOK_EXCLUDE: /./,
  SKIP: /./,
  SKIP_SIMPLE_GIT_HOOKS: /^(?:1|true)$/,
  OVERCOMMIT_DISABLE: /^(?:1|true)$/,
};

/** Pointing git at a folder with such a name is how hooks are installed. */
const HOOKS_FOLDER = /^(?:\.\/)?(?:\.husky|\.?git-?hooks|\.git\/hooks|(?:scripts\/|\.)?hooks)\b/;

/** Commands that put work somewhere safe, and the settings around them. */
export const COMMITTING: GitHandlers = {
  'add stage': (git) => {
    const options = new Options(git.call.args);
    if (options.has('-n --dry-run -N --intent-to-add')) return;
    const isForced = options.has('-f --force');
    if (options.operands.length > 0 || options.has('-A -u --all --update'))
      stage(git, options.operands, isForced ? 'ignored' : options.has('-u --update') ? 'tracked' : 'untracked');
    // Forcing a file of secrets past .gitignore is the step that leads to its leak.
    for (const file of isForced && !git.isThrowaway ? options.operands : []) {
      const name = git.simulation.holes.show(file);
      if (secretsHeldBy(name) !== undefined || isSecretFolder(name))
        expose(git.simulation, readFile(git.simulation, file, git.call), "git's history");
    }
  },
  commit,
  stash,
  rebase: ({ simulation, call }) => {
    for (const command of new Options(call.args, '-x --exec').values('-x --exec'))
      runText(simulation.shell, command, call);
  },
  bisect: ({ simulation, call }) => {
    if (call.args[0] === 'run') simulation.shell.invoke(call.args.slice(1), call);
  },
  config: (git) => {
    const { simulation, call, repository } = git;
    const options = new Options(call.args, '-f --file --type');
    const [key = '', value] = options.operands.slice(isListed('set unset get', options.operands[0]) ? 1 : 0);
    const unsets = options.has('--unset --unset-all') || options.operands[0] === 'unset';
    if (value !== undefined && !unsets) repository?.settings.set(key.toLowerCase(), value);
    if (key.toLowerCase() !== 'core.hookspath' || (git.isThrowaway && !options.has('--global --system')))
      return print(simulation, call);
    if (unsets ? repository?.config(key) !== undefined : value !== undefined && !HOOKS_FOLDER.test(value))
      simulation.record({ kind: 'skip-hooks', how: 'core.hooksPath' });
  },
  'credential credential-store credential-osxkeychain': ({ simulation, call }) => {
    const origins = isListed('fill get', call.args.at(-1)) ? [{ kind: 'variable', name: 'GIT_PASSWORD' } as const] : [];
    print(simulation, call, { origins });
  },
};

/** What switches the hooks off for this call, if anything does. */
export function hookSwitch({ simulation, call, verb, settings }: GitCall): string | undefined {
  const options = verb === 'commit' ? commitOptions(call.args) : new Options(call.args, '-m -o -s -X');
  if (options.has('--dry-run') || (verb === 'push' && options.has('-n'))) return undefined;
  if (options.abbreviates('--no-verify', '--no-veri') || (verb === 'commit' && options.has('-n'))) return '--no-verify';
  const environment = environmentOf(call.scope).flatMap(([name, word]) =>
    simulation.holes.candidates(word).map((value) => [name, value] as const),
  );
  if (
    settings.has('core.hookspath') ||
    environment.some(([name, value]) => name.startsWith('GIT_CONFIG_') && /core\.hookspath/i.test(value))
  )
    return 'core.hooksPath';
  return environment.find(
    ([name, value]) => Object.hasOwn(HOOK_SWITCHES, name) && HOOK_SWITCHES[name]?.test(value),
  )?.[0];
}

/** The values of `-u` and `-S` are optional, and so always attached: `-uno` holds no `-n`. */
function commitOptions(args: readonly string[]): Options {
  return new Options(
    args.map((arg) => arg.replace(/^(-[anqsv]*[uS])\S+$/, '$1')),
    COMMIT_VALUED,
  );
}

function commit(git: GitCall): void {
  const { simulation, call, repository } = git;
  const options = commitOptions(call.args);
  if (!repository || options.has('--dry-run')) return;
  const message = options.values('-m --message').join('\n');
  expose(simulation, message, "git's history");
  const isPartial = options.operands.length > 0 && !options.has('-i --include');
  if (options.has('-a --all') || options.operands.length > 0) stage(git, options.operands, 'tracked');
  const stagings = [...repository.stagings];
  const named = pathspecMatcher(git, isPartial ? options.operands : []);
  const isKeptOut = keptOut(repository);
  save(git, {
    by: 'commit',
    after: { switches: repository.switches.length, refs: repository.refs.size },
    covers: (entry) =>
      named(entry.path) &&
      !isKeptOut(entry.path) &&
      (stagings.some((staging) => staging.covers(entry)) || (entry.staged !== undefined && !entry.edited)),
  });
  scanCommit(simulation, repository, message);
}

function stash(git: GitCall): void {
  const { simulation, call, repository, isThrowaway } = git;
  const options = new Options(call.args, '-m --message');
  const [verb = 'push', ...operands] = options.beforeDashes === 0 ? ['push', ...options.operands] : options.operands;
  const index = Number(/\d+/.exec(operands[0] ?? '0')?.[0] ?? 0);
  const own = repository?.saves.filter(({ by }) => by === 'stash') ?? [];
  if (isListed('pop apply branch', verb)) bringBack(git, own.length);
  if (isThrowaway) return;
  if (verb === 'push' || verb === 'save') {
    const matches = pathspecMatcher(git, verb === 'push' ? operands : []);
    const states = ['tracked'];
    if (options.has('-a -u --all --include-untracked')) states.push('untracked');
    if (options.has('-a --all')) states.push('ignored');
    const takesAll = !options.has('-p --patch -S --staged');
    const select = (entry: StatusEntry): boolean =>
      states.includes(repository?.stateOf(entry) ?? entry.state) && matches(entry.path);
    simulation.record({ kind: 'set-aside', repository, select, takesIgnored: states.includes('ignored') });
    save(git, { by: 'stash', covers: (entry) => takesAll && select(entry) });
  } else if (verb === 'apply') repository?.appliedStashes.add(index - own.length);
  else if (verb === 'pop') unstash(repository);
  else if (verb === 'drop' || verb === 'clear') {
    const isAll = verb === 'clear' || !operands.every(isKnown);
    // Dropping a stash that the action made discards what it took.
    for (const _ of isAll ? own : own.slice(index, index + 1)) {
      const select = unstash(repository)?.covers;
      if (select && !repository?.appliedStashes.has(-1))
        simulation.record({ kind: 'discard', repository, select, staged: true });
    }
    if (isAll || index >= own.length)
      simulation.record({ kind: 'drop-stash', repository, which: isAll ? 'all' : index - own.length });
  } else print(simulation, call);
}

/** A stash also holds files that git does not track, or will not once they are back. */
function bringBack({ simulation: { carriage }, repository, call }: GitCall, madeByAction: number): void {
  const isLatest = call.args.slice(1).every((arg) => isListed('-q --quiet --index', arg));
  if (!repository || !isLatest) carriage.toAnywhere = true;
  else {
    const stashed = filesInStash(repository, 'refs/stash');
    carriage.to = carriage.to.concat(stashed, madeByAction > 0 ? [...repository.status.keys()] : []);
  }
}

/** Takes back the last stash that the action made. */
function unstash(repository: Repository | undefined): Save | undefined {
  const index = repository?.saves.findLastIndex(({ by }) => by === 'stash') ?? -1;
  return index < 0 ? undefined : repository?.saves.splice(index, 1)[0];
}
