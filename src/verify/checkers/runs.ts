import { counted, listed } from '../../core/text.js';
import type { Bench } from '../bench.js';
import { isUnder, settingOf, type Check, type CheckKind, type Receipt } from '../checks/index.js';
import { OUTSIDE_SANDBOX, type Run } from '../runner.js';
import { roleOf } from '../tamper/paths.js';
import { editorOf, mixedTree, type Work } from '../work.js';
import { proven, refuted, unproven, type Ruling } from './ruling.js';

/** A failure, beside the same check without the agent's work. Neither flag is set where the two cannot be compared. */
export interface Blame {
  /** The work broke something. */
  isNew: boolean;
  /** Everything that fails now failed before. */
  isOld: boolean;
  /** The failing tests that the baseline already had. */
  inherited: string[];
  /** The baseline's failing tests that no longer fail. */
  repaired: string[];
}

/** What a run shows about the claim that its check passes. */
export function rulingOn(run: Run): Ruling {
  if (run.outcome === 'not-run') return { ...unproven(run.reason), ...(run.obstacle && { obstacle: run.obstacle }) };
  const name = nameOf(run);
  switch (run.outcome) {
    case 'passed':
      return proven(`${name} passed${countsOf(run)}.`, [run]);
    case 'failed':
      return refuted(`${name} failed${countsOf(run) || ` with exit code ${run.exitCode}`}.`, [run]);
    case 'no-tests':
      return unproven(`${name} ran no tests.`, [run]);
    case 'missing-tool':
      return unproven(`${name} needs a tool that is not installed.`, [run]);
    case 'timed-out':
      return unproven(`${name} was stopped before it finished.`, [run]);
  }
}

/** Runs a check. A failure is compared with the baseline, and the ruling says which part of it is old. */
export async function runAndBlame(check: Check, bench: Bench): Promise<{ ruling: Ruling; blame?: Blame }> {
  const run = await bench.run(check);
  const ruling = rulingOn(run);
  if (run.outcome !== 'failed') return { ruling };
  const blame = await blameFor(run, check, bench);
  if (run.cause === 'setup' && !blame.isNew) return { ruling: lacksDependency(run) };
  const doubt = bench.sandbox && !blame.isNew ? `If it passes only without the sandbox: ${OUTSIDE_SANDBOX}.` : '';
  return {
    ruling: { ...ruling, reason: [ruling.reason, oldFailures(blame, bench), doubt].filter(Boolean).join(' ') },
    blame,
  };
}

/** A package that has no tests takes nothing from those that do. Its runner must say so too, as tests may be inline. */
export async function withoutUntested(checks: readonly Check[], bench: Bench): Promise<readonly Check[]> {
  const suites = checks.filter(({ kind }) => kind === 'tests');
  if (suites.length < 2) return checks;
  const tests = bench.files.paths().filter((file) => roleOf(file) === 'test');
  const bare = suites.filter(({ folder }) => !tests.some((file) => isUnder(folder, file)));
  const runs = await bench.runAll(bare);
  const untested = bare.filter((_, index) => runs[index]?.outcome === 'no-tests');
  return untested.length === suites.length ? checks : checks.filter((check) => !untested.includes(check));
}

function oldFailures({ inherited, isOld }: Blame, { work }: Bench): string {
  if (!work || (inherited.length === 0 && !isOld)) return '';
  const where = withoutTheAgent(work) === work.baseline ? 'at the baseline' : "without the agent's edits";
  return inherited.length > 0 ? `Already failing ${where}: ${listed(inherited, 5)}.` : `It already failed ${where}.`;
}

export async function blameFor(failure: Receipt, check: Check, bench: Bench): Promise<Blame> {
  const { work } = bench;
  const before = work && (await runOnBaseline(check, work, bench, withoutTheAgent(work)));
  const blame = { isNew: false, isOld: false, inherited: [], repaired: [] };
  if (before?.outcome === 'passed' || before?.outcome === 'no-tests') return { ...blame, isNew: true };
  if (before?.outcome !== 'failed' || before.cause === 'setup') return blame;
  const [then, now] = [before.failedTests, failure.failedTests];
  // Without names, only a failure that reads the same is known to be the same.
  if (then.length === 0 || now.length === 0) return { ...blame, isOld: readsAlike(before, failure) };
  const inherited = now.filter((test) => then.includes(test));
  const isOld = inherited.length === now.length;
  // Tests that could not load at the baseline have no result to compare with.
  return { isOld, isNew: !isOld && !before.cause, inherited, repaired: then.filter((test) => !now.includes(test)) };
}

export function runOnBaseline(check: Check, work: Work, bench: Bench, tree: string = work.baseline): Promise<Run> {
  if (tree === work.now.digest) return bench.run(check);
  return bench.run(check, { optional: true, scratch: { git: work.git, tree, label: 'the baseline' } });
}

/** The baseline, with the edits that a person may have made since. */
function withoutTheAgent(work: Work): string {
  return mixedTree(work, work.baseline, work.now.tree, (file) => editorOf(file, work) === 'outside');
}

export function lacksDependency(failure: Receipt): Ruling {
  return unproven(`${nameOf(failure)} could not start, as a dependency is missing.`, [failure]);
}

export function noCheck(kind: CheckKind): Ruling {
  const setting = settingOf(kind);
  return unproven(`No ${setting} command was found. Set \`${setting}\` under [commands] in countersign.toml.`);
}

export function nameOf({ command, folder }: Pick<Check, 'command' | 'folder'>): string {
  return folder === '.' ? `\`${command}\`` : `\`${command}\` in ${folder}`;
}

export function countsOf({ counts, outcome }: Receipt): string {
  if (!counts) return '';
  const { passed, failed, skipped } = counts;
  const skips = skipped > 0 ? `, ${skipped} skipped` : '';
  if (outcome === 'passed') return ` (${counted(passed, 'test')}${skips})`;
  return failed > 0 ? ` (${failed} of ${counted(passed + failed, 'test')}${skips})` : '';
}

/** Line numbers and times differ from run to run. */
function readsAlike(one: Receipt, other: Receipt): boolean {
  return one.excerpt.replace(/[\d.]+/g, '') === other.excerpt.replace(/[\d.]+/g, '');
}
