import path from 'node:path';
import { singleQuoted } from '../../../core/text.js';
import { isWithin } from '../../../platform/files.js';
import { splitAssignment } from '../../../shell/builtins.js';
import type { Call } from '../../../shell/machine.js';
import { byName, isListed, Options, setOf } from '../../../shell/options.js';
import { valueOf } from '../../../shell/scope.js';
import { runText } from '../../../shell/shells.js';
import { isExactlyHere, locate } from '../../world/locate.js';
import type { Simulation } from '../../world/simulation.js';
import { inFolder, print } from '../handler.js';
import { outputsOf, withOutputs } from '../outputs.js';
import type { GitCall, GitHandlers } from './call.js';
import { COMMITTING, hookSwitch } from './commit.js';
import { HISTORY } from './history.js';
import { LISTING } from './listing.js';
import { PUSHING } from './push.js';
import { WORK_TREE } from './work-tree.js';

/** They only read, and need no look at the repository. */
const QUERIES = setOf(`log blame shortlog describe rev-list ls-tree ls-remote merge-base name-rev show-ref
  show-branch check-ref-format verify-pack check-ignore check-attr count-objects fsck cherry range-diff diff-tree diff-index whatchanged grep help version var`);

/** Other commands of git's own, which lose nothing. Any name beyond these may be an alias. */
const HARMLESS = setOf(`remote notes archive bundle format-patch hash-object write-tree commit-tree mktree update-index
  sparse-checkout maintenance pack-refs rerere replace verify-commit verify-tag difftool mergetool merge-tree merge-file`);

const RUNS_HOOKS = 'commit push merge pull rebase am cherry-pick revert';
const CHECKS_OUT =
  'checkout checkout-index switch restore reset read-tree stash merge pull rebase cherry-pick revert clone worktree submodule sparse-checkout bisect';
const PATCHES = 'apply am merge-file';

let subcommands: ReadonlyMap<string, GitHandlers[string]> | undefined;

export function runGit(simulation: Simulation, outer: Call): void {
  const options = new Options(outer.args, '-C -c --git-dir --work-tree --namespace --config-env', 'leading');
  const [verb = 'help', ...args] = options.operands;
  if (args[0] === '--help' || args[0] === '-h' || args.at(-1) === '--help') return print(simulation, outer);
  const gitFolder = options.value('--git-dir') ?? valueOf(outer.scope, 'GIT_DIR');
  const workTree =
    options.value('--work-tree') ??
    valueOf(outer.scope, 'GIT_WORK_TREE') ??
    gitFolder?.replace(/\/?\.git\/?$/, '/.').replace(/^\/\.$/, '.');
  const site = [...options.values('-C'), workTree].reduce((at, folder) => inFolder(simulation, at, folder), outer);
  const pairs = options
    .values('-c --config-env')
    .map(splitAssignment)
    .filter((pair) => pair !== undefined);
  const settings = new Map(pairs.map(([key, value]) => [key.toLowerCase(), value]));
  withOutputs(simulation, { ...site, args }, outputsOf('git', verb), (call) => {
    // Most calls only read, and are answered without a look for the repository.
    const isQuery = QUERIES.has(verb) || (verb === 'status' && args.length === 0);
    if (!isQuery && !Object.hasOwn(LISTING, verb)) simulation.readOnly = false;
    if (isListed(CHECKS_OUT, verb)) simulation.carriage.toTracked = true;
    if (isListed(PATCHES, verb)) simulation.carriage.toAnywhere = true;
    if (verb === 'grep' && args.some((arg) => isListed('--no-index --no-exclude-standard', arg)))
      simulation.shell.invoke(['grep', '-r', ...args], call);
    else if (isQuery || HARMLESS.has(verb)) print(simulation, { ...call, args: outer.args });
    else for (const git of placesOf(simulation, call, simulation.holes.show(verb), settings)) runSubcommand(git, verb);
  });
}

