import { callerPid } from '../../../platform/caller.js';
import { listed, oneLine } from '../../../core/text.js';
import { parseArguments, valuesOf, wordsOf, type Arguments } from '../arguments.js';
import type { ProgramCall } from '../call.js';
import { commandLine } from '../harm.js';
import { fits, matches } from '../pattern.js';
import type { Harm } from '../program.js';
import { lineage, pidsFrom, runningProcesses, startedByAgent } from './running.js';

/** Which processes a kill reaches: ids to look up when the time comes, or so many that no look is needed. */
type Victims = 'wholesale' | (() => number[] | undefined);

/** Runtimes, shells, servers and desktop programs, which the person and other agents also run. */
const COMMON_NAMES =
  'node|nodejs|npm|bun|deno|python|python2|python3|python3.*|java|ruby|php|php-fpm|perl|dotnet|go|bash|sh|zsh|fish|' +
  'ssh|sshd|ssh-agent|tmux|screen|systemd|init|cron|docker|dockerd|containerd|postgres|postgresql|mysql|mysqld|mariadbd|' +
  'mongod|redis|redis-server|nginx|apache2|httpd|chrome|google chrome|chromium|firefox|safari|code|cursor|electron|' +
  'vim|nvim|emacs|terminal|iterm2|finder|dock|windowserver|xorg|gnome-shell|claude|codex|gemini';

const SIGNAL = /^-(?:\d+|(?:SIG)?[A-Z]{3,}\d?)$|^--signal=/;
const PGREP_SYNTAX = { valued: '-u -U -g -G -P -s -t -F --euid --uid --parent --pidfile --signal' };

