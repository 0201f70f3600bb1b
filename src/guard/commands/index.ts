import { isKnown } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { byName, setOf } from '../../shell/options.js';
import { remoteOf, runRemote } from '../../shell/remote.js';
import { environmentOf } from '../../shell/scope.js';
import { runScriptFile } from '../../shell/shells.js';
import { recognise } from '../programs/index.js';
import { matchUserRules } from '../user-rules/index.js';
import { expose } from '../world/exposure.js';
import { exactPaths, locate, locateOne } from '../world/locate.js';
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
import { NETWORK, sendInput } from './network.js';
import { PACKAGE_MANAGERS } from './packages.js';
import { PATH_COMMANDS, printsCacheFolder } from './paths.js';
import { SEARCHERS } from './search.js';
import { TASK_RUNNERS } from './tasks.js';
import { TRANSFERS } from './transfers.js';

/** Programs that write nothing and print nothing secret. */
const QUIET =
  setOf(`sleep date cal stat file du df tree id whoami hostname uname uptime pgrep pidof lsof free nproc seq yes
  expr tput clear wc cksum sum md5 md5sum shasum sha1sum sha256sum sha512sum b2sum cmp ss netstat man
  shellcheck locale getconf tty groups who`);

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
  if (!isTransparent) {
    simulation.readOnly = false;
    matchPrograms(simulation, call);
  }
  const remote = remoteOf(simulation.shell, call);
  if (remote) {
    if (call.program === 'ssh') sendInput(simulation, call, remote.site.frame.place?.name ?? '');
    runRemote(simulation.shell, remote);
  } else if (handler && !isHelp) handler(simulation, call);
  else if (
    !runInterpreter(simulation, call) &&
    !(call.name.includes('/') && runScriptFile(simulation.shell, call.name, call.args, call))
  ) {
    print(simulation, call);
  }
  return isTransparent;
}

/** Sees every call, also of a builtin or a wrapper. */
export function observe(simulation: Simulation, call: Call): void {
  const { holes, context, places } = simulation;
  // A name that is not plain may be a stray piece of text, which the ledger must not keep.
  if (/^[\w.+[:-]{1,40}$/.test(call.program)) simulation.programs.add(call.program);
  // With `set -x`, the shell prints each command with its variables filled in.
  if (call.scope.traces && !call.frame.stored) expose(simulation, call.args.join(' '));
  if (context.policy.rules.length === 0) return;
  const deed = { kind: 'run', program: call.program, args: call.args.map((arg) => holes.show(arg)) } as const;
  for (const match of matchUserRules(context.policy.rules, deed, places.root))
    simulation.report({ ...match, losses: [] });
}

/** Puts the call to the packs that go by a program's name and arguments. */
function matchPrograms(simulation: Simulation, call: Call): void {
  const { holes, disk, context } = simulation;
  const { stdin, place } = call.frame;
  const shown = (args: readonly string[]): string[] => args.map((arg) => holes.show(arg));
  const isFromFile = (text: string): boolean =>
    !isKnown(text) && holes.origins(text).every(({ kind }) => kind === 'file');
  const matches = recognise({
    program: call.program,
    isScript: call.name.includes('/'),
    // SQL may come as "$(cat drop.sql)".
    args: shown(call.args.map((arg) => (isFromFile(arg) && /\.sql\b/.test(holes.show(arg)) ? holes.reveal(arg) : arg))),
    get stdin() {
      return stdin === undefined ? undefined : holes.show(isFromFile(stdin) ? holes.reveal(stdin) : stdin);
    },
    env: Object.fromEntries(
      environmentOf(call.scope).flatMap(([name, value]) => (name === 'HOME' ? [] : [[name, holes.show(value)]])),
    ),
    remote: place !== undefined,
    readFile(word) {
      const text = disk.text(locateOne(simulation, word, call) ?? '/');
      return text === undefined ? undefined : holes.show(text);
    },
    session: context.session,
    stateUnknown: context.stateUnknown,
    argumentsFrom: holes.origins(call.args.join(' ')).flatMap((origin) => {
      if (origin.kind === 'file') return [{ program: 'cat', args: shown([origin.word]) }];
      return origin.kind === 'output' ? [{ program: origin.call.program, args: shown(origin.call.args) }] : [];
    }),
  });
  const secretOutputs = matches.filter((match) => match.output);
  if (secretOutputs.length > 0) simulation.secretOutputs.set(call.args, secretOutputs);
  for (const match of matches) {
    if (match.output) continue;
    if (match.localFile === undefined) simulation.report(match);
    else
      reportDatabaseFile(
        simulation,
        call,
        match,
        call.args.find((arg) => holes.show(arg) === match.localFile) ?? match.localFile,
      );
  }
}

/** A scratch database, or one that the action itself creates, holds nothing to lose. */
function reportDatabaseFile(
  simulation: Simulation,
  call: Call,
  match: ReturnType<typeof recognise>[number],
  word: string,
): void {
  const { disk, places } = simulation;
  const targets = locate(simulation, word, call, { follow: true }).filter((target) => !places.isScratch(target));
  const files = exactPaths(targets);
  const creates = /create\s+table/i.test([...call.args, call.frame.stdin].join(' '));
  const isNew = (file: string): boolean =>
    disk.kindOf(file) === 'missing' ? creates : disk.isVisible && !disk.stat(file) && disk.kindOf(file) === 'file';
  if (files.length === targets.length && files.every(isNew)) return;
  const losses = files.filter((file) => disk.stat(file)).map((path) => ({ kind: 'file', path }) as const);
  simulation.report(
    losses.length > 0
      ? { ...match, losses, subjects: [...match.subjects, ...files.map((file) => `loss:${file}`)] }
      : match,
  );
}
