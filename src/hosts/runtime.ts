import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { shellQuote } from '../core/text.js';
import {
  ifPresent,
  listFolder,
  makePrivateFolder,
  readText,
  readTextIfPresent,
  writeAtomically,
} from '../platform/files.js';
import { ADVISORY, ENTRY_IN_PACKAGE, launcherCommand, launcherFile, REMOVE_BY_HAND } from '../platform/launcher.js';
import { PACKAGE_ROOT } from '../platform/package.js';
import { ADDRESS_IN_STATE, findBash } from '../platform/resident.js';
import { stateFolder } from '../platform/state.js';

/** How the launchers' lines that name the state folder begin. */
const LINES_WITH_PATHS = ['export COUNTERSIGN_HOME=', 'entry=', 'process.env.COUNTERSIGN_HOME', 'require('];

/** The words of a hook entry in a host's settings. They never change, so that a host's trust in the entry lasts. */
export function hookCommand(
  host: string,
  blocksOnFailure: boolean,
  eventName?: string,
): [program: string, ...args: string[]] {
  return [
    ...launcherCommand(),
    ...(blocksOnFailure ? [] : [ADVISORY]),
    'hook',
    host,
    ...(eventName ? [eventName] : []),
  ];
}

/** The same as a line for a POSIX shell. Most hosts run the tool when the launcher is missing, unless that becomes an exit 2 with a reason. */
export function hookShellLine(host: string, blocksOnFailure: boolean, eventName?: string): string {
  const line = hookCommand(host, blocksOnFailure, eventName).map(shellQuote).join(' ');
  const reason =
    'Countersign did not clear this call. If its hook is broken, run countersign init, or delete this entry.';
  return blocksOnFailure ? `${line} || { echo '${reason}' >&2; exit 2; }` : line;
}

/**
 * Copies this build into the state folder, and points the launcher at it. The place that it came from may not last:
 * a package runner's cache is emptied, and global packages vanish with the Node version that holds them.
 */
export function installRuntime(): void {
  const folder = runtimeFolder();
  const previous = readTextIfPresent(launcherFile()) ?? '';
  if (!isWhole(folder)) {
    const draft = mkdtempSync(path.join(makePrivateFolder(path.dirname(folder)), 'draft-'));
    for (const file of runtimeFiles(PACKAGE_ROOT)) cpSync(path.join(PACKAGE_ROOT, file), path.join(draft, file));
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  }
  writeAtomically(launcherFile(), launcherText(folder), 0o700);
  // The copy that was in use until now stays, since a running hook may still load parts of it.
  for (const name of listFolder(path.dirname(folder))) {
    const isOld = name !== path.basename(folder) && !name.startsWith('draft-') && !previous.includes(name);
    if (isOld) rmSync(path.join(path.dirname(folder), name), { recursive: true, force: true });
  }
}

type RuntimeStatus = 'current' | 'other-build' | 'damaged' | 'missing';

export const RUNTIME_FAULTS: Partial<Record<RuntimeStatus, string>> = {
  damaged: "The hooks' copy of Countersign, or its launcher, is damaged. Run: countersign init",
  missing: 'The launcher that hooks name does not exist. Run: countersign init',
};

export function runtimeStatus(): RuntimeStatus {
  const launcher = readTextIfPresent(launcherFile());
  if (launcher === undefined) return 'missing';
  const copy = copyInUse(launcher);
  if (copy === undefined || !isWhole(copy) || !canRun(launcherFile())) return 'damaged';
  if (copy !== runtimeFolder()) return 'other-build';
  // Any Node may have run `init`, and Bash may have moved since.
  const essence = (text: string): string => text.replace(/^(?:node|bash)=.*/gm, '');
  return essence(launcher) === essence(launcherText(copy)) ? 'current' : 'damaged';
}

/** Puts the user's launcher and copy, whatever their condition, in place of the fresh ones in another state folder. */
export function replicateRuntime(state: string): void {
  const twin = path.join(state, path.relative(stateFolder(), launcherFile()));
  const freshLines = readText(twin).split('\n');
  const [freshCopy = ''] = listFolder(path.join(state, 'runtime'));
  const launcher = readTextIfPresent(launcherFile());
  rmSync(path.join(state, 'runtime'), { recursive: true });
  if (launcher === undefined) return rmSync(twin);
  const copy = copyInUse(launcher);
  if (copy) cpSync(copy, path.join(state, 'runtime', freshCopy), { recursive: true });
  const lines = launcher.split('\n').map((line) => {
    const start = LINES_WITH_PATHS.find((candidate) => line.startsWith(candidate));
    return (start && freshLines.find((fresh) => fresh.startsWith(start))) ?? line;
  });
  writeAtomically(twin, lines.join('\n'), statSync(launcherFile()).mode & 0o700);
}

