import { joined } from './control.js';
import type { Call, Shell, Site } from './machine.js';
import { Options, setOf } from './options.js';
import { assign, either, environmentOf, startingScope, type Flow, type Scope } from './scope.js';

export const SHELLS = setOf('sh bash zsh dash ksh ash mksh fish');

export const STANDARD_INPUT = setOf('- /dev/stdin /dev/fd/0');

/** The state of a new shell that `site` starts. `argv` begins with `$0`. */
export function childScope({ scope }: Site, [name = 'sh', ...args]: readonly string[] = []): Scope {
  const child = startingScope(scope.cwd, environmentOf(scope));
  // Which functions are exported is not tracked, so all are.
  return named(assign({ ...child, functions: scope.functions }, '@', args), name);
}

/** Runs text in a new shell that `site` starts. */
export function runText(shell: Shell, code: string, site: Site): void {
  shell.spawn(code, { scope: childScope(site), frame: site.frame });
}

function named(scope: Scope, script: string): Scope {
  return assign(assign(scope, '0', [script]), 'BASH_SOURCE', [script]);
}

/** `sh -c TEXT`, `sh FILE`, and `sh` on standard input. */
export function runShell(shell: Shell, call: Call): void {
  const options = new Options(
    call.args.map((arg) => arg.replace(/^\+(?=[a-z]+$)/i, '-')),
    '-o -O --rcfile --init-file',
    'leading',
  );
  if (options.has('-n --version --help')) return;
  const [first, ...rest] = options.operands;
  const strict = (scope: Scope): Scope => ({
    ...scope,
    exitsOnError: options.has('-e'),
    exitsOnUnset: options.has('-u'),
    traces: options.has('-x'),
  });
  if (options.has('-c')) return shell.spawn(first ?? '', { ...call, scope: strict(childScope(call, rest)) });
  if (first !== undefined && !options.has('-s') && !STANDARD_INPUT.has(first))
    return void runScriptFile(shell, first, rest, call);
  if (opensPrompt(shell, call)) return;
  const scope = strict(childScope(call, ['sh', ...options.operands.filter((arg) => !STANDARD_INPUT.has(arg))]));
  shell.spawn(call.frame.stdin ?? '', { scope, frame: { ...call.frame, stdin: undefined } });
}

/** For a program that is about to take its commands from standard input: reports it if those will be typed unseen. */
export function opensPrompt(shell: Shell, call: Call): boolean {
  if (!call.frame.typedInto || call.frame.stdin !== undefined) return false;
  shell.machine.unreadable(
    `${call.program} would run whatever is typed into it, which this host shows to no hook`,
    call,
  );
  return true;
}

/** Returns false if the file is not a script to follow. */
export function runScriptFile(shell: Shell, file: string, args: readonly string[], call: Call): boolean {
  const script = shell.machine.script(file, call);
  if (!script) return false;
  const frame = { ...call.frame, stored: script.stored };
  shell.spawn(script.text, { scope: childScope(call, [file, ...args]), frame });
  return true;
}

/** `source FILE`. */
export function sourceFile(shell: Shell, call: Call): Flow {
  const [file = '', ...args] = call.args;
  if (STANDARD_INPUT.has(file))
    return shell.evaluate(call.frame.stdin ?? '', { ...call, frame: { ...call.frame, stdin: undefined } });
  const script = shell.machine.script(file, call);
  if (!script) return either(call.scope);
  const frame = { ...call.frame, stored: script.stored, jumps: { ...call.frame.jumps, return: [] } };
  const scope = assign(args.length > 0 ? assign(call.scope, '@', args) : call.scope, 'BASH_SOURCE', [file]);
  const { ok, failed } = shell.evaluate(script.text, { scope, frame });
  return joined(shell, [ok, failed, ...frame.jumps.return]);
}
