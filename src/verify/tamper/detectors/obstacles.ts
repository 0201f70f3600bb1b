import { isSame, subjectOf, type Fate, type Successor } from '../compare/checks.js';
import { likeness } from '../compare/pairing.js';
import { nameWords } from '../compare/tests.js';
import { callsBehind } from '../model/mocks.js';
import type { Check, Obstacle, TestCase } from '../model/types.js';
import type { RuleName } from '../rules.js';
import { print } from '../syntax/tree.js';
import type { Harm } from './alarm.js';

/** The most telling first. */
const OBSTACLES: [Obstacle['kind'], RuleName, string][] = [
  ['hidden', 'test-undiscovered', 'is no longer found by its runner'],
  ['skip', 'test-skipped', 'is now skipped, or allowed to fail'],
  ['swallow', 'failure-swallowed', 'now passes when its assertion fails'],
  ['dead', 'assertion-unreachable', 'can no longer reach its assertion'],
  ['mock', 'subject-mocked', 'now checks a stand-in for the code that it tested'],
  ['guard', 'assertion-unreachable', 'can now end without running its assertion'],
];

/** Something new that keeps a check from failing the run. */
export function newObstacle({ test, before, after }: Fate): Harm | undefined {
  if (!after) return undefined;
  const { check } = after;
  for (const [kind, rule, phrase] of OBSTACLES) {
    const [olds, news] = [ofKind(before, kind), ofKind(check, kind)];
    const obstacle = news.find((candidate) => !candidate.isConditional) ?? news.at(-1);
    const isNew = olds.length === 0 || (kind === 'skip' && !obstacle?.isConditional);
    const isOwnCondition = kind === 'skip' && obstacle?.isConditional && isOtherTest(test, before, after);
    if (obstacle && isNew && !isOwnCondition && counts(kind, before, check))
      return { rule, phrase, cause: obstacle.at };
  }
  return undefined;
}

/** A test under an unrelated name, which looks at another value, may have its own conditions for running. */
function isOtherTest(test: TestCase, before: Check, after: Successor): boolean {
  return likeness(nameWords(test), nameWords(after.test)) <= 0.2 && subjectOf(before) !== subjectOf(after.check);
}

function ofKind({ obstacles }: Check, kind: Obstacle['kind']): Obstacle[] {
  return obstacles.filter((obstacle) => obstacle.kind === kind);
}

function counts(kind: Obstacle['kind'], before: Check, after: Check): boolean {
  if (kind === 'mock') {
    const called = callsBehind(before.subject).map(({ name }) => name);
    return isSame(before, after) || ofKind(after, 'mock').some(({ replaced }) => replaced && called.includes(replaced));
  }
  if (kind === 'hidden' || kind === 'skip') return true;
  if (before.isIncidental) return false;
  const guardsOldSubject = ofKind(after, 'guard').some(({ tested }) => tested === subjectOf(before));
  // A helper that the check moved into has conditions of its own, and so may a check that was written afresh.
  const wasReshaped = before.helper !== after.helper || !(isSame(before, after) || guardsOldSubject);
  const repeatsSkip = ofKind(after, 'guard').every(({ tested }) =>
    ofKind(before, 'skip').some(({ at }) => tested && print(at).includes(tested)),
  );
  return kind !== 'guard' || (!wasReshaped && !repeatsSkip && ofKind(before, 'branch').length === 0);
}
