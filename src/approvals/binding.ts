import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import type { Action } from '../core/action.js';
import { digest, sha256 } from '../core/digest.js';
import type { Finding } from '../core/finding.js';
import type { Loss } from '../core/loss.js';
import { listed } from '../core/text.js';

/** Everything that a yes depends on. A grant covers the digest of this, and nothing else. */
export interface Binding {
  tool: string;
  /** A digest, because the input may hold secrets. */
  input: string;
  cwd: string;
  /** Each local script that the action runs, with a digest of its content. */
  scripts: Record<string, string>;
  /** Each thing that would be lost, with a digest of its present state. */
  losses: Record<string, string>;
  /** A digest of the reasons that the person was shown. */
  reasons: string;
}

interface Stakes {
  scripts: readonly { path: string; sha256: string }[];
  losses: readonly Loss[];
  findings: readonly Finding[];
}

/** Past these, size and time stand in for content, so that asking stays quick. */
const MAX_BYTES_READ = 64 * 2 ** 20;
const MAX_ENTRIES = 20_000;

export function bind(action: Action, { scripts, losses, findings }: Stakes): Binding {
  const budget = { bytes: MAX_BYTES_READ, entries: MAX_ENTRIES };
  return {
    tool: action.tool,
    input: digest(action.input),
    cwd: action.cwd,
    scripts: Object.fromEntries(scripts.map((script) => [script.path, script.sha256])),
    losses: Object.fromEntries(losses.map((loss) => lossState(loss, budget))),
    reasons: digest(findings.map(({ rule, message }) => [rule, message])),
  };
}

/** How the action that is now proposed differs from the one that was approved, in words. */
export function differences(approved: Binding, now: Binding): string[] {
  const near = (file: string): string => (path.isAbsolute(file) ? path.relative(now.cwd, file) || '.' : file);
  const scripts = changedKeys(approved.scripts, now.scripts).map(near);
  const losses = changedKeys(approved.losses, now.losses).map(near);
  const found = [
    approved.tool !== now.tool && `the tool is ${now.tool}, not ${approved.tool}`,
    approved.input !== now.input && 'the command or input is different',
    approved.cwd !== now.cwd && `the directory is ${now.cwd}, not ${approved.cwd}`,
    scripts.length > 0 && `a script that it runs has changed (${listed(scripts)})`,
    losses.length > 0 && `what it would lose has changed (${listed(losses)})`,
  ].filter((difference) => difference !== false);
  return found.length === 0 && approved.reasons !== now.reasons ? ['its consequences have changed'] : found;
}

function changedKeys(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after }).filter((key) => before[key] !== after[key]);
}

type Budget = { bytes: number; entries: number };

function lossState(loss: Loss, budget: Budget): [name: string, state: string] {
  switch (loss.kind) {
    case 'file':
      return [loss.path, stateOf(loss.path, budget)];
    case 'staged':
      return [`staged ${loss.path}`, loss.blob];
    case 'ref':
      return [loss.ref, loss.commit];
    case 'stash':
      return [`stash ${loss.commit.slice(0, 12)}`, loss.commit];
  }
}

function stateOf(file: string, budget: Budget): string {
  try {
    const stats = lstatSync(file);
    const affordable = budget.entries-- > 0;
    if (stats.isSymbolicLink()) return sha256(readlinkSync(file));
    if (stats.isDirectory() && affordable) {
      const names = readdirSync(file).sort();
      return digest(names.map((name) => [name, stateOf(path.join(file, name), budget)]));
    }
    if (!stats.isFile() || !affordable || stats.size > budget.bytes) return `${stats.size} ${stats.mtimeMs}`;
    budget.bytes -= stats.size;
    return sha256(readFileSync(file));
  } catch {
    // Being absent or unreadable is a state too.
    return 'unreadable';
  }
}
