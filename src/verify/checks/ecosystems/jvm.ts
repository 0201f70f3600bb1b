import path from 'node:path';
import type { Selection } from '../ecosystem.js';
import type { Folder } from '../folder.js';
import { isUnder } from '../layout.js';
import { programAt, WINDOWS } from '../words.js';

/** A class, a method, or both. `*` stands for the part that was not named. */
export interface JvmTest {
  className: string;
  method?: string;
}

const TEST_SOURCE = /(^|\/)src\/test\/.*\.(java|kt|groovy|scala)$/;
const NAME = /^[\w$]+([.#][\w$]+)*$/;

/** The selection as classes and methods, which is all that Maven and Gradle select by. */
export function jvmTests({ paths, names }: Selection, folder: Folder): JvmTest[] | undefined {
  const bare = names.map((name) => name.replace(/\(\)$/, ''));
  const files = folder.paths().filter((file) => {
    return TEST_SOURCE.test(file) && paths.some((each) => isUnder(each, file));
  });
  const classes = files.map((file) => path.posix.parse(file).name);
  if (![...bare, ...classes].every((name) => NAME.test(name)) || (paths.length > 0 && classes.length === 0))
    return undefined;
  if (bare.length === 0) return classes.map((className) => ({ className }));
  return bare.map((name) => {
    // By convention a class starts with a capital and a method does not.
    const [, className = '*', method] = /^(?:(.*)[.#])?([a-z_][\w$]*)$/.exec(name) ?? [];
    return method === undefined ? { className: name } : { className, method };
  });
}

/** The project's wrapper, which pins the tool's version, else the installed tool. */
export function wrapperOr(tool: string, wrappers: { posix: string; windows: string }, folder: Folder): string {
  const wrapper = WINDOWS ? wrappers.windows : wrappers.posix;
  const home = folder.upwards().find((each) => each.has(wrapper));
  if (!home) return tool;
  const program = programAt(folder.to(home.fromRoot(wrapper)));
  // A wrapper that was committed from Windows has lost its permission to run.
  return WINDOWS || home.isExecutable(wrapper) ? program : `sh ${program}`;
}
