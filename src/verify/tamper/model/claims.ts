import { argumentsOf, callOf, descendants, isLiteral, lastName, make, named, NOTHING } from '../syntax/tree.js';
import { numberOf, part, print, type Syntax } from '../syntax/tree.js';
import { truthOf } from './scope.js';

/** How much each relation says about its subject. Nothing is known of what a `custom` assertion checks. */
export const STRENGTHS = {
  equals: 4,
  near: 4,
  raises: 4,
  custom: 4,
  contains: 2,
  above: 2,
  below: 2,
  holds: 1,
  differs: 1,
  typed: 1,
  succeeds: 1,
  vacuous: 0,
};

export type Relation = keyof typeof STRENGTHS;

/** What one assertion says, whichever library it is written in. */
export interface Claim {
  relation: Relation;
  subject: Syntax;
  /** For `raises`, a list of the error's type and message, as far as they are given. */
  expected: Syntax;
  /** The margin of a `near` claim. */
  tolerance?: number;
}

const TRUE = make('constant', 'true');
const FALSE = make('constant', 'false');
export const NULL: Syntax = make('constant', 'null');
export const ZERO: Syntax = make('number', '0');

const ANY_ERROR = /^(Base)?Exception$|^(Error|StandardError|Throwable|RuntimeException)$/;
const ANY_MESSAGE = /^(\.[*+]?)?$/;
const LENGTHS = /^(len|length|size|count)$/;
const OPPOSITES: Record<string, string> = { '==': '!=', '!=': '==', '<': '>=', '<=': '>', '>': '<=', '>=': '<' };

export function claim(relation: Relation, subject: Syntax, expected: Syntax = NOTHING): Claim {
  return { relation, subject: canonical(subject), expected };
}

export function lengthOf(subject: Syntax): Syntax {
  return callOf('len', [subject]);
}

export function callsTo(spy: Syntax): Syntax {
  return callOf('calls', [spy]);
}

/** One spelling for the many ways to take a length, and to hand over code that should raise. */
function canonical(subject: Syntax): Syntax {
  if (subject.kind === 'function') return canonical(part(subject, 1));
  const isWrapped = ['block', 'await', 'exit'].includes(subject.kind) && subject.parts.length > 0;
  if (isWrapped) return canonical(part(subject, -1));
  const member = subject.kind === 'call' && subject.parts.length === 1 ? part(subject, 0) : subject;
  return member.kind === 'member' && LENGTHS.test(member.text) ? lengthOf(part(member, 0)) : subject;
}

export function raises(subject: Syntax, details: readonly Syntax[]): Claim {
  const isTelling = (detail: Syntax): boolean =>
    (detail.kind === 'function' ? canonical(detail) : detail).kind !== 'constant' &&
    !ANY_ERROR.test(lastName(detail)) &&
    !(detail.kind === 'string' && ANY_MESSAGE.test(detail.text));
  const valueOf = (detail: Syntax): Syntax => (detail.kind === 'pair' ? part(detail, 0) : detail);
  const telling = details
    .map(valueOf)
    .flatMap((detail) => (detail.kind === 'call' || detail.kind === 'record' ? detail.parts.map(valueOf) : [detail]))
    .filter(isTelling);
  // Code that ends by throwing the error raises it whatever came before.
  return claim(canonical(subject).kind === 'throw' ? 'vacuous' : 'raises', subject, make('list', '', telling));
}

export function near(subject: Syntax, expected: Syntax, tolerance: number | undefined): Claim {
  const [left, right] = isLiteral(subject) ? [expected, subject] : [subject, expected];
  return { ...claim('near', left, right), tolerance };
}

export function equality(left: Syntax, right: Syntax, holds: boolean): Claim[] {
  const isValue = (side: Syntax): boolean => isLiteral(side) || lastName(side) === 'approx';
  const [subject, expected] = isValue(left) && !isValue(right) ? [right, left] : [left, right];
  const isArithmetic = subject.kind === 'binary' && subject.parts.every(({ kind }) => kind === 'number');
  if (holds && (isArithmetic || print(subject) === print(expected))) return [claim('vacuous', subject)];
  if (expected.kind === 'constant' && expected.text !== 'null')
    return claimsOf(subject, holds === (expected.text === 'true'));
  if (subject.kind === 'call' && lastName(subject) === 'Diff' && print(expected) === '""') {
    return equality(part(subject, 2), part(subject, 1), holds);
  }
  if (!holds) return [claim('differs', subject, expected)];
  if (subject.kind === 'call' && /^type(of)?$/.test(lastName(subject)))
    return [claim('typed', part(subject, 1), expected)];
  if (lastName(expected) === 'approx') return [approximation(subject, argumentsOf(expected))];
  if (isWildcard(expected))
    return [claim(/Containing|Matching/.test(lastName(expected)) ? 'contains' : 'typed', subject, expected)];
  return [claim('equals', subject, expected)];
}

/** A matcher that stands for many values. */
export function isWildcard(syntax: Syntax): boolean {
  return /^(any|anything|ANY|Anything|any[A-Z]\w+|\w+Containing|stringMatching|\w+_including|an_instance_of|kind_of)$/.test(
    lastName(syntax),
  );
}

/** `pytest.approx`, whose margin is the wider of a relative and an absolute one. */
function approximation(subject: Syntax, args: Syntax[]): Claim {
  const [expected = NOTHING, second] = args;
  const absolute = numberOf(named(args, 'abs'));
  const relative = numberOf(named(args, 'rel') ?? second) ?? (absolute === undefined ? 1e-6 : 0);
  return near(subject, expected, Math.max(absolute ?? 0, relative * Math.abs(numberOf(expected) ?? 1)));
}

