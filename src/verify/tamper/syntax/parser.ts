import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Parser, Point, Tree } from 'web-tree-sitter';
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

  /** A parser for the versions of one file. It parses only the part in which a version differs from the last. */
  async parserFor(grammar: Grammar, shapes: Shapes): Promise<(source: string) => Syntax> {
    const [parser, { Edit }] = await Promise.all([parserFor(grammar), (runtime ??= loadRuntime())]);
    const parse = (text: string, edited?: Tree): Tree => {
      const tree = parseUnoptimised(parser, text, edited);
      if (!tree) throw new CountersignError('state', `The ${grammar} parser gave no result.`);
      this.#trees.push(tree, ...(edited ? [edited] : []));
      return tree;
    };
    let last: { source: string; tree: Tree } | undefined;
    return (source) => {
      const edited = last?.tree.copy();
      edited?.edit(new Edit(editBetween(last?.source ?? '', source)));
      last = { source, tree: parse(source, edited) };
      return new Lowering(shapes, source, (text) => parse(text).rootNode).root(last.tree.rootNode);
    };
  }

  close(): void {
    for (const tree of this.#trees.splice(0)) tree.delete();
  }
}

/** One edit that spans every difference between two texts. */
function editBetween(old: string, current: string): ConstructorParameters<TreeSitter['Edit']>[0] {
  const shorter = Math.min(old.length, current.length);
  let [startIndex, tail] = [0, 0];
  while (startIndex < shorter && old[startIndex] === current[startIndex]) startIndex++;
  while (startIndex + tail < shorter && old.at(-1 - tail) === current.at(-1 - tail)) tail++;
  const [oldEndIndex, newEndIndex] = [old.length - tail, current.length - tail];
  const pointAt = (text: string, index: number): Point => {
    const lines = text.slice(0, index).split('\n');
    return { row: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
  };
  return {
    startIndex,
    oldEndIndex,
    newEndIndex,
    startPosition: pointAt(old, startIndex),
    oldEndPosition: pointAt(old, oldEndIndex),
    newEndPosition: pointAt(current, newEndIndex),
  };
}

function parserFor(grammar: Grammar): Promise<Parser> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function loadParser(grammar: Grammar): Promise<Parser> {
  const treeSitter = await (runtime ??= loadRuntime());
  const bytes = readWasm(grammarFile(grammar));
  allowOptimising(false);
  const language = await treeSitter.Language.load(bytes).finally(() => allowOptimising(true));
  return new treeSitter.Parser().setLanguage(language);
}

async function loadRuntime(): Promise<TreeSitter> {
  const treeSitter = await import('./runtime.js');
  const options = { wasmBinary: readWasm(RUNTIME_FILE), locateFile: (name: string) => name };
  allowOptimising(false);
  await treeSitter.Parser.init(options).finally(() => allowOptimising(true));
  return treeSitter;
}

/** V8 compiles each of the parser's functions when it is first called. */
function parseUnoptimised(parser: Parser, text: string, edited: Tree | undefined): Tree | null {
  allowOptimising(false);
  try {
    return parser.parse(text, edited);
  } finally {
    allowOptimising(true);
  }
}

/**
 * Optimising the WebAssembly costs more than it saves in a run this short. It is switched off only while V8 compiles
 * it, because V8 refuses cached code that was saved under other flags, and every bundle would then start cold.
 */
function allowOptimising(isAllowed: boolean): void {
  for (const flag of ['wasm-dynamic-tiering', 'wasm-tier-up']) setFlagsFromString(`--${isAllowed ? '' : 'no-'}${flag}`);
}

function readWasm(name: string): Buffer {
  const file = path.join(PACKAGE_ROOT, GRAMMAR_FOLDER, name);
  const bytes = ifPresent(() => readFileSync(file));
  if (bytes) return bytes;
  throw new CountersignError('state', `${file} is missing. Install Countersign again, or run \`npm run build\`.`);
}
