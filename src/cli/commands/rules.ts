import type { Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { printable } from '../../core/text.js';
import { rulesOfProgram } from '../../guard/programs/index.js';
import { findProject } from '../../platform/project.js';
import { writtenPolicy } from '../../policy/load.js';
import { catalogue, grouped, type CatalogueEntry } from '../../report/catalogue.js';
import { paint } from '../../report/style.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';

export function define(command: Command): void {
  command
    .description('List every rule, built in or your own')
    .argument('[word]', 'only the rules that mention this, such as a pack or a program')
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign rules', 'countersign rules database'))
    .action(run);
}

function run(word: string | undefined, options: { json?: true }): void {
  const all = catalogue(writtenPolicy(findProject(process.cwd())).rules);
  const rules =
    word === undefined ? all : all.filter((rule) => mentions(rule, word) || rulesOfProgram(word).includes(rule.id));
  if (rules.length === 0) {
    throw new CountersignError('usage', `No rule mentions "${word}". \`countersign rules\` lists them all.`);
  }
  if (options.json) printJson({ rules });
  else print(render(rules), '', "`countersign explain ID` gives a rule's reason, and the safe way on.");
}

function mentions({ id, title, command, pack, examples: cases }: CatalogueEntry, word: string): boolean {
  return [id, title, command, pack, ...(cases?.stops ?? [])].some((text) =>
    text?.toLowerCase().includes(word.toLowerCase()),
  );
}

function render(rules: readonly CatalogueEntry[]): string {
  const width = Math.max(...rules.map(({ id }) => id.length));
  const row = ({ id, decision, severity, title }: CatalogueEntry): string =>
    `  ${id.padEnd(width)}  ${paint('dim', (decision ?? severity).padEnd(8))}  ${printable(title)}`;
  return grouped(rules)
    .map(([heading, entries]) => [paint('bold', heading), ...entries.map(row)].join('\n'))
    .join('\n\n');
}
