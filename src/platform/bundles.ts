import path from 'node:path';
import { compile } from './code-cache.js';

/** The ending of a bundle that the source imports statically, but that is loaded only when an export is first used. */
const DEFERRED_ENDING = '.deferred.cjs';

const loaded = new Map<string, { exports: unknown }>();

/** Loads one of the CommonJS bundles beside this one. Each `use` of it gets a code cache of its own. */
export function loadBundle<Exports>(name: string, use?: string): Exports {
  let bundle = loaded.get(name);
  if (!bundle) {
    loaded.set(name, (bundle = { exports: {} }));
    const file = path.join(import.meta.dirname, name);
    const run = compile(file, use).runInThisContext() as (...args: unknown[]) => void;
    run(bundle, bundle.exports, requireFromBundle, file, import.meta.dirname);
  }
  return bundle.exports as Exports;
}

function requireFromBundle(id: string): unknown {
  const load = (): object => (id.startsWith('./') ? loadBundle<object>(id.slice(2)) : (require(id) as object));
  // Most calls start no process, and that module takes a millisecond to load.
  const isDeferred = id.endsWith(DEFERRED_ENDING) || id === 'node:child_process';
  return isDeferred ? onFirstUse(load) : load();
}

/** The bundler turns each use of a named import into a look-up on this object. */
function onFirstUse(load: () => object): object {
  let exports: object | undefined;
  return new Proxy({}, { get: (_, name): unknown => Reflect.get((exports ??= load()), name) });
}
