import fs from 'node:fs';
import path from 'node:path';
import { marked, type Token } from 'marked';
import { addOrigin, CHECKOUT, makeRepository, read, writeFiles } from './world.js';

const inDocs = fs.readdirSync(path.join(CHECKOUT, 'docs'), { recursive: true, encoding: 'utf8' });
export const PAGES = ['README.md', ...inDocs.filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];

/** Every Markdown token of a page with this type, at any depth. */
export function tokensOf<Type extends string>(page: string, type: Type) {
  const found: Token[] = [];
  void marked.walkTokens(marked.lexer(read(CHECKOUT, page)), (token) => {
    if (token.type === type) found.push(token);
  });
  return found as Extract<Token, { type: Type }>[];
}

export function blocksIn(...languages: string[]) {
  return PAGES.flatMap((page) =>
    tokensOf(page, 'code')
      .filter(({ lang }) => languages.includes(lang ?? ''))
      .map(({ text }, index) => ({ page, name: `${page} #${index + 1}`, text })),
  );
}

/** What the examples take for granted: passing tests, an `origin/main`, and an uncommitted edit. */
export function makeExampleProject() {
  const root = makeRepository({
    'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
    'src/app.js': 'export const total = 1;\n',
    'app.test.js': "import test from 'node:test';\ntest('starts', () => import('./src/app.js'));\n",
    '.gitignore': 'node_modules\n',
  });
  addOrigin(root);
  writeFiles(root, { 'src/app.js': 'export const total = 2;\n' });
  return root;
}
