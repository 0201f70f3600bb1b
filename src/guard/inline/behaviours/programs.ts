import { shellQuote } from '../../../core/text.js';
import type { Effect, Use } from '../effects.js';
import {
  concatenate,
  knownText,
  mapTexts,
  MARKS,
  textValue,
  UNKNOWN,
  UNKNOWN_TEXT,
  type Origin,
  type Value,
} from '../values.js';
import { spelledOut } from '../world.js';
import { argument, isOn, option, pathArgument, plainArguments, type Behaviour, type Call } from './call.js';

const UNKNOWN_WORD = '$(unknown)';
/** Any name will do for a temporary file, as long as the shell's reader sees where it lies. */
const SCRATCH_NAME = 'countersign-scratch';
const INTERPRETER = /^(\S*\/)?(sudo|source|\.|(ba|z|da)?sh|python[\d.]*|node|perl|ruby)$/;
const SQL_START =
  /^(\s|--.*\n)*(select|with|insert|update|delete|drop|truncate|alter|create|replace|begin|pragma|set|use)\b/i;

export function runShell(call: Call, commands: Value, use: Use): Value {
  const { world } = call;
  const folders = option(call, 'cwd', 'chdir')?.texts ?? [];
  const origins = commands.texts.flatMap((text) =>
    (folders.length > 0 ? folders : ['.']).map((folder): Origin => {
      const cwd = world.resolve(folder);
      const effect: Effect = {
        kind: 'shell',
        command: spelledOut(text, UNKNOWN_WORD, SCRATCH_NAME),
        cwd: cwd.includes(UNKNOWN_TEXT) ? undefined : spelledOut(cwd, '', SCRATCH_NAME),
        use,
      };
      world.effects.push(effect);
      noteForeignCode(call, text, commands);
      return { kind: 'command', effect };
    }),
  );
  return { ...UNKNOWN, origins };
}

/** A command that is itself downloaded, or that runs a download given as its file, argument or input. */
function noteForeignCode(call: Call, command: string, value: Value): void {
  const [program = '', next = '', third = ''] = command.replaceAll("'", '').trim().split(/\s+/, 3);
  const isInterpreter = INTERPRETER.test(program);
  call.world.executeFile(isInterpreter ? next : program);
  if (program === UNKNOWN_TEXT || (isInterpreter && ['-c', '-e'].includes(next) && third === UNKNOWN_TEXT))
    call.world.execute(value);
  if (isInterpreter && ['', '-', '-s'].includes(next))
    call.world.execute(option(call, 'input', 'stdin_data') ?? UNKNOWN);
}

/** One shell word. Marks stay outside the quotes, where the shell's reader sees them as globs and substitutions. */
function quoted(text: string): string {
  return text === '' ? "''" : text.replace(/[^\ufdd0-\ufdd5]+/g, shellQuote);
}

function commandLine(words: readonly Value[]): Value {
  return concatenate(
    words.flatMap((word) => word.items ?? word).map((word) => mapTexts(word, quoted)),
    ' ',
  );
}

/** A lone string is shell text; a list, or several arguments, are words. */
function commandOf(call: Call, words: Value[]): Value {
  const [first = argument(call, 0, 'args', 'cmd', 'command')] = words;
  if (words.length <= 1 && !first.items) return first;
  if (isOn(call, 'shell') && call.language === 'python') return first.items?.[0] ?? first;
  return commandLine(words.length > 1 ? words : [first]);
}

function inherits(call: Call): Use {
  return isOn(call, 'capture_output') || option(call, 'stdout', 'out') ? 'kept' : 'printed';
}

function pipes(call: Call): Use {
  return option(call, 'stdio', 'stdout')?.texts.includes('inherit') ? 'printed' : 'kept';
}

function pythonCommand(call: Call): Value {
  return commandOf(call, call.args.slice(0, 1));
}

export const PROGRAM_BEHAVIOURS = {
  /** The command's output goes where the program's does, unless it is captured. */
  run: (call) =>
    runShell(
      call,
      call.language === 'python' ? pythonCommand(call) : commandOf(call, plainArguments(call)),
      inherits(call),
    ),
  capture: (call) =>
    runShell(call, call.language === 'ruby' ? commandOf(call, plainArguments(call)) : pythonCommand(call), pipes(call)),
  /** A program and then its arguments, as a list or one by one. */
  spawn: (call) => {
    const given = plainArguments(call);
    const words = [...given, option(call, 'cmd'), option(call, 'args')].filter((word) => word !== undefined);
    const text = isOn(call, 'shell')
      ? concatenate(
          words.flatMap((word) => word.items ?? word),
          ' ',
        )
      : commandLine(words);
    return runShell(call, text, pipes(call));
  },
  /** Python's `execv(program, argv)`, whose argv repeats the program. */
  replaceProcess: (call) => runShell(call, commandLine(plainArguments(call).slice(1)), 'printed'),
  evaluate: (call) => {
    const code = argument(call, 0);
    call.world.execute(code);
    const source = knownText(code);
    if (source !== undefined) call.include(source);
  },
  openSqlite: (call) => {
    const file = mapTexts(pathArgument(call), (text) =>
      text.replace(/^(file:|sqlite:\/\/\/|dbi:SQLite:(dbname=)?|sqlite:)|\?.*/gi, ''),
    );
    const isMemory =
      call.args.length + call.options.size === 0 || [':memory:', '', '//'].includes(knownText(file) ?? '?');
    const isServer = /^(dbi:|\w[\w+]+:)/i.test(file.texts[0] ?? '');
    const targets = isMemory ? (['memory'] as const) : isServer ? [] : call.world.targetsOf(file);
    return { ...UNKNOWN, origins: targets.map((target): Origin => ({ kind: 'database', target })) };
  },
  /** A method that runs SQL. Many other things have methods of these names, so the text must look like SQL. */
  sql: (call) => {
    const receiver = argument(call, 0);
    const databases = receiver.origins.flatMap((origin) => (origin.kind === 'database' ? [origin.target] : []));
    for (const text of argument(call, 1, 'sql', 'query').texts.filter((candidate) => SQL_START.test(candidate))) {
      for (const database of databases.length > 0 ? databases : [undefined]) {
        call.world.effects.push({ kind: 'sql', text: text.replace(MARKS, 'unknown'), database });
      }
    }
    return { ...UNKNOWN, origins: receiver.origins };
  },
  dropDatabase: ({ world }) => void world.effects.push({ kind: 'sql', text: 'DROP DATABASE unknown' }),
  flushRedis: (call) => runShell(call, textValue('redis-cli flushall'), 'kept'),
} satisfies Record<string, Behaviour>;
