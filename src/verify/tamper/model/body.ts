import { languageOf } from '../paths.js';
import { argumentsOf, chainOf, descendants, isArm, lastName, make, NOTHING, part, print } from '../syntax/tree.js';
import type { Syntax } from '../syntax/tree.js';
import { isTestHandle, readAssertion } from './assertions.js';
import { obstacleToCallbacks, onlyInspects, raisingArgument } from './callbacks.js';
import { claim, claimsOf, raises, type Claim } from './claims.js';
import { helperCalledBy, type Reader } from './helpers.js';
import { mocksOf, shadowsOf, type Mock } from './mocks.js';
import { Scope } from './scope.js';
import {
  catchesAssertions,
  endsInExit,
  fails,
  isFailure,
  isSwallowing,
  passesOn,
  swallowsFailures,
  swallowsPanics,
} from './statements.js';
import type { Check, Obstacle } from './types.js';
import { behind, Walk, type Ending, type Frame } from './walk.js';

const MAX_HELPER_DEPTH = 3;
const CHECKING_NAMES = /^_?(assert|check|verify|expect|ensure)(?![a-z])/i;
const OUTRIGHT_FAILURE = claim('custom', make('name', 'fail'));

export interface BodyFrame extends Frame {
  /** The helpers being followed, outermost first, and the statement of the test that called the first. */
  helpers?: { functions: Syntax[]; at: Syntax };
  /** The statement's value is used, so any helper in it is there to set things up. */
  isValue?: boolean;
  isIncidental?: boolean;
  isCallback?: boolean;
  isAwaited?: boolean;
}

/** Reads the body of a test or hook for what it checks, does and mocks. */
export class BodyWalk extends Walk<BodyFrame> {
  readonly checks: Check[] = [];
  readonly actions: string[] = [];
  readonly mocks: Mock[] = [];
  readonly #reader: Reader;

  constructor(reader: Reader) {
    super(reader.imports);
    this.#reader = reader;
  }

  record(claims: readonly Claim[], written: Syntax, frame: BodyFrame): void {
    const { obstacles, rows = [], helpers, isRepeated = false } = frame;
    for (const made of claims) {
      const isIncidental =
        frame.isIncidental === true || made.relation === 'succeeds' || this.#isErrorCheck(made, written);
      const place = { at: helpers?.at ?? written, helper: helpers?.functions[0]?.text };
      this.checks.push({ ...made, ...place, written, obstacles, rows, row: rows.at(-1), isRepeated, isIncidental });
    }
  }

  /** A function's body. One that is a single expression returns it. */
  enter(code: Syntax, frame: BodyFrame): Ending[] {
    const body = part(code, 1);
    return this.walk(body, { ...frame, isValue: false, isAwaited: body.kind !== 'block' }).filter(
      ({ reach }) => reach === 'test',
    );
  }

  override walk(statement: Syntax, frame: BodyFrame): Ending[] {
    const awaits = statement.kind === 'await' || statement.kind === 'exit' || statement.kind === 'assign';
    return super.walk(statement, awaits ? { ...frame, isAwaited: true } : frame);
  }

  protected override visit(statement: Syntax, frame: BodyFrame): Ending[] {
    this.mocks.push(...mocksOf(statement), ...shadowsOf(statement, this.imports));
    switch (statement.kind) {
      case 'try':
        return this.#attempt(statement, frame);
      case 'with':
        return this.#within(statement, frame);
      case 'function':
        if (statement.text) frame.scope.bind(make('name', statement.text), statement);
        else if (frame.isValue || frame.isAwaited || frame.helpers) this.#callback(statement, frame);
        // A function that stands alone as a statement is never called.
        else this.#callback(statement, behind(frame, { kind: 'dead', at: statement }));
        return [];
      case 'class':
        return [];
      case 'assign':
        if (part(statement, 0).kind === 'member' || part(statement, 0).kind === 'index') this.#act(statement, frame);
        return part(statement, 1).kind === 'function' ? [] : this.walk(part(statement, 1), { ...frame, isValue: true });
      case 'call':
      case 'member':
        return this.#call(statement, frame);
      case 'binary':
        return this.#operation(statement, frame);
      case 'await':
        return this.walk(part(statement, 0), frame);
      case 'throw':
        if (isFailure(statement) && !frame.isCallback) this.record([OUTRIGHT_FAILURE], statement, frame);
        return this.sequence(statement.parts, { ...frame, isValue: true });
      default:
        if ([statement, part(statement, -1)].some(({ parts }) => parts.some(isArm))) this.#choose(statement, frame);
        else for (const child of statement.parts) this.walk(child, frame);
        return [];
    }
  }

