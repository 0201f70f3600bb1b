import path from 'node:path';
import { shellAction } from '../core/action.js';
import { stops } from '../core/decision.js';
import { messageOf } from '../core/errors.js';
import { judge } from '../guard/judge.js';
import type { Git } from '../platform/git.js';
import type { Project } from '../platform/project.js';
import { runConfined, type Confinement, type Sandbox } from '../platform/sandbox.js';
import type { Policy } from '../policy/schema.js';
import { maskSecrets } from '../secrets/mask.js';
import type { Obstacle } from './checkers/ruling.js';
import { prepareScratch, runCheck, type Check, type Receipt } from './checks/index.js';
import { environmentFor } from './checks/environment.js';
import type { Memory, RunName } from './memory.js';
import { inScratchCopy } from './scratch.js';

/** The terms on which a project's commands run. */
export interface RunTerms {
  project: Project;
  policy: Policy;
  /** Set in a hook, which has little time and runs outside the host's own permission prompts. */
  hook?: { trusted: boolean; budgetMs: number };
  /** Set where the agent's commands are sandboxed and this process is not. */
  sandbox?: Confinement;
  memory?: Memory;
  signal?: AbortSignal;
  onProgress?: (text: string) => void;
}

/** A tree to run a check in a copy of. */
export interface Scratch {
  git: Git;
  tree: string;
  /** For sentences: "the baseline". */
  label: string;
  /** What its receipts are kept under, if not the tree. */
  digest?: string;
}

export interface RunOptions {
  scratch?: Scratch;
  /** It only adds evidence, so it leaves half of the time to others. */
  optional?: boolean;
  /** The command is the agent's own text, which a hook never runs. */
  fromAgent?: boolean;
}

/** What a runner needs to know of the work, each when it is first needed. */
interface RunSubject {
  treeDigest(): string;
  changedPaths(): string[];
}

export interface NotRun {
  outcome: 'not-run';
  reason: string;
  obstacle?: Obstacle;
}

export type Run = Receipt | NotRun;

const SANDBOX_START_MS = 20_000;
export const OUTSIDE_SANDBOX = "Run `countersign verify` outside the sandbox, with the person's approval";

/** Runs each check at most once, if trust, the guard and the time left allow. Secrets in its receipts are masked. */
export class Runner {
  /** Whether a command has run in the work tree. */
  touchedTree: boolean = false;
  readonly #terms: RunTerms;
  readonly #work: RunSubject;
  readonly #runs = new Map<string, Run>();
  #spentMs = 0;
  #confinement: Promise<Confinement> | undefined;

  constructor(terms: RunTerms, work: RunSubject) {
    this.#terms = terms;
    this.#work = work;
  }

  async run(check: Check, options: RunOptions = {}): Promise<Run> {
    const tree = options.scratch?.digest ?? options.scratch?.tree ?? this.#work.treeDigest();
    const name = { check, tree, inScratch: options.scratch !== undefined };
    const key = JSON.stringify([check.kind, check.command, check.folder, tree, name.inScratch]);
    const run = this.#runs.get(key) ?? (await this.#firstRun(name, options));
    this.#runs.set(key, run);
    return run;
  }

  async #firstRun(name: RunName, options: RunOptions): Promise<Run> {
    const { hook, memory } = this.#terms;
    const command = `\`${name.check.command}\``;
    if (hook && !hook.trusted) return notRun(`${command} did not run, as this project is not trusted.`, 'untrusted');

    const earlier = memory?.recall(name);
    if (earlier && isReusable(earlier.receipt, name)) return earlier.receipt;
    const handBack = (why: string): Run =>
      earlier?.onRequest ? earlier.receipt : notRun(`${command} ${why}.`, 'deferred');
    const tooSlow = 'needs more time than a stop hook has';

