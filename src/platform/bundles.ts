import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from './files.js';
import { stateFolder } from './state.js';

const CHECKSUM_BYTES = 32;
const loaded = new Map<string, { exports: unknown }>();

/** Loads one of the CommonJS bundles beside this one through a cache of V8's compiled code, which halves start-up. */
export function loadBundle<Exports>(name: string): Exports {
  let bundle = loaded.get(name);
  if (!bundle) {
    loaded.set(name, (bundle = { exports: {} }));
    const file = path.join(import.meta.dirname, name);
    const requireFromBundle = (id: string): unknown => (id.startsWith('./') ? loadBundle(id.slice(2)) : require(id));
    const run = compile(file).runInThisContext() as (...args: unknown[]) => void;
    run(bundle, bundle.exports, requireFromBundle, file, import.meta.dirname);
  }
  return bundle.exports as Exports;
}

function compile(file: string): Script {
  const source = readFileSync(file);
  const cacheFile = path.join(stateFolder(), 'cache', `${path.basename(file)}-${process.version}-${process.arch}`);
  // V8 checks little more than the source's length, and crashes on a damaged cache.
  const checksum = (code: Buffer): Buffer => createHash('sha256').update(source).update(code).digest();
  const cache = ignoringFailure(() => readFileSync(cacheFile));
  const code = cache?.subarray(CHECKSUM_BYTES);
  const cachedData = code && cache?.subarray(0, CHECKSUM_BYTES).equals(checksum(code)) ? code : undefined;
  const wrapped = `(function(module,exports,require,__filename,__dirname){${source.toString()}\n})`;
  const script = new Script(wrapped, { filename: file, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    // Made at exit, so that it holds the functions that a real run needed.
    process.once('exit', () => {
      const fresh = script.createCachedData();
      ignoringFailure(() => writeAtomically(cacheFile, Buffer.concat([checksum(fresh), fresh])));
    });
  }
  return script;
}

/** The cache only saves time, so no fault in it may stop a run. */
function ignoringFailure<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
