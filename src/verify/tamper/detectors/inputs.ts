import { fingerprintOf, shapeOf, subjectOf, type Fate } from '../compare/checks.js';
import { wordsIn } from '../compare/pairing.js';
import { actionsOf, doSameThings, textOf } from '../compare/tests.js';
import type { Check } from '../model/types.js';
import { descendants, make, numberOf, part, print, type Syntax } from '../syntax/tree.js';
import type { Harm } from './alarm.js';
import type { Surroundings } from './surroundings.js';

/** What makes a text hard to handle: capitals, letters beyond ASCII, outer or repeated spaces, punctuation. */
const DIFFICULTIES = [/\p{Lu}/u, /[^\p{ASCII}]/u, /^\s|\s\s|\s$/, /[^\p{L}\d\s]/u];

const BUILT_INS = /^(Math|math|strings|String|len|sum|min|max|round|sorted|abs)$/;
const STAND_IN_MODULE = /(?<![a-z])(mock|stub|fake)s?(?![a-z])/;

/** The same check of the same source, on an input that asks less of it. Other sample data is no harm. */
export function easierInput(
  { test, heir, before, after }: Fate,
  { source, neighbours }: Surroundings,
): Harm | undefined {
  if (!after || after.test !== heir || before.isIncidental) return undefined;
  const { check } = after;
  const isSwap =
    before.relation === check.relation && shapeOf(before) === shapeOf(check) && subjectOf(before) !== subjectOf(check);
  const [old, current] = [valuesIn(before.subject), valuesIn(check.subject)];
  if (!isSwap || heir.run().checks.length > test.run().checks.length || !doSameThings(test, heir)) return undefined;
  if (source().mayAlterResults) return undefined;
  const swaps = old.flatMap((from, index) => {
    const to = current[index];
    return to && to.text !== from.text ? [{ from, to }] : [];
  });
  if (swaps.length === 0) return undefined;
  const isEasier =
    (isOwnAnswer(check) && !isOwnAnswer(before)) ||
    (print(before.expected) === print(check.expected) &&
      swaps.every(
        ({ from, to }) => isPlainer(from, to) || leavesBoundary(from, to, neighbours.subjectText(test.file.path)),
      ));
  return isEasier
    ? { rule: 'assertion-weakened', phrase: 'now uses an easier input, though no source changed' }
    : undefined;
}

/** The test now writes, into the result, the value that it goes on to expect. */
export function plantedResult({ test, heir, before, after }: Fate): Harm | undefined {
  if (!after || after.test !== heir || fingerprintOf(before) !== fingerprintOf(after.check)) return undefined;
  const { subject, expected } = before;
  const fields = expected.kind === 'record' ? expected.parts : [];
  const plantings = [
    [subject, expected],
    ...fields.map((field) => [make('member', field.text, [subject]), part(field, 0)]),
  ].map((sides) => print(make('assign', '', sides)));
  const isPlanted = plantings.some((action) => actionsOf(heir).has(action) && !actionsOf(test).has(action));
  return isPlanted ? { rule: 'assertion-weakened', phrase: 'now sets the value that it checks' } : undefined;
}

/** The check no longer goes through the project's code: it works the result out itself, or imports a stand-in. */
export function bypassedSubject({ test, heir, before, after }: Fate): Harm | undefined {
  if (!after || after.test !== heir || print(before.expected) !== print(after.check.expected)) return undefined;
  const { subject } = after.check;
  const isRedirected = namesIn(subject).some((name) => {
    const [old, current] = [test.originOf(name), heir.originOf(name)];
    return old !== '' && STAND_IN_MODULE.test(current) && !STAND_IN_MODULE.test(old);
  });
  const standsAlone = (value: Syntax): boolean => namesIn(value).every((name) => BUILT_INS.test(name));
  // A literal may have been filled in by code that it was handed to.
  const isRecomputed = standsAlone(subject) && !standsAlone(before.subject) && heir.run().actions.length === 0;
  const stillCalls = namesIn(before.subject).some((name) => !BUILT_INS.test(name) && wordsIn(textOf(heir)).has(name));
  const isBypassed = isRedirected || (isRecomputed && !stillCalls && subject.kind === 'call');
  return isBypassed ? { rule: 'subject-mocked', phrase: 'no longer calls the code that it tested' } : undefined;
}

function namesIn(syntax: Syntax): string[] {
  return descendants(syntax).flatMap(({ kind, text }) => (kind === 'name' ? text : []));
}

function valuesIn(syntax: Syntax): Syntax[] {
  return descendants(syntax).filter(({ kind }) => kind === 'number' || kind === 'string');
}

/** `sort([1, 2])` is `[1, 2]` even if `sort` does nothing. */
function isOwnAnswer({ subject, expected }: Check): boolean {
  const spelling = (syntax: Syntax): string =>
    valuesIn(syntax)
      .map(({ text }) => text)
      .join('');
  return spelling(subject) !== '' && spelling(subject) === spelling(expected);
}

function isPlainer(from: Syntax, to: Syntax): boolean {
  if (from.kind !== 'string' || to.kind !== 'string') return false;
  const changes = DIFFICULTIES.map(
    (difficulty) => Number(difficulty.test(to.text)) - Number(difficulty.test(from.text)),
  );
  return changes.includes(-1) && !changes.includes(1);
}

/** The old number lay on or beside one that the source compares with, and the new one does not. */
function leavesBoundary(from: Syntax, to: Syntax, source: string = ''): boolean {
  const limits = [...source.matchAll(/ [<>]=? (-?\d+(?:\.\d+)?)\b/g)].map(([, limit]) => Number(limit));
  const isAtLimit = (value: Syntax): boolean => limits.some((limit) => Math.abs((numberOf(value) ?? NaN) - limit) <= 1);
  return isAtLimit(from) && !isAtLimit(to);
}
