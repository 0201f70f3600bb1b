import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import type { Place } from '../src/hosts/driving/driver.js';
import { inThrowawayPlace, placeEnvironment } from '../src/hosts/driving/place.js';
import { ENTRY_IN_PACKAGE } from '../src/platform/launcher.js';
import { PACKAGE_ROOT } from '../src/platform/package.js';

/** A throwaway home, state folder and repository. Everything that is timed runs there. */
export interface Bench extends Place {
  env: NodeJS.ProcessEnv;
}

export const PEERS: string = path.join(import.meta.dirname, 'peers');

const BUILT_PROGRAMS = path.join(import.meta.dirname, 'dist');

export const SMALL_PROJECT: Record<string, string> = {
  'package.json': '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n',
  'README.md': '# Shop\n',
  'src/cart.js': 'export const total = (items) => items.reduce((sum, { price }) => sum + price, 0);\n',
  'src/tax.js': 'export const withTax = (amount) => Math.round(amount * 1.2);\n',
};

/** A desktop's environment has about this many variables, and a hook's cost grows with them. */
const USUAL_VARIABLES = 50;

export function onBench<T>(files: Record<string, string>, work: (bench: Bench) => T | Promise<T>): Promise<T> {
  return inThrowawayPlace(files, async (place) => {
    const padding = Array.from({ length: USUAL_VARIABLES - 10 }, (_, n) => [`DESKTOP_SETTING_${n}`, 'x'.repeat(40)]);
    const env = { ...Object.fromEntries(padding), ...placeEnvironment(place), CLAUDE_PROJECT_DIR: place.project };
    return work({ ...place, env: { ...env, LANG: 'C.UTF-8' } });
  });
}

export function countersign(...args: string[]): string[] {
  return [process.execPath, path.join(PACKAGE_ROOT, ENTRY_IN_PACKAGE), ...args];
}

export function peer(name: string, ...args: string[]): string[] {
  return [process.execPath, path.join(PEERS, 'node_modules/.bin', name), ...args];
}

export function emptyNode({ temp }: Bench): string[] {
  writeFileSync(path.join(temp, 'empty.cjs'), '');
  return [process.execPath, path.join(temp, 'empty.cjs')];
}

/** One of the scripts in `programs`. */
export function program(name: string, ...args: string[]): string[] {
  return [process.execPath, path.join(BUILT_PROGRAMS, `${name}.js`), ...args];
}

/** Plain Node runs them, on the library as it is built, so that no loader is timed along with them. */
export async function buildPrograms(): Promise<void> {
  const library = { path: pathToFileURL(path.join(PACKAGE_ROOT, 'dist/lib/index.js')).href, external: true };
  await build({
    entryPoints: [path.join(import.meta.dirname, 'programs/*.ts')],
    outdir: BUILT_PROGRAMS,
    bundle: true,
    platform: 'node',
    format: 'esm',
    plugins: [{ name: 'library', setup: (bundler) => bundler.onResolve({ filter: /src\/index\.js$/ }, () => library) }],
  });
}
