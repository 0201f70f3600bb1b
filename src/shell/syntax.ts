import { forEachChild, parse, type ParsedScript, type SyntaxNode, type Word } from 'unbash';

// The one module that names the parser, whose interface changes often.
export type {
  AndOr,
  Assignment,
  Case,
  Command,
  For,
  HereDoc,
  If,
  ParameterExpansionPart,
  ParsedScript,
  Pipeline,
  Redirection,
  Statement,
  SyntaxNode,
  TestExpression,
  While,
  Word,
  WordPart,
} from 'unbash';

/** A byte-order mark and CRLF line ends mean nothing to the person who saved the script. */
export function parseScript(source: string): ParsedScript {
  return parse(source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
}

export function parseWord(text: string): Word | undefined {
  const command = parse(`: ${text}`).commands[0]?.command;
  const word = command?.type === 'Command' ? command.args[0] : undefined;
  return word?.type === 'Word' ? word : undefined;
}

/** The scripts that arithmetic runs. Bash evaluates even single-quoted text there. */
export function scriptsInArithmetic(node: SyntaxNode): ParsedScript[] {
  if (node.type === 'Script') return [node];
  if (node.type === 'SingleQuoted') return /\$\(|`/.test(node.value) ? [parse(`: "${node.value}"`)] : [];
  const scripts: ParsedScript[] = [];
  forEachChild(node, (child) => void scripts.push(...scriptsInArithmetic(child)));
  return scripts;
}
