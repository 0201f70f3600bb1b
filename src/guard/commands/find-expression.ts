import path from 'node:path';
import { isListed } from '../../shell/options.js';
import { textMatcher } from '../../shell/patterns.js';

export interface Entry {
  /** As find would print it. */
  shown: string;
  isFolder: boolean;
  isEmpty(): boolean;
  /** Set by `-prune`. */
  pruned?: boolean;
}

/** Something that find does with each entry that reaches it. */
export interface FindAction {
  kind: 'print' | 'delete' | 'exec' | 'describe';
  command: string[];
  matches: string[];
}

/** Undefined when the entry may or may not pass, as for a test of its age. */
type Test = (entry: Entry) => boolean | undefined;

const TAKE_A_VALUE =
  '-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -anewer -cnewer -size -user -group -uid -gid -perm -links -inum -samefile -regex -iregex -regextype -lname -fstype -xtype';

/** The expression of a `find` command. */
export class FindExpression {
  readonly actions: FindAction[] = [];
  /** The patterns of the `-name` tests that are not negated. */
  readonly names: string[] = [];
  depths = { min: 0, max: Infinity };
  /** Adds the entry to the matches of every action that it may reach. */
  readonly apply: Test;
  readonly #words: string[];
  readonly #show: (word: string) => string;
  #negations = 0;

  constructor(words: readonly string[], show: (word: string) => string) {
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
        return ({ shown }) => matches(isName ? path.basename(shown) : shown);
      }
      case '-type': {
        const types = value();
        return ({ isFolder }) => types.includes(isFolder ? 'd' : 'f');
      }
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
        value();
        return this.#action('describe');
      case '-exec':
      case '-execdir':
      case '-ok':
      case '-okdir': {
        const end = this.#words.findIndex(
          (each, index) => each === ';' || (each === '+' && this.#words[index - 1] === '{}'),
        );
        const command = this.#words.splice(0, end < 0 ? this.#words.length : end);
        this.#words.shift();
        return this.#action('exec', command);
      }
      default:
        if (isListed(TAKE_A_VALUE, word)) value();
        return () => isListed('-a -and -depth -xdev -mount -true', word) || undefined;
    }
  }

  #action(kind: FindAction['kind'], command: string[] = []): Test {
    const action: FindAction = { kind, command, matches: [] };
    this.actions.push(action);
    return ({ shown }) => {
      action.matches.push(shown);
      return kind === 'exec' ? undefined : true;
    };
  }
}
