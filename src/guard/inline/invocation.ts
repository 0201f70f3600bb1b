import { wordsOf } from '../../shell/options.js';
import type { Language } from './effects.js';

/** How an interpreter was called. With none of `source`, `script` and `module`, it only prints help or checks syntax. */
export interface Invocation {
  language: Language;
  /** The program's text, from a flag or from standard input. */
  source?: string;
  /** The file that it runs, as written. */
  script?: string;
  /** `python -m MODULE`: the call is that of another program, with `argv`. */
  module?: string;
  /** `node --run NAME`. */
  packageScript?: string;
  /** Whether standard input is the program. If its text is known, that is `source`. */
  runsStdin: boolean;
  argv: string[];
  /** Files that `-i` rewrites, as written. */
  editsInPlace: string[];
  /** Files whose lines `-p` or `-n` pass to standard output, as written. */
  printsFiles: string[];
}

interface Interpreter {
  language: Language;
  /** Flags whose value is program text. */
  code: string[];
  /** Other flags that take a value, attached or as the next argument. */
  valued: string[];
  /** Letters whose optional value is the rest of their cluster. */
  attached?: string;
  /** Flags with which no program runs. */
  inert: string[];
  /** Subcommands that only introduce the script. */
  verbs?: string[];
}

const NODE: Interpreter = {
  language: 'javascript',
  code: wordsOf('-e --eval -p --print -pe'),
  valued: wordsOf(
    '-r --require --import --loader --experimental-loader -C --conditions --input-type --env-file --title ' +
      '--tsconfig -P --project -O --compiler-options --preload --cwd --config --run',
  ),
  inert: wordsOf('-v --version -h --help -c --check --test'),
  verbs: ['run', 'watch'],
};

const INTERPRETERS: [name: RegExp, interpreter: Interpreter][] = [
  [
    /^(i?python|pypy|py$)[\d.]*$/,
    { language: 'python', code: ['-c'], valued: wordsOf('-m -W -X'), inert: wordsOf('-V --version -h --help') },
  ],
  [/^(node|nodejs|bun|tsx|ts-node|zx)$/, NODE],
  [
    /^deno$/,
    { ...NODE, code: ['eval'], valued: wordsOf('-c --config --import-map --ext'), inert: wordsOf('-V -h --help') },
  ],
  [
    /^perl[\d.]*$/,
    {
      language: 'perl',
      code: wordsOf('-e -E'),
      valued: wordsOf('-I -M -m'),
      attached: 'iFxCdD',
      inert: wordsOf('-v -V -h -c'),
    },
  ],
  [
    /^(j?ruby)[\d.]*$/,
    {
      language: 'ruby',
      code: ['-e'],
      valued: wordsOf('-I -r -C -E'),
      attached: 'iFxWK',
      inert: wordsOf('--version -h -c'),
    },
  ],
  [
    /^php[\d.]*$/,
    { language: 'php', code: wordsOf('-r -R -B -E'), valued: wordsOf('-d -c'), inert: wordsOf('-v -h -l -i -m -S') },
  ],
];

/** Undefined when `program`, a base name, is no interpreter. `stdin` is the text of standard input, if known. */
export function readInvocation(program: string, args: readonly string[], stdin?: string): Invocation | undefined {
  const interpreter = INTERPRETERS.find(([name]) => name.test(program))?.[1];
  if (!interpreter) return undefined;
  const { language } = interpreter;
  const { flags, operands } = splitArguments(interpreter, args);
  const has = (...names: string[]): boolean => flags.some(([name]) => names.includes(name));
  const call: Invocation = { language, runsStdin: false, argv: operands, editsInPlace: [], printsFiles: [] };
  if (has(...interpreter.inert)) return call;
  if (has('--run')) return { ...call, packageScript: flags.find(([name]) => name === '--run')?.[1] };
  if (language === 'python' && has('-m')) return { ...call, module: flags.at(-1)?.[1] };

  const code = flags.flatMap(([name, value]) =>
    interpreter.code.includes(name) && value !== undefined ? [value] : [],
  );
  if (code.length > 0) call.source = code.join('\n');
  else {
    const [script = '-', ...argv] = operands;
    const runsStdin = ['-', '/dev/stdin', '/dev/fd/0'].includes(script);
    Object.assign(call, { argv, runsStdin }, runsStdin ? { source: stdin } : { script });
  }
  if (language === 'javascript' && call.source !== undefined && has('-p', '--print', '-pe')) {
    call.source = printingLastStatement(call.source);
  }
  if (language === 'perl' || language === 'ruby') {
    const prints = has('-p') || (has('-n') && /\b(print|say|puts)\b/.test(call.source ?? ''));
    if (has('-i')) call.editsInPlace = call.argv;
    else if (prints) call.printsFiles = call.argv;
  }
  return call;
}

