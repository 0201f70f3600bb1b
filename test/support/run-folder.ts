import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isWithin } from '../../src/platform/files.js';
import { workTreeOf } from '../../src/platform/project.js';

/**
 * Makes the folder that holds all of a run's throwaway homes, and returns the way to remove it. In a temp folder the
 * guard would see only scratch, and in a repository the tests' plain folders would be part of someone's real work.
 */
export default function makeRunFolder() {
  const parent = fs.realpathSync(process.env.COUNTERSIGN_TEST_FOLDER ?? os.homedir());
  const isTemporary = ['/tmp', '/var/tmp', os.tmpdir()].some(
    (folder) => fs.existsSync(folder) && isWithin(fs.realpathSync(folder), parent),
  );
  if (isTemporary || workTreeOf(parent)) {
    throw new Error(
      `The tests cannot work in ${parent}, which is in ${isTemporary ? 'a temp folder' : 'a git repository'}. ` +
        'Set COUNTERSIGN_TEST_FOLDER to a folder that is in neither a temp folder nor a git repository.',
    );
  }
  const folder = fs.mkdtempSync(path.join(parent, '.countersign-test-'));
  process.env.TEST_RUN_FOLDER = folder;
  return () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
