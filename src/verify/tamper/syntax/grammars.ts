/** The tree-sitter grammars that the build copies into `GRAMMAR_FOLDER`. */
export const GRAMMARS = ['javascript', 'typescript', 'tsx', 'python', 'go', 'rust', 'java', 'ruby'] as const;

export type Grammar = (typeof GRAMMARS)[number];

/** Relative to the package's root. */
export const GRAMMAR_FOLDER = 'dist/grammars';

export const RUNTIME_FILE = 'web-tree-sitter.wasm';

export function grammarFile(grammar: Grammar): string {
  return `tree-sitter-${grammar}.wasm`;
}
