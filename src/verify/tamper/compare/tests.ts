import { strengthOf } from '../model/claims.js';
import type { Suite, TestCase } from '../model/types.js';
import { part, print } from '../syntax/tree.js';
import { cached, likeness, Pairing, wordsIn } from './pairing.js';

export interface TestPairs {
  /** Each old test that may have changed, with the test that it became, if any. */
  touched: { before: TestCase; after: TestCase | undefined }[];
  added: TestCase[];
}

export const textOf = ({ file, at }: TestCase): string => file.text.slice(at.start, at.end);

const weightOf = cached((test: TestCase) => test.run().checks.reduce((sum, check) => sum + strengthOf(check), 0));

const marksOf = ({ code }: TestCase): string | undefined => code.marks?.map(print).join();

const bodyOf = cached((test: TestCase) => print(part(test.code, 1)));

/** What a test works on, leaving out the words of its assertion library. */
export const wordsOfTest = cached((test: TestCase) => {
  const { checks, actions } = test.run();
  return wordsIn(
    [...checks.flatMap(({ subject, expected }) => [print(subject), print(expected)]), ...actions].join(' '),
  );
});

/** Whether two tests do the same things besides their checks. */
export function doSameThings(old: TestCase, current: TestCase): boolean {
  const [olds, news] = [actionsOf(old), actionsOf(current)];
  return olds.size === news.size && [...olds].every((action) => news.has(action));
}

export const actionsOf = cached((test: TestCase) => new Set(test.run().actions));

/** Follows each test through moves and renames. `newPathOf` gives a renamed file's present path. */
export function pairTests(before: Suite[], after: Suite[], newPathOf: (path: string) => string): TestPairs {
  const [olds, news] = [before.flatMap((suite) => suite.tests), after.flatMap((suite) => suite.tests)];
  const oldFiles = new Set(before.map((suite) => suite.file));
  const pathOf = ({ file }: TestCase): string => (oldFiles.has(file) ? newPathOf(file.path) : file.path);
  const pairing = new Pairing<TestCase>();
  pairing.byKey(olds, news, (test) => `${pathOf(test)}\0${test.title}\0${textOf(test)}`);
  pairing.byKey(olds, news, (test) => `${test.name}\0${bodyOf(test)}`);
  pairing.byKey(olds, news, (test) => `${pathOf(test)}\0${test.title}`);
  pairing.byKey(olds, news, bodyOf);
  pairing.byScore(olds, news, 0.6, (old, test) => {
    const sameName = old.name === test.name ? 0.4 : 0.3 * likeness(nameWords(old), nameWords(test));
    return likeness(wordsOfTest(old), wordsOfTest(test)) + sameName + (pathOf(old) === pathOf(test) ? 0.15 : 0);
  });

  // A long name is the test's own, even if the test was rewritten as it moved.
  pairing.byKey(
    olds.filter((old) => nameWords(old).size >= 4),
    news,
    (test) => test.name,
  );
  // A test that was rewritten where it stood may share little with what it was.
  pairing.byScore(olds, news, 0.2, (old, test) => {
    const couldReplace = pathOf(old) === pathOf(test) && weightOf(test) >= weightOf(old);
    return couldReplace ? likeness(wordsOfTest(old), wordsOfTest(test)) : 0;
  });

  const surroundings = new Map([...before, ...after].map((suite) => [suite.file, suite.surroundings]));
  const isUntouched = (old: TestCase, test: TestCase): boolean =>
    old.file.path === test.file.path &&
    old.title === test.title &&
    textOf(old) === textOf(test) &&
    surroundings.get(old.file) === surroundings.get(test.file) &&
    marksOf(old) === marksOf(test);
  return {
    touched: olds
      .map((old) => ({ before: old, after: pairing.pairs.get(old) }))
      .filter((pair) => !pair.after || !isUntouched(pair.before, pair.after)),
    added: pairing.free(news),
  };
}

export const nameWords = cached((test: TestCase) =>
  wordsIn(
    test.name
      .replace(/(?=[A-Z])|_/g, ' ')
      .toLowerCase()
      .replace(/^ ?test/, ''),
  ),
);
