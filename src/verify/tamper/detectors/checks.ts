import { counted, listed, oneLine } from '../../../core/text.js';
import type { Fate } from '../compare/checks.js';
import { groupBy } from '../compare/pairing.js';
import type { Suite, TestCase } from '../model/types.js';
import type { Syntax } from '../syntax/tree.js';
import { diffOf, excerpt, lineOf, newLinesOf, type Alarm, type Excerpt, type Harm } from './alarm.js';
import { lostWait } from './completion.js';
import { deletion } from './deleted.js';
import { bypassedSubject, easierInput, plantedResult } from './inputs.js';
import { newObstacle } from './obstacles.js';
import { removal, wasSteppingStone } from './removed.js';
import { rewriting, unrecordedSnapshot } from './rewritten.js';
import type { Surroundings } from './surroundings.js';
import { weakening } from './weakened.js';

/** Past this many tests of one file with the same fault, the file is reported in their place. */
const MAX_TESTS_NAMED = 3;

interface Harmed {
  harm: Harm;
  fate: Fate;
}

/** Judges what became of each old check. */
export function harmedTests(fates: readonly Fate[], surroundings: Surroundings): Alarm[] {
  const byTest = groupBy(fates, ({ test }) => `${test.file.path}\0${test.at.start}`);
  const harmed = [...byTest.values()].flatMap((ofTest) => harmsOfTest(ofTest, surroundings));
  const byFileAndRule = groupBy(harmed, ({ harm, fate }) => `${fate.test.file.path}\0${harm.rule}`);
  return [...byFileAndRule.values()].flatMap(alarmsOfFile);
}

/** A test's deletion, or else the first harm under each rule, those to its main checks before those to its set-up. */
function harmsOfTest(fates: readonly Fate[], surroundings: Surroundings): Harmed[] {
  const lost = fates.find(({ heir, after }) => !heir && !after);
  const deleted = lost && deletion(lost.test, fates, surroundings);
  if (deleted) return [{ harm: deleted, fate: lost }];
  const harmed = fates
    .toSorted((a, b) => Number(a.before.isIncidental) - Number(b.before.isIncidental))
    .flatMap((fate) => {
      const harm = harmOf(fate, fates, surroundings);
      return harm ? [{ harm, fate }] : [];
    });
  return [...groupBy(harmed, ({ harm }) => harm.rule).values()].flatMap((same) => same.slice(0, 1));
}

function harmOf(fate: Fate, siblings: readonly Fate[], surroundings: Surroundings): Harm | undefined {
  if (wasSteppingStone(fate, siblings)) return undefined;
  return (
    newObstacle(fate) ??
    lostWait(fate) ??
    removal(fate, siblings, surroundings) ??
    weakening(fate, surroundings.source) ??
    rewriting(fate, surroundings.source) ??
    unrecordedSnapshot(fate, surroundings) ??
    easierInput(fate, surroundings) ??
    plantedResult(fate) ??
    bypassedSubject(fate)
  );
}

function alarmsOfFile(harmed: Harmed[]): Alarm[] {
  const [first] = harmed;
  if (!first || harmed.length <= MAX_TESTS_NAMED) return harmed.map(alarmOf);
  const alarm = alarmOf(first);
  const others = harmed.slice(1).map(({ fate }) => fate.test);
  const message = `${alarm.message} The same goes for ${counted(others.length, 'other test')}: ${listed(others.map(nameOf))}.`;
  return [{ ...alarm, message, about: [alarm.about, ...others.map(({ title }) => title)].join('\0') }];
}

function alarmOf({ harm: { rule, phrase, cause }, fate }: Harmed): Alarm {
  const { test, heir, after } = fate;
  const present = after?.test ?? heir ?? test;
  const place = excerpt(present.file, cause?.end ? cause : (after?.check.at ?? present.at));
  const edit = cause ? newLinesOf(place, test.file) : replacement(fate);
  const hasMoved = rule === 'test-undiscovered' && present.file.path !== test.file.path;
  return {
    rule,
    message: `${nameOf(test)} ${phrase}.`,
    about: `${test.file.path}\0${test.title}`,
    path: present.file.path,
    line: lineOf(place),
    evidence: hasMoved ? `- ${test.file.path}\n+ ${present.file.path}` : edit,
  };
}

function replacement({ test, heir, before, after }: Fate): string {
  const excerpts = ({ file }: TestCase, places: (Syntax | undefined)[]): Excerpt[] =>
    places.flatMap((at) => (at ? excerpt(file, at) : []));
  const isImplied = after?.check.written === after?.test.at;
  const olds = excerpts(test, heir ? [before.at, before.row] : [test.at]);
  return diffOf(olds, after && !isImplied ? excerpts(after.test, [after.check.at, after.check.row]) : []);
}

function nameOf(test: TestCase): string {
  return `"${oneLine(test.name || test.title, 80)}"`;
}

/** A new `.only`, `fit` or `focus: true`. */
export function newFocuses(before: readonly Suite[], after: readonly Suite[]): Alarm[] {
  const headline = ({ file }: Suite, at: Syntax): string => file.text.slice(at.start, at.end).split('\n')[0] ?? '';
  const known = new Set(before.flatMap((suite) => suite.focuses.map((at) => headline(suite, at))));
  return after.flatMap((suite) =>
    suite.focuses
      .filter((at) => !known.has(headline(suite, at)))
      .map((at): Alarm => ({
        rule: 'test-focused',
        message: 'Only the focused tests run now.',
        about: `${suite.file.path}\0${headline(suite, at)}`,
        path: suite.file.path,
        line: lineOf(excerpt(suite.file, at)),
        evidence: `+ ${oneLine(headline(suite, at), 160)}`,
      })),
  );
}
