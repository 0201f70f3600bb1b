export function wordsOf(list: string): string[] {
  return list.trim().split(/\s+/);
}

export function setOf(list: string): ReadonlySet<string> {
  return new Set(wordsOf(list));
}

/** Tables whose keys are space-separated lists of names, as one map by name. */
export function byName<T>(...tables: Record<string, T>[]): ReadonlyMap<string, T> {
  const entries = tables.flatMap((table) => Object.entries(table));
  return new Map(entries.flatMap(([names, value]) => wordsOf(names).map((name) => [name, value] as const)));
}

/** A program's arguments, read the way getopt does. Flags are named with their dashes, in space-separated lists. */
export class Options {
  readonly flags: [name: string, value?: string | undefined][] = [];
  readonly operands: string[] = [];
  /** How many operands came before `--`, if there was one. */
  readonly beforeDashes: number | undefined;

  /** `valued` lists the flags that take a value. With `leading`, the first operand ends the flags. */
  constructor(args: readonly string[], valued: string = '', order: 'mixed' | 'leading' = 'mixed') {
    const takesValue = (name: string): boolean => isListed(valued, name);
    let next = 0;
    while (next < args.length) {
      const arg = args[next++] ?? '';
      if (arg === '--') {
        this.beforeDashes = this.operands.length;
        break;
      } else if (arg === '-' || !arg.startsWith('-')) {
        this.operands.push(arg);
        if (order === 'leading') break;
      } else if (arg.startsWith('--') || takesValue(arg)) {
        const equals = arg.indexOf('=');
        if (equals > 0) this.flags.push([arg.slice(0, equals), arg.slice(equals + 1)]);
        else this.flags.push([arg, takesValue(arg) ? args[next++] : undefined]);
      } else {
        for (let index = 1; index < arg.length; index++) {
          const name = `-${arg[index]}`;
          const hasValue = takesValue(name);
          this.flags.push([name, hasValue ? arg.slice(index + 1) || args[next++] : undefined]);
          if (hasValue) break;
        }
      }
    }
    for (const operand of args.slice(next)) this.operands.push(operand);
  }

  has(names: string): boolean {
    return this.flags.some(([name]) => isListed(names, name));
  }

  /** Git and GNU tools accept any unambiguous start of a long flag. `shortest` is the shortest such start. */
  abbreviates(flag: string, shortest: string): boolean {
    return this.flags.some(([name]) => name.startsWith(shortest) && flag.startsWith(name));
  }

  values(names: string): string[] {
    return this.flags.flatMap(([name, value]) => (value !== undefined && isListed(names, name) ? [value] : []));
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }
}

export function isListed(list: string, word: string | undefined): boolean {
  return word !== undefined && word !== '' && !word.includes(' ') && ` ${list} `.includes(` ${word} `);
}
