/** What tools print for one kind of trouble. */
export type Sign = readonly RegExp[];

export function shows(output: string, sign: Sign): boolean {
  return sign.some((pattern) => pattern.test(output));
}

export const MISSING_TOOL: Sign = [
  /^\S*sh: (line )?(\d+: )?(exec: )?\S+: (command )?not found$/m, // sh, bash
  /^\S*sh: (line )?(\d+: )?\S+: (No such file or directory|Permission denied)$/m,
  /^\S*env: .+: No such file or directory$/m, // a script's interpreter
  /is not recognized as an internal or external command/, // cmd.exe
  /^g?make(\[\d+\])?: (\S+: (No such file or directory|Command not found)|\*\*\* .* Error 127)$/m,
  /^(\w+: )?command not found: \S+$/im, // bundler, poetry, yarn, bun
  /^\S*python[\d.]*(\.exe)?: No module named \w+$/m,
  /^pyenv: \S+: command not found$/m,
  /^error: (Failed to spawn: |no such (sub)?command: |'cargo-\w+' is not installed|rustup could not choose)/m,
  /npx canceled due to missing packages|code ENOTCACHED|Network access disabled by the environment/, // npm, corepack
  /Command "\S+" not found|Couldn't find a script named|Couldn't find the node_modules state file/, // pnpm, yarn
  /^error: Script not found "(vue-)?tsc"$/m, // bun
  /browserType\.launch: Executable doesn't exist|The cypress npm package is installed, but/, // a browser
  /JAVA_HOME (is not set|is set to an invalid|environment variable is not defined)/,
];

export const SETUP_ERROR: Sign = [
  // A bare name is a package. Paths and the usual aliases (@/, ~/, #) are the project's own.
  /(Cannot find (module|package)|Failed to resolve import) ['"](@\w[\w.-]*\/|(?!(src|lib|app|tests?)\/)\w(?![^'"]*\.[cm]?[jt]sx?['"]))/,
  /Cannot find (module|package) ['"][^'"\n]*node_modules[\\/]|Failed to resolve entry for package/,
  /Your application tried to access|doesn't seem to be present in your lockfile/, // yarn
  /^npm (error|ERR!) (code (ENOTFOUND|EAI_AGAIN)|network)/m,
  /error: unrecognized arguments: -/, // a pytest plugin
  /error TS(2688|6305):/, // declarations that are not installed or not built
  /missing go\.sum entry|no required module provides package|module lookup disabled|inconsistent vendoring/,
  /^(go: |\S+\.go:\d+:\d+: ).*(dial tcp|requires go >=)/m,
  /^error: (no matching package named|failed to (download|get `|load source for dependency))/m, // cargo
  /Could not resolve (dependencies|all \w+ for)|or one of its dependencies could not be resolved/, // maven, gradle
  /Non-resolvable (parent|import) POM|Plugin \[id: .*\] was not found|Could not install Gradle distribution/,
  /Bundler::GemNotFound|Could not find .* in (locally installed gems|any of the sources)/,
  /cannot load such file -- [\w-]+( \(LoadError\))?$/m,
];

export const COMPILE_ERROR: Sign = [
  /\b(SyntaxError|IndentationError|ImportError|ModuleNotFoundError|LoadError)\b/,
  /Cannot find module|Failed to (resolve import|load url)|Test suite failed to run|Failed Suites \d/,
  /^# Unhandled error between tests$/m, // bun
  /\berror TS\d+:/,
  /errors? during collection|error occurred while loading/i, // pytest, rspec
  /\[(build|setup) failed\]|^\S+\.go:\d+:\d+: /m,
  /^error: could not compile/m,
  /COMPILATION ERROR|Compilation failed/,
  /^\S+:\d+:\d+: (fatal )?error: /m, // C and C++
];

export const LINT_ERROR: Sign = [
  /^✖ \d+ problems? \([1-9]\d* errors?/m, // eslint
  /^Found [1-9]\d* errors?\b/m, // tsc, mypy, ruff, biome
  /^g?make(\[\d+\])?: .*Error \d+ \(ignored\)$/m,
];

/** A test ran and its expectation was not met. */
export const ASSERTION: Sign = [
  /\bAssertion(Failed)?Error\b|\bComparisonFailure\b/,
  /\bexpect\(received\)/, // jest, bun
  /^ {2}Difference \(- actual/m, // ava
  /^E +(assert|Failed:) /m, // pytest
  /^ *--- FAIL: /m, // go
  /^test result: FAILED/m, // cargo
  /^ *(\d+\) )?Failure:$|^ +expected: /m, // minitest, rspec
];

/** How programs report a write, a connection or a name lookup that a sandbox refused. */
export const SANDBOX_DENIAL: RegExp =
  /\b(EPERM|EROFS|EAI_AGAIN|ENETUNREACH)\b|[Oo]peration not permitted|[Rr]ead-only file system|failure in name resolution/;
