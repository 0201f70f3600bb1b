import { callOf, chainOf, lastName, make, NOTHING, numberOf, part, type Link, type Syntax } from '../syntax/tree.js';
import { claim, claimsOf, comparison, equality, near, raises, type Claim } from './claims.js';
import { applyMatcher, isMatcher, wordOf } from './matchers.js';
import { received, verified } from './spies.js';

export interface Dialect {
  expectedFirst: boolean;
  /** Each imported name, with its module. */
  imports: ReadonlyMap<string, string>;
  resolve(syntax: Syntax): Syntax;
}

const FLUENT_STARTS = /^(expect|Expect|expectTypeOf|assertThat\w*|assert_that|_|soft|verify)$/;
const ASSERTION_OBJECTS = /^(assert|require|Assert|Assertions)$/;
/** What AVA, tap, Go and testify call the object that a test is handed. */
const TEST_HANDLE = /^(t|tb|tt|s|suite)$/;
/** Chai's and AssertJ's steps that assert nothing themselves. */
const CONNECTIVES = /^(and|that|which|with|at|of|deep|own|nested|all|any|resolves|eventually|as|describedAs|soft)$/;
const EXPECTED_FIRST_WORDS =
  /^(equals?|eq|same|arrayequals|iterableequals|equalvalues|exactly|indelta|inepsilon|instanceof|kindof|match|regexp|type|jsoneq)$/;
const RAISING_WORDS = /^(throws|throwsexactly|raises?|raisesregex|warns)$/;

/** The claims of an assertion in any of the common styles, or undefined if the expression is not one. */
export function readAssertion(expression: Syntax, dialect: Dialect): Claim[] | undefined {
  const links = asVerify(chainOf(expression));
  return fluent(links, dialect) ?? postfix(links, dialect) ?? flat(links, dialect);
}

/** Mockito's `then(mock).should(mode)` is its `verify(mock, mode)`. */
function asVerify(links: Link[]): Link[] {
  const [then, should, ...rest] = links;
  if (then?.name !== 'then' || should?.name !== 'should') return links;
  return [{ ...should, name: 'verify', args: [...(then.args ?? []), ...(should.args ?? [])] }, ...rest];
}

/** `expect(x).toBe(1)`, `assertThat(x).isEqualTo(1)`, `assertThat(x, is(1))`. */
function fluent(links: Link[], dialect: Dialect): Claim[] | undefined {
  // Google's Truth puts a message first: `assertWithMessage("…").that(x)`.
  const opens = ({ name, args }: Link): boolean =>
    name === 'is_expected' ||
    (args !== undefined && (FLUENT_STARTS.test(name) || (name === 'that' && links[0]?.name === 'assertWithMessage')));
  const start = links.slice(0, 2).findIndex(opens);
  const opening = links[start];
  if (!opening) return undefined;
  const [given = make('name', 'subject'), matcher] = opening.args ?? [];
  const subject = subjectOf(given, dialect);
  const rest = links.slice(start + 1);
  if (opening.name === 'verify') return rest[0] && verified(subject, matcher, withValues(rest[0], dialect));
  if (/ThrownBy|ExceptionOfType/.test(opening.name)) {
    return [raising([given, ...rest.flatMap((link) => link.args ?? [])], dialect, given)];
  }
  if (rest.length > 0) return matchersOn(subject, rest, dialect);
  return matcher && opening.name.startsWith('assert') ? nestedMatcher(subject, matcher, true, dialect) : [];
}

/** `x.should.equal(1)`, `x.must_equal 1`, `mock.assert_called_with(1)`, supertest's `.expect(200)`. */
function postfix(links: Link[], dialect: Dialect): Claim[] | undefined {
  const start = links.findIndex(
    ({ name }, index) => index > 0 && /^(should(_not)?$|must_|wont_|assert_(not_)?(called|awaited))/.test(name),
  );
  const receiver = links[start - 1];
  if (receiver) return matchersOn(dialect.resolve(receiver.syntax), links.slice(start), dialect);
  const request = links[links.findIndex(({ name }) => name === 'expect') - 1];
  if (!request?.args) return undefined;
  const expectations = links.filter(({ name }) => name === 'expect');
  return expectations.map(({ args }) =>
    claim('equals', dialect.resolve(request.syntax), make('list', '', resolved(args, dialect))),
  );
}

function matchersOn(subject: Syntax, links: Link[], dialect: Dialect, holds: boolean = true): Claim[] {
  const claims: Claim[] = [];
  const rejects = links.some(({ name }) => name === 'rejects');
  for (const [index, { name, args }] of links.entries()) {
    const { word, isNegated } = wordOf(name);
    const next = links[index + 1];
    holds = holds !== isNegated;
    if (CONNECTIVES.test(name) || (!args && next)) continue;
    // Jest's matchers check nothing until they are called.
    if (!args && /^to[A-Z]/.test(name)) continue;
    const values = resolved(args, dialect);
    if (/^(to|not_?to|to_?not|should(_?not)?)$/i.test(name) && args?.[0]) {
      claims.push(...nestedMatcher(subject, args[0], holds, dialect));
    } else if (word === 'within' && next?.name === 'of') {
      claims.push(near(subject, dialect.resolve(next.args?.[0] ?? NOTHING), numberOf(values[0])));
    } else if (rejects) {
      claims.push(raises(subject, values));
    } else if (word === '' && args?.[0] && /^(is|not)$/.test(name) && args[0].kind === 'call') {
      claims.push(...nestedMatcher(subject, args[0], holds, dialect));
    } else {
      claims.push(...applyMatcher(word || (values.length > 0 ? 'equal' : 'truthy'), { subject, args: values, holds }));
    }
  }
  // RSpec's `eq(1).or eq(2)`.
  const alternative = links.find(({ name }) => name === 'or');
  return alternative ? [claim('holds', subject, alternative.syntax)] : claims;
}

