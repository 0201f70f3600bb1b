import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Parser, Tree } from 'web-tree-sitter';
import { CountersignError } from '../../../core/errors.js';
import { ifPresent } from '../../../platform/files.js';
import { PACKAGE_ROOT } from '../../../platform/package.js';
import { GRAMMAR_FOLDER, grammarFile, RUNTIME_FILE, type Grammar } from './grammars.js';
import { Lowering, type Shapes } from './lower.js';
import type { Syntax } from './tree.js';

type TreeSitter = typeof import('./runtime.js');

let runtime: Promise<TreeSitter> | undefined;
const parsers = new Map<Grammar, Promise<Parser>>();

/** The files parsed for one comparison. Their trees live outside the JavaScript heap until `close`. */
export class Forest {
  readonly #trees: Tree[] = [];

  async parserFor(grammar: Grammar, shapes: Shapes): Promise<(source: string) => Syntax> {
    const parser = await parserFor(grammar);
    return (source) =>
      new Lowering(shapes, source, (text) => {
        const tree = parser.parse(text);
        if (!tree) throw new CountersignError('state', `The ${grammar} parser gave no result.`);
        this.#trees.push(tree);
        return tree.rootNode;
      }).root();
  }

  close(): void {
    for (const tree of this.#trees.splice(0)) tree.delete();
  }
}

function parserFor(grammar: Grammar): Promise<Parser> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function loadParser(grammar: Grammar): Promise<Parser> {
  const treeSitter = await (runtime ??= loadRuntime());
  return new treeSitter.Parser().setLanguage(await treeSitter.Language.load(readWasm(grammarFile(grammar))));
}

async function loadRuntime(): Promise<TreeSitter> {
  // Optimising the WebAssembly costs more than it saves in a run this short.
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');
  const treeSitter = await import('./runtime.js');
  await treeSitter.Parser.init({ wasmBinary: readWasm(RUNTIME_FILE), locateFile: (name: string) => name });
  return treeSitter;
}

function readWasm(name: string): Buffer {
  const file = path.join(PACKAGE_ROOT, GRAMMAR_FOLDER, name);
  const bytes = ifPresent(() => readFileSync(file));
  if (bytes) return bytes;
  throw new CountersignError('state', `${file} is missing. Install Countersign again, or run \`npm run build\`.`);
}
