import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { workTreeOf } from '../../src/platform/project.js';

/**
 * Makes the folder that holds all of a run's throwaway homes, and returns the way to remove it. Hosts and the guard
 * treat a temp folder as scratch, so the home folder is preferred, unless it is a repository of someone's real work.
 */
export default function makeRunFolder() {
  const parent = fs.existsSync(os.homedir()) && !workTreeOf(os.homedir()) ? os.homedir() : os.tmpdir();
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(parent, '.countersign-test-')));
  process.env.TEST_RUN_FOLDER = folder;
  return () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
