import path from 'node:path';
import { languageFor } from '../languages/index.js';
import { ruby } from '../languages/ruby.js';
import { Scope } from '../model/scope.js';
import type { Forest } from '../syntax/parser.js';
import { argumentsOf, descendants, dottedName, lastName, part, type Syntax } from '../syntax/tree.js';
import { UNKNOWN, type Data } from './data.js';

/** Undefined if the file is not code. */
export async function readCode(file: string, text: string, forest: Forest): Promise<Data> {
  const name = path.posix.basename(file);
  const language = languageFor(name) ?? (/^(Rakefile|\.simplecov)$/.test(name) ? ruby : undefined);
  return language && dataOfCode((await forest.parserFor(language.grammar(name), language.shapes))(text));
}

/** Settings written as code: every assignment and every call, under its name. */
function dataOfCode(root: Syntax): Data {
  const scope = new Scope();
  const valueOf = (syntax: Syntax): Data => {
    if (syntax.kind === 'pair') return { [syntax.text]: valueOf(part(syntax, 0)) };
    if (['string', 'number', 'constant'].includes(syntax.kind)) return syntax.text;
    if (syntax.kind === 'index') return syntax.parts.slice(1).map(valueOf);
    if (syntax.kind === 'call') return argumentsOf(syntax).map(valueOf);
    return ['list', 'record', 'function', 'block', 'exit'].includes(syntax.kind) || syntax.text === 'update'
      ? syntax.parts.map(valueOf)
      : UNKNOWN;
  };
  return descendants(root).flatMap((syntax): Data[] => {
    if (syntax.kind === 'call') return [{ [dottedName(syntax)]: valueOf(scope.resolve(syntax)) }];
    if (syntax.kind === 'block')
      return syntax.parts.filter(({ kind }) => kind === 'record').map((record) => valueOf(scope.resolve(record)));
    if (syntax.kind !== 'assign') return [];
    const value = scope.resolve(part(syntax, 1));
    scope.bind(part(syntax, 0), value);
    return [{ [lastName(part(syntax, 0))]: valueOf(value) }];
  });
}
