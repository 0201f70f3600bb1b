import { textsOfBraces } from '../../../shell/braces.js';
import type { Behaviour } from '../behaviours/call.js';
import { ACTIVE_BEHAVIOURS, BEHAVIOURS, type BehaviourName } from '../behaviours/index.js';
import type { Language } from '../effects.js';
import { JAVASCRIPT } from './javascript.js';
import { PERL } from './perl.js';
import { PHP } from './php.js';
import { PYTHON } from './python.js';
import { RUBY } from './ruby.js';
import type { ApiTable, Special } from './table.js';

const TABLES: Record<Language, ApiTable> = { python: PYTHON, javascript: JAVASCRIPT, perl: PERL, ruby: RUBY, php: PHP };

/** One language's table, indexed by name. */
export class Library {
  readonly language: Language;
  readonly leadingArguments: number;
  readonly #table: ApiTable;
  readonly #calls: Map<string, BehaviourName>;
  readonly #properties: Map<string, BehaviourName>;
  readonly #specials: Map<string, Special>;

  constructor(language: Language) {
    this.language = language;
    this.#table = TABLES[language];
    this.leadingArguments = this.#table.leadingArguments;
    this.#calls = byName(this.#table.calls);
    this.#properties = byName(this.#table.properties ?? {});
    this.#specials = byName(this.#table.specials);
  }

  normalise(name: string): string {
    return this.#table.normalise?.(name) ?? name;
  }

  call(name: string | undefined): Behaviour | undefined {
    return behaviourOf(this.#calls.get(name ?? ''));
  }

  method(type: string | undefined, name: string): Behaviour | undefined {
    return this.call(`${type ?? ''}#${name}`) ?? this.call(`#${name}`);
  }

  property(type: string | undefined, name: string): Behaviour | undefined {
    return behaviourOf(this.#properties.get(`${type ?? ''}#${name}`) ?? this.#properties.get(`#${name}`));
  }

  special(name: string | undefined): Special | undefined {
    return this.#specials.get(name ?? '');
  }

  /** Whether `source` names anything that could have an effect. Most programs do not, and are never parsed. */
  isNamedIn(source: string): boolean {
    const active = [...this.#calls].filter(([, behaviour]) => behaviour in ACTIVE_BEHAVIOURS);
    const reaching = [...this.#specials].filter(([, special]) => special === 'environment' || special === 'import');
    const words = new Set([...active, ...reaching].map(([name]) => /(\w+|[`$])$/.exec(name)?.[0]));
    return (
      source.match(/\w+|[`$]/g)?.some((word) => words.has(word.replace(/Sync$/, ''))) === true ||
      /\bqx\b|%x/.test(source)
    );
  }
}

function behaviourOf(name: BehaviourName | undefined): Behaviour | undefined {
  return name && BEHAVIOURS[name];
}

function byName<Key extends string>(groups: Partial<Record<Key, string>>): Map<string, Key> {
  const entries = Object.entries(groups) as [Key, string][];
  return new Map(
    entries.flatMap(([key, names]) =>
      names
        .split(/\s+/)
        .flatMap(textsOfBraces)
        .map((name) => [name, key] as const),
    ),
  );
}
