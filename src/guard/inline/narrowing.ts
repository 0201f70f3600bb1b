import { plainText, type Node } from './tree.js';
import { ANY_NAME, either, mapTexts, type Scope, type Value } from './values.js';

/** A variable that holds any entry of a listing, and the entries for which a condition holds. */
export interface Narrowed {
  name: string;
  value: Value;
}

type Shape = (text: string) => string;

const endsWith: Shape = (text) => ANY_NAME + text;
const startsWith: Shape = (text) => text + ANY_NAME;
const NAME_TESTS = new Map<string, Shape>([
  ['endswith', endsWith],
  ['endsWith', endsWith],
  ['end_with?', endsWith],
  ['startswith', startsWith],
  ['startsWith', startsWith],
  ['start_with?', startsWith],
]);

/** Reads `name.endswith('.log')` and the like, so that a filtered loop is not taken to reach every file. */
export function narrow(condition: Node, scope: Scope): Narrowed | undefined {
  if (condition.kind === 'regex') return matching({ kind: 'name', name: '$_' }, condition, scope);
  if (condition.kind === 'call' && condition.callee.kind === 'member') {
    const { object, key } = condition.callee;
    const [given] = condition.args;
    if (!given) return undefined;
    if (given.kind === 'regex') return matching(object, given, scope);
    return object.kind === 'regex'
      ? matching(given, object, scope)
      : shaped(object, given, NAME_TESTS.get(plainText(key) ?? ''), scope);
  }
  if (condition.kind !== 'binary') return undefined;
  const { operator, left, right } = condition;
  if (operator === '&&') return narrow(left, scope) ?? narrow(right, scope);
  if (operator === '=~') return matching(left, right, scope);
  if (operator === '||') {
    const [first, second] = [narrow(left, scope), narrow(right, scope)];
    return first && first.name === second?.name
      ? { name: first.name, value: either(first.value, second.value) }
      : undefined;
  }
  if (operator !== '==' && !(operator === 'in' && right.kind === 'list')) return undefined;
  const extensionOf = left.kind === 'call' ? left.callee : left;
  const isExtension = extensionOf.kind === 'member' && ['suffix', 'extname'].includes(plainText(extensionOf.key) ?? '');
  if (!isExtension) return shaped(left, right, (text) => text, scope);
  return shaped((left.kind === 'call' ? left.args[0] : undefined) ?? extensionOf.object, right, endsWith, scope);
}

/** Reads `if not test: continue`, after which the test holds. */
export function narrowAfter(statement: Node, scope: Scope): Narrowed | undefined {
  if (statement.kind !== 'branch' || statement.condition?.kind !== 'binary') return undefined;
  const last = statement.body.at(-1);
  const word = last?.kind === 'call' ? last.callee : last;
  const skips = word?.kind === 'name' && ['continue', 'next'].includes(word.name);
  return skips && statement.condition.operator === '!' ? narrow(statement.condition.left, scope) : undefined;
}

/** Only a pattern for extensions, such as `\.(log|tmp)$`. */
function matching(subject: Node, pattern: Node, scope: Scope): Narrowed | undefined {
  const extensions =
    pattern.kind === 'regex' ? /^\\\.(?:(\w+)|\((?:\?:)?([\w|]+)\))(?:\$|\\z)$/.exec(pattern.source) : null;
  const items = (extensions?.[1] ?? extensions?.[2])
    ?.split('|')
    .map((name): Node => ({ kind: 'text', parts: [`.${name}`] }));
  return items && shaped(subject, { kind: 'list', items }, endsWith, scope);
}

function shaped(subject: Node, literals: Node, shape: Shape | undefined, scope: Scope): Narrowed | undefined {
  const variable = subject.kind === 'member' && plainText(subject.key) === 'name' ? subject.object : subject;
  const value = variable.kind === 'name' ? scope.get(variable.name) : undefined;
  const texts = (literals.kind === 'list' ? literals.items : [literals]).map(plainText);
  if (!shape || variable.kind !== 'name' || !value || !texts.every((text) => text !== undefined)) return undefined;
  const narrowedTo = (text: string): Value =>
    mapTexts(value, (entry) => entry.replace(new RegExp(`(?<=^|/)${ANY_NAME}$`), () => shape(text)));
  return value.texts.some((text) => text.endsWith(ANY_NAME))
    ? { name: variable.name, value: either(...texts.map(narrowedTo)) }
    : undefined;
}
