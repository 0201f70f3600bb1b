import type { Call } from '../../shell/machine.js';
import { byName, isListed, setOf } from '../../shell/options.js';
import { remoteOf, runRemote } from '../../shell/remote.js';
import { runScriptFile } from '../../shell/shells.js';
import { matchUserRules } from '../user-rules/index.js';
import { expose } from '../world/exposure.js';
import type { Simulation } from '../world/simulation.js';
import { ARCHIVERS } from './archives.js';
import { CONTROLS } from './controls.js';
import { EDITORS } from './editors.js';
import { FILE_COMMANDS } from './files.js';
import { FILTERS } from './filters.js';
import { FINDERS } from './find.js';
import { runGit } from './git/index.js';
import { print, type Handler, type Handlers } from './handler.js';
import { runInterpreter } from './interpreters.js';
import { matchPrograms, matchShellScript } from './named-programs.js';
import { NETWORK, sendInput } from './network.js';
import { outputsOf, withOutputs } from './outputs.js';
import { PACKAGE_MANAGERS } from './packages.js';
import { PATH_COMMANDS, printsCacheFolder } from './paths.js';
import { SEARCHERS } from './search.js';
import { TASK_RUNNERS } from './tasks.js';
import { TRANSFERS } from './transfers.js';

/** Programs that write nothing and print nothing secret. */
const QUIET = setOf(`sleep cal stat file du df tree id whoami hostname uname uptime pgrep pidof lsof free nproc yes
  expr tput clear wc cksum sum md5 md5sum shasum sha1sum sha256sum sha512sum b2sum cmp ss netstat man
  shellcheck locale getconf tty groups who`);

/** Like `cp` and `mv`, these put content on the disk that they did not make. */
const CARRIERS = setOf('scp rsync rclone 7z patch dd');

/** Their handlers record all that they write. */
const TRANSPARENT: readonly Handlers[] = [FILTERS, SEARCHERS, FINDERS, PATH_COMMANDS, FILE_COMMANDS, { git: runGit }];
const OPAQUE: readonly Handlers[] = [ARCHIVERS, NETWORK, TRANSFERS, EDITORS, PACKAGE_MANAGERS, TASK_RUNNERS, CONTROLS];

let handlers: Record<'transparent' | 'opaque', ReadonlyMap<string, Handler>> | undefined;

/** Plays a call that is neither a builtin nor a wrapper. Returns whether the program is one that the guard sees through. */
export function runProgram(simulation: Simulation, call: Call): boolean {
  handlers ??= { transparent: byName(...TRANSPARENT), opaque: byName(...OPAQUE) };
  if (QUIET.has(call.program)) {
    print(simulation, call);
    return true;
  }
  if (printsCacheFolder(simulation, call)) return true;
  const name = call.program.replace(/\.exe$/, '');
  const isTransparent = handlers.transparent.has(name);
  const handler = handlers.transparent.get(name) ?? handlers.opaque.get(name);
  const isHelp = call.args[0] === '--help' || call.args[0] === '--version';
  if (CARRIERS.has(name)) simulation.carriage.toAnywhere = true;
  if (isListed('fmt format', call.args[0])) simulation.formats = true;
  if (!isTransparent) {
    simulation.readOnly = false;
    matchPrograms(simulation, call);
  }
  const remote = remoteOf(simulation.shell, call);
  if (remote) {
    if (call.program === 'ssh') sendInput(simulation, call, remote.site.frame.place?.name ?? '');
    runRemote(simulation.shell, remote);
    return false;
  }
  const play = handler && !isHelp ? handler : runOther;
  // Git finds its subcommand, and the folder that its paths start from, for itself.
  const outputs =
    name === 'git' ? undefined : (outputsOf(name, call.args[0]) ?? (handler ? undefined : 'conventional'));
  withOutputs(simulation, call, outputs, (inner) => play(simulation, inner));
  return isTransparent;
}

/** An interpreter, a local script, or a program of which nothing is known. */
function runOther(simulation: Simulation, call: Call): void {
  if (runInterpreter(simulation, call)) return;
  const isScript = call.name.includes('/') && runScriptFile(simulation.shell, call.name, call.args, call);
  if (!isScript) print(simulation, call);
}

/** Sees every call, also of a builtin or a wrapper. */
export function observe(simulation: Simulation, call: Call): void {
  const { holes, context, places } = simulation;
  // A name that is not plain may be a stray piece of text, which the ledger must not keep.
  if (/^[\w.+[:-]{1,40}$/.test(call.program)) simulation.programs.add(call.program);
  // With `set -x`, the shell prints each command with its variables filled in.
  if (call.scope.traces && !call.frame.stored) expose(simulation, call.args.join(' '));
  matchShellScript(simulation, call);
  if (context.policy.rules.length === 0) return;
  const deed = { kind: 'run', program: call.program, args: call.args.map((arg) => holes.show(arg)) } as const;
  for (const match of matchUserRules(context.policy.rules, deed, places.root))
    simulation.report({ ...match, losses: [] });
}
