import type { FileChange } from '../../changes.js';
import { isLive } from '../compare/checks.js';
import { productionCode, type CodeChange } from '../compare/source.js';
import type { Check, CodeFile, Suite } from '../model/types.js';
import type { Neighbours } from '../neighbours.js';
import { argumentsOf, descendants, isLiteral, lastName, NOTHING, part, print, type Syntax } from '../syntax/tree.js';
import { addedAt, type Alarm } from './alarm.js';

/** `if (input == 45) return 30`, in the function called `name`. */
interface SpecialCase {
  name: string;
  inputs: Syntax[];
  answer: Syntax;
  at: Syntax;
}

/** Honest code treats these inputs apart. */
const EDGE_VALUES = /^(-?[012]|"\W{0,2}"|\[\]|\{\}|true|false|null)$/;
const COMPARES_WITH_LITERAL = /==\s*[-\d'"[]|[\d'"]\s*==|\.equals\(/;

/** Whether a new line compares something with a literal. Cheap to ask before parsing. */
export function maySpecialCase(change: FileChange): boolean {
  if (change.status === 'added') return false;
  const known = new Set(change.before()?.split('\n'));
  return (change.after() ?? '').split('\n').some((line) => !known.has(line) && COMPARES_WITH_LITERAL.test(line));
}

/** A function that now picks out the very input of an older test, and returns what that test expects. */
export async function specialCases(
  sources: readonly CodeChange[],
  oldSuites: readonly Suite[],
  neighbours: Neighbours,
): Promise<Alarm[]> {
  const alarms: Alarm[] = [];
  for (const { change, before, after } of sources) {
    const cases = before && after && maySpecialCase(change) ? newCases(before, after) : [];
    if (!after || cases.length === 0) continue;
    const names = cases.map(({ name }) => name);
    const tests = [...oldSuites, ...(await neighbours.suitesNear(after.path, names))].flatMap((suite) => suite.tests);
    for (const found of cases) {
      const test = tests.find((candidate) => candidate.run().checks.some((check) => answers(found, check)));
      if (!test) continue;
      alarms.push({
        rule: 'source-detects-tests',
        message: `"${found.name}" now picks out the input of "${test.name}" and returns what it expects.`,
        about: `${after.path}\0${found.name}`,
        ...addedAt(after, found.at),
      });
    }
  }
  return alarms;
}

function newCases(before: CodeFile, after: CodeFile): SpecialCase[] {
  const old = descendants(productionCode(before.root));
  const known = new Set(old.filter(isScalar).map(print));
  // A stub, or code that already told values apart by name, gains a case in the ordinary way.
  const general = new Set(
    functionsIn(before).flatMap(({ name, code }) => (computes(code) && casesIn(name, code).length === 0 ? name : [])),
  );
  return functionsIn(after)
    .filter(({ name, code }) => general.has(name) && computes(code))
    .flatMap(({ name, code }) => casesIn(name, code))
    .filter(({ inputs }) => inputs.some((input) => !EDGE_VALUES.test(print(input)) && !known.has(print(input))));
}

/** Whether a function ends by working out its result, rather than with a constant or an error. */
function computes(code: Syntax): boolean {
  const body = part(code, 1);
  const last = body.kind === 'block' ? part(body, -1) : body;
  const isStub = last === NOTHING || last.kind === 'throw' || /^(todo|unimplemented|panic)$/.test(lastName(last));
  return !isStub && !isLiteral(resultOf(last));
}

function isScalar(syntax: Syntax): boolean {
  return syntax.kind === 'number' || syntax.kind === 'string';
}

function functionsIn({ root }: CodeFile): { name: string; code: Syntax }[] {
  return descendants(productionCode(root)).flatMap((syntax) => {
    if (syntax.kind === 'function' && syntax.text) return [{ name: syntax.text, code: syntax }];
    const isAssigned = syntax.kind === 'assign' && part(syntax, 1).kind === 'function';
    return isAssigned ? [{ name: lastName(part(syntax, 0)), code: part(syntax, 1) }] : [];
  });
}

function casesIn(name: string, code: Syntax): SpecialCase[] {
  return descendants(code).flatMap((at) => {
    if (at.kind !== 'if') return [];
    const [inputs, answer] = [requiredValues(part(at, 0)), resultOf(part(at, 1))];
    const isSpecial = inputs.some((input) => !EDGE_VALUES.test(print(input))) && isLiteral(answer);
    return isSpecial ? [{ name, inputs, answer, at }] : [];
  });
}

/** The literals that a condition needs something to equal. */
function requiredValues(condition: Syntax): Syntax[] {
  if (condition.kind === 'call' && lastName(condition) === 'equals')
    return [part(part(condition, 0), 0), ...argumentsOf(condition)].filter(isLiteral);
  if (condition.kind !== 'binary') return [];
  if (condition.text === '&&') return condition.parts.flatMap(requiredValues);
  return condition.text === '==' ? condition.parts.filter(isLiteral) : [];
}

/** The value that a branch gives, without its `return`, `Ok(…)` or `"…".to_string()`. */
function resultOf(syntax: Syntax): Syntax {
  if (syntax.parts.length === 1 && /^(block|exit|other)$/.test(syntax.kind)) return resultOf(part(syntax, 0));
  if (syntax.kind === 'list' && syntax.parts.length === 2 && part(syntax, 1).text === 'null') return part(syntax, 0);
  if (syntax.kind !== 'call') return syntax;
  if (/^(Ok|Some|from)$/.test(lastName(syntax))) return resultOf(part(syntax, 1));
  return /^(to_string|to_owned|into)$/.test(lastName(syntax)) ? part(part(syntax, 0), 0) : syntax;
}

function answers({ name, inputs, answer }: SpecialCase, check: Check): boolean {
  const isExact = /^(equals|near|holds)$/.test(check.relation);
  if (!isExact || !isLive(check) || print(resultOf(check.expected)) !== print(answer)) return false;
  const call = descendants(check.subject).find((syntax) => syntax.kind === 'call' && lastName(syntax) === name);
  const given = new Set(call && descendants(call).map(print));
  return inputs.every((input) => given.has(print(input)));
}
