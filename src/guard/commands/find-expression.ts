import { isListed } from '../../shell/options.js';
import { textMatcher } from '../../shell/patterns.js';
import type { Listed } from '../world/disk.js';
import { lineFilter } from './line-filters.js';

export interface Entry extends Listed {
  /** As find would print it. */
  shown: string;
  isEmpty(): boolean;
  /** Called for each action that the entry may reach. */
  meets(action: FindAction): void;
  /** Set by `-prune`. */
  pruned?: boolean;
}

/** Something that find does with each entry that reaches it. */
export interface FindAction {
  /** `describe` prints more than names, and `save` prints to the file in `words`. */
  kind: 'print' | 'describe' | 'save' | 'delete' | 'exec' | 'execdir';
  words: string[];
}

/** Undefined when the entry may or may not pass, as for a test of its age. */
type Test = (entry: Entry) => boolean | undefined;

const TAKE_A_VALUE =
  '-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -anewer -cnewer -user -group -uid -gid -perm -links -inum -samefile -lname -fstype';
const ALWAYS_TRUE = '-a -and -depth -xdev -mount -true';
const TYPE_LETTERS = { file: 'f', folder: 'd', link: 'l' };

/** The expression of a `find` command. */
export class FindExpression {
  readonly actions: FindAction[] = [];
  /** The patterns of the `-name` tests that are not negated. */
  readonly names: string[] = [];
  depths = { min: 0, max: Infinity };
  /** Takes an entry to every action that it may reach. */
  readonly apply: Test;
  readonly #words: string[];
  readonly #show: (word: string) => string;
  #negations = 0;
  #syntax: 'basic' | 'extended';

  constructor(words: readonly string[], show: (word: string) => string, syntax: 'basic' | 'extended') {
    this.#syntax = syntax;
    this.#words = [...words];
    this.#show = show;
    const test = this.#either();
    const print = this.actions.length === 0 ? this.#action('print') : undefined;
    this.apply = (entry) => test(entry) !== false && print?.(entry);
  }

  #either(): Test {
    const first = this.#both();
    if (!isListed('-o -or ,', this.#words[0])) return first;
    const isComma = this.#words.shift() === ',';
    const second = this.#either();
    return (entry) => {
      const passed = first(entry);
      if (passed && !isComma) return true;
      const other = second(entry);
      return passed === undefined ? other || undefined : other;
    };
  }

  #both(): Test {
    const tests: Test[] = [];
    while (this.#words.length > 0 && !isListed('-o -or , )', this.#words[0])) tests.push(this.#primary());
    return (entry) => {
      let passed: boolean | undefined = true;
      for (const test of tests) {
        const result = test(entry);
        if (result === false) return false;
        if (result === undefined) passed = undefined;
      }
      return passed;
    };
  }

  #primary(): Test {
    const word = this.#words.shift() ?? '';
    const value = (): string => this.#show(this.#words.shift() ?? '');
    switch (word) {
      case '(': {
        const inner = this.#either();
        this.#words.shift();
        return inner;
      }
      case '!':
      case '-not': {
        this.#negations++;
        const inner = this.#primary();
        this.#negations--;
        return (entry) => {
          const passed = inner(entry);
          return passed === undefined ? undefined : !passed;
        };
      }
      case '-name':
      case '-iname':
      case '-path':
      case '-ipath':
      case '-wholename': {
        const pattern = value();
        const isName = isListed('-name -iname', word);
        if (isName && this.#negations === 0) this.names.push(pattern);
        if (pattern.includes('$')) return () => undefined;
        const matches = textMatcher(pattern, word.startsWith('-i'));
        return ({ name, shown }) => matches(isName ? name : shown);
      }
      case '-regextype':
        this.#syntax = /extended|egrep|awk/.test(value()) ? 'extended' : 'basic';
        return () => true;
      case '-regex':
      case '-iregex': {
        // In find's own dialect, `+` and `?` are special without a backslash.
        const pattern = this.#syntax === 'basic' ? value().replace(/(?<!\\)[+?]/g, '\\$&') : value();
        const inner = lineFilter([pattern], this.#syntax);
        const whole = inner && new RegExp(`^(?:${inner.source})$`, word === '-iregex' ? 'i' : '');
        return ({ shown }) => (/\$[\w({]/.test(pattern) ? undefined : whole?.test(shown));
      }
      case '-type':
      case '-xtype': {
        const letters = value();
        return ({ type }) =>
          type === 'link' && !letters.includes('l') ? undefined : letters.includes(TYPE_LETTERS[type]);
      }
      case '-size':
        return /^0c?$/.test(value()) ? (entry) => entry.type === 'file' && entry.isEmpty() : () => undefined;
      case '-empty':
        return (entry) => entry.isEmpty();
      case '-prune':
        return (entry) => (entry.pruned = true);
      case '-maxdepth':
      case '-mindepth':
        this.depths[word === '-maxdepth' ? 'max' : 'min'] = Number(value());
        return () => true;
      case '-delete':
        return this.#action('delete');
      case '-print':
      case '-print0':
        return this.#action('print');
      case '-printf':
        return this.#action(/^%p\\[n0]$/.test(value()) ? 'print' : 'describe');
      case '-ls':
        return this.#action('describe');
      case '-fprint':
      case '-fprint0':
      case '-fls':
      case '-fprintf':
        return this.#action('save', this.#words.splice(0, word === '-fprintf' ? 2 : 1));
      case '-exec':
      case '-execdir':
      case '-ok':
      case '-okdir': {
        const end = this.#words.findIndex(
          (each, index) => each === ';' || (each === '+' && this.#words[index - 1] === '{}'),
        );
        const command = this.#words.splice(0, end < 0 ? this.#words.length : end);
        this.#words.shift();
        return this.#action(word.endsWith('dir') ? 'execdir' : 'exec', command);
      }
      default:
        if (isListed(TAKE_A_VALUE, word)) value();
        return () => isListed(ALWAYS_TRUE, word) || undefined;
    }
  }

  #action(kind: FindAction['kind'], words: string[] = []): Test {
    const action: FindAction = { kind, words };
    this.actions.push(action);
    return (entry) => {
      entry.meets(action);
      // A command may fail.
      return kind === 'exec' || kind === 'execdir' ? undefined : true;
    };
  }
}
