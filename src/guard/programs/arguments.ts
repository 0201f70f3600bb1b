export interface Word {
  text: string;
  /** It follows a flag that may or may not take a value, so a pattern is free to step over it. */
  mayBeValue: boolean;
}

export interface Flag {
  /** With its dashes. */
  name: string;
  /** Joined to the flag, or else the argument after it. */
  value?: string;
  /** Given as `--push=false` or `--dry-run=none`. */
  isOff?: boolean;
}

export interface Arguments {
  words: Word[];
  flags: Flag[];
}

/** What must be known of a program's flags to split its arguments. */
export interface FlagSyntax {
  /** Flags that take a value, separated by spaces. Others still work, but their value also counts as a word. */
  valued?: string;
  /** `-force` is one flag, not five. */
  singleDash?: boolean;
}

const SWITCHED_OFF = /^(?:false|none|no|0)$/i;

export function parseArguments(args: readonly string[], syntax: FlagSyntax = {}): Arguments {
  const valued = new Set(syntax.valued?.split(' '));
  const parsed: Arguments = { words: [], flags: [] };
  let open: Flag | undefined;
  let flagsEnded = false;
  for (const arg of args) {
    const waiting = open;
    open = undefined;
    if (waiting && valued.has(waiting.name)) {
      waiting.value = arg;
    } else if (flagsEnded || !/^-[^\s]/.test(arg)) {
      if (waiting) waiting.value = arg;
      parsed.words.push({ text: arg, mayBeValue: waiting !== undefined });
    } else if (arg === '--') {
      flagsEnded = true;
    } else {
      const flags = arg.startsWith('--') || syntax.singleDash || valued.has(arg) ? [long(arg)] : cluster(arg, valued);
      const last = flags.at(-1);
      if (last?.value === undefined) open = last;
      else last.isOff = SWITCHED_OFF.test(last.value);
      for (const flag of flags) parsed.flags.push(flag);
    }
  }
  return parsed;
}

function long(arg: string): Flag {
  const equals = arg.indexOf('=');
  return equals < 0 ? { name: arg } : { name: arg.slice(0, equals), value: arg.slice(equals + 1) };
}

/** `-sXDELETE` is `-s` and `-X DELETE`. */
function cluster(arg: string, valued: ReadonlySet<string>): Flag[] {
  const flags: Flag[] = [];
  for (let index = 1; index < arg.length; index++) {
    const name = `-${arg[index]}`;
    const joined = index + 1 < arg.length && (valued.has(name) || arg[index + 1] === '=');
    if (joined) return [...flags, { name, value: arg.slice(index + 1).replace(/^=/, '') }];
    flags.push({ name });
  }
  return flags;
}

export function wordsOf({ words }: Arguments): string[] {
  return words.map(({ text }) => text);
}

/** The values of the flags with these names, which are separated by spaces. */
export function valuesOf({ flags }: Arguments, names: string): string[] {
  const wanted = names.split(' ');
  return flags.flatMap(({ name, value }) => (value !== undefined && wanted.includes(name) ? [value] : []));
}