    const refusal = await this.#refusal(name.check);
    if (refusal) return notRun(`The guard does not let ${command} run: ${refusal}`);
    if (hook && options.fromAgent) return handBack('comes from the message, so a hook does not run it');
    const timeoutMs = hook ? (hook.budgetMs - this.#spentMs) / (options.optional ? 2 : 1) : Infinity;
    if (timeoutMs <= (memory?.expectedMilliseconds(name) ?? 0)) return handBack(tooSlow);

    const sandbox = await (this.#confinement ??= tryOut(this.#terms.sandbox, name.check));
    if (sandbox === 'unreachable')
      return handBack(`did not run, as a hook cannot enter the sandbox. ${OUTSIDE_SANDBOX}`);

    const startedAt = Date.now();
    const run = await this.#execute(name, options, timeoutMs, sandbox);
    this.#spentMs += Date.now() - startedAt;
    if (run.outcome === 'failed' && run.sandboxDenial !== undefined)
      return handBack(`failed, perhaps only because of the sandbox ("${run.sandboxDenial}"). ${OUTSIDE_SANDBOX}`);
    if (run.outcome !== 'not-run') memory?.remember(name, { receipt: run, onRequest: !hook });
    return hook && run.outcome === 'timed-out' ? handBack(tooSlow) : run;
  }

  async #refusal({ command, folder }: Check): Promise<string | undefined> {
    const { project, policy } = this.#terms;
    const { decision, findings } = await judge(shellAction(command, path.join(project.root, folder)), {
      project,
      policy,
    });
    if (!stops(decision)) return undefined;
    return findings.find((found) => stops(found.decision))?.message ?? 'it cannot tell what the command does.';
  }

  async #execute(
    { check, tree }: RunName,
    { scratch }: RunOptions,
    timeoutMs: number,
    sandbox: Sandbox | undefined,
  ): Promise<Run> {
    const { project, signal, onProgress } = this.#terms;
    const place = [check.folder !== '.' && `in ${check.folder}`, scratch && `on ${scratch.label}`].filter(Boolean);
    onProgress?.(maskSecrets(['Running', check.command, ...place].join(' ')));
    if (!scratch) {
      this.touchedTree = true;
      return masked(await runCheck(check, { root: project.root, timeoutMs, signal, sandbox, treeDigest: tree }));
    }
    const deadline = Date.now() + timeoutMs;
    try {
      return await inScratchCopy(scratch.git, scratch.tree, async (root) => {
        const prepared = await prepareScratch(check, project.root, root, {
          sandbox,
          changed: this.#work.changedPaths(),
        });
        // Git must not find a repository above the copy.
        const env = { ...prepared.env, GIT_CEILING_DIRECTORIES: path.dirname(root) };
        const limits = { timeoutMs: Math.max(1, deadline - Date.now()), signal, sandbox };
        return masked(await runCheck(prepared.check, { root, env, treeDigest: tree, ...limits }));
      });
    } catch (error) {
      return notRun(`A scratch copy of ${scratch.label} could not be set up: ${messageOf(error)}`);
    }
  }
}

/** A sandbox that cannot start would look like a check that fails. */
async function tryOut(sandbox: Confinement, check: Check): Promise<Confinement> {
  if (typeof sandbox !== 'object') return sandbox;
  const options = { cwd: sandbox.folder, env: environmentFor(check), timeoutMs: SANDBOX_START_MS };
  return (await runConfined('true', options, sandbox)).exitCode === 0 ? sandbox : 'unreachable';
}

/** A failure in the work tree is always run again, as its cause may lie outside the tree. A past tree cannot be repaired. */
function isReusable({ outcome, cause }: Receipt, { inScratch }: RunName): boolean {
  return outcome === 'passed' || (inScratch && outcome === 'failed' && cause === undefined);
}

function notRun(reason: string, obstacle?: Obstacle): NotRun {
  return { outcome: 'not-run', reason, ...(obstacle && { obstacle }) };
}

function masked(receipt: Receipt): Receipt {
  return {
    ...receipt,
    command: maskSecrets(receipt.command),
    failedTests: receipt.failedTests.map(maskSecrets),
  };
}
