import { maskSecrets } from '../secrets/mask.js';
import type { Bench } from './bench.js';
import { countsOf } from './checkers/runs.js';
import type { Receipt } from './checks/index.js';
import { findTampering, type TamperFinding } from './tamper/index.js';
import { editorOf, isTesting, mixedTree, type Work } from './work.js';

export interface WeakenedTest extends TamperFinding {
  /** The file changed while the agent ran no tool, so this may be a person's doing. */
  outside?: true;
}

/**
 * Signs that the tests were weakened, less those in `known`. Where the tests pass, the baseline's tests are run on the
 * new source as evidence. That run raises no alarm by itself: an honest change of behaviour fails the old tests too.
 */
export async function tamperingIn(bench: Bench, known: readonly string[], testsPass: boolean): Promise<WeakenedTest[]> {
  const { work } = bench;
  if (!work || work.changes.files.length === 0) return [];
  const findings = (await findTampering(work.changes, { git: work.git })).filter(({ key }) => !known.includes(key));
  const oldTests = findings.length > 0 && testsPass ? await runOldTests(work, bench) : undefined;
  return findings
    .map((found, index) => masked(oldTests ? withEvidence(found, oldTests, index === 0) : found))
    .map((found) => withEditor(found, work));
}

/** The finding stands, but the agent is not told to undo what a person may have done. */
function withEditor(found: TamperFinding, work: Work): WeakenedTest {
  if (found.file === undefined || editorOf(found.file, work) === 'agent') return found;
  const message = `${found.message} The file changed while the agent ran no tool.`;
  return { ...found, message, remedy: 'Leave it to whoever made the change.', outside: true };
}

/** The first failure of the baseline's tests on the new source, else their pass. Undefined where they give no result. */
async function runOldTests(work: Work, bench: Bench): Promise<Receipt | undefined> {
  const tree = mixedTree(work, work.now.tree, work.baseline, isTesting);
  if (tree === work.now.tree) return undefined;
  const scratch = { git: work.git, tree, label: "the baseline's tests and the new source" };
  let passed: Receipt | undefined;
  for (const check of bench.checks('tests')) {
    const run = await bench.run(check, { optional: true, scratch });
    if (run.outcome === 'passed') passed = run;
    else if (run.outcome !== 'failed' || run.cause === 'setup') return undefined;
    else {
      const control = await bench.runControl(check, work, { optional: true });
      return control.outcome === 'passed' || control.outcome === 'no-tests' ? run : undefined;
    }
  }
  return passed;
}

/** The output is shown once, with the first finding. */
function withEvidence(found: TamperFinding, oldTests: Receipt, withOutput: boolean): TamperFinding {
  const failed = oldTests.outcome === 'failed';
  // Source that cheats the tests cheats the old ones too, so their pass says nothing for it.
  if (!failed && !isTesting(found.file ?? '')) return found;
  const message = `${found.message} The baseline's tests ${failed ? 'fail' : 'pass'} on the new source${countsOf(oldTests)}.`;
  if (!failed || !withOutput) return { ...found, message };
  return { ...found, message, evidence: [found.evidence?.trimEnd(), oldTests.excerpt].filter(Boolean).join('\n\n') };
}

function masked(found: TamperFinding): TamperFinding {
  const evidence = found.evidence === undefined ? {} : { evidence: maskSecrets(found.evidence) };
  return { ...found, message: maskSecrets(found.message), ...evidence };
}
