import { isKnown } from '../../../shell/holes.js';
import { isListed, Options } from '../../../shell/options.js';
import { print } from '../handler.js';
import { discard, setRef, uncommit, type GitCall, type GitHandlers } from './call.js';
import { ask, printCurrentBranch } from './listing.js';

const BRANCH_FILTERS = '--merged --no-merged --contains --no-contains --list -l';
const WITHIN_HOURS = /^(?:now|all|0|\d+[. ]?(?:sec|min|hour))/;

/** Commands that move refs, or erase what git keeps. */
export const HISTORY: GitHandlers = {
  branch,
  fetch: (git) => {
    const options = new Options(git.call.args);
    for (const refspec of options.has('--dry-run') ? [] : options.operands.slice(1)) {
      const [, plus, source, local] = /^(\+?)([^:*]+):(?:refs\/heads\/)?((?!refs\/).+)$/.exec(refspec) ?? [];
      if (local !== undefined && (plus || options.has('-f --force')))
        setRef(git, `refs/heads/${local}`, `${options.operands[0]}/${source}`, true);
    }
    print(git.simulation, git.call);
  },
  merge: (git) => {
    for (const source of new Options(git.call.args, '-m -s -X').operands)
      setRef(git, `refs/merged/${source}`, source, false);
  },
  'cherry-pick': ({ simulation, call, repository }) => {
    const options = new Options(call.args, '-m -X --strategy');
    if (!repository || options.has('-n --no-commit') || !options.operands.every(isKnown)) return;
    const revisions = options.operands.map((name) =>
      name.includes('..') ? name : (repository.commitOf(name) ?? name),
    );
    for (const commit of repository.lines(['rev-list', '--no-walk', ...revisions, '--']))
      repository.picked.set(commit, repository.head);
    // It may stop at a conflict, so it keeps nothing for a command that runs even then.
    simulation.failing.push(() => repository.picked.clear());
  },
  tag: (git) => {
    const options = new Options(git.call.args, '-m -F -u --message --sort --contains --points-at');
    const [name, start = 'HEAD'] = options.operands;
    if (options.has('-d --delete'))
      for (const tag of options.operands) setRef(git, `refs/tags/${tag}`, undefined, git.repository !== undefined);
    else if (name !== undefined && !options.has('-l --list')) setRef(git, `refs/tags/${name}`, start, false);
    else print(git.simulation, git.call, { values: () => ask(git, ['tag', '--list', ...options.operands]) });
  },
  'update-ref': (git) => {
    const { simulation, repository } = git;
    const options = new Options(git.call.args, '-m');
    const [name = '', to] = options.operands;
    if (git.isThrowaway) return;
    if (options.has('--stdin'))
      simulation.record({ kind: 'move-ref', repository: undefined, ref: 'the refs on its input' });
    else if (name === 'refs/stash') simulation.record({ kind: 'drop-stash', repository, which: 'all' });
    else setRef(git, name === 'HEAD' ? (repository?.head ?? name) : name, options.has('-d') ? undefined : to, true);
  },
  'symbolic-ref': (git) =>
    git.call.args.includes('--short') ? printCurrentBranch(git) : print(git.simulation, git.call),
  reflog: (git) => {
    const options = new Options(git.call.args);
    if (isListed('expire delete drop', options.operands[0]) && !options.has('-n --dry-run'))
      erase(git, 'expire-history');
    else print(git.simulation, git.call);
  },
  gc: (git) => {
    const settings = ['pruneexpire', 'reflogexpire', 'reflogexpireunreachable'].map((key) =>
      git.settings.get(`gc.${key}`),
    );
    const ages = [new Options(git.call.args).value('--prune'), ...settings];
    if (ages.some((age) => WITHIN_HOURS.test(age ?? ''))) erase(git, 'expire-history');
  },
  prune: (git) => {
    if (!new Options(git.call.args).has('-n --dry-run')) erase(git, 'expire-history');
  },
  'filter-branch filter-repo': (git) => {
    if (!new Options(git.call.args).has('--analyze --dry-run --version')) erase(git, 'rewrite-history');
  },
  lfs: (git) => {
    const [verb, direction] = git.call.args;
    if (verb === 'migrate' && isListed('import export', direction) && !git.call.args.includes('--no-rewrite'))
      erase(git, 'rewrite-history');
  },
};

function erase(
  { simulation, repository, folder, isThrowaway }: GitCall,
  kind: 'rewrite-history' | 'expire-history',
): void {
  if (!isThrowaway) simulation.record({ kind, folder: repository?.root ?? folder });
}

function branch(git: GitCall): void {
  const { simulation, call, repository } = git;
  const options = new Options(call.args, '-u --sort --format --points-at');
  const { operands } = options;
  const isForced = options.has('-D -M -C -f --force');
  const ref = (name: string | undefined): string =>
    name === undefined ? (repository?.head ?? 'HEAD') : `refs/heads/${name}`;
  if (options.has('--show-current')) printCurrentBranch(git);
  else if (options.has('-d -D --delete')) {
    // Deleting a remote-tracking branch is undone by the next fetch.
    for (const name of isForced && !options.has('-r --remotes') ? operands : []) {
      const select = uncommit(git, ref(name));
      if (select) discard(git, select, true);
      setRef(git, ref(name), undefined, true);
    }
  } else if (options.has('-m -M -c -C --move --copy')) {
    const from = ref(operands.length > 1 ? operands[0] : undefined);
    setRef(git, ref(operands.at(-1)), from, isForced && repository !== undefined);
    if (!repository || !options.has('-m -M --move') || from === ref(operands.at(-1))) return;
    if (from === repository.head) repository.switches.push(...operands.slice(-1));
    repository.refs.set(from, undefined);
  } else if (operands.length > 0 && !options.has(`${BRANCH_FILTERS} -a -r -u --set-upstream-to`))
    setRef(git, ref(operands[0]), operands[1] ?? 'HEAD', isForced);
  else {
    const isPlainList = options.flags.every(([flag]) => isListed(`${BRANCH_FILTERS} --format --sort`, flag));
    // A format that checks signatures would start a program.
    const isInert = isPlainList && !call.args.some((arg) => arg.includes('signature'));
    print(simulation, call, { values: () => (isInert ? ask(git, ['branch', '--list', ...call.args]) : undefined) });
  }
}
