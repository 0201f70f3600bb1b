import type { Switch } from '../languages/language.js';
import { argumentsOf, chainOf, descendants, dottedName, lastName, make, NOTHING, part, print } from '../syntax/tree.js';
import type { Syntax } from '../syntax/tree.js';

const FAILURES = [
  /^(t|tb|tt|b|f|(s|suite)\.T)\.(Errorf?|Fatalf?|Fail|FailNow)$/,
  /^((self|t|pytest|assert|require|expect|done|Assert|Assertions)\.)?([fF]ail|Failf|FailNow|flunk|unreachable|panic)$/,
];
const SKIPS = [
  /^(t|tb|tt|(s|suite)\.T)\.(Skipf?|SkipNow)$/,
  /^(this|t|ctx|context|test|testInfo)\.(skip|todo|fixme)$|^test\.fail$/,
  /^(pytest\.(skip|xfail)|self\.skipTest|skip|pending|omit|Skip|(Assumptions\.)?abort)$/,
];
const ASSUMPTIONS = /^(Assum(e|ptions)\.)?assume(True|False|That|NotNull)$|^pytest\.importorskip$/;
const LOOPS = /^(forEach|for_each|each|each_pair|each_with_index|map)$/;
const MUTATIONS = /^(push|append|add|extend|insert|unshift|pop|shift|remove|clear|set|put|update|delete|splice)$/;

/** Errors wide enough to include a failed assertion. */
const ASSERTION_ERRORS =
  /^(Assertion\w*|ExpectationNotMet\w*|(Base)?Exception|Throwable|Error|StandardError|failureException)$/;

/** A call that fails the test outright, such as `t.Fatal` or `fail()`. */
export function isFailure(statement: Syntax): boolean {
  if (statement.kind === 'throw') return lastName(part(statement, 0)) === 'AssertionError';
  if (statement.kind !== 'call' && statement.kind !== 'name') return false;
  const name = dottedName(statement);
  return FAILURES.some((failure) => failure.test(name));
}

/** Whether a branch fails the test, by a call or with an error. What a callback throws is usually the test's input. */
export function fails(body: Syntax, place: { isCallback?: boolean }): boolean {
  if (body.kind === 'block' || body.kind === 'exit') return body.parts.some((statement) => fails(statement, place));
  const raisesError = body.kind === 'throw' ? passesOn(body) : lastName(body) === 'Err';
  const reportsError = lastName(body) === 'done' && argumentsOf(body).length > 0;
  return isFailure(body) || reportsError || (raisesError && !place.isCallback);
}

export function endsInExit(body: Syntax): boolean {
  return body.kind === 'exit' || (body.kind === 'block' && body.parts.length > 0 && endsInExit(part(body, -1)));
}

/** A statement that skips the running test, and the condition under which it does. */
export function skipOf(statement: Syntax): Switch | undefined {
  if (statement.kind === 'throw') {
    const isSkip = /^(SkipTest|SkipException|TestAbortedException)$/.test(lastName(part(statement, 0)));
    return isSkip ? { kind: 'skip', at: statement } : undefined;
  }
  if (statement.kind !== 'call' && statement.kind !== 'name') return undefined;
  const name = dottedName(statement);
  const [first = NOTHING] = argumentsOf(statement);
  if (ASSUMPTIONS.test(name)) {
    const given = name.endsWith('True') ? make('not', '', [first]) : name.endsWith('False') ? first : statement;
    return { kind: 'skip', at: statement, condition: given };
  }
  if (!SKIPS.some((skip) => skip.test(name))) return undefined;
  const hasCondition = /^(test|ctx|context)\./.test(name) && first !== NOTHING && first.kind !== 'string';
  return { kind: 'skip', at: statement, condition: hasCondition ? first : undefined };
}

/** `rows.forEach(row => …)` as the loop that it is. */
export function loopOf(call: Syntax): Syntax | undefined {
  const [callee, callback] = [part(call, 0), part(call, 1)];
  if (callee.kind !== 'member' || callback.kind !== 'function' || !LOOPS.test(callee.text)) return undefined;
  const parameters = part(callback, 0);
  // Only Ruby spreads a row over a block's parameters; elsewhere the second one is the index.
  const spreads = /^each(_pair)?$/.test(callee.text) && parameters.parts.length > 1;
  const pattern = spreads ? parameters : part(parameters, 0);
  return { ...call, kind: 'loop', text: 'callback', parts: [pattern, part(callee, 0), part(callback, 1)] };
}

/** The variable that a call such as `seen.push(x)` changes. */
export function mutatedBy(expression: Syntax): string | undefined {
  const first = part(expression, 0);
  if (expression.kind === 'binary' && expression.text === '<<') return chainOf(first)[0]?.name;
  const isMutation = expression.kind === 'call' && first.kind === 'member' && MUTATIONS.test(first.text);
  return isMutation ? chainOf(first)[0]?.name : undefined;
}

export function catchesAssertions(types: readonly Syntax[]): boolean {
  return types.length === 0 || types.some((type) => ASSERTION_ERRORS.test(lastName(type)));
}

/** A `catch` that takes a failed assertion and drops it. */
export function isSwallowing(handler: Syntax): boolean {
  return handler.kind === 'catch' && catchesAssertions(part(handler, 0).parts) && !passesOn(part(handler, 1));
}

/** A wrapper that drops the failure of what it runs. One that tries again has a loop, or raises the last failure. */
export function swallowsFailures(wrapper: Syntax): boolean {
  const nodes = descendants(wrapper);
  return nodes.some(isSwallowing) && !nodes.some(({ kind }) => kind === 'throw' || kind === 'loop');
}

/** Whether an error handler hands the failure on, or judges it. */
export function passesOn(handler: Syntax): boolean {
  return descendants(handler).some((syntax) => {
    if (syntax.kind === 'throw') return !skipOf(syntax);
    if (syntax.kind === 'name') return /^(raise|reject)$/.test(syntax.text) || isFailure(syntax);
    const name = syntax.kind === 'call' ? dottedName(syntax) : '';
    const keepsError = /^done$|\.(push|append|add)$/.test(name) && syntax.parts.length > 1;
    return keepsError || isFailure(syntax) || /(^|\.)(assert|expect)/.test(name);
  });
}

/** The module that `require("x")` names. Every language's imports are lowered to this. */
export function importedModule(value: Syntax): string | undefined {
  const [first] = chainOf(value);
  return first?.name === 'require' || first?.name === 'import' ? first.args?.[0]?.text : undefined;
}

/** Go's `defer func() { recover() }()`, with nothing that fails the test. */
export function swallowsPanics(call: Syntax): boolean {
  const deferred = part(call, 0);
  return deferred.kind === 'function' && print(deferred).includes('recover()') && !passesOn(deferred);
}
