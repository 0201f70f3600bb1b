import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { ProcessOptions } from '../../platform/process.js';
import { runConfined, type Sandbox } from '../../platform/sandbox.js';
import { maskSecrets } from '../../secrets/mask.js';
import type { Check, Receipt } from './check.js';
import { environmentFor } from './environment.js';
import { excerptOf } from './excerpt.js';
import { causeOf, outcomeOf } from './outcome.js';
import { SANDBOX_DENIAL } from './signs.js';
import { readSummary } from './summaries/index.js';

interface RunOptions extends Pick<ProcessOptions, 'signal' | 'onOutput'> {
  /** The project's root, or that of a scratch copy. */
  root: string;
  timeoutMs: number;
  treeDigest?: string;
  /** Added to our own environment. */
  env?: NodeJS.ProcessEnv;
  sandbox?: Sandbox;
}

const MAX_FAILED_TESTS = 1000;
/** Longer lines are data, not reports. Cutting them also bounds the work of every pattern that reads a line. */
const LONG_LINE = /^(.{1000}).+$/gm;

/** Runs a check and says what it showed. A run that `signal` stopped is `timed-out`: it has no verdict. */
export async function runCheck(check: Check, options: RunOptions): Promise<Receipt> {
  const { root, treeDigest, env, sandbox, ...control } = options;
  const { kind, command, folder } = check;
  const known = { kind, command, folder, ...(treeDigest !== undefined && { treeDigest }) };
  const cwd = path.join(root, folder);
  if (!existsSync(cwd)) {
    const excerpt = `The folder ${folder} does not exist.`;
    return { ...known, exitCode: null, outcome: 'no-tests', failedTests: [], durationMs: 0, excerpt };
  }

  const places = [realpathSync.native(cwd), path.resolve(cwd)];
  const startedAt = Date.now();
  const result = await runConfined(command, { ...control, cwd, env: environmentFor(check, env) }, sandbox);
  const run = { cwd, startedAt, output: plainText(result.output, places) };
  const summary = kind === 'tests' ? readSummary(run, check.runner) : undefined;
  const outcome = outcomeOf(check, { ...result, output: run.output }, summary);
  const cause = outcome === 'failed' ? causeOf(check, run, summary) : undefined;
  const sandboxDenial = sandbox && outcome === 'failed' ? SANDBOX_DENIAL.exec(run.output)?.[0] : undefined;
  return {
    ...known,
    exitCode: result.exitCode,
    outcome,
    ...(summary?.counts && !summary.passedUncounted && { counts: summary.counts }),
    failedTests: outcome === 'passed' ? [] : [...new Set(summary?.failedTests)].sort().slice(0, MAX_FAILED_TESTS),
    ...(cause && { cause }),
    ...(sandboxDenial && { sandboxDenial }),
    durationMs: result.durationMs,
    // Masked before it is cut, since the middle of a private key does not look like one.
    excerpt: excerptOf(maskSecrets(run.output), outcome, maskSecrets(summary?.details ?? '')),
  };
}

/** The output without escapes, and with paths made relative to the folder, so that it reads the same from any copy. */
function plainText(output: string, places: readonly string[]): string {
  const prefixes = places.flatMap((place) => [`${pathToFileURL(place).href}/`, place + path.sep]);
  const text = stripVTControlCharacters(output).replace(/\r\n?/g, '\n').replace(LONG_LINE, '$1…');
  return prefixes.reduce((rest, prefix) => rest.replaceAll(prefix, ''), text);
}
