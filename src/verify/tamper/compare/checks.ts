import { STRENGTHS } from '../model/claims.js';
import type { Check, TestCase } from '../model/types.js';
import { lastName, part, print, type Syntax } from '../syntax/tree.js';
import { cached, likeness, Pairing, wordsIn } from './pairing.js';
import type { TestPairs } from './tests.js';

/** What became of one check of the old tests. */
export interface Fate {
  test: TestCase;
  /** The test that `test` became. */
  heir: TestCase | undefined;
  before: Check;
  /** The check that took its place, and the test which holds that. Undefined if it is gone. */
  after: { check: Check; test: TestCase } | undefined;
}

export const subjectOf = cached((check: Check) => print(check.subject));
export const fingerprintOf = cached(
  (check: Check) => `${check.relation} ${subjectOf(check)} ${print(check.expected)} ${check.tolerance}`,
);
const writtenOf = cached((check: Check) => `${check.relation} ${print(check.written)}`);
const wordsOf = cached((check: Check) => wordsIn(`${subjectOf(check)} ${print(check.expected)}`));
export const alike = (left: Check, right: Check): number => likeness(wordsOf(left), wordsOf(right));

/** Whether a check can fail the run. */
export function isLive({ relation, obstacles }: Check): boolean {
  const stops = obstacles.some(
    ({ kind, isConditional }) => /^(hidden|skip|dead|swallow)$/.test(kind) && !isConditional,
  );
  return relation !== 'vacuous' && !stops;
}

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

/** Follows each live check to the one that does its work now: first within its own test, then in any new code. */
export function followChecks({ touched, added }: TestPairs): Fate[] {
  const newTests = [...touched.flatMap(({ after }) => after ?? []), ...added];
  const owners = new Map(newTests.flatMap((test) => test.run().checks.map((check) => [check, test] as const)));
  const tests = touched.map(({ before, after }) => ({
    before,
    after,
    olds: before.run().checks,
    news: liveFirst(after?.run().checks ?? []),
  }));
  const pairing = new Pairing<Check>();
  const withinTests = (key: (check: Check) => string): void => {
    for (const { olds, news } of tests) pairing.byKey(liveFirst(olds), news, key);
  };
  const everyOld = tests.flatMap(({ olds }) => olds.filter(isLive));
  const everyNew = liveFirst([...owners.keys()]);

  withinTests(fingerprintOf);
  pairing.byKey(everyOld, everyNew, fingerprintOf);
  withinTests((check) => `${check.relation} ${subjectOf(check)}`);
  withinTests(writtenOf);
  const fresh = new Set(pairing.free(everyNew));
  for (const { olds, news } of tests) pairing.byKey(olds, strongestFirst(news), subjectOf);
  pairing.byKey(everyOld, strongestFirst(everyNew), subjectOf);
  const freshInAdded = added.flatMap((test) => test.run().checks).filter((check) => fresh.has(check));
  for (const { olds, news } of tests) {
    for (const old of pairing.unpaired(olds.filter(isLive))) {
      const cover = news.find((check) => implies(check, old, fresh.has(check)));
      if (cover) pairing.pair(old, cover);
    }
    pairing.byScore(
      olds.filter(isLive),
      news,
      0,
      (old, check) => alike(old, check) + (wholesOf(check).includes(subjectOf(old)) ? 1 : 0),
    );
  }
  pairing.byScore(everyOld, everyNew, 0.5, alike);
  for (const { olds, news } of tests) {
    const sweeping = [...news, ...freshInAdded].filter((check) => fresh.has(check) && standsForMany(check));
    for (const old of pairing.unpaired(olds.filter(isLive))) {
      const cover = sweeping.find((check) => news.includes(check) || alike(old, check) >= 0.2);
      if (cover) pairing.pair(old, cover);
    }
  }

  return tests.flatMap(({ before: test, after: heir, olds }) =>
    olds.filter(isLive).map((before) => {
      const check = pairing.pairs.get(before);
      const owner = check && owners.get(check);
      return { test, heir, before, after: check && owner && { check, test: owner } };
    }),
  );
}

function liveFirst(checks: readonly Check[]): Check[] {
  return checks.toSorted((a, b) => Number(isLive(b)) - Number(isLive(a)));
}

function strongestFirst(checks: readonly Check[]): Check[] {
  return checks.toSorted((a, b) => STRENGTHS[b.relation] - STRENGTHS[a.relation]);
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
  return check.isRepeated || (check.relation === 'custom' && check.expected.parts.length === 0);
}