/** A framework's console, by the words that start it. It runs the code that follows them, or its input. */
const CONSOLES: [start: RegExp, language: Language][] = [
  [/(?:manage\.py|django-admin|flask) shell(?:_plus)?$/, 'python'],
  [/rails (?:runner|r|console|c)$/, 'ruby'],
  [/artisan tinker$/, 'php'],
];

/** `manage.py shell -c CODE`, `rails runner CODE` and their like. */
export function consoleInvocation(program: string, args: readonly string[], stdin?: string): Invocation | undefined {
  for (const length of [1, 2]) {
    const start = [program, ...args.slice(0, length)].join(' ');
    const language = CONSOLES.find(([pattern]) => pattern.test(start))?.[1];
    if (!language) continue;
    const given = args.slice(length).map((arg) => arg.replace(/^--(?:execute|command)=/, ''));
    const source = given.find((arg) => !arg.startsWith('-') && /[.(:]/.test(arg));
    return {
      language,
      source: source ?? stdin,
      runsStdin: source === undefined,
      argv: [],
      editsInPlace: [],
      printsFiles: [],
    };
  }
  return undefined;
}

type Flag = [name: string, value?: string];

function splitArguments(interpreter: Interpreter, args: readonly string[]): { flags: Flag[]; operands: string[] } {
  const flags: Flag[] = [];
  const takesValue = (name: string): boolean => interpreter.code.includes(name) || interpreter.valued.includes(name);
  let next = 0;
  for (let arg = args[next]; arg !== undefined; arg = args[next]) {
    const isVerb = interpreter.verbs?.includes(arg) === true || interpreter.code.includes(arg);
    if (!isVerb && (arg === '-' || !arg.startsWith('-'))) break;
    next++;
    if (arg === '--') break;
    const isCluster = interpreter.language !== 'javascript' && !arg.startsWith('--');
    for (const [name, attached] of isCluster ? splitCluster(arg, takesValue, interpreter.attached) : [splitLong(arg)]) {
      if (interpreter.language === 'javascript' && interpreter.code.includes(name) && attached === undefined) {
        // Node's `-p -e CODE` and Deno's `eval -p CODE` put flags before the code.
        while (/^--?[a-z][\w=-]*$/i.test(args[next] ?? '')) flags.push([args[next++] ?? '']);
      }
      flags.push([name, takesValue(name) ? (attached ?? args[next++]) : attached]);
      // Python hands everything after these to the program.
      if (interpreter.language === 'python' && ['-c', '-m'].includes(name))
        return { flags, operands: args.slice(next) };
    }
  }
  return { flags, operands: args.slice(next) };
}

function splitLong(arg: string): Flag {
  const equals = arg.indexOf('=');
  return equals < 0 ? [arg] : [arg.slice(0, equals), arg.slice(equals + 1)];
}

function splitCluster(arg: string, takesValue: (name: string) => boolean, attached: string = ''): Flag[] {
  const flags: Flag[] = [];
  for (let index = 1; index < arg.length; index++) {
    const letter = arg.charAt(index);
    const name = `-${letter}`;
    if (takesValue(name) || attached.includes(letter)) return [...flags, [name, arg.slice(index + 1) || undefined]];
    flags.push([name]);
  }
  return flags;
}

/** `node -p` prints the value of the last statement, which the reader sees as this closing call. */
function printingLastStatement(source: string): string {
  return `${source}\n;console.log(${LAST_VALUE})`;
}

/** The name by which a program's text can refer to the value of the statement before. */
export const LAST_VALUE = '__last_value__';
