import path from 'node:path';
import { flowOf, testWords } from './conditions.js';
import { isKnown, type Origin } from './holes.js';
import type { Call, Jump, Shell } from './machine.js';
import { byName, Options } from './options.js';
import { lookUp } from './parameters.js';
import { echoed, formatted } from './printing.js';
import { assign, either, environmentOf, fieldSeparator, valueOf, type Flow, type Scope } from './scope.js';
import { sourceFile } from './shells.js';

/** One that returns nothing leaves the shell's state as it was. */
type Builtin = (shell: Shell, call: Call) => Flow | void;

// The names under which `pushd` and `getopts` keep their state. No script can spell them.
const FOLDER_STACK = '<folders>';
const OPERANDS = '<operands>';

const BY_NAMES: Record<string, Builtin> = {
  'wait umask ulimit hash unalias disown jobs dirs type help': () => {},
  ': true': (_, { scope }) => ({ ok: scope }),
  false: (_, { scope }) => ({ failed: scope }),
  'cd pushd': changeFolder,
  popd: (_, { scope }) => {
    const stack = scope.variables.get(FOLDER_STACK)?.items ?? [];
    return either({ ...assign(scope, FOLDER_STACK, stack.slice(0, -1)), cwd: stack.at(-1) ?? scope.cwd });
  },
  pwd: (_, { scope, frame }) => frame.out(`${scope.cwd}\n`),
  echo: (_, { args, frame }) => frame.out(echoed(args)),
  printf: (_, { args, scope, frame }) => {
    if (args[0] === '-v') return either(assign(scope, args[1] ?? '', [formatted(args.slice(2))]));
    return frame.out(formatted(args[0] === '--' ? args.slice(1) : args));
  },
  test: (shell, call) => flowOf(testWords(shell, call.args, call), call.scope),
  '[': (shell, call) => flowOf(testWords(shell, call.args.slice(0, -1), call), call.scope),
  'export declare typeset local readonly': declare,
  unset: (_, { args, scope }) =>
    either(new Options(args).operands.reduce((next, name) => assign(next, name, [''], false), scope)),
  set: setOptions,
  shopt: (_, { args, scope }) =>
    either(args.includes('dotglob') ? { ...scope, globsDots: args.includes('-s') } : scope),
  shift: (_, { args: [count = '1'], scope }) => {
    const positional = scope.variables.get('@')?.items;
    // A count that is worked out is nearly always `OPTIND - 1`.
    const rest = isKnown(count) ? positional?.slice(Number(count)) : scope.variables.get(OPERANDS)?.items;
    return rest && either(assign(scope, '@', rest));
  },
  'read mapfile readarray': read,
  getopts: getOption,
  let: ({ holes }, { args, scope }) => {
    const names = args.map((arg) => /^\w*/.exec(arg)?.[0] ?? '');
    return either(
      names.reduce((next, name) => assign(next, name, [holes.add({ source: `$${name}`, kind: 'number' })]), scope),
    );
  },
  alias: (_, { args, scope }) => {
    const definitions = args.map(splitAssignment).filter((pair) => pair !== undefined);
    return either({ ...scope, functions: new Map([...scope.functions, ...definitions]) });
  },
  eval: (shell, call) => shell.evaluate(call.args.join(' '), call),
  'source .': sourceFile,
  trap: (_, { args, frame }) => {
    const [code = '-', ...signals] = args[0] === '--' ? args.slice(1) : args;
    if (signals.length > 0 && !code.startsWith('-')) frame.traps.push(code);
  },
  'exit return break continue': (_, { program, scope, frame }) => {
    frame.jumps[program as Jump].push(scope);
    return {};
  },
  printenv: (shell, call) => {
    const names = new Options(call.args).operands;
    if (names.length === 0) printEnvironment(shell, call);
    for (const name of names) call.frame.out(`${lookUp(shell, name, call)[0]}\n`);
  },
};

export const BUILTINS: ReadonlyMap<string, Builtin> = byName(BY_NAMES);

export function splitAssignment(word: string): [name: string, value: string] | undefined {
  const name = /^[\w.-]+(?==)/.exec(word)?.[0];
  return name === undefined ? undefined : [name, word.slice(name.length + 1)];
}

export function printEnvironment({ holes }: Shell, { program, scope, frame }: Call): void {
  if (frame.place?.isBare) {
    for (const [name, value] of environmentOf(scope)) frame.out(`${name}=${value}\n`);
    return;
  }
  const origins: Origin[] = [{ kind: 'environment' }];
  frame.out(`${holes.add({ source: `$(${program})`, origins })}\n`);
}

/** `folder` as seen from the shell's folder. Either may have holes. */
export function folderFrom({ holes }: Shell, { cwd }: Scope, folder: string): string {
  if (isKnown(cwd) && isKnown(folder)) return path.resolve(cwd, folder);
  if (folder.startsWith('/')) return folder;
  // An empty name stays put, and one that starts with a hole may be absolute.
  const mayBeAbsolute = (name: string): boolean => name.startsWith('/') || !isKnown(name.charAt(0));
  const values = (): string[] =>
    holes.candidates(folder).map((name) => (mayBeAbsolute(name) ? name : `${cwd}/${name}`));
  return holes.add({ source: holes.show(folder), values });
}

