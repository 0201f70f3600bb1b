import path from 'node:path';
import { switchIf, type Declaration } from '../languages/language.js';
import { roleOf } from '../paths.js';
import { descendants, lastName, make, NOTHING, part, print, type Syntax } from '../syntax/tree.js';
import { BodyWalk, type HelperFinder } from './body.js';
import { claim, raises } from './claims.js';
import { callsBehind, isStandIn, mocksOf, type Mock } from './mocks.js';
import { Scope, truthOf } from './scope.js';
import type { Check, CodeFile, Obstacle, Run, Suite, TestCase } from './types.js';
import { behind, framesOf, obstaclesOf, Walk, type Ending, type Frame } from './walk.js';

/** The named functions of the changed test files, which tests may call across files. */
export type Helpers = Map<string, { file: CodeFile; code: Syntax }[]>;

interface Group {
  declaration?: Declaration;
  parent?: Group;
  hooks: Syntax[];
  mocks: Mock[];
}

interface GroupFrame extends Frame {
  group: Group;
}

/** Finds the tests of a file, and adds its helpers to `helpers`. */
export function readSuite(file: CodeFile, helpers: Helpers, isCollected: boolean): Suite {
  const walk = new FileWalk(file, helpers);
  const scope = new Scope();
  const obstacles = obstaclesOf(file.language.fileSwitches?.(file.root, file.text) ?? [], scope);
  if (!isCollected) obstacles.push({ kind: 'hidden', at: NOTHING });
  walk.walk(file.root, { scope, obstacles, passes: 1, group: { hooks: [], mocks: [] } });
  const tests = [...walk.tests.values()].map(({ test }) => test);
  const replaced = hideReplaced(file, [...walk.tests.values()]);
  const gaps = [...tests, undefined].map((test, index) => file.text.slice(tests[index - 1]?.at.end, test?.at.start));
  return {
    file,
    tests,
    focuses: [...walk.focuses],
    surroundings: [...gaps, ...replaced, isCollected].join('').replace(/[\s;]+/g, ''),
  };
}

/** In Python and Ruby, a second method of the same name replaces the first. Returns the titles of those replaced. */
function hideReplaced(file: CodeFile, tests: { test: TestCase; frames: GroupFrame[] }[]): string[] {
  if (!/\.(py|rb)$/.test(file.path)) return [];
  const latest = new Map(tests.map(({ test }) => [test.title, test]));
  return tests.flatMap(({ test, frames }) => {
    const heir = latest.get(test.title);
    if (!heir || heir === test || test.code.text !== test.name || frames[0]?.obstacles.length) return [];
    for (const frame of frames) frame.obstacles = [{ kind: 'hidden', at: heir.at }];
    return test.title;
  });
}

class FileWalk extends Walk<GroupFrame> {
  /** A test inside a loop is declared once for each row. */
  readonly tests = new Map<Syntax, { test: TestCase; frames: GroupFrame[] }>();
  readonly focuses = new Set<Syntax>();
  readonly #file: CodeFile;
  readonly #helpers: Helpers;

  constructor(file: CodeFile, helpers: Helpers) {
    super(new Map());
    this.#file = file;
    this.#helpers = helpers;
  }

  protected override visit(statement: Syntax, frame: GroupFrame): Ending[] {
    const { group, scope } = frame;
    const place = {
      group: group.declaration,
      source: this.#file.text,
      resolve: (value: Syntax) => scope.resolve(value),
    };
    const declaration = this.#file.language.declares(statement, place) ?? this.#declaredByWrapper(statement, scope);
    if (declaration) this.#declare(declaration, statement, frame);
    else if (statement.kind === 'function') this.#addHelper(statement.text, statement, frame);
    else if (statement.kind === 'assign' && part(statement, 1).kind === 'function') {
      this.#addHelper(lastName(part(statement, 0)), part(statement, 1), frame);
    } else if (statement.kind === 'await' || statement.kind === 'try') this.walk(part(statement, 0), frame);
    else if (statement.kind === 'other') this.sequence(statement.parts, frame);
    else if (statement.kind === 'call' && mocksOf(statement).length === 0) {
      // Tests are also declared in the callbacks of a project's own wrappers.
      for (const arg of statement.parts) if (arg.kind === 'function') this.apart(part(arg, 1), frame);
    }
    if (!declaration) group.mocks.push(...mocksOf(statement));
    return [];
  }

