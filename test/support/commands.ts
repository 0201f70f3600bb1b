import type { Command } from 'commander';
import { buildProgram } from '../../src/cli/program.js';

function below(command: Command, words: string[]): { name: string; command: Command }[] {
  return command.commands.flatMap((child) => [
    { name: [...words, child.name()].join(' '), command: child },
    ...below(child, [...words, child.name()]),
  ]);
}

export const PROGRAM = await buildProgram();
/** Every command and subcommand, as in `log verify`. */
export const TREE = below(PROGRAM, []);

/** The arguments of each `countersign` command in some shell text. Nothing is run or expanded. */
export function commandLinesIn(text: string) {
  const starts = /(?:^|^\$ |[|&;] |npx |\$\()countersign ((?:"[^"]*"|'[^']*'|[^\n"'|&;<>#)])+)/gm;
  const joined = text.replace(/\\\n\s*/g, '').replace(/^ +/gm, '');
  return Array.from(joined.matchAll(starts), ([, line]) =>
    (line!.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/s, '$2')),
  );
}

/** The words of a command line that name no real command or flag. */
export function unknownWords(args: string[]) {
  let command = PROGRAM;
  return args.filter((word, index) => {
    if (word.startsWith('--')) return word !== '--help' && !command.options.some(({ long }) => long === word);
    const child = command.commands.find((each) => each.name() === word);
    if (child) command = child;
    return !child && command.commands.length > 0 && !args[index - 1]?.startsWith('--');
  });
}