function runSubcommand(git: GitCall, verb: string): void {
  const { simulation, call, folder, settings } = git;
  const { disk, places } = simulation;
  // A folder that is missing now may be made by an earlier program.
  const isReal = !git.isThrowaway || (disk.kindOf(folder) === 'missing' && !places.isScratch({ path: folder }));
  const how = isListed(RUNS_HOOKS, verb) && isReal ? hookSwitch(git) : undefined;
  if (how !== undefined) simulation.record({ kind: 'skip-hooks', how });
  subcommands ??= byName(LISTING, WORK_TREE, COMMITTING, HISTORY, PUSHING);
  const handle = subcommands.get(verb);
  if (!handle && !isListed(RUNS_HOOKS, verb)) return runAlias(git, verb, settings.get(`alias.${verb}`));
  let hasPrinted = false;
  const out = (text: string): void => {
    hasPrinted = true;
    call.frame.out(text);
  };
  handle?.({ ...git, call: { ...call, frame: { ...call.frame, out } } });
  // What `git clean -n` and its like print is not known, which is not the same as nothing.
  if (!hasPrinted && !call.args.some((arg) => isListed('-q --quiet', arg))) print(simulation, call);
}

/** The call in each folder that the shell may be in. */
function placesOf(simulation: Simulation, call: Call, verb: string, settings: GitCall['settings']): GitCall[] {
  const { disk, places } = simulation;
  return locate(simulation, '.', call).map((target): GitCall => {
    const git = { simulation, call, verb, settings, folder: target.path, repository: undefined };
    const linked = [...simulation.linkedTrees].find(([root]) => isWithin(root, target.path))?.[1];
    // Only the files of a new linked work tree are the action's own.
    if (linked && Object.hasOwn(HISTORY, verb)) return { ...git, repository: linked, isThrowaway: false };
    if (linked) return { ...git, isThrowaway: !isListed(RUNS_HOOKS, verb) };
    if ((places.isScratch(target) && !isLinkedToProject(simulation, target.path)) || places.isWholeTemp(target)) {
      return { ...git, isThrowaway: !isExactlyHere(target) || !places.inProject(target.path) };
    }
    // A project's script knows which repository it means.
    if (!isExactlyHere(target) || !disk.isVisible)
      return { ...git, isThrowaway: target.form !== 'exact' && call.frame.stored };
    const root = disk.kindOf(target.path) === 'folder' ? simulation.workTreeOf(target.path) : undefined;
    if (root === undefined) return { ...git, isThrowaway: true };
    const content = disk.contentAt(path.join(root, '.git'));
    if (content.kind !== 'real' || content.path !== path.join(root, '.git')) return { ...git, isThrowaway: true };
    return { ...git, repository: simulation.repositoryAt(root), isThrowaway: false };
  });
}

/** A linked work tree shares its branches, stash and hooks with the project, even from a temp folder. */
function isLinkedToProject(simulation: Simulation, folder: string): boolean {
  const root = simulation.workTreeOf(folder);
  const link = root === undefined ? undefined : simulation.disk.text(path.join(root, '.git'));
  const gitFolder = /^gitdir: (.+)/.exec(link ?? '')?.[1];
  return gitFolder !== undefined && !simulation.places.isScratch({ path: path.resolve(root ?? '', gitFolder) });
}

function runAlias(
  { simulation, call, repository, verb: shown }: GitCall,
  verb: string,
  given: string | undefined,
): void {
  const { shell, holes } = simulation;
  if (shown !== verb) {
    for (const name of holes.candidates(verb)) {
      if (holes.within(name).length > 0)
        shell.machine.unreadable(`the git command ${shown} is not known until it runs`, call);
      else shell.invoke(['git', name, ...call.args], call);
    }
    return;
  }
  const alias = given ?? (/^[\w-]+$/.test(verb) ? repository?.config(`alias.${verb}`) : undefined);
  if (alias === undefined) return print(simulation, call);
  const command = alias.startsWith('!') ? alias.slice(1) : `git ${alias}`;
  runText(shell, [command, ...call.args.map(singleQuoted)].join(' '), call);
}