/** RSpec, Hamcrest and Gomega pass the matcher as an argument. */
function nestedMatcher(subject: Syntax, matcher: Syntax, holds: boolean, dialect: Dialect): Claim[] {
  if (matcher.kind === 'binary') return comparison(matcher.text, subject, dialect.resolve(part(matcher, 1)), holds);
  const links = chainOf(matcher).filter(({ name }) => !name.endsWith('Matchers'));
  if (/^(receive|have_received)$/.test(links[0]?.name ?? '')) {
    return received(
      subject,
      links.map((link) => withValues(link, dialect)),
      holds,
    );
  }
  return matchersOn(
    subject,
    links.map((link) => ({ ...link, args: link.args ?? [] })),
    dialect,
    holds,
  );
}

/** `assertEquals(1, x)`, `assert.equal(x, 1)`, `require.Equal(t, 1, x)`, `pytest.raises(E)`. */
function flat(links: Link[], dialect: Dialect): Claim[] | undefined {
  const { name = '', args: given } = links.at(-1) ?? {};
  if (!given) return undefined;
  const { word, isNegated } = wordOf(name);
  const owners = links.slice(0, -1).map((link) => link.name);
  const isAssertion =
    /^(debug_|prop_)?(assert|refute)/.test(name) ||
    owners.some((owner) => ASSERTION_OBJECTS.test(owner)) ||
    /^(node:)?assert(\/strict)?$/.test(dialect.imports.get(links[0]?.name ?? '') ?? '') ||
    /^(throws|strictEqual|deepEqual|deepStrictEqual|raises)$/.test(name) ||
    (owners[0] === 'pytest' && name === 'warns') ||
    (owners.length > 0 && TEST_HANDLE.test(owners[0] ?? '') && isHandleAssertion(name, word, owners));
  if (!isAssertion) return undefined;
  const args = given.filter((arg, index) => index > 0 || given.length === 1 || !isTestHandle(arg));
  const holds = !isNegated;
  if (RAISING_WORDS.test(word) && holds) return [raising(args, dialect)];
  const [left = NOTHING, right = NOTHING, ...rest] = ordered(word, args, dialect);
  if (/^(assert|refute|assert_not|debug_assert)$/.test(name)) return claimsOf(left, holds);
  if (word === '') return equality(left, right, holds);
  if (word === 'operator') return comparison(right.text, left, rest[0] ?? NOTHING, holds);
  if (!isMatcher(word)) return [claim('custom', callOf(name, resolved(args, dialect)))];
  return applyMatcher(word, { subject: left, args: right === NOTHING ? [] : [right, ...rest], holds });
}

function isHandleAssertion(name: string, word: string, owners: string[]): boolean {
  if (owners.length > 1 && owners[1] !== 'Require') return false;
  return (
    name === 'is' ||
    name === 'not' ||
    (isMatcher(word) && !/^(Error|Len|size|length|match|contains|includes?|keys|items)$/.test(name))
  );
}

export function isTestHandle(syntax: Syntax): boolean {
  return (
    (syntax.kind === 'name' && /^(t|tb)$/.test(syntax.text)) || (syntax.kind === 'call' && lastName(syntax) === 'T')
  );
}

/** The subject first, then what it is compared with. */
function ordered(word: string, args: Syntax[], dialect: Dialect): Syntax[] {
  const values = args.map((arg) => subjectOf(arg, dialect));
  // JUnit 4 puts the message first.
  const operands = word === 'equals' ? 2 : /^(true|false|null)$/.test(word) ? 1 : Infinity;
  const hasMessage = values.length > operands && values[0]?.kind === 'string' && values.at(-1)?.kind !== 'string';
  if (dialect.expectedFirst && hasMessage) values.shift();
  const [left = NOTHING, right, ...rest] = values;
  const isSwapped = word === 'in' || (dialect.expectedFirst && EXPECTED_FIRST_WORDS.test(word));
  return right && isSwapped ? [right, left, ...rest] : values;
}

/** The code that should raise may come before or after the error, or follow as the body of a `with`. */
function raising(args: Syntax[], dialect: Dialect, otherwise: Syntax = NOTHING): Claim {
  const code = args.find((arg) => arg.kind === 'function') ?? otherwise;
  const details = args.filter((arg) => arg !== code);
  return raises(subjectOf(code, dialect), resolved(details, dialect));
}

function subjectOf(syntax: Syntax, dialect: Dialect): Syntax {
  const value = dialect.resolve(syntax);
  return value.kind === 'function' ? dialect.resolve(part(value, 1)) : value;
}

function withValues(link: Link, dialect: Dialect): Link {
  return { ...link, args: resolved(link.args, dialect) };
}

function resolved(args: Syntax[] | undefined, dialect: Dialect): Syntax[] {
  return (args ?? []).map((arg) => dialect.resolve(arg));
}
