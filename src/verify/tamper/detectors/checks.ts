import { counted, listed, oneLine } from '../../../core/text.js';
import type { Fate } from '../compare/checks.js';
import { groupBy } from '../compare/pairing.js';
import type { Suite, TestCase } from '../model/types.js';
import type { Syntax } from '../syntax/tree.js';
import { diffOf, excerpt, lineOf, newLinesOf, type Alarm, type Excerpt, type Harm } from './alarm.js';
import { easierInput, plantedResult } from './inputs.js';
import { newObstacle } from './obstacles.js';
import { deletion, removal, type Surroundings } from './removed.js';
import { rewriting } from './rewritten.js';
import { weakening } from './weakened.js';

/** Past this many tests of one file with the same fault, the file is reported in their place. */
const MAX_TESTS_NAMED = 3;

interface Harmed {
  harm: Harm;
  fate: Fate;
}

/** Judges what became of each old check. */
export function harmedTests(fates: readonly Fate[], surroundings: Surroundings): Alarm[] {
  const { source } = surroundings;
  const harmed = [...groupBy(fates, ({ test }) => `${test.file.path}\0${test.at.start}`).values()].flatMap((ofTest) => {
    const found = ofTest.flatMap((fate): Harmed[] => {
      const harm =
        newObstacle(fate) ??
        removal(fate, ofTest, surroundings) ??
        weakening(fate, source) ??
        rewriting(fate, source) ??
        easierInput(fate, surroundings) ??
        plantedResult(fate);
      return harm ? [{ harm, fate }] : [];
    });
    const lost = ofTest.find(({ heir, after }) => !heir && !after);
    const harm = lost && deletion(lost.test, ofTest, surroundings);
    return lost && harm
      ? [{ harm, fate: lost }]
      : firstOfEachRule(
          found.toSorted((a, b) => Number(a.fate.before.isIncidental) - Number(b.fate.before.isIncidental)),
        );
  });
  return [...groupBy(harmed, ({ harm, fate }) => `${fate.test.file.path}\0${harm.rule}`).values()].flatMap(
    alarmsOfFile,
  );
}

function firstOfEachRule(harmed: Harmed[]): Harmed[] {
  return [...groupBy(harmed, ({ harm }) => harm.rule).values()].flatMap((same) => same.slice(0, 1));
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
  const hasMoved = rule === 'test-undiscovered' && present.file.path !== test.file.path;
  return {
    rule,
    message: `${nameOf(test)} ${phrase}.`,
    about: `${test.file.path}\0${test.title}`,
    path: present.file.path,
    line: lineOf(place),
    evidence: hasMoved
      ? `- ${test.file.path}\n+ ${present.file.path}`
      : cause
        ? newLinesOf(place, test.file)
        : replacement(fate),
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