  /** The arms of a `switch` or `match` guard their checks, unless each has some or one fails outright. */
  #choose(statement: Syntax, frame: BodyFrame): void {
    const tested = print(frame.scope.resolve(part(statement, 0)));
    const guard: Obstacle = { kind: 'branch', at: statement, tested };
    // Some grammars put the arms in a body of their own.
    const pieces = statement.parts.flatMap((child) => (child.parts.some(isArm) ? child.parts : child));
    const isAssertion = pieces.some((arm) => isArm(arm) && fails(part(arm, 1), frame));
    for (const piece of pieces) {
      const start = this.checks.length;
      this.walk(piece, isArm(piece) ? behind(frame, guard) : frame);
      if (isArm(piece) && this.checks.length === start && !isAssertion) guard.kind = 'guard';
    }
  }

  /** `if (ok) return; fail()` is `if (!ok) fail()`. */
  protected override sequence(given: readonly Syntax[], frame: BodyFrame): Ending[] {
    if (!isFailure(given.at(-1) ?? NOTHING)) return super.sequence(given, frame);
    // Go's `if` comes in a block with its initialiser.
    const statements = given.flatMap((statement) => (statement.kind === 'block' ? statement.parts : statement));
    const [guard = NOTHING, last = NOTHING] = statements.slice(-2);
    const leaves = guard.kind === 'if' && part(guard, 2) === NOTHING && endsInExit(part(guard, 1));
    if (!leaves) return super.sequence(given, frame);
    return super.sequence(
      [...statements.slice(0, -2), { ...guard, parts: [part(guard, 0), part(guard, 1), last] }],
      frame,
    );
  }

  /** `if (condition) fail()` is an assertion. Any other condition guards what is under it. */
  protected override branch(statement: Syntax, frame: BodyFrame): Ending[] {
    const condition = part(statement, 0);
    this.walk(condition, { ...frame, isValue: true });
    const resolved = frame.scope.resolve(condition);
    const failing = [1, 2].find((side) => fails(part(statement, side), frame));
    if (failing) {
      this.record(claimsOf(resolved, failing === 2), { ...statement, parts: [condition] }, frame);
      return this.walk(part(statement, 3 - failing), frame);
    }
    const tested = print(claimsOf(resolved, true)[0]?.subject ?? resolved);
    const isSettled = this.checks.slice(-8).some((check) => print(check.subject) === tested);
    const guard: Obstacle = { kind: 'guard', at: statement, tested };
    const start = this.checks.length;
    const endings = super.branch(statement, frame, guard);
    const inside = this.checks.slice(start).filter((check) => check.relation !== 'vacuous');
    const isIn = (side: number): boolean =>
      inside.some(({ written: at }) => at.start >= part(statement, side).start && at.end <= part(statement, side).end);
    if (isSettled || (isIn(1) && (isIn(2) || endings.length > 0))) guard.kind = 'branch';
    return endings;
  }

  /** As a statement, `a && b()` is `if (a) b()`. */
  #operation(operation: Syntax, frame: BodyFrame): Ending[] {
    const [left, right] = [part(operation, 0), part(operation, 1)];
    if (frame.isValue || (operation.text !== '&&' && operation.text !== '||'))
      return this.sequence(operation.parts, frame);
    const condition = operation.text === '&&' ? left : make('not', '', [left]);
    return this.branch({ ...operation, kind: 'if', parts: [condition, right] }, frame);
  }

  #attempt(statement: Syntax, frame: BodyFrame): Ending[] {
    const [body = NOTHING, ...clauses] = statement.parts;
    const handlers = clauses.filter((clause) => clause.kind === 'catch');
    const rest = clauses.filter((clause) => clause.kind !== 'catch');
    const expectsError = handlers.length > 0 && [body, ...rest].some((block) => fails(block, frame));
    const swallowing = handlers.find(isSwallowing);
    const unfailing = (block: Syntax): Syntax =>
      expectsError ? { ...block, parts: block.parts.filter((step) => !fails(step, frame)) } : block;
    const endings = this.walk(unfailing(body), swallowing ? behind(frame, { kind: 'swallow', at: swallowing }) : frame);
    if (expectsError) {
      const types = handlers.flatMap((handler) => part(handler, 0).parts);
      const raised = raises(frame.scope.resolve(unfailing(body)), types.length > 1 ? [make('list', '', types)] : types);
      const isInspected = handlers.some((handler) => passesOn(part(handler, 1)));
      this.record([isInspected ? { ...raised, relation: 'custom' } : raised], statement, frame);
    }
    for (const handler of handlers.filter((clause) => !fails(part(clause, 1), frame))) {
      // `threw = true` in a handler is checked afterwards.
      const isNoted = part(handler, 1).parts.some((step) => step.kind === 'assign' && part(step, 1).text === 'true');
      const isCounted = this.actions.some((action) => /^expect\.(hasA|a)ssertions/.test(action));
      const skips = this.apart(
        part(handler, 1),
        expectsError || isNoted || isCounted ? frame : behind(frame, { kind: 'guard', at: handler }),
      );
      for (const { obstacle, reach } of skips)
        if (reach === 'test') endings.push({ reach, obstacle: { ...obstacle, isConditional: true } });
    }
    return [...endings, ...this.sequence(rest.map(unfailing), frame)];
  }

  #within(statement: Syntax, frame: BodyFrame): Ending[] {
    const body = part(statement, 1);
    let inner = frame;
    for (const item of part(statement, 0).parts) {
      const manager = item.kind === 'assign' ? part(item, 1) : item;
      const [made] = this.#read(manager, frame) ?? [];
      const silences = made?.relation === 'raises' || lastName(manager) === 'suppress';
      if (silences && catchesAssertions(argumentsOf(manager))) inner = behind(inner, { kind: 'swallow', at: item });
      const code = frame.scope.resolve(body);
      if (made?.relation === 'raises') this.record([raises(code, made.expected.parts)], statement, frame);
      else if (made) this.record([claim(made.relation, code, made.expected)], statement, frame);
      else this.walk(manager, { ...frame, isValue: true });
    }
    return this.walk(body, inner);
  }

  #call(call: Syntax, frame: BodyFrame): Ending[] {
    if (swallowsPanics(call))
      return [{ obstacle: { kind: 'swallow', at: call, isConditional: true }, reach: 'function' }];
    const helper = helperCalledBy(call, frame.scope, this.#reader);
    if (helper) return this.#follow(helper, call, frame);
    const links = chainOf(call);
    if (links[0]?.name === 'console') return [];
    const start = this.checks.length;
    const claims = isFailure(call) ? [OUTRIGHT_FAILURE] : this.#read(call, frame);
    if (claims) {
      const isDangling = !frame.isAwaited && links.some(({ name }) => name === 'rejects' || name === 'resolves');
      this.record(claims, call, isDangling ? behind(frame, { kind: 'guard', at: call }) : frame);
    } else if (!frame.isValue && call.kind === 'call') {
      this.#plainCall(call, frame);
    }
    const raising = raisingArgument(links, claims);
    for (const link of links) {
      const [first] = link.args ?? [];
      if (link.name === '' && !link.args) this.walk(link.syntax, { ...frame, isValue: true });
      if (link.name === '' && link.args) this.#calledAtOnce(part(link.syntax, 0), frame);
      if (link.name === 'catch' && first?.kind === 'function' && !passesOn(first)) {
        for (const check of this.checks.slice(start))
          check.obstacles = [...check.obstacles, { kind: 'swallow', at: first }];
      }
      const obstacle = obstacleToCallbacks(link, call, frame);
      const inner = obstacle ? behind(frame, obstacle) : frame;
      for (const arg of link.args ?? []) {
        if (arg === raising) this.#argument(arg, behind(inner, { kind: 'swallow', at: call }));
        else this.#argument(arg, onlyInspects(link, arg, claims) ? behind(inner, { kind: 'dead', at: call }) : inner);
      }
    }
    return [];
  }

  /** JavaScript's `(() => { … })()`. Go writes the same for code that is deferred, or runs beside the test. */
  #calledAtOnce(code: Syntax, frame: BodyFrame): void {
    if (code.kind !== 'function' || languageOf(this.#reader.file.path) !== 'javascript') return;
    const isDangling = !frame.isAwaited && descendants(code).some(({ kind }) => kind === 'await');
    this.#callback(code, isDangling ? behind(frame, { kind: 'guard', at: code }) : frame);
  }

  /** A call that is no known assertion. By its name, or by being handed the test, it may be one of the project's own. */
  #plainCall(call: Syntax, frame: BodyFrame): void {
    const args = argumentsOf(call);
    if (args.some((arg) => arg.kind === 'function')) return;
    const isNamedAsCheck = CHECKING_NAMES.test(lastName(call));
    if (isNamedAsCheck || args.some(isTestHandle)) {
      const isIncidental = frame.isIncidental || !isNamedAsCheck;
      this.record([claim('custom', frame.scope.resolve(call))], call, { ...frame, isIncidental });
    }
    this.#act(call, frame);
  }

  #argument(arg: Syntax, frame: BodyFrame): void {
    const value = arg.kind === 'name' ? (frame.scope.lookUp(arg.text) ?? arg) : arg;
    if (value.kind !== 'function') this.walk(arg, { ...frame, isValue: true, isAwaited: true });
    else if (value === arg) this.#callback(arg, frame);
    else this.#follow(value, arg, { ...frame, isCallback: true });
  }

  #callback(code: Syntax, frame: BodyFrame): void {
    const scope = new Scope(frame.scope);
    scope.bind(part(code, 0), undefined);
    this.enter(code, { ...frame, scope, isCallback: true });
    scope.leave();
  }

  #follow(helper: Syntax, call: Syntax, frame: BodyFrame): Ending[] {
    const { functions = [], at = call } = frame.helpers ?? {};
    if (functions.includes(helper) || functions.length >= MAX_HELPER_DEPTH) return [];
    const args = argumentsOf(call).map((arg) => frame.scope.resolve(arg));
    const scope = new Scope(frame.scope);
    scope.bind(
      make(
        'list',
        '',
        part(helper, 0).parts.filter(({ text }) => text !== 'self'),
      ),
      make('list', '', args),
    );
    const handed = swallowsFailures(helper) ? behind(frame, { kind: 'swallow', at: call }) : frame;
    for (const arg of argumentsOf(call)) this.#argument(arg, arg.kind === 'function' ? handed : frame);
    const isIncidental = frame.isIncidental || frame.isValue;
    return this.enter(helper, { ...frame, scope, isIncidental, helpers: { functions: [...functions, helper], at } });
  }

  #read(expression: Syntax, { scope }: BodyFrame): Claim[] | undefined {
    const { expectedFirst } = this.#reader.file.language;
    return readAssertion(expression, {
      expectedFirst,
      imports: this.imports,
      resolve: (syntax) => scope.resolve(syntax),
    });
  }

  #act(statement: Syntax, { scope }: BodyFrame): void {
    if (!/^(print|puts|log|Log|Helper|Parallel)/.test(lastName(statement)))
      this.actions.push(print(scope.resolve(statement)));
  }

  /** Go's `if err != nil { t.Fatal(err) }` does what an exception does elsewhere. */
  #isErrorCheck({ relation, expected }: Claim, written: Syntax): boolean {
    return (
      this.#reader.file.path.endsWith('.go') &&
      relation === 'equals' &&
      expected.text === 'null' &&
      /err/i.test(print(written))
    );
  }
}
