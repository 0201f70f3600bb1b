import path from 'node:path';
import { attempt } from '../../core/errors.js';
import { readText } from '../../platform/files.js';
import type { Call } from '../../shell/machine.js';
import type { Invocation } from '../inline/invocation.js';
import type { Simulation } from '../world/simulation.js';
import { sourceOf } from './code.js';

/** Python or Node source to read. */
export interface Program {
  text: string | undefined;
  path?: string;
  /** The text from before the agent's changes. What that would do too is the project's doing, and is not judged. */
  earlier?: () => string;
}

const NODE_ENDINGS = ['', '.js', '.ts', '/index.js'];

/** The file that a call runs, also where it is named as a module, or without its ending. */
export function scriptOf(
  { shell }: Simulation,
  call: Call,
  { language, module, script }: Invocation,
): string | undefined {
  const isFile = (word: string): boolean => shell.machine.kindOf(word, call) === 'file';
  if (module !== undefined)
    return ['.py', '/__main__.py'].map((ending) => module.replaceAll('.', '/') + ending).find(isFile);
  if (script === undefined || language !== 'javascript') return script;
  return NODE_ENDINGS.map((ending) => script + ending).find(isFile) ?? script;
}

/** Undefined for a program that the agent has not touched: a project is too large to judge by what it might do. */
export function agentsProgram(simulation: Simulation, call: Call, word: string): Program | undefined {
  const source = sourceOf(simulation, word, call);
  if (!source) return undefined;
  const { path: file, text, stored } = source;
  if (!stored) return { path: file, text, earlier: () => committedText(simulation, file) };
  if (!simulation.authored.has(file)) return undefined;
  return { path: file, text, earlier: () => attempt(() => readText(file)) ?? '' };
}

function committedText(simulation: Simulation, file: string): string {
  const root = simulation.disk.stat(file) && simulation.workTreeOf(file);
  return (
    (root && simulation.repositoryAt(root).git.ask(['cat-file', 'blob', `HEAD:${path.relative(root, file)}`])) ?? ''
  );
}