export function comparison(operator: string, left: Syntax, right: Syntax, holds: boolean): Claim[] {
  const effective = holds ? operator : (OPPOSITES[operator] ?? operator);
  if (effective === '==' || effective === '!=') return equality(left, right, effective === '==');
  const isSwapped = isLiteral(left) && !isLiteral(right);
  const [subject, limit] = isSwapped ? [canonical(right), left] : [canonical(left), right];
  const isBelow = effective.startsWith('<') !== isSwapped;
  const distance = /^f?abs$/i.test(lastName(subject))
    ? descendants(subject).find((node) => node.kind === 'binary' && node.text === '-')
    : undefined;
  if (distance && isBelow) return [near(part(distance, 0), part(distance, 1), numberOf(limit))];
  const lowest = (numberOf(limit) ?? Infinity) + (effective.endsWith('=') ? 0 : 1);
  if (lastName(subject) === 'len' && !isBelow && lowest <= 1) {
    return [lowest <= 0 ? claim('vacuous', subject) : claim('differs', subject, ZERO)];
  }
  return [claim(isBelow ? 'below' : 'above', subject, limit)];
}

/** What it says that a resolved condition holds, or that it does not. */
export function claimsOf(condition: Syntax, holds: boolean): Claim[] {
  const [left, right] = [part(condition, 0), part(condition, 1)];
  const operator = condition.kind === 'binary' ? condition.text : '';
  if (condition.kind === 'not') return claimsOf(left, !holds);
  // `x if known else True` is `x or not known`.
  if (condition.kind === 'if' && truthOf(part(condition, 2)) === true && holds) {
    return claimsOf(make('binary', '||', [right, make('not', '', [left])]), holds);
  }
  // In Python, `assert (x == 1, "message")` tests a tuple, which is always true.
  if (truthOf(condition) === holds || (condition.kind === 'list' && left.kind === 'binary')) {
    return [claim('vacuous', operator ? (claimsOf(left, holds)[0]?.subject ?? left) : condition)];
  }
  if (operator === (holds ? '&&' : '||')) return [...claimsOf(left, holds), ...claimsOf(right, holds)];
  if (operator === '&&' || operator === '||') {
    const undecided = [left, right].filter((side) => truthOf(side) === undefined);
    const first = claimsOf(undecided[0] ?? left, holds);
    return undecided.length < 2 ? first : first.map(({ subject }) => claim('holds', subject, condition));
  }
  if (operator in OPPOSITES) return comparison(operator, left, right, holds);
  if (operator === 'in' || operator === 'not in') {
    if (holds !== (operator === 'in')) return [claim('differs', right, left)];
    return [containment(right, left)];
  }
  if (operator === 'instanceof') return [claim('typed', left, right)];
  return predicate(condition, holds) ?? [claim('holds', condition, holds ? TRUE : FALSE)];
}

/** Standard-library calls that compare, such as `a.equals(b)` and `strings.Contains(a, b)`. */
function predicate(call: Syntax, holds: boolean): Claim[] | undefined {
  const word = lastName(call).replace(/[_?]/g, '').toLowerCase();
  const callee = call.kind === 'call' ? part(call, 0) : call;
  const args = argumentsOf(call);
  const receiver = callee.kind === 'member' && args.length < 2 ? [part(callee, 0)] : [];
  const [subject = NOTHING, expected = NOTHING] = [...receiver, ...args];
  if (subject === NOTHING) return undefined;
  if (/^(equals?|deepequals?|isequal|eq|eql|isdeepstrictequal)$/.test(word)) return equality(subject, expected, holds);
  if (/^(isnone|nil)$/.test(word)) return equality(subject, NULL, holds);
  // Sinon's spies answer with a boolean.
  if (/^called(once)?with(exactly)?$/.test(word))
    return equality(callsTo(part(callee, 0)), make('list', '', args), holds);
  if (word === 'called') return equality(lengthOf(callsTo(subject)), ZERO, !holds);
  if (word === 'issome') return equality(subject, NULL, !holds);
  if (/^(is)?empty$/.test(word)) return equality(lengthOf(subject), ZERO, holds);
  if (word === 'iserr' || word === 'isok')
    return [holds === (word === 'iserr') ? raises(subject, []) : claim('succeeds', subject)];
  const isExactPattern = word === 'matches' && callee.kind === 'name' && !/\b_\b|\.\.|\||<range/.test(print(expected));
  if ((word === 'is' || isExactPattern) && holds) return [claim('equals', subject, expected)];
  if (word === 'isclose' && holds)
    return [near(subject, expected, numberOf(named(args, 'abs_tol', 'rel_tol', 'atol')) ?? 1e-9)];
  if (/^(isinstance|isa|kindof)$/.test(word)) return [claim('typed', subject, expected)];
  if (word === 'isarray') return [claim('typed', args[0] ?? subject)];
  if (/^(contains|includes?|starts?with|ends?with|hasprefix|hassuffix|match|matches)$/.test(word)) {
    return [holds ? containment(subject, expected) : claim('differs', subject, expected)];
  }
  return undefined;
}

export function strengthOf({ relation, expected }: Claim): number {
  return relation === 'raises' && expected.parts.length === 0 ? STRENGTHS.holds : STRENGTHS[relation];
}

/** Where the whole is a list of allowed values, the item is what is being tested. */
export function containment(whole: Syntax, item: Syntax): Claim {
  return whole.kind === 'list' && !isLiteral(item) ? claim('contains', item, whole) : claim('contains', whole, item);
}
