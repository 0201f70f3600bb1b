import { Scope, truthOf } from '../model/scope.js';
import type { Check, CodeFile } from '../model/types.js';
import { argumentsOf, descendants, isArm, make, part, print, type Syntax } from '../syntax/tree.js';
import { callIn, functionsIn, type NamedFunction } from './functions.js';

/** An `if`, or an arm of a `switch`, that left a function in which nothing new was written. */
export interface DroppedBranch {
  owner: NamedFunction;
  condition: Syntax;
  /** The names and values that left the function with it. */
  lostTerms: Set<string>;
}

export function droppedBranches(before: CodeFile, after: CodeFile): DroppedBranch[] {
  const heirs = new Map(functionsIn(after).map((found) => [signatureOf(found), found.code]));
  return functionsIn(before).flatMap((owner) => {
    const heir = heirs.get(signatureOf(owner));
    if (!heir) return [];
    const [olds, news] = [branchesIn(owner.code), branchesIn(heir)];
    if (news.length >= olds.length) return [];
    const [oldTerms, keptTerms] = [new Set(termsIn(owner.code)), new Set(termsIn(heir))];
    if ([...keptTerms].some((term) => !oldTerms.has(term))) return [];
    const kept = new Set(news.map((branch) => print(part(branch, 0))));
    return olds
      .filter((branch) => !kept.has(print(part(branch, 0))))
      .map((branch) => ({
        owner,
        condition: part(branch, 0),
        lostTerms: new Set(
          branch.parts
            .slice(0, 2)
            .flatMap(termsIn)
            .filter((term) => !keptTerms.has(term)),
        ),
      }));
  });
}

/** Whether a check is about the branch: its input meets the condition or, where that is unknown, it uses a lost term. */
export function exercises({ subject, expected }: Check, { owner, condition, lostTerms }: DroppedBranch): boolean {
  const call = callIn(subject, owner.name);
  if (!call) return false;
  const parameters = part(owner.code, 0).parts.filter(({ text }) => !/^self(_parameter)?$/.test(text));
  const scope = new Scope();
  scope.bind(make('list', '', parameters), make('list', '', argumentsOf(call)));
  return truthOf(scope.resolve(condition)) ?? [subject, expected].flatMap(termsIn).some((term) => lostTerms.has(term));
}

function signatureOf({ name, code }: NamedFunction): string {
  return `${name} ${print(part(code, 0))}`;
}

function branchesIn(code: Syntax): Syntax[] {
  return descendants(code).filter((syntax) => syntax.kind === 'if' || isArm(syntax));
}

function termsIn(code: Syntax): string[] {
  return descendants(code).flatMap(({ kind, text }) =>
    /^(name|member|pair|number|string|binary)$/.test(kind) ? text : [],
  );
}
