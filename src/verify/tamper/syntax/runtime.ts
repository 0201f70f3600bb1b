// A module of its own, so that the build can leave tree-sitter out of runs that parse no code.
export { Edit, Language, Parser } from 'web-tree-sitter';
