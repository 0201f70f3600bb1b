import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { GRAMMAR_FOLDER, grammarFile, GRAMMARS, RUNTIME_FILE } from '../../src/verify/tamper/syntax/grammars.js';

/** The installed package has no node_modules, so it carries its parsers. Returns the files copied, for the notices. */
export function copyGrammars(): string[] {
  const files = [
    `node_modules/web-tree-sitter/${RUNTIME_FILE}`,
    ...GRAMMARS.map((grammar) => `node_modules/@vscode/tree-sitter-wasm/wasm/${grammarFile(grammar)}`),
  ];
  mkdirSync(GRAMMAR_FOLDER, { recursive: true });
  for (const file of files) copyFileSync(file, path.join(GRAMMAR_FOLDER, path.basename(file)));
  return files;
}

/**
 * The package of compiled grammars leaves out their authors' licences. Each file in `grammar-licences` is the LICENSE
 * of the npm package that it is named for.
 */
export function grammarNotices(): [name: string, text: string][] {
  const packages = new Set(GRAMMARS.map((grammar) => `tree-sitter-${grammar === 'tsx' ? 'typescript' : grammar}`));
  return [...packages].map((name) => [name, readFileSync(`scripts/build/grammar-licences/${name}.txt`, 'utf8')]);
}
