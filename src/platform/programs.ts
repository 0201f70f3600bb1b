import path from 'node:path';
import { isWithin } from './files.js';
import { workTreeOf } from './project.js';

/**
 * The PATH for a tool that Countersign starts by itself, such as git. A repository or an agent can put a program into a
 * folder like `.venv/bin`, so those in the work tree come last. They stay, since a home folder may be a work tree too.
 */
function toolPath(folder: string = process.cwd()): string {
  const root = workTreeOf(folder) ?? folder;
  const entries = (process.env.PATH ?? '').split(path.delimiter).filter((entry) => path.isAbsolute(entry));
  const isInProject = (entry: string): boolean => isWithin(root, path.resolve(entry));
  return [...entries.filter((entry) => !isInProject(entry)), ...entries.filter(isInProject)].join(path.delimiter);
}

export function toolEnvironment(folder?: string): NodeJS.ProcessEnv {
  return { ...process.env, PATH: toolPath(folder) };
}
