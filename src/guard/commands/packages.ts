import type { Call } from '../../shell/machine.js';
import { isListed, Options, wordsOf } from '../../shell/options.js';
import { textMatcher } from '../../shell/patterns.js';
import { runText } from '../../shell/shells.js';
import { programOfPackage } from '../../shell/wrappers.js';
import { locateOne } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { inFolder, print, type Handler, type Handlers } from './handler.js';
import { runInterpreter } from './interpreters.js';
import { scriptsAround } from './manifests.js';
import { selectPackages } from './workspaces.js';

const REMOVES = 'uninstall remove rm un r unlink';
const CHANGES_DEPENDENCIES = `install i add update up upgrade dedupe init version pkg ${REMOVES}`;
const NEVER_A_SCRIPT = `${CHANGES_DEPENDENCIES} ci publish pack audit why list ls info view config cache outdated link create`;
const FOLDER_FLAGS = '--prefix -C --dir --cwd';
/** Words before the command proper that aim it at a workspace. It captures the one package, if one is named. */
const WORKSPACE_PREFIX = /^(?:workspace (\S+)|workspaces(?: foreach)?|recursive|multi) /;
const LOCK_FILES: Record<string, string> = {
  npm: 'package-lock.json',
  pnpm: 'pnpm-lock.yaml',
  yarn: 'yarn.lock',
  bun: 'bun.lock',
};

export const PACKAGE_MANAGERS: Handlers = {
  'npm pnpm yarn bun': runNodeManager,
  'npm-run-all run-s run-p': (simulation, call) => {
    const names = [...(scriptsAround(simulation, call, 'package.json')?.scripts.keys() ?? [])];
    for (const pattern of new Options(call.args).operands)
      for (const name of names.filter(textMatcher(simulation.holes.show(pattern))))
        runPackageScript(simulation, call, name, []);
  },
  'turbo lerna': (simulation, call) => {
    const options = new Options(call.args, '--filter -F --scope --concurrency');
    const tasks = options.operands.slice(0, options.beforeDashes).filter((word) => word !== 'run');
    const runs = !options.has('--dry --dry-run') && (call.program === 'turbo' || options.operands[0] === 'run');
    for (const folder of runs ? selectPackages(simulation, call, options.values('--filter -F --scope')) : [])
      for (const task of tasks) runPackageScript(simulation, inFolder(simulation, call, folder), task, []);
    print(simulation, call);
  },
  concurrently: (simulation, call) => {
    for (const command of new Options(call.args, '-n -c -p --names').operands) {
      runText(simulation.shell, command.replace(/^(npm|pnpm|yarn):/, '$1 run '), call);
    }
  },
  cargo: rewrites('add remove rm update init', 'Cargo.toml Cargo.lock'),
  go: rewrites('get mod', 'go.mod go.sum'),
  uv: (simulation, call) => {
    if (call.args[0] === 'venv') simulation.shell.invoke(call.args, call);
    else rewrites('add remove lock sync init', 'pyproject.toml uv.lock')(simulation, call);
  },
  poetry: rewrites('add remove lock update init', 'pyproject.toml poetry.lock'),
  bundle: rewrites('add remove install update', 'Gemfile Gemfile.lock'),
  composer: (simulation, call) => {
    const words = call.args.slice(isListed('run run-script', call.args[0]) ? 1 : 0);
    if (!runScriptIn(simulation, call, 'composer.json', words))
      rewrites('require remove update', 'composer.json composer.lock')(simulation, call);
  },
  deno: (simulation, call) => {
    if (call.args[0] === 'task') runScriptIn(simulation, call, 'deno.json', call.args.slice(1));
    else runInterpreter(simulation, call);
  },
};

function rewrites(verbs: string, files: string): Handler {
  return (simulation, call) => {
    if (isListed(verbs, call.args[0])) noteWrites(simulation, call, wordsOf(files));
    print(simulation, call);
  };
}

function noteWrites(simulation: Simulation, call: Call, names: readonly string[]): void {
  for (const file of names.flatMap((name) => locateOne(simulation, name, call) ?? [])) simulation.writes.add(file);
}

