import { CountersignError } from '../core/errors.js';
import { expandBraces } from './braces.js';
import { linesOf } from './holes.js';
import type { Shell, Site } from './machine.js';
import { expandParameter, lookUp } from './parameters.js';
import { withWildcards } from './patterns.js';
import { fieldSeparator } from './scope.js';
import { scriptsInArithmetic, type HereDoc, type SyntaxNode, type Word, type WordPart } from './syntax.js';

/** How `<(...)` reaches a program: a path whose last part is a hole that holds the output. */
export const SUBSTITUTED_FILE = '/dev/fd/';

const MAX_WORD_LENGTH = 16 * 1024 * 1024;

/** The fields of a word: braces, tilde, substitutions and splitting. Wildcards stay, as holes. */
export function expandWord(shell: Shell, word: Word, site: Site): string[] {
  if (!word.parts) return [withTilde(shell, word.text, word.value, site)];
  const words = word.parts.some((part) => part.type === 'BraceExpansion') ? expandBraces(word) : [word];
  if (!words) shell.machine.unreadable('its braces expand to too many words', site);
  return (words ?? []).flatMap((each) => new Fields(shell, site, true).addWord(each).finish());
}

/** A word where the shell does not split: an assignment, a here-string, a pattern. */
export function expandText(shell: Shell, word: Word, site: Site): string {
  if (!word.parts) return withTilde(shell, word.text, word.value, site);
  return new Fields(shell, site, false).addWord(word).finish().join(' ');
}

export function expandHereDoc(shell: Shell, { body, delimiter, operator }: HereDoc, site: Site): string {
  let text = body.text;
  if (body.parts) text = new Fields(shell, site, false).addQuoted(body.parts).finish().join(' ');
  else if (!delimiter?.quoted) text = text.replace(/\\([$`\\])|\\\n/g, '$1');
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}

export function runArithmetic(shell: Shell, node: SyntaxNode | undefined, site: Site): void {
  for (const script of node ? scriptsInArithmetic(node) : []) shell.capture(script, site);
}

function withTilde(shell: Shell, written: string, value: string, site: Site): string {
  if (!written.includes('~')) return value;
  // Bash also expands a tilde in an argument that looks like an assignment, such as `of=~/disk`.
  const [matched, before = '', user] = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(written) ?? [];
  if (matched === undefined) return value;
  const variable = { '': 'HOME', '+': 'PWD', '-': 'OLDPWD' }[user ?? ''];
  const folder = variable ? lookUp(shell, variable, site)[0] : user === 'root' ? '/root' : `/home/${user}`;
  return before + folder + value.slice(matched.length);
}

class Fields {
  readonly #shell: Shell;
  readonly #site: Site;
  readonly #splits: boolean;
  readonly #done: string[] = [];
  /** Undefined until something, if only empty quotes, starts the field. */
  #current: string | undefined;

  constructor(shell: Shell, site: Site, splits: boolean) {
    this.#shell = shell;
    this.#site = site;
    this.#splits = splits;
  }

  addWord(word: Word): this {
    if (!word.parts) this.#append(withTilde(this.#shell, word.text, word.value, this.#site));
    for (const [index, part] of (word.parts ?? []).entries()) {
      if (index === 0 && part.type === 'Literal')
        this.#append(withTilde(this.#shell, word.text, part.value, this.#site));
      else this.#addPart(part, false);
    }
    return this;
  }

  addQuoted(parts: readonly WordPart[]): this {
    if (parts.length === 0) this.#append('');
    for (const part of parts) this.#addPart(part, true);
    return this;
  }

  finish(): string[] {
    this.#endField();
    return this.#done;
  }

  #addPart(part: WordPart, quoted: boolean): void {
    const [shell, site] = [this.#shell, this.#site];
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return this.#append(part.value);
      case 'DoubleQuoted':
      case 'LocaleString':
        return void this.addQuoted(part.parts);
      case 'Glob':
      case 'ExtendedGlob':
        runArithmetic(shell, part, site);
        return this.#append(shell.holes.add({ source: part.text, kind: 'glob', takesDots: site.scope.globsDots }));
      case 'BraceExpansion':
        runArithmetic(shell, part, site);
        return this.#append(part.text);
      case 'SimpleExpansion': {
        const items = lookUp(shell, part.text.slice(1), site);
        return this.#addItems(/^\$[@*]$/.test(part.text) ? items : [items[0] ?? ''], quoted, part.text === '$*');
      }
      case 'ParameterExpansion': {
        const items = expandParameter(shell, part, site, (word) => expandText(shell, word, site));
        return this.#addItems(items, quoted, part.parameter === '*' || part.index?.text === '*');
      }
      case 'CommandExpansion':
        return this.#addItems([withoutLastNewlines(shell.capture(part.script, site))], quoted);
      case 'ArithmeticExpansion':
        runArithmetic(shell, part.expression, site);
        return this.#append(shell.holes.add({ source: part.text, kind: 'number' }));
      case 'ProcessSubstitution': {
        const output = shell.capture(part.script, site);
        if (part.operator === '>') return this.#append('/dev/stdout');
        const hole = { source: part.text, origins: shell.holes.origins(output), values: () => linesOf(output) };
        return this.#append(SUBSTITUTED_FILE + shell.holes.add(hole));
      }
    }
  }

  #addItems(items: readonly string[], quoted: boolean, joined: boolean = false): void {
    for (const [index, item] of (joined ? [items.join(' ')] : items).entries()) {
      if (index > 0) this.#endField();
      if (quoted || !this.#splits) this.#append(item);
      else this.#addSplit(item);
    }
  }

  /** Unquoted text falls apart into fields, and its wildcards come alive. */
  #addSplit(text: string): void {
    const { holes } = this.#shell;
    const separator = fieldSeparator(this.#site.scope);
    for (const [index, piece] of text.split(separator).entries()) {
      if (index > 0) this.#endField();
      if (piece === '') continue;
      const split = holes.replace(piece, (hole, mark) => (hole.values ? holes.anyOf(mark, separator) : mark));
      this.#append(withWildcards(holes, split));
    }
  }

  #append(text: string): void {
    this.#current = (this.#current ?? '') + text;
    if (this.#current.length > MAX_WORD_LENGTH)
      throw new CountersignError('too-large', 'it builds a word of over 16 MB');
  }

  #endField(): void {
    if (this.#current !== undefined) this.#done.push(this.#current);
    this.#current = undefined;
  }
}

function withoutLastNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n') end--;
  return text.slice(0, end);
}
