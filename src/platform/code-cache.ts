import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { attempt } from '../core/errors.js';
import { EXIT_CODES } from '../core/verdict.js';
import { writeAtomically } from './files.js';
import { stateFolder } from './state.js';

/** A cache file is a checksum, the number of runs that it has learnt from, and V8's code. */
const CHECKSUM_BYTES = 32;
const HEADER_BYTES = CHECKSUM_BYTES + 8;
const MAX_LESSONS = 32;

const WRAPPER_START = Buffer.from('(function(module,exports,require,__filename,__dirname){');
const WRAPPER_END = Buffer.from('\n})');

/** Compiles a CommonJS file into a function, through a cache of V8's compiled code in the state folder. */
export function compile(file: string, use: string = ''): Script {
  const source = Buffer.concat([WRAPPER_START, readFileSync(file), WRAPPER_END]);
  const name = [path.basename(file), use, process.version, process.arch].filter(Boolean).join('-');
  const cacheFile = path.join(stateFolder(), 'cache', name);
  // V8 checks little more than the source's length, and crashes on a damaged cache.
  const checksum = (content: Buffer): Buffer => createHash('sha256').update(source).update(content).digest();
  // The cache only saves time, so no fault in it may stop a run.
  const found = attempt(() => readFileSync(cacheFile));
  const cache = found?.subarray(0, CHECKSUM_BYTES).equals(checksum(found.subarray(CHECKSUM_BYTES))) ? found : undefined;
  const script = new Script(source.toString(), { filename: file, cachedData: cache?.subarray(HEADER_BYTES) });

  const lessons = script.cachedDataRejected ? 0 : (cache?.[CHECKSUM_BYTES] ?? 0);
  if (isWorthLearning(lessons)) {
    process.once('exit', (status) => {
      // A mistyped command must not leave a cache under its name.
      if (use && status === EXIT_CODES.usage) return;
      const content = Buffer.concat([
        Buffer.alloc(HEADER_BYTES - CHECKSUM_BYTES, lessons + 1),
        script.createCachedData(),
      ]);
      attempt(() => writeAtomically(cacheFile, Buffer.concat([checksum(content), content])));
    });
  }
  return script;
}

/**
 * V8 saves only the functions that have run, and a first run may be nothing like the later ones. So a sample of runs
 * adds to the cache, ever more rarely, since saving takes a few milliseconds.
 */
function isWorthLearning(lessons: number): boolean {
  return lessons < MAX_LESSONS && Math.random() * lessons < 1;
}
