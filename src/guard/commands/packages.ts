import path from 'node:path';
import { splitAssignment } from '../../shell/builtins.js';
import type { Call } from '../../shell/machine.js';
import { isListed, Options, wordsOf } from '../../shell/options.js';
import { childScope, quote } from '../../shell/shells.js';
import { reachable } from '../world/disk.js';
import { locateOne } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { sourceOf } from './code.js';
import { inFolder, print, type Handler, type Handlers } from './handler.js';
import { runInterpreter } from './interpreters.js';

const REMOVES = 'uninstall remove rm un r unlink';
const CHANGES_DEPENDENCIES = `install i add update up upgrade dedupe init version pkg ${REMOVES}`;
const NEVER_A_SCRIPT = `${CHANGES_DEPENDENCIES} ci publish pack audit why list ls info view config cache outdated link create`;
const LOCK_FILES: Record<string, string> = {
  npm: 'package-lock.json',
  pnpm: 'pnpm-lock.yaml',
  yarn: 'yarn.lock',
  bun: 'bun.lock',
};

export const PACKAGE_MANAGERS: Handlers = {
  'npm pnpm yarn bun': runNodeManager,
  'npm-run-all run-s run-p': (simulation, call) => {
    for (const name of new Options(call.args).operands) runPackageScript(simulation, call, name, []);
  },
  concurrently: (simulation, call) => {
    for (const command of new Options(call.args, '-n -c -p --names').operands) {
      simulation.shell.spawn(command.replace(/^(npm|pnpm|yarn):/, '$1 run '), {
        scope: childScope(call),
        frame: call.frame,
      });
    }
  },
  cargo: rewrites('add remove rm update init', 'Cargo.toml Cargo.lock'),
  go: rewrites('get mod', 'go.mod go.sum'),
  uv: rewrites('add remove lock sync init', 'pyproject.toml uv.lock'),
  poetry: rewrites('add remove lock update init', 'pyproject.toml poetry.lock'),
  bundle: rewrites('add remove install update', 'Gemfile Gemfile.lock'),
  composer: rewrites('require remove update', 'composer.json composer.lock'),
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
  const { program } = outer;
  const options = new Options(
    outer.args,
    `--prefix -C --dir --cwd --filter -F --workspace${program === 'npm' ? ' -w' : ''}`,
  );
  const call = inFolder(simulation, outer, options.value('--prefix -C --dir --cwd -w --workspace'));
  const [verb = '', ...operands] = options.operands;
  const after = (word: string): string[] =>
    outer.args.slice(outer.args.indexOf(word) + 1).filter((arg) => arg !== '--');
  if (options.has('--help -h') && options.beforeDashes === undefined) return;

  if (
    options.operands.some((word) => isListed(REMOVES, word)) &&
    operands.some((name) => /^countersign(?:@|$)/.test(name))
  ) {
    simulation.record({ kind: 'disable-guard', how: 'Uninstalls Countersign' });
  }
  if (isListed(CHANGES_DEPENDENCIES, verb) && !options.has('-g --global'))
    noteWrites(simulation, call, ['package.json', LOCK_FILES[program] ?? '']);
  for (const [key = '', script = ''] of verb === 'pkg'
    ? operands.map((operand) => splitAssignment(operand) ?? [])
    : []) {
    if (key.startsWith('scripts.')) simulation.addedScripts[key.slice('scripts.'.length)] = script;
  }
  if (verb === 'pack') {
    const archive = `${simulation.holes.add({ source: '*', kind: 'glob' })}.tgz`;
    return print(simulation, outer, { values: () => [archive] });
  }
  const isRun = isListed('run run-script', verb);
  const name = isRun ? (operands[0] ?? '') : verb === 't' ? 'test' : verb;
  const mayBeScript =
    isRun || (program === 'npm' ? isListed('test start stop restart', name) : !isListed(NEVER_A_SCRIPT, name));
  if (isListed('exec dlx x', verb) && operands[0] !== undefined)
    simulation.shell.invoke([operands[0], ...after(operands[0])], call);
  else if (mayBeScript && name !== '' && !runPackageScript(simulation, call, name, after(isRun ? name : verb))) {
    if (program === 'bun') runInterpreter(simulation, outer);
    // These run a package's program by its name when there is no such script.
    else if (program !== 'npm') simulation.shell.invoke([name, ...after(name)], call);
  }
  print(simulation, outer);
}

/** Runs a script of the nearest package.json, with its `pre` and `post` scripts. False if there is none of that name. */
function runPackageScript(simulation: Simulation, call: Call, name: string, args: readonly string[]): boolean {
  const { disk, shell } = simulation;
  let folder = locateOne(simulation, '.', call);
  if (folder === undefined) return false;
  while (disk.kindOf(path.join(folder, 'package.json')) !== 'file' && folder !== path.dirname(folder))
    folder = path.dirname(folder);
  const text = sourceOf(simulation, path.join(folder, 'package.json'), call)?.text ?? '';
  const stored = reachable(() => (JSON.parse(text) as { scripts?: Record<string, unknown> }).scripts);
  const scripts = { ...stored, ...simulation.addedScripts };
  if (typeof scripts[name] !== 'string') return false;
  const site = { scope: childScope(inFolder(simulation, call, folder)), frame: { ...call.frame, stored: true } };
  for (const step of [`pre${name}`, name, `post${name}`]) {
    const script = scripts[step];
    if (typeof script === 'string') shell.spawn(step === name ? [script, ...args.map(quote)].join(' ') : script, site);
  }
  return true;
}