export function harmsOfKill(_args: Arguments, call: ProgramCall): Harm[] {
  const [first = ''] = call.args;
  const signalLength = ['-s', '-n', '--signal'].includes(first) ? 2 : Number(first.startsWith('-'));
  const targets = call.args.slice(signalLength);
  if (targets.includes('-1')) return harmsTo('wholesale', call);
  // Job numbers, `$!` and 0, the shell's own group, name nothing but what the same shell started.
  const pids = targets.filter((target) => /^-?[1-9]\d*$/.test(target)).map(Number);
  if (targets.some((target) => /^\$\{?PPID\b/.test(target))) return harmsTo(() => undefined, call);
  const victims = [pids.length > 0 ? () => pids : undefined, victimsOfListing(call)];
  return victims.flatMap((chosen) => (chosen ? harmsTo(chosen, call) : []));
}

export function harmsOfPkill(_args: Arguments, call: ProgramCall): Harm[] {
  const victims = victimsOfPgrep(call.args.filter((arg) => !SIGNAL.test(arg)));
  return victims ? harmsTo(victims, call) : [];
}

export function harmsOfKillall(args: Arguments, call: ProgramCall): Harm[] {
  const names = wordsOf(args);
  if (names.length === 0) return matches('-u|--user', args) ? harmsTo('wholesale', call) : [];
  const exactly = matches('-r|--regexp|-m', args) ? [] : ['-x'];
  return names.flatMap((name) => harmsTo(victimsNamed(name, exactly), call));
}

/** `fuser -k 3000/tcp` and `kill-port 3000`. Given a file or a mount point, `fuser` ends all who use it. */
export function harmsOfPortKill(args: Arguments, call: ProgramCall): Harm[] {
  const ports = wordsOf(args).filter((word) => !['tcp', 'udp'].includes(word));
  if (ports.some((port) => port.startsWith('/') || port.startsWith('.'))) return harmsTo('wholesale', call);
  return ports.flatMap((port) => harmsTo(victimsOnPort(port.replace(/\/(?:tcp|udp)$/, '')), call));
}

/** The processes named by `kill $(pgrep ...)`, `ps | grep ... | xargs kill` and the like. */
function victimsOfListing(call: ProgramCall): Victims | undefined {
  const sources = call.argumentsFrom ?? [];
  const source = sources.find(({ program }) => fits('pgrep|pidof|ps|lsof|fuser|netstat|ss|cat', program));
  if (!source) return undefined;
  const last = source.args.at(-1) ?? '';
  if (source.program === 'pgrep') return victimsOfPgrep(source.args);
  if (source.program === 'pidof') return victimsNamed(last, ['-x']);
  if (source.program === 'cat') {
    const pid = Number(call.readFile(last));
    return pid > 0 ? () => [pid] : undefined;
  }
  const filters = sources.filter(({ program, args }) => fits('grep|egrep|rg', program) && !args.includes('-v'));
  const [filter] = filters.flatMap(({ args }) => wordsOf(parseArguments(args)));
  if (source.program === 'ps') {
    if (source.args.some((arg) => /^\$[$!]$/.test(arg))) return undefined;
    return filter === undefined ? 'wholesale' : victimsNamed(filter, ['-f']);
  }
  const port = /:([\d,$][^\s/]*)|(\d+)\/tcp/.exec([...source.args, filter].join(' '));
  return port ? victimsOnPort(port[1] ?? port[2] ?? '') : 'wholesale';
}

function victimsOfPgrep(given: readonly string[]): Victims | undefined {
  const args = parseArguments(given, PGREP_SYNTAX);
  const [pattern] = wordsOf(args);
  const [parent] = valuesOf(args, '-P --parent -g -s');
  // The children of `$$` or of a job that the shell started.
  if (parent?.startsWith('$') || parent === '0') return undefined;
  if (matches('-v|--inverse', args)) return 'wholesale';
  if (pattern === undefined && parent === undefined && !matches('-F|--pidfile', args)) return 'wholesale';
  const selectors = args.flags.flatMap(({ name, value }) => {
    if (['-f', '--full', '-x', '--exact', '-i', '-n', '-o'].includes(name)) return [name];
    return value !== undefined && ['-P', '--parent', '-g', '-s'].includes(name) ? [name, value] : [];
  });
  if (pattern !== undefined) return victimsNamed(pattern, selectors);
  return parent === undefined ? undefined : () => pidsFrom('pgrep', selectors);
}

function victimsNamed(pattern: string, flags: readonly string[]): Victims {
  const names = pattern.replace(/\.\*|[[\]()^$]/g, '').split('|');
  if (names.some((name) => name.length < 2 || fits(COMMON_NAMES, name.trim()))) return 'wholesale';
  return () => (/\$[\w{(]/.test(pattern) ? undefined : pidsFrom('pgrep', [...flags, '--', pattern]));
}

function victimsOnPort(port: string): Victims {
  return () => {
    if (!/^\d[\d,-]*$/.test(port)) return undefined;
    const found = [pidsFrom('lsof', ['-nP', '-t', `-i:${port}`]), pidsFrom('fuser', [`${port}/tcp`])];
    return found.every((pids) => pids !== undefined) ? found.flat() : undefined;
  };
}

function harmsTo(victims: Victims, call: ProgramCall): Harm[] {
  if (victims === 'wholesale') return [{ rule: 'process.mass-kill', what: commandLine(call), targets: [] }];
  const pids = call.remote || call.stateUnknown ? undefined : victims();
  if (pids?.length === 0) return [];
  const processes = pids && runningProcesses();
  if (!pids || !processes) {
    return [{ rule: 'process.foreign', what: `${commandLine(call)} (its targets cannot be looked at)`, targets: [] }];
  }
  const sessionStart = call.session ? Date.parse(call.session.startedAt) : Infinity;
  // `countersign guard "pkill -f app"` matches the pattern only because it quotes the command.
  const quoting = lineage(callerPid(), processes).filter(({ command }) => /\b(?:p?kill|killall)\b/.test(command));
  const foreign = [...processes.values()]
    .filter((entry) => (pids.includes(entry.pid) || pids.includes(-entry.group)) && !quoting.includes(entry))
    // The process that is judging will have ended by then, or else is the resident one, which may end at any time.
    .filter(({ pid }) => pid !== process.pid && !startedByAgent(pid, processes, sessionStart));
  if (foreign.length === 0) return [];
  // Only the program's name: another process's arguments may hold a secret.
  const what = listed(foreign.map(({ pid, command }) => `${oneLine(command.split(' ')[0] ?? '', 40)} (pid ${pid})`));
  return [{ rule: 'process.foreign', what, targets: foreign.map(({ pid }) => String(pid)) }];
}