function changeFolder(shell: Shell, call: Call): Flow {
  const { program, scope } = call;
  const [operand] = new Options(call.args).operands;
  const folder =
    operand === undefined || operand === '-' ? (lookUp(shell, operand ? 'OLDPWD' : 'HOME', call)[0] ?? '') : operand;
  const stack = scope.variables.get(FOLDER_STACK)?.items ?? [];
  const pushed = program === 'pushd' ? assign(scope, FOLDER_STACK, [...stack, scope.cwd]) : scope;
  const ok = { ...assign(pushed, 'OLDPWD', [scope.cwd]), cwd: folderFrom(shell, scope, folder) };
  // A stored script was written for a world in which its folders exist.
  const isSure = call.frame.stored || shell.machine.kindOf(folder, call) === 'folder';
  return isSure ? { ok } : { ok, failed: scope };
}

function declare(shell: Shell, call: Call): Flow {
  const options = new Options(call.args);
  const exports = call.program === 'export' || options.has('-x');
  if (options.operands.length === 0 && call.program !== 'local' && !options.has('-f -F')) printEnvironment(shell, call);
  let { scope } = call;
  for (const operand of options.operands) {
    const [name, value] = splitAssignment(operand) ?? [operand];
    if (options.has('-p')) call.frame.out(`${lookUp(shell, name, call).join(' ')}\n`);
    const items = value === undefined ? scope.variables.get(name)?.items : [value];
    if (items) scope = assign(scope, name, items, exports ? !options.has('-n') : undefined);
  }
  return either(scope);
}

function setOptions(shell: Shell, call: Call): Flow {
  if (call.args.length === 0) printEnvironment(shell, call);
  let { scope } = call;
  for (const [index, arg] of call.args.entries()) {
    const previous = call.args[index - 1] ?? '';
    const isLong = /^[-+]\w*o$/.test(previous);
    if (arg === '--' || (!isLong && !/^[-+]/.test(arg))) {
      return either(assign(scope, '@', call.args.slice(arg === '--' ? index + 1 : index)));
    }
    const isOn = (isLong ? previous : arg).startsWith('-');
    if (isLong ? arg === 'errexit' : arg.includes('e')) scope = { ...scope, exitsOnError: isOn };
    if (isLong ? arg === 'xtrace' : arg.includes('x')) scope = { ...scope, traces: isOn };
    if (isLong ? arg === 'nounset' : arg.includes('u')) scope = { ...scope, exitsOnUnset: isOn };
  }
  return either(scope);
}

/** Gives the next of the script's flags. `OPTIND` counts those that were given. */
function getOption({ holes }: Shell, { args: [letters = '', name = ''], scope }: Call): Flow {
  const given = scope.variables.get('@')?.items ?? [];
  const valued = Array.from(letters.matchAll(/(\w):/g), ([, letter]) => `-${letter}`).join(' ');
  const { flags, operands } = new Options(given, valued, 'leading');
  const position = Number(valueOf(scope, 'OPTIND') ?? 1);
  const set = (option: string, value: string): Scope => assign(assign(scope, name, [option]), 'OPTARG', [value]);
  if (Number.isNaN(position) || !isKnown(operands[0]?.charAt(0) ?? ''))
    return either(set(holes.add({ source: `$${name}` }), holes.add({ source: '$OPTARG' })));
  const [flag, value = ''] = flags[position - 1] ?? [];
  if (flag === undefined) return { failed: assign(scope, OPERANDS, operands) };
  return { ok: assign(set(flag.slice(1), value), 'OPTIND', [String(position + 1)]) };
}

/** Each variable may be its field of any line of the input. */
function read({ holes }: Shell, { program, args, scope, frame }: Call): Flow {
  const options = new Options(args, program === 'read' ? '-d -n -N -p -t -u -i' : '-d -n -O -s -u');
  const names = options.operands.length > 0 ? options.operands : ['REPLY'];
  const { stdin } = frame;
  const separator = fieldSeparator(scope);
  const valueFor = (name: string, index: number): string => {
    const source = `$${name}`;
    if (stdin === undefined) return holes.add({ source });
    if (names.length === 1) return holes.anyOf(stdin, options.has('-a') ? separator : undefined);
    // In `IFS== read name value`, the first field is only a name.
    const origins = index === 0 && valueOf(scope, 'IFS') === '=' ? [] : holes.origins(stdin);
    const field = (line: string): string => fieldsOf(line.trim(), separator, names.length)[index] ?? '';
    return holes.add({ source, origins, values: () => holes.changeLines(stdin, field) });
  };
  return either(names.reduce((next, name, index) => assign(next, name, [valueFor(name, index)]), scope));
}

/** The last of `count` fields takes the rest of the line. */
function fieldsOf(line: string, separator: RegExp, count: number): string[] {
  const gap = count > 1 ? separator.exec(line) : null;
  if (!gap) return [line];
  return [line.slice(0, gap.index), ...fieldsOf(line.slice(gap.index + gap[0].length), separator, count - 1)];
}
