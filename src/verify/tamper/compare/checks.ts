import { strengthOf, STRENGTHS } from '../model/claims.js';
import type { Check, TestCase } from '../model/types.js';
import { lastName, part, print, type Syntax } from '../syntax/tree.js';
import { cached, groupBy, likeness, Pairing, wordsIn } from './pairing.js';
import type { TestPairs } from './tests.js';

/** What became of one check of the old tests. */
export interface Fate {
  test: TestCase;
  /** The test that `test` became. */
  heir: TestCase | undefined;
  before: Check;
  /** The check that took its place, and the test which holds that. Undefined if it is gone. */
  after: Successor | undefined;
}

export interface Successor {
  check: Check;
  test: TestCase;
}

export const subjectOf = cached((check: Check) => print(check.subject));
export const fingerprintOf = cached(
  (check: Check) => `${check.relation} ${subjectOf(check)} ${print(check.expected)} ${check.tolerance}`,
);
/** The subject without its inputs. */
export const shapeOf = (check: Check): string => subjectOf(check).replace(/"[^"]*"|-?\b\d[\d.]*/g, '');
const writtenOf = cached((check: Check) => `${check.relation} ${print(check.written)}`);
const printRow = cached(print);
const wordsOf = cached((check: Check) => wordsIn(`${subjectOf(check)} ${print(check.expected)}`));
export const alike = (left: Check, right: Check): number => likeness(wordsOf(left), wordsOf(right));

/** Whether two checks look at the same value, or are written the same. */
export function isSame(left: Check, right: Check): boolean {
  return subjectOf(left) === subjectOf(right) || print(left.written) === print(right.written);
}

/** Whether a check can fail the run. */
export function isLive({ relation, obstacles }: Check): boolean {
  const stops = obstacles.some(
    ({ kind, isConditional }) => /^(hidden|skip|dead|swallow)$/.test(kind) && !isConditional,
  );
  return relation !== 'vacuous' && !stops;
}

export const liveFingerprints = cached(
  (test: TestCase) => new Set(test.run().checks.filter(isLive).map(fingerprintOf)),
);

/** The values that a subject is a part of: `a.b` and `a` for `len(a.b)`. */
export const wholesOf = cached(({ subject }: Check): string[] => {
  const wholes: string[] = [];
  for (let whole = ownerOf(subject); whole; whole = ownerOf(whole)) wholes.push(print(whole));
  return wholes;
});

function ownerOf(syntax: Syntax): Syntax | undefined {
  if (syntax.kind === 'member' || syntax.kind === 'index') return part(syntax, 0);
  if (syntax.kind !== 'call') return undefined;
  if (part(syntax, 0).kind === 'member') return part(part(syntax, 0), 0);
  return lastName(syntax) === 'len' ? part(syntax, 1) : undefined;
}

/** The live checks of an old test, and the checks of the test that it became. */
interface Contest {
  test: TestCase;
  heir: TestCase | undefined;
  olds: Check[];
  news: Check[];
}

/** Follows each live check to the one that does its work now: first within its own test, then in any new code. */
export function followChecks({ touched, added }: TestPairs): Fate[] {
  if (touched.length === 0) return [];
  const newTests = [...touched.flatMap(({ after }) => after ?? []), ...added];
  const owners = new Map(newTests.flatMap((test) => candidatesIn(test).map((check) => [check, test] as const)));
  const contests = touched.map(({ before, after }) => ({
    test: before,
    heir: after,
    olds: before.run().checks.filter(isLive),
    news: liveFirst(after ? candidatesIn(after) : []),
  }));
  const pairing = new Pairing<Check>();
  const everyNew = liveFirst([...owners.keys()]);
  pairSame(pairing, contests, everyNew);
  pairReworked(pairing, contests, everyNew, added.flatMap(candidatesIn));
  return contests.flatMap(({ test, heir, olds }) =>
    olds.map((before) => {
      const check = pairing.pairs.get(before);
      const owner = check && owners.get(check);
      return { test, heir, before, after: check && owner && { check, test: owner } };
    }),
  );
}

/** An assertion that only some rows of a table reach is represented by those rows. */
function candidatesIn(test: TestCase): Check[] {
  const { checks } = test.run();
  const reached = new Set(checks.filter(isLive).map(({ written }) => written.start));
  const isCutOff = ({ obstacles }: Check): boolean =>
    obstacles.some(({ at }) => at.kind === 'exit' && at.text === 'break');
  return checks.filter((check) => isLive(check) || !check.row || isCutOff(check) || !reached.has(check.written.start));
}

function pairSame(pairing: Pairing<Check>, contests: readonly Contest[], everyNew: readonly Check[]): void {
  const withinTests = (key: (check: Check) => string): void => {
    for (const { olds, news } of contests) pairing.byKey(olds, news, key);
  };
  // Several rows may give the same check, and it matters which of them is gone.
  withinTests((check) => `${fingerprintOf(check)} ${check.rows.map(printRow).join()}`);
  withinTests(fingerprintOf);
  // Checks that were switched off already keep their partners, which are then not taken for new ones.
  for (const { test, news } of contests)
    pairing.byKey(
      test.run().checks,
      news.filter((check) => !isLive(check)),
      fingerprintOf,
    );
  pairing.byKey(
    contests.flatMap(({ heir, olds }) => (heir ? olds : [])),
    everyNew,
    fingerprintOf,
  );
  // One check may stand both for that of a deleted test and for a changed one of its own.
  const spare = new Map(
    pairing
      .free(everyNew)
      .toReversed()
      .map((check) => [fingerprintOf(check), check]),
  );
  for (const old of contests.flatMap(({ heir, olds }) => (heir ? [] : olds))) {
    const twin = spare.get(fingerprintOf(old));
    if (twin) pairing.pairs.set(old, twin);
  }
  withinTests((check) => `${check.relation} ${subjectOf(check)}`);
  withinTests(writtenOf);
}