function copyInUse(launcher: string): string | undefined {
  const name = listFolder(path.join(stateFolder(), 'runtime')).find((candidate) => launcher.includes(candidate));
  return name && path.join(stateFolder(), 'runtime', name);
}

function canRun(file: string): boolean {
  return process.platform === 'win32' || (statSync(file).mode & 0o100) !== 0;
}

function launcherText(copy: string): string {
  return (process.platform === 'win32' ? nodeLauncher : shellLauncher)(path.join(copy, ENTRY_IN_PACKAGE));
}

function runtimeFolder(): string {
  return path.join(stateFolder(), 'runtime', fingerprint(PACKAGE_ROOT));
}

function isWhole(folder: string): boolean {
  return existsSync(folder) && ifPresent(() => fingerprint(folder)) === path.basename(folder);
}

/** All that the command needs. The library's modules and types stay behind. */
function runtimeFiles(root: string): string[] {
  const built = readdirSync(path.join(root, 'dist'), { recursive: true, encoding: 'utf8' }).map((name) =>
    path.join('dist', name),
  );
  return [
    'package.json',
    ...built.filter((file) => !/\.(js|d\.ts)$/.test(file) && statSync(path.join(root, file)).isFile()).sort(),
  ];
}

function fingerprint(root: string): string {
  const hash = createHash('sha256');
  for (const file of runtimeFiles(root)) hash.update(file).update(readFileSync(path.join(root, file)));
  return hash.digest('hex').slice(0, 16);
}

function shellLauncher(entry: string): string {
  return `#!/bin/sh
# Written by "countersign init". Agents' settings name this file, so it never moves.
export COUNTERSIGN_HOME=${shellQuote(stateFolder())}
entry=${shellQuote(entry)}
node=${shellQuote(process.execPath)}
bash=${shellQuote(findBash() ?? '')}

# A resident process answers without Node's start. Its client comes back here with --cold for whatever it does not.
client=\${entry%/*}/client.bash address=$COUNTERSIGN_HOME/${ADDRESS_IN_STATE}
case "$1 $2" in
  '--cold '*)
    shift
    LC_ALL=$COUNTERSIGN_LC_ALL
    unset COUNTERSIGN_LC_ALL
    [ -n "$LC_ALL" ] || unset LC_ALL
    ;;
  'hook '[a-z]* | '${ADVISORY} hook')
    if [ -s "$address" ] && [ -x "$bash" ] && [ -s "$client" ] && [ -f "$entry" ] && [ -x "$node" ]; then
      # In the C locale Bash handles bytes, and has no missing locale to warn of. With -p it runs no start-up code.
      export COUNTERSIGN_LC_ALL="$LC_ALL" LC_ALL=C
      exec "$bash" -p "$client" "$0" "$entry" "$address" "$@"
    fi
    ;;
esac

failure=2
[ "$1" = ${ADVISORY} ] && { failure=1; shift; }
fail() {
  printf '%s\\n' "Countersign could not run: $1" ${shellQuote(REMOVE_BY_HAND)} >&2
  exit $failure
}

[ -f "$entry" ] || fail "$entry is missing."
if [ ! -x "$node" ]; then
  node=$(command -v node) && "$node" -e 'process.exit(typeof require("crypto").hash === "function" ? 0 : 1)' </dev/null ||
    fail "it needs Node 20.20 or newer on the PATH."
fi
[ "$1" = hook ] || exec "$node" "$entry" "$@"

# Loading extra certificates can triple Node's start. The hook needs none, and hands the setting on to checks.
if [ -n "$NODE_EXTRA_CA_CERTS" ]; then
  export COUNTERSIGN_EXTRA_CA_CERTS="$NODE_EXTRA_CA_CERTS"
  unset NODE_EXTRA_CA_CERTS
fi
[ $failure = 1 ] && exec "$node" "$entry" ${ADVISORY} "$@"

# Hosts run the tool after any exit code but 2, so a crash has to become a 2.
"$node" "$entry" "$@"
status=$?
[ $status = 0 ] || [ $status = 2 ] || fail "it ended with status $status."
exit $status
`;
}

function nodeLauncher(entry: string): string {
  return `// Written by "countersign init". Agents' settings name this file, so it never moves.
process.env.COUNTERSIGN_HOME = ${JSON.stringify(stateFolder())};
const advisory = process.argv[2] === '${ADVISORY}';
process.on('uncaughtException', (error) => {
  console.error('Countersign could not run: ' + error.message + '\\n' + ${JSON.stringify(REMOVE_BY_HAND)});
  process.exit(advisory ? 1 : 2);
});
require(${JSON.stringify(entry)});
`;
}
