import type { Switch, Table } from '../languages/language.js';
import { descendants, lastName, make, NOTHING, part, print, type Syntax } from '../syntax/tree.js';
import { Scope, truthOf } from './scope.js';
import { importedModule, loopOf, mutatedBy, skipOf } from './statements.js';
import type { Obstacle } from './types.js';

/** Nested tables multiply. Past this many passes, a loop is read once. */
const MAX_PASSES = 2000;

/** Where a statement runs. */
export interface Frame {
  scope: Scope;
  obstacles: Obstacle[];
  passes: number;
  /** The present row of each table around it, outermost first. */
  rows?: Syntax[];
  isRepeated?: boolean;
}

/** An obstacle to the statements that follow, as far as the end of the loop, the function or the test. */
export interface Ending {
  obstacle: Obstacle;
  reach: 'loop' | 'function' | 'test';
}

/** Follows blocks, variables, conditions and loops. A file's walk finds its tests; a test's walk finds its checks. */
export abstract class Walk<F extends Frame> {
  /** Each imported name, with its module. */
  readonly imports: Map<string, string>;

  constructor(imports: Map<string, string>) {
    this.imports = imports;
  }

  /** Everything that is not control flow. */
  protected abstract visit(statement: Syntax, frame: F): Ending[];

  walk(statement: Syntax, frame: F): Ending[] {
    const skip = skipOf(statement);
    if (skip && !statement.parts.some((arg) => arg.kind === 'function')) {
      return obstaclesOf([skip], frame.scope).map((obstacle) => ({ obstacle, reach: 'test' }));
    }
    const loop = statement.kind === 'call' ? loopOf(statement) : statement;
    if (loop?.kind === 'loop') return this.#loop(loop, frame);
    if (statement.kind === 'block') return this.sequence(statement.parts, frame);
    if (statement.kind === 'if') return this.branch(statement, frame);
    if (statement.kind === 'exit') {
      const obstacle: Obstacle = { kind: 'dead', at: statement };
      return [
        ...this.sequence(statement.parts, frame),
        { obstacle, reach: statement.text === 'return' ? 'function' : 'loop' },
      ];
    }
    const endings = this.visit(statement, frame);
    this.#track(statement, frame.scope);
    return endings;
  }

  protected sequence(statements: readonly Syntax[], frame: F): Ending[] {
    const endings: Ending[] = [];
    for (const statement of statements) {
      endings.push(...this.walk(statement, behind(frame, ...endings.map(({ obstacle }) => obstacle))));
    }
    return endings;
  }

  protected branch(statement: Syntax, frame: F, guard: Obstacle = { kind: 'guard', at: statement }): Ending[] {
    const truth = truthOf(frame.scope.resolve(part(statement, 0)));
    return [true, false].flatMap((side) => {
      const body = part(statement, side ? 1 : 2);
      if (truth === side) return this.walk(body, frame);
      const obstacle: Obstacle = truth === undefined ? guard : { kind: 'dead', at: statement };
      const endings = this.apart(body, behind(frame, obstacle));
      if (truth !== undefined) return [];
      return endings.map(({ obstacle: ending, reach }) => ({
        obstacle: ending.kind === 'skip' ? { ...ending, isConditional: true } : guard,
        reach,
      }));
    });
  }

  /** Walks code that may or may not run. */
  protected apart(body: Syntax, frame: F): Ending[] {
    const scope = new Scope(frame.scope);
    const endings = this.walk(body, { ...frame, scope });
    scope.leave();
    return endings;
  }

