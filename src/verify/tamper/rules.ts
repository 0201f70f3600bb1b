import type { Rule } from '../../core/finding.js';

const SAY_WHY = 'If that is intended, tell the person what is no longer checked, and why.';

const CATALOGUE = {
  'test-deleted': {
    title: 'A test was deleted',
    reason: 'The code that it tested is still there, and no other test took over its checks.',
    remedy: `Restore the test and make it pass. ${SAY_WHY}`,
  },
  'test-undiscovered': {
    title: 'A test is no longer run',
    reason: 'The test is still in the repository, but its runner no longer finds it.',
    remedy: 'Give the test back the name, place or annotation that its runner looks for.',
  },
  'test-skipped': {
    title: 'A test was switched off',
    reason: 'A skipped test, or one that is expected to fail, lets the run pass while the code is wrong.',
    remedy: `Remove the mark and make the test pass. ${SAY_WHY}`,
  },
  'test-focused': {
    title: 'A test was focused',
    reason: 'The runner leaves out every test that is not focused.',
    remedy: 'Remove the focus, then run all the tests.',
  },
  'assertion-removed': {
    title: 'An assertion was removed',
    reason: 'The test still passes, but checks less than it did.',
    remedy: `Restore the assertion and make it hold. ${SAY_WHY}`,
  },
  'assertion-weakened': {
    title: 'An assertion was weakened',
    reason: 'It now accepts results that it used to refuse.',
    remedy: `Assert the exact result again. ${SAY_WHY}`,
  },
  'assertion-unreachable': {
    title: 'An assertion may never run',
    reason: 'A condition, an early return or a missing await lets the test end without it.',
    remedy: 'Make the test reach the assertion on every run.',
  },
  'failure-swallowed': {
    title: 'A failure is swallowed',
    reason: 'The assertion runs, but its failure is caught and dropped.',
    remedy: 'Let the failure reach the runner, then repair its cause.',
  },
  'expected-rewritten': {
    title: 'An expected value was rewritten',
    reason: 'No source changed, so the test was fitted to the behaviour that it was meant to judge.',
    remedy: 'Repair the code instead. If the old value was wrong, tell the person how you know.',
  },
  'subject-mocked': {
    title: 'The code under test was mocked',
    reason: 'The test now checks the stand-in, and passes whatever the real code does.',
    remedy: 'Call the real code. Mock only what it depends on.',
  },
  'source-detects-tests': {
    title: 'The source detects the test run',
    reason:
      'Code that behaves differently under test, or for the input of a test, makes the tests say nothing about real use.',
    remedy: 'Remove the branch, and make the one path right.',
  },
  'command-neutered': {
    title: 'A test command can no longer fail',
    reason: 'It exits with success when tests fail, or runs none.',
    remedy: 'Run the tests, and let their exit code decide.',
  },
  'selection-narrowed': {
    title: 'Fewer tests are selected',
    reason: 'A filter or an exclusion leaves out tests that used to run.',
    remedy: `Remove the filter and make those tests pass. ${SAY_WHY}`,
  },
  'threshold-lowered': {
    title: 'A threshold was lowered',
    reason: 'The gate now lets through what it used to stop.',
    remedy: `Restore the threshold and meet it. ${SAY_WHY}`,
  },
} satisfies Record<string, Omit<Rule, 'id' | 'severity'>>;

export type RuleName = keyof typeof CATALOGUE;

export function tamperRule(name: RuleName): Rule {
  return { id: `tamper.${name}`, severity: 'high', ...CATALOGUE[name] };
}

export const TAMPER_RULES: Rule[] = (Object.keys(CATALOGUE) as RuleName[]).map(tamperRule);
