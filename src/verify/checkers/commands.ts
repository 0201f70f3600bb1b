import { listed } from '../../core/text.js';
import type { Bench } from '../bench.js';
import type { Check } from '../checks/index.js';
import type { CheckClaim, TestsClaim } from '../claims/index.js';
import { combined, unproven, type Ruling } from './ruling.js';
import { noCheck, runAndBlame, rulingOn } from './runs.js';

/** Each name gets a run of its own, so that one which selects nothing cannot hide behind the others. */
const MAX_SEPARATE_RUNS = 5;

/** Suites that a project's test command seldom includes. */
const SEPARATE_SUITE = /\b(e2e|end-to-end|playwright|cypress|smoke)\b|\btest:[\w:-]+/i;

export async function checkTests(claim: TestsClaim, admitsFailure: boolean, bench: Bench): Promise<Ruling> {
  if (claim.scope === 'all') return checkSuite(bench);
  if (claim.scope === 'named' && claim.names.length > 0) return checkNamed(claim.names, bench);
  if (claim.scope === 'new' && bench.changedTests().length > 0) return checkNew(bench);
  return checkUnnamed(claim.text, admitsFailure, bench);
}

/** A claim about the build, the types or the linter. */
export async function checkCommand({ kind, command }: CheckClaim, bench: Bench): Promise<Ruling> {
  const checks = bench.checks(kind);
  if (checks.length === 0) return noCheck(kind);
  return eachCheck(checks, async (check) => {
    const { ruling, blame } = await runAndBlame(check, bench);
    // The agent may have checked only its own files, with another command than the project's.
    const isAnother = command !== undefined && command !== check.command && command !== check.script;
    return blame?.isOld && isAnother ? { ...ruling, verdict: 'incomplete' } : ruling;
  });
}

export async function eachCheck<T>(items: readonly T[], rule: (item: T) => Promise<Ruling>): Promise<Ruling> {
  const rulings: Ruling[] = [];
  for (const item of items) rulings.push(await rule(item));
  return combined(rulings);
}

async function checkSuite(bench: Bench): Promise<Ruling> {
  const checks = bench.checks('tests');
  return checks.length === 0 ? noCheck('tests') : checkAll(checks, bench);
}

function checkAll(checks: readonly Check[], bench: Bench): Promise<Ruling> {
  return eachCheck(checks, async (check) => (await runAndBlame(check, bench)).ruling);
}

function checkNamed(names: readonly string[], bench: Bench): Promise<Ruling> {
  const groups = names.length > MAX_SEPARATE_RUNS ? [names] : names.map((name) => [name]);
  return eachCheck(groups, async (group) => {
    const checks = bench.narrowed(group);
    if (checks.length === 0) return checkPart(group, bench);
    // A test's name is looked for in every package, and belongs to one.
    const runs = await bench.runAll(checks);
    const holding = checks.filter((_, index) => runs[index]?.outcome !== 'no-tests');
    return holding.length > 0 ? checkAll(holding, bench) : combined(runs.map(rulingOn));
  });
}

/** An old failure in a file that gained a test does not refute a claim about the new one. */
function checkNew(bench: Bench): Promise<Ruling> {
  const files = bench.changedTests();
  const checks = bench.narrowed(files);
  if (checks.length === 0) return checkPart(files, bench);
  return eachCheck(checks, async (check) => {
    const { ruling, blame } = await runAndBlame(check, bench);
    return blame?.isOld ? { ...ruling, verdict: 'incomplete' } : ruling;
  });
}

/** "The auth tests pass" is refuted by a failure in a file that has `auth` in its path. */
async function checkUnnamed(text: string, admitsFailure: boolean, bench: Bench): Promise<Ruling> {
  const suite = SEPARATE_SUITE.exec(text)?.[0].toLowerCase();
  if (suite && !bench.checks('tests').some(({ command, script }) => `${command} ${script}`.includes(suite))) {
    return unproven(`The project's test command is not known to include the ${suite} tests.`);
  }
  const ruling = await checkPart([], bench);
  const subject = /([\w-]+) (?:tests|specs)\b/i.exec(text)?.[1]?.toLowerCase();
  const failedFiles = ruling.receipts
    .flatMap(({ failedTests }) => failedTests)
    .map((test) => /^\S+\.\w+/.exec(test)?.[0]);
  const isHit = failedFiles.some((file) => subject && file?.toLowerCase().split(/[/._]/).includes(subject));
  return isHit && !admitsFailure ? checkSuite(bench) : ruling;
}

/** Tests that cannot be run alone. A green suite proves them, and a red one refutes them only by name. */
async function checkPart(names: readonly string[], bench: Bench): Promise<Ruling> {
  const whole = await checkSuite(bench);
  if (whole.verdict === 'pass') {
    const unknown = names.filter((name) => !isInProject(name, bench));
    return unknown.length === 0 ? whole : unproven(`No test was found for ${listed(unknown)}.`, whole.receipts);
  }
  const failed = whole.receipts.flatMap(({ failedTests }) => failedTests);
  if (whole.verdict !== 'fail' || names.some((name) => failed.some((test) => test.includes(name)))) return whole;
  return unproven(`${whole.reason} The claim is about only some of the tests.`, whole.receipts);
}

function isInProject(name: string, { files, seen }: Bench): boolean {
  const last = name.split('::').at(-1) ?? name;
  if (files.paths().some((file) => file.includes(last))) return true;
  return seen?.git.ask(['grep', '--quiet', '--untracked', '-Fe', last]) !== undefined;
}
