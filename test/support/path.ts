import fs from 'node:fs';
import path from 'node:path';
import { findOnPath } from '../../src/platform/launcher.js';
import { makeFolder } from './world.js';

const BASIC_TOOLS = `bash bwrap cat chmod cp cut dirname env git grep head id ls mkdir mv npm ps readlink rm script sed seq sh
  sleep socat tail tmux touch tr uname which`;

/** Leaves only basic tools and `folders` on the PATH, so that no test finds, let alone starts, a developer's own agent. */
export function useBasicPath(...folders: string[]) {
  const tools = makeFolder('tools');
  fs.symlinkSync(process.execPath, path.join(tools, 'node'));
  for (const name of BASIC_TOOLS.split(/\s+/)) {
    const file = findOnPath(name);
    if (file) fs.symlinkSync(file, path.join(tools, name));
  }
  process.env.PATH = [...folders, tools].join(path.delimiter);
  return tools;
}
