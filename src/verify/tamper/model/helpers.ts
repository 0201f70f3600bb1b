import path from 'node:path';
import { chainOf, part, type Syntax } from '../syntax/tree.js';
import type { Scope } from './scope.js';
import type { CodeFile } from './types.js';

const OWN_OBJECT = /^(self|this|s|suite)$/;

/** The file that a body lies in, and what its names may mean. */
export interface Reader {
  file: CodeFile;
  imports: Map<string, string>;
  helpers: Helpers;
}

export interface Helper {
  file: CodeFile;
  code: Syntax;
  /** The class or group that holds it. */
  owner?: string;
}

/** The named functions of one version of the changed test files, which tests may call across files. */
export class Helpers {
  readonly byName = new Map<string, Helper[]>();

  add(name: string, helper: Helper): void {
    const known = this.named(name);
    if (!known.some(({ code }) => code === helper.code)) this.byName.set(name, [...known, helper]);
  }

  named(name: string): Helper[] {
    return this.byName.get(name) ?? [];
  }

  /** What a call in `caller` means: a function of its own file first, and of overloads the one that fits. */
  find(caller: CodeFile, name: string, argumentCount: number, module?: string): Syntax | undefined {
    const isInModule = (file: CodeFile): boolean =>
      module?.split(/[./]/).includes(path.posix.parse(file.path).name) ?? true;
    const all = this.named(name).filter(({ file }) => file.language === caller.language && isInModule(file));
    const own = all.filter(({ file }) => file === caller);
    const candidates = (own.length > 0 ? own : all).map(({ code }) => code);
    return candidates.find((code) => part(code, 0).parts.length === argumentCount) ?? candidates[0];
  }
}

/** The helper behind `check(x)`, `self.check(x)` or `helpers.check(x)`. */
export function helperCalledBy(call: Syntax, scope: Scope, { file, imports, helpers }: Reader): Syntax | undefined {
  const [first, second, ...rest] = chainOf(call);
  // A test file's own `expect` takes the place of the real one.
  if (first?.args && (!second || first.name === 'expect')) {
    const local = scope.lookUp(first.name);
    return local?.kind === 'function' ? local : helpers.find(file, first.name, first.args.length);
  }
  // Ruby and Java run a lambda through a method of it.
  if (first && second && /^(call|run)$/.test(second.name) && !second.args?.length && rest.length === 0) {
    const local = scope.lookUp(first.name);
    if (local?.kind === 'function') return local;
  }
  if (!first || first.args || !second?.args || rest.length > 0) return undefined;
  const module = OWN_OBJECT.test(first.name) ? undefined : (imports.get(first.name) ?? first.name);
  return helpers.find(file, second.name, second.args.length, module);
}