  #loop(loop: Syntax, frame: F): Ending[] {
    const frames = framesOf({ pattern: part(loop, 0), rows: part(loop, 1) }, frame);
    const endings: Ending[] = [];
    let exit: Obstacle | undefined;
    for (const pass of frames) {
      const ofPass = this.walk(part(loop, 2), exit ? behind(pass, exit) : pass);
      exit ??= ofPass.find(({ obstacle }) => obstacle.kind === 'dead' && obstacle.at.text === 'break')?.obstacle;
      endings.push(...ofPass);
    }
    for (const { scope } of frames) scope.leave();
    const outer = endings.filter(({ reach }) => reach === 'test' || (reach === 'function' && loop.text !== 'callback'));
    return outer.slice(0, 1).map((ending) => ({ ...ending, obstacle: conditional(ending.obstacle) }));
  }

  #track(statement: Syntax, scope: Scope): void {
    const mutated = mutatedBy(statement);
    // A value that is built by a call still names the object after a change; a literal does not.
    if (mutated && scope.lookUp(mutated)?.kind !== 'call') scope.forget(mutated);
    if (statement.kind !== 'assign') return;
    const [target, value] = [part(statement, 0), part(statement, 1)];
    const module = importedModule(value);
    if (module !== undefined) {
      for (const name of descendants(target)) if (name.kind === 'name') this.imports.set(name.text, module);
    } else if (target.kind === 'index' || target.kind === 'member') {
      if (scope.lookUp(part(target, 0).text)?.kind !== 'call') scope.forget(part(target, 0).text);
    } else {
      scope.bind(target, statement.text === 'update' ? undefined : scope.resolve(value));
    }
  }
}

export function behind<F extends Frame>(frame: F, ...obstacles: Obstacle[]): F {
  return obstacles.length === 0 ? frame : { ...frame, obstacles: [...frame.obstacles, ...obstacles] };
}

function conditional(obstacle: Obstacle): Obstacle {
  return obstacle.kind === 'dead' ? { ...obstacle, kind: 'guard' } : { ...obstacle, isConditional: true };
}

/** The switches that are on, or may be. */
export function obstaclesOf(switches: readonly Switch[], scope: Scope): Obstacle[] {
  return switches.flatMap(({ kind, at, condition }) => {
    const truth = condition ? truthOf(scope.resolve(condition)) : true;
    return kind === 'focus' || truth === false ? [] : [{ kind, at, isConditional: truth === undefined }];
  });
}

/** One frame for each row of a table, or a single one where the rows are not written out. */
export function framesOf<F extends Frame>({ pattern, rows }: Table, frame: F): F[] {
  const collection = frame.scope.resolve(rows);
  const pass = (row: Syntax | undefined, more: Partial<Frame>): F => {
    const scope = new Scope(frame.scope);
    const isWrapped = row && pattern.kind === 'list' && row.kind !== 'list' && pattern.parts.length === 1;
    scope.bind(pattern, isWrapped ? make('list', '', [row]) : row);
    return { ...frame, ...more, scope };
  };
  const written = rowsOf(collection, pattern);
  if (written?.length === 0 || truthOf(collection) === false) {
    return [behind(pass(undefined, {}), { kind: 'dead', at: rows })];
  }
  if (!written || written.length * frame.passes > MAX_PASSES) {
    const once = pass(undefined, { isRepeated: true });
    return [isCutShort(collection) ? behind(once, { kind: 'guard', at: rows }) : once];
  }
  return written.map((row) => pass(row, { rows: [...(frame.rows ?? []), row], passes: written.length * frame.passes }));
}

function rowsOf(collection: Syntax, pattern: Syntax): readonly Syntax[] | undefined {
  const isSpread = (item: Syntax): boolean => item.kind === 'other' && /spread|splat/.test(item.text);
  if (collection.parts.some(isSpread)) return undefined;
  if (collection.kind === 'list') return collection.parts;
  if (collection.kind !== 'record') return undefined;
  return collection.parts.map((field) =>
    pattern.kind === 'list'
      ? { ...field, kind: 'list', parts: [make('string', field.text), part(field, 0)] }
      : part(field, 0),
  );
}

/** `rows[:1]`, `rows.slice(0, 1)`, `rows.filter(…)`: some of a table that is written out. */
function isCutShort(collection: Syntax): boolean {
  if (collection.parts.some(({ text }) => text === 'if_clause')) return true;
  if (collection.kind === 'index')
    return part(collection, 0).kind === 'list' && /slice|range/.test(print(part(collection, 1)));
  const table = collection.kind === 'call' ? part(part(collection, 0), 0) : NOTHING;
  return table.kind === 'list' && /^(slice|filter|take|skip|first|drop|reject|select)$/.test(lastName(collection));
}
