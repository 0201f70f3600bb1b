import { readdirSync } from 'node:fs';
import path from 'node:path';
import { writeProjectFiles } from '../../src/hosts/driving/place.js';
import { readText } from '../../src/platform/files.js';
import { PACKAGE_ROOT } from '../../src/platform/package.js';
import { runOnce, summarise, timeSideBySide } from '../measure.js';
import { countersign, emptyNode, onBench, peer, SMALL_PROJECT } from '../place.js';
import { atMost, fasterThan, type Result } from '../result.js';

const SECRETLINT_SETTINGS = '{ "rules": [{ "id": "@secretlint/secretlint-rule-preset-recommend" }] }';

export function secretScan(): Promise<Result[]> {
  // Made here, so that no file holds a whole token. Both scanners must find it, and so exit with 1.
  const leak = { 'src/deploy.js': `const token = '${['ghp', 'k3Jx9QmZ7vTb2LwR8nYc4HdF6sGp1AeU5oXi'].join('_')}';\n` };
  return onBench({ ...realCode(50 * 2 ** 20), ...leak, '.secretlintrc.json': SECRETLINT_SETTINGS }, (bench) => {
    const findsLeak = { status: 1, prints: /deploy\.js/ };
    const { ours } = timeSideBySide(bench, { ours: { words: countersign('secrets'), ...findsLeak } }, 3);
    // It takes so long that one run has to do.
    const start = performance.now();
    runOnce(bench, { words: peer('secretlint', 'src/**/*'), ...findsLeak });
    return [fasterThan('`secrets`, 50 MB', ours, 25, ['secretlint', summarise([performance.now() - start])])];
  });
}

/**
 * Node's type declarations, copied until there is enough. The first line makes each copy differ.
 * The files are large, because on thousands of small ones secretlint takes minutes.
 */
function realCode(bytes: number): Record<string, string> {
  const folder = path.join(PACKAGE_ROOT, 'node_modules/@types/node');
  const names = readdirSync(folder).filter((name) => name.endsWith('.d.ts'));
  const files: Record<string, string> = {};
  for (let n = 0, total = 0; total < bytes; n++) {
    const text = `// Copy ${n}\n${readText(path.join(folder, names[n % names.length] ?? ''))}`;
    files[`src/part${n % 20}/file${n}.ts`] = text;
    total += text.length;
  }
  return files;
}

export function tamperScan(): Promise<Result[]> {
  return onBench({ ...SMALL_PROJECT, ...testFiles(40) }, (bench) => {
    writeProjectFiles(bench, testFiles(41));
    const subjects = { ours: { words: countersign('tamper', '--since', 'HEAD') }, node: { words: emptyNode(bench) } };
    const { ours, node } = timeSideBySide(bench, subjects, 15);
    return [atMost('`tamper`, 20 changed test files of 330 lines', ours, 15, ['empty Node', node])];
  });
}

function testFiles(testsInEach: number): Record<string, string> {
  const testOf = (file: number, n: number): string => `
test('cart ${file} adds up order ${n}', async () => {
  const items = [{ price: ${n} }, { price: ${file} }];
  const sum = await total(items);
  expect(sum).toBe(${n + file});
  expect(items).toHaveLength(2);
  expect(() => total(null)).toThrow('reduce');
});
`;
  const imports = "import { expect, test } from 'vitest';\nimport { total } from '../src/cart.js';\n";
  const files = Array.from({ length: 20 }, (_, file) => [
    `test/cart${file}.test.ts`,
    imports + Array.from({ length: testsInEach }, (_test, n) => testOf(file, n)).join(''),
  ]);
  return Object.fromEntries(files) as Record<string, string>;
}
