import path from 'node:path';
import { shellQuote } from '../core/text.js';
import { ADVISORY, ENTRY_IN_PACKAGE, REMOVE_BY_HAND } from '../platform/launcher.js';
import { ADDRESS_IN_STATE, findBash } from '../platform/resident.js';
import { stateFolder } from '../platform/state.js';

/** How the launchers' lines that name the state folder begin. */
const LINES_WITH_PATHS = ['export COUNTERSIGN_HOME=', 'entry=', 'process.env.COUNTERSIGN_HOME', 'require('];

/** The script that hosts start. It runs the copy of Countersign in the folder `copy`. */
export function launcherText(copy: string): string {
  return (process.platform === 'win32' ? nodeLauncher : shellLauncher)(path.join(copy, ENTRY_IN_PACKAGE));
}

/** Any Node may have run `init`, and Bash may have moved since. */
export function isSameLauncher(one: string, other: string): boolean {
  const withoutPrograms = (text: string): string => text.replace(/^(?:node|bash)=.*/gm, '');
  return withoutPrograms(one) === withoutPrograms(other);
}

/** `launcher`, moved to the state folder that `model` is for. */
export function withPathsOf(model: string, launcher: string): string {
  const lines = launcher.split('\n').map((line) => {
    const start = LINES_WITH_PATHS.find((candidate) => line.startsWith(candidate));
    return (start && model.split('\n').find((candidate) => candidate.startsWith(start))) ?? line;
  });
  return lines.join('\n');
}

function shellLauncher(entry: string): string {
  return `#!/bin/sh
# Written by "countersign init". Agents' settings name this file, so it never moves.
export COUNTERSIGN_HOME=${shellQuote(stateFolder())}
entry=${shellQuote(entry)}
node=${shellQuote(process.execPath)}
bash=${shellQuote(findBash() ?? '')}

# Copilot CLI and Cursor run Claude Code's entry without its arguments. Only hooks are given this variable.
[ $# = 0 ] && [ -n "$CLAUDE_PROJECT_DIR" ] && set -- hook claude-code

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
