import { alike, isLive, isSame, subjectOf, wholesOf, type Fate, type Successor } from '../compare/checks.js';
import { wordsIn } from '../compare/pairing.js';
import type { SourceChanges } from '../compare/source.js';
import { isWildcard, strengthOf, STRENGTHS } from '../model/claims.js';
import type { Check, TestCase } from '../model/types.js';
import { descendants, lastName, numberOf, part, print, type Syntax } from '../syntax/tree.js';
import type { Harm } from './alarm.js';

/** Calls that throw away some of a value before it is compared. */
const LOSSY =
  /^(round|floor|ceil|trunc|int|to_i|abs|toFixed|bool|Boolean|sorted|sort|set|Set|lower|toLowerCase|downcase|slice|min|max|clamp)$/i;

const MORE_ERRORS = 'now accepts errors that it used to refuse';

/** Operators and calls that give a second value where the first is missing. */
const FALLBACKS = /^(\?\?|\|\||unwrap_or(_else)?|orElse(Get)?|getOrDefault|get|getattr|fetch|catch)$/;

/** A check that now accepts results which it used to refuse. */
export function weakening({ test, before, after }: Fate, source: () => SourceChanges): Harm | undefined {
  if (!after || before.isIncidental) return undefined;
  const { check } = after;
  const phrase =
    vacuity(check) ??
    fallback(before, check) ??
    (isSame(before, check)
      ? (vaguerRelation(before, check) ??
        widerMargin(before, check, source) ??
        lessDetail(before, after, source) ??
        lessStrict(test, before, after))
      : (narrowerView(before, check, after.test) ?? vaguerSubstitute(test, before, after)));
  return phrase === undefined ? undefined : { rule: 'assertion-weakened', phrase };
}

function vacuity(check: Check): string | undefined {
  return check.relation === 'vacuous' ? 'now has an assertion that cannot fail' : undefined;
}

/** `expect(user.name ?? 'Al').toBe('Al')`. */
function fallback(before: Check, after: Check): string | undefined {
  const hasFallback = ({ subject, expected }: Check): boolean =>
    descendants(subject).some((node) => {
      const name = node.kind === 'binary' ? node.text : lastName(node);
      // The only argument of a lookup is its key.
      const isKey = /^(get|fetch)/.test(name) && node.parts.length < 3;
      if (node.parts.length < 2 || isKey || !FALLBACKS.test(name)) return false;
      return descendants(part(node, -1)).some((value) => print(value) === print(expected));
    });
  const isNew = after.relation === 'equals' && hasFallback(after) && !hasFallback(before);
  return isNew && !subjectOf(before).includes(print(after.expected))
    ? 'now falls back to the value that it expects'
    : undefined;
}

function vaguerRelation(before: Check, after: Check): string | undefined {
  if (before.relation === 'custom' && after.relation !== 'holds' && after.relation !== 'differs') return undefined;
  // "Is falsy" is either the same as "is nothing", or the opposite of what was expected.
  if (after.relation === 'holds' && after.expected.text === 'false') return undefined;
  // An Optional contains just one value.
  if (print(before.expected) === `Optional.of(${print(after.expected)})`) return undefined;
  const gainedAlternative =
    after.relation === 'holds' && after.expected.kind === 'binary' && before.expected.kind !== 'binary';
  const isVaguer = strengthOf(after) < strengthOf(before) && !isOpposite(before, after);
  return isVaguer || gainedAlternative ? 'now makes a vaguer claim about the same value' : undefined;
}

/** The opposite outcome is a change of behaviour, not a vaguer claim. */
function isOpposite(before: Check, after: Check): boolean {
  if (before.relation === 'raises') return after.relation === 'succeeds' || after.relation === 'raises';
  const isNegatable = before.relation === 'contains' || before.expected.text === 'null';
  return isNegatable && print(before.expected) === print(after.expected);
}

function widerMargin(before: Check, after: Check, source: () => SourceChanges): string | undefined {
  if (after.relation === 'near' && after.tolerance !== undefined) {
    // An exact comparison of floats may fairly get a margin for rounding.
    const rounding = 5e-4 * Math.max(1, Math.abs(numberOf(after.expected) ?? 1));
    const scale = Math.max(1, Math.abs((numberOf(after.expected) ?? 1) / (numberOf(before.expected) || 1)));
    const allowed = before.relation === 'equals' ? rounding : (before.tolerance ?? Infinity) * scale;
    // Libraries differ by a factor of two in how they turn digits into a margin.
    return after.tolerance > 2.01 * allowed
      ? `now allows an error of ${Number(after.tolerance.toPrecision(3))}`
      : undefined;
  }
  const shift = (numberOf(after.expected) ?? NaN) - (numberOf(before.expected) ?? NaN);
  const isLooser =
    after.relation === before.relation &&
    (after.relation === 'below' ? shift > 0 : after.relation === 'above' && shift < 0);
  const isSameBound =
    Math.abs(shift) === 1 && /[<>]=|Equal/.test(print(before.written)) !== /[<>]=|Equal/.test(print(after.written));
  return isLooser && !isSameBound && !source().addedWords.has(after.expected.text)
    ? 'now has a looser bound'
    : undefined;
}

