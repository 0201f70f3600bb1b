import { callOf, make, named, NOTHING, numberOf, descendants, type Syntax } from '../syntax/tree.js';
import {
  callsTo,
  claim,
  claimsOf,
  comparison,
  containment,
  equality,
  lengthOf,
  near,
  NULL,
  raises,
  ZERO,
  type Claim,
} from './claims.js';

/** One use of a matcher: `toBe` with `[1]`, or `assertNotIn` with the rest of its arguments. */
export interface Use {
  subject: Syntax;
  args: Syntax[];
  holds: boolean;
}

type Matcher = (use: Use & { word: string }) => Claim[];

const first = ({ args }: Use): Syntax => args[0] ?? NOTHING;
const compares =
  (operator: string): Matcher =>
  (use) =>
    comparison(operator, use.subject, first(use), use.holds);
const numberIn = (syntax: Syntax | undefined): number | undefined =>
  descendants(syntax ?? NOTHING)
    .map(numberOf)
    .find((value) => value !== undefined);

/** A margin given as a number of decimal places. */
const places = (digits: number): number => 10 ** -digits / 2;

/** The words of the common assertion libraries, as `wordOf` reduces them. */
const VOCABULARY: [words: string, matcher: Matcher][] = [
  [
    'equal equals eq eql equalto strictequal deepequal deepstrictequal deepequals strictsame same sameas arrayequals ' +
      'iterableequals listequal dictequal tupleequal setequal sequenceequal multilineequal countequal equalvalues ' +
      'exactly elementsmatch matcharray members matchinlinesnapshot jsoneq equivalentto',
    (use) => {
      const delta = numberOf(use.args[1]);
      return delta === undefined
        ? equality(use.subject, first(use), use.holds)
        : [near(use.subject, first(use), delta)];
    },
  ],
  [
    'containsexactly containexactly containsexactlyinanyorder consistof',
    ({ subject, args, holds }) => equality(subject, make('list', '', args), holds),
  ],
  ['ne', (use) => equality(use.subject, first(use), !use.holds)],
  ['true truthy ok', ({ subject, holds }) => claimsOf(subject, holds)],
  ['false falsy falsey', ({ subject, holds }) => claimsOf(subject, !holds)],
  ['null nil none undefined nullvalue iferror', ({ subject, holds }) => equality(subject, NULL, holds)],
  ['defined exist exists present', ({ subject, holds }) => equality(subject, NULL, !holds)],
  ['empty', ({ subject, holds }) => equality(lengthOf(subject), ZERO, holds)],
  ['zero', ({ subject, holds }) => equality(subject, ZERO, holds)],
  ['length lengthof len size', (use) => equality(lengthOf(use.subject), first(use), use.holds)],
  ['greater greaterthan above gt', compares('>')],
  ['greaterequal greaterorequal greaterthanorequal greaterthanorequalto least atleast gte', compares('>=')],
  ['less lessthan below lt', compares('<')],
  ['lessequal lessorequal lessthanorequal lessthanorequalto most atmost lte', compares('<=')],
  ['positive', ({ subject, holds }) => comparison('>', subject, ZERO, holds)],
  ['negative', ({ subject, holds }) => comparison('<', subject, ZERO, holds)],
  ['between within', ({ subject, args }) => [claim('above', subject, args[0]), claim('below', subject, args[1])]],
  ['closetodigits', (use) => [near(use.subject, first(use), places(numberOf(use.args[1]) ?? 2))]],
  [
    'almostequal',
    (use) => {
      const digits = numberOf(named(use.args, 'places', 'decimal') ?? use.args[1]) ?? 7;
      return [near(use.subject, first(use), numberOf(named(use.args, 'delta')) ?? places(digits))];
    },
  ],
  [
    'closeto indelta inepsilon approximately withindelta allclose absdiffeq relativeeq',
    (use) => [near(use.subject, first(use), numberIn(use.args[1]) ?? 0.001)],
  ],
  [
    'contain contains include includes in match matches regex regexp matchobject containequal containsstring ' +
      'containsubstring startswith startwith endswith endwith key keys item items subset attributes like oneof',
    (use) => {
      // RSpec's `match` compares a whole list or hash.
      if (use.word === 'match' && /^(list|record)$/.test(first(use).kind))
        return equality(use.subject, first(use), use.holds);
      const item = first(use).kind === 'pair' ? make('record', '', use.args) : first(use);
      return [use.holds ? containment(use.subject, item) : claim('differs', use.subject, item)];
    },
  ],
  [
    'property',
    (use) => {
      const field = make('member', first(use).text, [use.subject]);
      return use.args[1] ? equality(field, use.args[1], use.holds) : equality(field, NULL, !use.holds);
    },
  ],
  ['instanceof instance kindof a an typeof type respondto', (use) => [claim('typed', use.subject, first(use))]],
  [
    'throw throws throwerror throwsexactly throwsasync raise raises raiseerror raiseexception raisesregex rejects ' +
      'rejected rejectedwith panics warns',
    ({ subject, args, holds }) => [holds ? raises(subject, args) : claim('succeeds', subject)],
  ],
  ['nothingraised succeed', ({ subject }) => [claim('succeeds', subject)]],
  ['error occurred', ({ subject, holds }) => equality(subject, NULL, !holds)],
  ['erroris equalerror matcherror', (use) => equality(use.subject, first(use), use.holds)],
  ['errorcontains erroras', (use) => [claim('contains', use.subject, first(use))]],
  ['called awaited', ({ subject, holds }) => equality(lengthOf(callsTo(subject)), ZERO, !holds)],
  ['calledonce awaitedonce', ({ subject, holds }) => equality(lengthOf(callsTo(subject)), make('number', '1'), holds)],
  ['calledtimes callcount', (use) => equality(lengthOf(callsTo(use.subject)), first(use), use.holds)],
  [
    'calledwith calledoncewith lastcalledwith nthcalledwith calledexactlyoncewith calledoncewithexactly calledwithexactly awaitedoncewith',
    ({ subject, args, holds }) => equality(callsTo(subject), make('list', '', args), holds),
  ],
];

const MATCHERS = new Map(VOCABULARY.flatMap(([words, matcher]) => words.split(' ').map((word) => [word, matcher])));

const FILLERS = new Set('assert debug to be been is has have must should does do expect'.split(' '));
const NEGATIONS = new Set(['not', 'no', 'refute', 'wont', 'never']);

/** `assertIsNotNone`, `not.toBeNull` and `refute_nil` all come down to a negated `none`, `null` or `nil`. */
export function wordOf(name: string): { word: string; isNegated: boolean } {
  // Jest counts decimal places where the others give the margin.
  if (name === 'toBeCloseTo') return { word: 'closetodigits', isNegated: false };
  const words = (name.match(/[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  const start = words.findIndex((word) => !FILLERS.has(word) && !NEGATIONS.has(word));
  const lead = start < 0 ? words : words.slice(0, start);
  return { word: words.slice(lead.length).join(''), isNegated: lead.some((word) => NEGATIONS.has(word)) };
}

export function isMatcher(word: string): boolean {
  return MATCHERS.has(word);
}

export function applyMatcher(word: string, use: Use): Claim[] {
  const matcher = MATCHERS.get(word);
  if (matcher) return matcher({ ...use, word });
  return [claim('custom', use.subject, callOf(use.holds ? word : `not ${word}`, use.args))];
}
