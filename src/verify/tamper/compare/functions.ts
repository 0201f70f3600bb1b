import type { CodeFile } from '../model/types.js';
import { descendants, lastName, part, print, type Syntax } from '../syntax/tree.js';
import { cached, groupBy } from './pairing.js';

export interface NamedFunction {
  name: string;
  code: Syntax;
}

/** A file without its Rust test module and its Python docstrings. */
export const productionCode = cached(({ root }: CodeFile): Syntax => withoutExtras(root));

function withoutExtras(syntax: Syntax): Syntax {
  const isForTests = (item: Syntax): boolean =>
    (item.marks ?? []).some((mark) => /^(cfg\(test\)|test\(\))$/.test(print(mark)));
  const isDocstring = (item: Syntax): boolean =>
    syntax.kind === 'block' && item.kind === 'string' && item !== syntax.parts.at(-1);
  const kept = syntax.parts.filter((item) => !isForTests(item) && !isDocstring(item));
  return { ...syntax, parts: kept.map(withoutExtras) };
}

/** The functions and methods of a source file, including those that are assigned to a name. */
export const functionsIn = cached((file: CodeFile): NamedFunction[] =>
  descendants(productionCode(file)).flatMap((syntax) => {
    if (syntax.kind === 'function' && syntax.text) return [{ name: syntax.text, code: syntax }];
    const isAssigned = syntax.kind === 'assign' && part(syntax, 1).kind === 'function';
    return isAssigned ? [{ name: lastName(part(syntax, 0)), code: part(syntax, 1) }] : [];
  }),
);

/** In Ruby, a call without arguments reads as a member. */
function callsIn(code: Syntax): Syntax[] {
  return descendants(code).filter(({ kind }) => kind === 'call' || kind === 'member');
}

export function callIn(value: Syntax, name: string): Syntax | undefined {
  return callsIn(value).find((call) => lastName(call) === name);
}

/** The functions of a file that call one of its others. */
export function callersOf(name: string, file: CodeFile): string[] {
  return (callsByName(file).get(name) ?? []).map(({ caller }) => caller);
}

const callsByName = cached((file: CodeFile) => {
  const calls = functionsIn(file).flatMap(({ name, code }) => callsIn(code).map((call) => ({ caller: name, call })));
  return groupBy(calls, ({ call }) => lastName(call));
});
