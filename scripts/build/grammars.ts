import { copyFileSync, mkdirSync } from 'node:fs';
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
