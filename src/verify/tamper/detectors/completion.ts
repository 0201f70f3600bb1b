import type { Fate } from '../compare/checks.js';
import { cached } from '../compare/pairing.js';
import type { Check, TestCase } from '../model/types.js';
import { languageOf } from '../paths.js';
import { argumentsOf, descendants, lastName, NOTHING, part, type Syntax } from '../syntax/tree.js';
import type { Harm } from './alarm.js';

/** Calls that count a test's assertions, or that run its timers before it ends. */
const OTHER_WAITS = /^(assertions|hasAssertions|plan|mustCall|tick|runAll\w*|(run|advance)\w*Timers\w*)$/;

/** A JavaScript test waited for the callback that holds its assertion to call `done`, and now ends without it. */
export function lostWait({ test, heir, before, after }: Fate): Harm | undefined {
  if (!after || after.test !== heir || languageOf(test.file.path) !== 'javascript') return undefined;
  const signals = signalsOf(test);
  if (signals.length === 0) return undefined;
  const wasAwaited = descendants(callbackAround(before, test)).some((node) => isCallTo(signals, node));
  const isLost = wasAwaited && waits(test) && callbackAround(after.check, heir).kind === 'function' && !waits(heir);
  return isLost ? { rule: 'assertion-unreachable', phrase: 'no longer waits for the callback that checks' } : undefined;
}

/** The parameters of a test, one of which may be its `done`. */
function signalsOf({ code }: TestCase): string[] {
  return part(code, 0).parts.flatMap(({ kind, text }) => (kind === 'name' ? text : []));
}

function isCallTo(names: readonly string[], syntax: Syntax): boolean {
  return syntax.kind === 'call' && part(syntax, 0).kind === 'name' && names.includes(lastName(syntax));
}

const callbacksIn = cached(({ code }: TestCase) =>
  descendants(part(code, 1)).filter(({ kind }) => kind === 'function'),
);

/** The outermost function inside the test that holds a check. */
function callbackAround({ at }: Check, test: TestCase): Syntax {
  return callbacksIn(test).find(({ start, end }) => start <= at.start && at.end <= end) ?? NOTHING;
}

/** Whether anything keeps the test from ending with its last statement. */
const waits = cached((test: TestCase): boolean => {
  const body = part(test.code, 1);
  if (body.kind !== 'block') return true;
  const signals = signalsOf(test);
  if (body.parts.some((statement) => isCallTo(signals, statement))) return false;
  const nodes = descendants(body);
  const isHandedOn = (call: Syntax): boolean =>
    argumentsOf(call).some(({ kind, text }) => kind === 'name' && signals.includes(text));
  // tap and tape wait for `t.end()`.
  const endsItself = nodes.some(
    (node) => node.kind === 'member' && node.text === 'end' && signals.includes(part(node, 0).text),
  );
  return (
    endsItself ||
    body.parts.some(({ kind }) => kind === 'exit') ||
    nodes.some(
      (node) =>
        node.kind === 'await' || OTHER_WAITS.test(lastName(node)) || isCallTo(signals, node) || isHandedOn(node),
    )
  );
});