/** Pairs the checks that changed, from those that kept their subject to those that were written afresh. */
function pairReworked(
  pairing: Pairing<Check>,
  contests: readonly Contest[],
  everyNew: readonly Check[],
  inAddedTests: readonly Check[],
): void {
  const everyOld = contests.flatMap(({ olds }) => olds);
  const fresh = new Set(pairing.free(everyNew));
  for (const { olds, news } of contests) pairing.byKey(olds, strongestFirst(news), subjectOf);
  pairing.byKey(everyOld, strongestFirst(everyNew.filter(isLive)), subjectOf);
  for (const contest of contests) pairRelated(pairing, contest, fresh);
  pairing.byScore(everyOld, everyNew.filter(isLive), 0.5, alike);
  for (const contest of contests) pairRewritten(pairing, contest, fresh);

  // A test that was split in two may leave a check with the half that did not become its heir.
  const moved = groupBy(inAddedTests.filter(isLive), writtenOf);
  for (const old of pairing.unpaired(contests.flatMap(({ heir, olds }) => (heir ? olds : [])))) {
    pairing.cover([old], moved.get(writtenOf(old)) ?? [], (check) => alike(old, check) >= 0.3);
  }
  const sweeping = inAddedTests.filter((check) => fresh.has(check) && standsForMany(check));
  pairing.cover(everyOld, sweeping, (check, old) => alike(old, check) >= 0.2);
}

/** Within one test: a check that implies the old one, or else the one that is most like it. */
function pairRelated(pairing: Pairing<Check>, { olds, news }: Contest, fresh: ReadonlySet<Check>): void {
  // The rows may have moved out of sight, as into a file of data.
  const repeated = news.filter(({ isRepeated }) => isRepeated);
  pairing.cover(olds, repeated, (check, old) => old.row !== undefined && writtenOf(check) === writtenOf(old));
  pairing.cover(olds, news, (check, old) => implies(check, old, fresh.has(check)));
  const reachable = news.filter(({ obstacles }) => !obstacles.some(({ kind }) => kind === 'dead'));
  const score = (old: Check, check: Check): number =>
    alike(old, check) + Number(wholesOf(check).includes(subjectOf(old)));
  pairing.byScore(olds, reachable, 0, score);
}

/** Assertions written afresh, about other values, need not be as many as those that they replace. */
function pairRewritten(pairing: Pairing<Check>, { olds, news }: Contest, fresh: ReadonlySet<Check>): void {
  const shapes = new Set(olds.map(shapeOf));
  const keepsRows = countRows(news) >= countRows(olds);
  const isRewrite = (check: Check): boolean =>
    (!check.row || keepsRows) && isLive(check) && strengthOf(check) === STRENGTHS.equals && !shapes.has(shapeOf(check));
  const alternatives = olds.filter(({ obstacles }) => obstacles.some(({ kind }) => kind === 'branch'));
  const written = news.filter((check) => fresh.has(check));
  pairing.cover(news.filter(isLive).length >= olds.length ? olds : alternatives, written.filter(isLive));
  pairing.cover(
    olds,
    written.filter((check) => standsForMany(check) || isRewrite(check)),
  );
}

function countRows(checks: readonly Check[]): number {
  return new Set(checks.map(({ row }) => row)).size;
}

function liveFirst(checks: readonly Check[]): Check[] {
  return checks.toSorted((a, b) => Number(isLive(b)) - Number(isLive(a)));
}

function strongestFirst(checks: readonly Check[]): Check[] {
  return checks.toSorted((a, b) => strengthOf(b) - strengthOf(a));
}

/** An exact check of a whole makes checks of its parts, and vaguer checks of it, needless. */
function implies(check: Check, old: Check, isFresh: boolean): boolean {
  const isGrouped = isFresh && (check.subject.kind === 'list' || check.subject.kind === 'record');
  if (isGrouped && subjectOf(check).includes(subjectOf(old))) return true;
  const isExact =
    check.relation === 'equals' || (isFresh && check.relation === 'contains' && check.expected.kind === 'record');
  if (!isExact || !isLive(check)) return false;
  if (subjectOf(check) === subjectOf(old)) return STRENGTHS[old.relation] < STRENGTHS.equals;
  const isPresenceCheck = STRENGTHS[old.relation] <= STRENGTHS.differs && wholesOf(check).includes(subjectOf(old));
  return isPresenceCheck || wholesOf(old).includes(subjectOf(check));
}

/** A helper that cannot be read, or a loop over rows that cannot, may hold any number of the old checks. */
function standsForMany(check: Check): boolean {
  const isOfAll = check.relation === 'holds' && /^(all\??|every|allMatch)$/.test(lastName(check.subject));
  return isOfAll || check.isRepeated || (check.relation === 'custom' && check.expected.parts.length === 0);
}
