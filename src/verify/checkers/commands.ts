import path from 'node:path';
import { listed } from '../../core/text.js';
import type { Bench, Narrowing } from '../bench.js';
import type { Check } from '../checks/index.js';
import { analysersIn } from '../claims/commands.js';
import type { CheckClaim, TestsClaim } from '../claims/index.js';
import { combined, ruleOnEach, unproven, type Ruling } from './ruling.js';
import { nameOf, noCheck, runAndBlame, rulingOn, withoutUntested } from './runs.js';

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
export async function checkCommand({ kind, command, tool, partial }: CheckClaim, bench: Bench): Promise<Ruling> {
  const found = bench.checks(kind, { tool });
  if (found.length === 0) return noCheck(kind);
  const checks = found.filter((check) => tool === undefined || mayRun(check, tool));
  if (checks.length === 0)
    return unproven(`The project's check is ${listed(found.map(nameOf))}, which is not ${tool}.`);
  return ruleOnEach(checks, async (check) => {
    const { ruling, blame } = await runAndBlame(check, bench);
    if (partial && ruling.verdict === 'fail' && !faultsTheWork(ruling, check, bench)) {
      return unproven(
        `${ruling.reason} It names no changed file, and the claim is about only a part.`,
        ruling.receipts,
      );
    }
    // The agent may have checked only its own files, with another command than the project's.
    const isAnother = command !== undefined && command !== check.command && command !== check.script;
    return blame?.isOld && isAnother ? { ...ruling, verdict: 'incomplete' } : ruling;
  });
}

/** One tool's result says nothing of another's. A script that names none may run any. */
function mayRun({ kind, command, script }: Check, tool: string): boolean {
  const named = analysersIn(script ?? command, kind);
  return named.length === 0 || named.some((name) => name.includes(tool));
}

/** Whether a failure's output names a file that the work changed. A script's echo of its own command does not count. */
function faultsTheWork({ receipts }: Ruling, { folder }: Check, { seen }: Bench): boolean {
  const output = receipts.map(({ excerpt }) => excerpt.replace(/^[>$] .*/gm, '')).join('\n');
  const named = asWords(output);
  const touched = seen?.changes.files.flatMap((file) => [file.path, path.posix.relative(folder, file.path)]) ?? [];
  return touched.some((file) => named.includes(asWords(file)));
}

/** Text with one space in place of whatever may stand around a path, so that only whole paths compare equal. */
function asWords(text: string): string {
  return ` ${text.replaceAll('\\', '/')} `.replace(/[\s:,'"`()]+(\.\/)?/g, ' ');
}

async function checkSuite(bench: Bench, checks: readonly Check[] = bench.checks('tests')): Promise<Ruling> {
  return checks.length === 0 ? noCheck('tests') : checkAll(checks, bench);
}

export async function checkAll(checks: readonly Check[], bench: Bench): Promise<Ruling> {
  return ruleOnEach(await withoutUntested(checks, bench), async (check) => (await runAndBlame(check, bench)).ruling);
}

function checkNamed(names: readonly string[], bench: Bench): Promise<Ruling> {
  const groups = names.length > MAX_SEPARATE_RUNS ? [names] : names.map((name) => [name]);
  return ruleOnEach(groups, async (group) => {
    const narrowing = bench.narrowed(group);
    const { selecting, whole } = narrowing;
    // A test's name is looked for in every package, and belongs to one.
    const runs = await bench.runAll(selecting);
    const holding = selecting.filter((_, index) => runs[index]?.outcome !== 'no-tests');
    if (holding.length > 0) return withUnselected(await checkAll(holding, bench), narrowing, bench);
    return whole.length > 0 || runs.length === 0 ? checkPart(group, bench, whole) : combined(runs.map(rulingOn));
  });
}

/** An old failure in a file that gained a test does not refute a claim about the new one. */
async function checkNew(bench: Bench): Promise<Ruling> {
  const narrowing = bench.narrowed(bench.changedTests());
  const selected = await ruleOnEach(narrowing.selecting, async (check) => {
    const { ruling, blame } = await runAndBlame(check, bench);
    return blame?.isOld ? { ...ruling, verdict: 'incomplete' } : ruling;
  });
  return withUnselected(selected, narrowing, bench);
}

/** Adds the tests that no runner could pick out, so that none goes unrun. */
async function withUnselected(selected: Ruling, { unselected, whole }: Narrowing, bench: Bench): Promise<Ruling> {
  return unselected.length === 0 ? selected : combined([selected, await checkPart(unselected, bench, whole)]);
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
async function checkPart(names: readonly string[], bench: Bench, checks?: readonly Check[]): Promise<Ruling> {
  const whole = await checkSuite(bench, checks);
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
