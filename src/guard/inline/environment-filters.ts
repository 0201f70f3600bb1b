import { plainText, type Node } from './tree.js';
import type { Scope, Value } from './values.js';

/** A condition on the name of an environment variable, as expressions that a line `NAME=` has to match one of. */
export interface NameFilter {
  /** The program's variable that holds the name. */
  variable: string;
  only: readonly string[];
}

const CHANGES_CASE = /^(?:upper|lower|to(?:Upper|Lower)Case|upcase|downcase)$/;
const SHAPES: [method: RegExp, shape: (text: string) => string][] = [
  [/^starts?_?with\??$/i, (text) => `^${text}`],
  [/^ends?_?with\??$/i, (text) => `${text}=`],
  [/^include[s?]$/, (text) => text],
];

/** Reads `name.startswith('NODE_')` and the like, so that printing a part of the environment is judged by that part. */
export function nameFilterOf(condition: Node, scope: Scope): NameFilter | undefined {
  const filter = (subject: Node | undefined, only: string[] | undefined): NameFilter | undefined => {
    const variable = variableIn(subject);
    return variable !== undefined && only && scope.get(variable)?.variableName ? { variable, only } : undefined;
  };
  if (condition.kind === 'call' && condition.callee.kind === 'member') {
    const { object, key } = condition.callee;
    const [given] = condition.args;
    if (object.kind === 'regex') return filter(given, [object.source.replaceAll('$', '=')]);
    if (given?.kind === 'regex') return filter(object, [given.source.replaceAll('$', '=')]);
    const shape = SHAPES.find(([method]) => method.test(plainText(key) ?? ''))?.[1];
    return shape && (filter(object, literals(given)?.map(shape)) ?? filter(given, literals(object)?.map(whole)));
  }
  if (condition.kind !== 'binary') return undefined;
  const { operator, left, right } = condition;
  if (operator === '==') return filter(left, literals(right)?.map(whole));
  if (operator === 'in') return filter(right, literals(left)) ?? filter(left, literals(right)?.map(whole));
  if (operator !== '&&' && operator !== '||') return undefined;
  const [first, second] = [nameFilterOf(left, scope), nameFilterOf(right, scope)];
  if (operator === '&&') return first ?? second;
  return first && first.variable === second?.variable ? { ...first, only: [...first.only, ...second.only] } : undefined;
}

/** The same value, holding only the variables that pass. It is `value` itself if that holds none. */
export function restricted(value: Value, only: readonly string[]): Value {
  const isAnyVariable = (origin: Value['origins'][number]): boolean => origin.kind === 'variable' && !origin.name;
  if (!value.variableName && !value.origins.some(isAnyVariable)) return value;
  return {
    ...value,
    origins: value.origins.map((origin) => (isAnyVariable(origin) ? { kind: 'variable', only } : origin)),
    variableName: value.variableName && { only },
    items: value.items?.map((item) => restricted(item, only)),
  };
}

function variableIn(node: Node | undefined): string | undefined {
  if (node?.kind === 'name') return node.name;
  const callee = node?.kind === 'call' ? node.callee : undefined;
  return callee?.kind === 'member' && CHANGES_CASE.test(plainText(callee.key) ?? '')
    ? variableIn(callee.object)
    : undefined;
}

function literals(node: Node | undefined): string[] | undefined {
  const texts = (node?.kind === 'list' ? node.items : [node]).map(plainText);
  return texts.every((text): text is string => text !== undefined && /^\w+$/.test(text)) ? texts : undefined;
}

function whole(name: string): string {
  return `^${name}=`;
}