  /** `slowly("name", () => …)`, where `slowly` is the project's own way of calling `it`. */
  #declaredByWrapper(call: Syntax, scope: Scope): Declaration | undefined {
    const [callee, title, code] = [part(call, 0), part(call, 1), part(call, -1)];
    if (call.kind !== 'call' || callee.kind !== 'name' || title.kind !== 'string' || code.kind !== 'function')
      return undefined;
    if (/^\s+it\b/m.test(this.#file.text.slice(code.start, code.end))) return undefined;
    const definition = scope.lookUp(callee.text) ?? this.#findHelper(callee.text, call.parts.length - 1);
    const wrapper = `${callee.text} ${print(definition ?? NOTHING)}`;
    if (definition && !/\b(it|test)\b/.test(wrapper)) return undefined;
    const switches = switchIf(/skip|ignore|disable|pending/i.test(wrapper), 'skip', call);
    return { kind: 'test', name: title.text, code, switches };
  }

  #declare(declaration: Declaration, statement: Syntax, outer: GroupFrame): void {
    const { kind, name, code, switches = [], tables = [] } = declaration;
    if (kind === 'hook') return void outer.group.hooks.push(code);
    if (kind === 'value') {
      const last = part(part(code, 1), -1);
      const value = last.kind === 'exit' || last.text === 'yield' ? part(last, 0) : last;
      return outer.scope.bind(make('name', name), value.kind === 'name' ? undefined : outer.scope.resolve(value));
    }
    for (const { kind: switchKind, at, condition } of switches) {
      if (switchKind === 'focus' && (!condition || truthOf(condition) !== false)) this.focuses.add(at);
    }
    const frames = tables.reduce(
      (passes, table) => passes.flatMap((pass) => framesOf(table, pass)),
      [behind(outer, ...obstaclesOf(switches, outer.scope))],
    );
    if (kind === 'test')
      return this.#addTest(
        declaration,
        statement,
        frames.map((frame) => ({ ...frame })),
      );
    for (const frame of frames) {
      const group = { declaration, parent: outer.group, hooks: [], mocks: (code.marks ?? []).flatMap(mocksOf) };
      const scope = new Scope(frame.scope);
      if (/^[A-Z][\w.]*$/.test(name)) scope.bind(make('name', 'described_class'), make('name', name));
      this.walk(part(code, 1), { ...frame, scope, group });
    }
  }

  #addTest(declaration: Declaration, statement: Syntax, frames: GroupFrame[]): void {
    const known = this.tests.get(statement);
    if (known) return void known.frames.push(...frames);
    const { name, code } = declaration;
    const groups = lineage(frames[0]?.group).flatMap((group) => group.declaration?.name ?? []);
    const at = { ...NOTHING, start: statement.start, end: statement.end };
    let run: Run | undefined;
    const title = [...groups, name].join(' › ');
    const originOf = (used: string): string => originIn(this.#file, this.imports.get(used));
    const test = {
      file: this.#file,
      name,
      title,
      at,
      code,
      originOf,
      run: () => (run ??= this.#run(declaration, at, frames)),
    };
    this.tests.set(statement, { test, frames });
  }

  #addHelper(name: string, code: Syntax, frame: GroupFrame): void {
    // The top level of a source file holds the code under test.
    if (!frame.group.parent && roleOf(this.#file.path) === 'source' && this.#file.path.endsWith('.rs')) return;
    const known = this.#helpers.get(name) ?? [];
    if (!known.some((helper) => helper.code === code)) this.#helpers.set(name, [...known, { file: this.#file, code }]);
  }

  readonly #findHelper: HelperFinder = (name, argumentCount, module) => {
    const all = (this.#helpers.get(name) ?? []).filter(
      ({ file }) =>
        file.language === this.#file.language &&
        (module === undefined || module.split(/[./]/).includes(path.posix.parse(file.path).name)),
    );
    const own = all.filter(({ file }) => file === this.#file);
    const candidates = (own.length > 0 ? own : all).map(({ code }) => code);
    return candidates.find((code) => part(code, 0).parts.length === argumentCount) ?? candidates[0];
  };

  #run(declaration: Declaration, at: Syntax, frames: GroupFrame[]): Run {
    const runs = frames.map((frame) => {
      const groups = lineage(frame.group);
      const setUp = new BodyWalk(this.#file, this.imports, this.#findHelper);
      const hooks = groups.flatMap((group) => group.hooks);
      const hookEndings = hooks.flatMap((hook) => setUp.enter(hook, { ...frame, scope: new Scope(frame.scope) }));
      const body = new BodyWalk(this.#file, this.imports, this.#findHelper);
      const inner = { ...frame, scope: new Scope(frame.scope) };
      const endings = body.enter(declaration.code, declaration.raises ? behind(inner, { kind: 'swallow', at }) : inner);
      const whole = (): Syntax => inner.scope.resolve(part(declaration.code, 1));
      if (declaration.raises) body.record([raises(whole(), declaration.raises)], at, inner);
      if (body.checks.length === 0) body.record([claim('succeeds', whole())], at, inner);
      const skips = [...hookEndings, ...endings].map(({ obstacle }) => obstacle);
      const decorators = (declaration.code.marks ?? []).flatMap(mocksOf);
      const mocks = [...groups.flatMap((group) => group.mocks), ...decorators, ...setUp.mocks, ...body.mocks];
      for (const check of body.checks)
        check.obstacles = [...new Set([...check.obstacles, ...skips, ...this.#mocking(check, mocks)])];
      return { checks: body.checks, actions: [...hooks.map(print), ...body.actions] };
    });
    return { checks: runs.flatMap((run) => run.checks), actions: runs.flatMap((run) => run.actions) };
  }

  /** The stand-ins that give a check its subject. */
  #mocking(check: Check, mocks: Mock[]): Obstacle[] {
    const calls = callsBehind(check.subject);
    const root = calls[0]?.name ?? '';
    const module = this.imports.get(root);
    const mock = mocks.find((candidate) =>
      candidate.module === undefined
        ? calls.some(({ name }) => name === candidate.name)
        : module !== undefined && path.posix.parse(module).name === path.posix.parse(candidate.module).name,
    );
    if (mock) return [{ kind: 'mock', at: mock.at }];
    if (calls.some(isStandIn)) return [{ kind: 'mock', at: check.at }];
    const local = this.#helpers.get(root)?.find(({ file }) => file === this.#file)?.code;
    const isCanned = local && (module !== undefined || !descendants(local).some(({ kind }) => kind === 'call'));
    return isCanned ? [{ kind: 'mock', at: local }] : [];
  }
}

/** An import as seen from the project's root. In Go, Rust and Java, a name without one belongs to the file's package. */
function originIn(file: CodeFile, module: string | undefined): string {
  const folder = path.posix.dirname(file.path);
  if (module === undefined) return /\.(go|rs|java)$/.test(file.path) ? folder : '';
  return module.startsWith('.') ? path.posix.join(folder, module) : module;
}

/** A group and those around it, outermost first. */
function lineage(group: Group | undefined): Group[] {
  return group ? [...lineage(group.parent), group] : [];
}

/** A helper that holds assertions, read as a test, so that gutting it is seen even if no test file changed. */
export function helperAsTest(name: string, file: CodeFile, code: Syntax): TestCase {
  let run: Run | undefined;
  const read = (): Run => {
    const body = new BodyWalk(file, new Map(), () => undefined);
    body.enter(code, { scope: new Scope(), obstacles: [], passes: 1 });
    return body;
  };
  return { file, name, title: name, at: code, code, originOf: () => '', run: () => (run ??= read()) };
}
