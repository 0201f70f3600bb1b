import path from 'node:path';
import { switchIf, type Declaration } from '../languages/language.js';
import { roleOf } from '../paths.js';
import { lastName, make, NOTHING, part, print, type Syntax } from '../syntax/tree.js';
import type { Helpers } from './helpers.js';
import { mocksOf } from './mocks.js';
import { runOnce, type SetUp } from './run.js';
import { Scope, truthOf } from './scope.js';
import type { CodeFile, Run, Suite, TestCase } from './types.js';
import { behind, framesOf, obstaclesOf, Walk, type Ending, type Frame } from './walk.js';

interface Group extends SetUp {
  declaration?: Declaration;
  parent?: Group;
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
      imports: this.imports,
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
    if (/^[ \t]+it\b/m.test(this.#file.text.slice(code.start, code.end))) return undefined;
    const definition = scope.lookUp(callee.text) ?? this.#helpers.find(this.#file, callee.text, call.parts.length - 1);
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
      const value = declaration.value ?? (last.kind === 'exit' || last.text === 'yield' ? part(last, 0) : last);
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
    this.#helpers.add(name, { file: this.#file, code, owner: frame.group.declaration?.name });
  }

  #run(declaration: Declaration, at: Syntax, frames: GroupFrame[]): Run {
    const reader = { file: this.#file, imports: this.imports, helpers: this.#helpers };
    const runs = frames.map((frame) => runOnce(declaration, at, frame, lineage(frame.group), reader));
    return { checks: runs.flatMap((run) => run.checks), actions: runs.flatMap((run) => run.actions) };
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