function runNodeManager(simulation: Simulation, outer: Call): void {
  const selecting = outer.program === 'npm' ? '-w --workspace' : '--filter -F --include';
  const options = new Options(outer.args, `${FOLDER_FLAGS} ${selecting} --workspace-concurrency --exclude`);
  if (options.has('--help -h') && options.beforeDashes === undefined) return;
  const call = inFolder(simulation, outer, options.value(FOLDER_FLAGS));
  const prefix = WORKSPACE_PREFIX.exec(`${options.operands.slice(0, 2).join(' ')} `);
  const words = options.operands.slice(prefix ? wordsOf(prefix[0]).length : 0);
  // Flags after a script's name are the script's own, except to npm.
  const [verb = '', name = ''] = words;
  const scriptAt = outer.program === 'npm' ? undefined : outer.args.indexOf(isListed('run exec', verb) ? name : verb);
  const own = new Options(outer.args.slice(0, scriptAt), selecting);
  const selectors = [...own.values(selecting), ...(prefix?.[1] === undefined ? [] : [prefix[1]])];
  const spansWorkspace =
    prefix !== null || selectors.length > 0 || own.has('-r --recursive --workspaces') || outer.args.includes('-ws');
  const folders = spansWorkspace ? selectPackages(simulation, call, selectors) : [];
  for (const site of folders.length > 0 ? folders.map((folder) => inFolder(simulation, call, folder)) : [call])
    runVerb(simulation, site, options, words);
  if (verb !== 'pack') return print(simulation, outer);
  const archive = `${simulation.holes.add({ source: '*', kind: 'glob' })}.tgz`;
  print(simulation, outer, { values: () => [archive] });
}

/** One of a package manager's commands, in one package. */
function runVerb(
  simulation: Simulation,
  call: Call,
  options: Options,
  [verb = '', ...operands]: readonly string[],
): void {
  const { program } = call;
  const after = (word: string): string[] => call.args.slice(call.args.indexOf(word) + 1).filter((arg) => arg !== '--');
  const removes = [verb, ...operands].some((word) => isListed(REMOVES, word));
  if (removes && operands.some((name) => /^countersign(?:@|$)/.test(name)))
    simulation.record({ kind: 'disable-guard', how: 'Uninstalls Countersign' });
  if (isListed(CHANGES_DEPENDENCIES, verb) && !options.has('-g --global'))
    noteWrites(simulation, call, ['package.json', LOCK_FILES[program] ?? '']);
  for (const operand of verb === 'pkg' ? operands : []) {
    const [, name, script = ''] = /^scripts\.([^=]+)=(.*)/s.exec(operand) ?? [];
    if (name !== undefined) simulation.addedScripts[name] = script;
  }
  // A project often pushes and publishes from these.
  if (verb === 'version' && operands.length > 0 && !options.has('--ignore-scripts')) {
    const manifest = scriptsAround(simulation, call, 'package.json');
    for (const step of ['preversion', 'version', 'postversion']) manifest?.run(step, []);
    return;
  }
  const isRun = isListed('run run-script', verb);
  const name = isRun ? (operands[0] ?? '') : verb === 't' ? 'test' : verb;
  const mayBeScript =
    isRun || (program === 'npm' ? isListed('test start stop restart', name) : !isListed(NEVER_A_SCRIPT, name));
  if (isListed('exec dlx x', verb) && operands[0] !== undefined)
    simulation.shell.invoke([programOfPackage(operands[0]), ...after(operands[0])], call);
  else if (mayBeScript && name !== '' && !runPackageScript(simulation, call, name, after(isRun ? name : verb))) {
    if (program === 'bun') runInterpreter(simulation, call);
    // These run a package's program by its name when there is no such script.
    else if (program !== 'npm') simulation.shell.invoke([name, ...after(name)], call);
  }
}

/** Runs a script of the nearest package.json, with its `pre` and `post` scripts. False if there is none of that name. */
function runPackageScript(simulation: Simulation, call: Call, name: string, args: readonly string[]): boolean {
  const manifest = scriptsAround(simulation, call, 'package.json');
  if (!manifest?.scripts.has(name)) return false;
  for (const step of [`pre${name}`, name, `post${name}`]) manifest.run(step, step === name ? args : []);
  return true;
}

/** `deno task NAME` and `composer run NAME`. False if there is no such script. */
function runScriptIn(
  simulation: Simulation,
  call: Call,
  file: string,
  [name = '', ...args]: readonly string[],
): boolean {
  const manifest = scriptsAround(simulation, call, file);
  manifest?.run(name, args);
  return manifest?.scripts.has(name) === true;
}