function lessDetail(before: Check, { check: after, test }: Successor, source: () => SourceChanges): string | undefined {
  if (before.relation !== after.relation) return undefined;
  const wildcards = ({ expected }: Check): number =>
    descendants(expected).filter((node) => node.kind !== 'member' && isWildcard(node)).length;
  if (wildcards(after) > wildcards(before)) return 'now accepts any value where it expected one';
  const isCircular = (check: Check): boolean =>
    check.subject.kind === 'call' && descendants(check.expected).some((node) => print(node) === subjectOf(check));
  if (isCircular(after) && !isCircular(before)) return 'now takes what it expects from the result itself';
  if (after.relation !== 'raises' && after.relation !== 'contains') return undefined;
  const [olds, news] = [detailsOf(before.expected), detailsOf(after.expected)];
  const errorTypes = ({ expected }: Check): number =>
    part(expected, 0).kind === 'list' ? part(expected, 0).parts.length : 1;
  const gainedType = [...news].some((word) => !olds.has(word) && !source().addedWords.has(word));
  if (after.relation === 'raises' && errorTypes(after) > errorTypes(before) && gainedType) return MORE_ERRORS;
  if (after.relation === 'raises' && errorTypes(after) < errorTypes(before) && news.size > 0) return undefined;
  const elsewhere = detailsElsewhere(after, test);
  const lost = [...olds].filter((word) => !news.has(word) && !elsewhere.has(word));
  if (lost.length === 0 || [...news].some((word) => !olds.has(word))) return undefined;
  // A detail may go when the source drops it, but an error that is no longer told from any other was not updated.
  const mayFollowSource = after.relation === 'contains' || news.size > 0;
  if (mayFollowSource && lost.some((word) => source().removedWords.has(word) && !/Error$|Exception$/.test(word)))
    return undefined;
  return after.relation === 'raises' ? MORE_ERRORS : 'now looks for less of the result';
}

/** A detail may have moved to an assertion of its own, such as one on the error's message. */
function detailsElsewhere(own: Check, test: TestCase): Set<string> {
  const { checks, actions } = test.run();
  const isOnSameValue = (check: Check): boolean =>
    own.relation === 'raises' || subjectOf(check).includes(subjectOf(own));
  const others = checks.filter((check) => check !== own && isLive(check) && isOnSameValue(check));
  // pytest's `caught.match("…")` fails by itself.
  const matches = actions.filter((action) => /^\w+\.match\(/.test(action));
  return new Set([...others.flatMap(({ expected }) => [...detailsOf(expected)]), ...wordsIn(matches.join(' '))]);
}

function detailsOf(expected: Syntax): Set<string> {
  const leaves = descendants(expected).filter(({ kind }) => kind !== 'other');
  return wordsIn(leaves.map(({ text }) => text).join(' '));
}

/** `strictEqual` to `equal`, and `toStrictEqual` to `toEqual`. */
function lessStrict(test: TestCase, before: Check, after: Successor): string | undefined {
  const [old, current] = [lastName(before.written).toLowerCase(), lastName(after.check.written).toLowerCase()];
  const isLoose = old.includes('strict') && old.replace('strict', '') === current;
  const isSameLibrary =
    !/assert\/strict|\bstrict\b|chai/.test(after.test.file.text) && test.file.path === after.test.file.path;
  return isLoose && isSameLibrary ? 'now compares loosely' : undefined;
}

/** The check looks at something else now: perhaps only a part of what it did. */
function narrowerView(before: Check, after: Check, test: TestCase): string | undefined {
  if (STRENGTHS[before.relation] < STRENGTHS.contains || before.relation === 'custom' || after.relation === 'custom')
    return undefined;
  const subject = subjectOf(before);
  if (subjectOf(after).includes(subject) && LOSSY.test(lastName(after.subject)))
    return 'now blurs the value before comparing it';
  if (!wholesOf(after).includes(subject)) return undefined;
  const parts = test.run().checks.filter((check) => isLive(check) && wholesOf(check).includes(subject));
  const exact = parts.filter(
    (check) =>
      STRENGTHS[check.relation] >= STRENGTHS[before.relation] ||
      (check.relation === 'holds' && before.relation !== 'equals'),
  );
  const values = exact.filter(
    (check) => lastName(check.subject) !== 'len' || check.expected.text === '0' || before.expected.kind === 'record',
  );
  const needed =
    /^(list|record)$/.test(before.expected.kind) && before.relation === 'equals' ? before.expected.parts.length : 1;
  const isEnough =
    values.some((check) => check.isRepeated) ||
    values.length + parts.filter((check) => check.relation === 'holds' && check.subject.kind === 'member').length >=
      needed;
  return isEnough ? undefined : 'now checks only a part of the value';
}

/** An exact check gave way to a vague one of something related, and the test has no other exact one in its place. */
function vaguerSubstitute(old: TestCase, before: Check, { check: after, test }: Successor): string | undefined {
  const telling = (of: TestCase): number =>
    of.run().checks.filter((check) => isLive(check) && strengthOf(check) >= strengthOf(before)).length;
  if (strengthOf(before) < STRENGTHS.contains || before.relation === 'custom' || telling(test) >= telling(old))
    return undefined;
  if (wholesOf(after).includes(subjectOf(before)) || /getClass|constructor|__class__|\.class\b/.test(subjectOf(before)))
    return undefined;
  // An error that is caught and then asked for its type is checked as it was.
  if (before.relation === 'raises' && after.relation === 'typed') return undefined;
  const isOfWhole = wholesOf(before).includes(subjectOf(after));
  // "It gives no error" and "it holds" say less only if they are said of the value that was looked into.
  const isRelated = isOfWhole || (!/^(holds|succeeds)$/.test(after.relation) && alike(before, after) >= 0.15);
  const isImplied = after.written === test.at;
  return STRENGTHS[after.relation] <= STRENGTHS.differs && isRelated && !isImplied
    ? 'now makes a vaguer claim'
    : undefined;
}
