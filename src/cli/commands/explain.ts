import type { Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { indent, printable } from '../../core/text.js';
import { didYouMean } from '../../guard/user-rules/lint/suggest.js';
import { findProject } from '../../platform/project.js';
import { writtenPolicy } from '../../policy/load.js';
import type { Exception } from '../../policy/rules-schema.js';
import { catalogue, type CatalogueEntry } from '../../report/catalogue.js';
import { paint } from '../../report/style.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';

export function define(command: Command): void {
  command
    .description('Say what a rule is for, and how to go on safely')
    .argument('<id>', 'the id of a rule, as a finding shows it in brackets')
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign explain database.drop'))
    .action(run);
}

function run(id: string, options: { json?: true }): void {
  const policy = writtenPolicy(findProject(process.cwd()));
  const rules = catalogue(policy.rules);
  const rule = rules.find((candidate) => candidate.id.toLowerCase() === id.toLowerCase());
  if (!rule) {
    const hint = /\s/.test(id)
      ? ' To see the decision on a command, use `countersign guard`.'
      : didYouMean(
          id,
          rules.map((candidate) => candidate.id),
        );
    throw new CountersignError('usage', `There is no rule ${id}.${hint} \`countersign rules\` lists them all.`);
  }
  const exceptions = policy.exceptions.filter((exception) => exception.rule === rule.id);
  if (options.json) printJson({ ...rule, exceptions });
  else print(render(rule, exceptions));
}

function render(rule: CatalogueEntry, exceptions: readonly Exception[]): string {
  const sections: Record<string, readonly string[]> = {
    Why: [rule.reason],
    'Safe way on': [rule.remedy],
    Matches: rule.examples?.stops ?? [],
    'Leaves alone': rule.examples?.passes ?? [],
    Standards: rule.standards ?? [],
    'Exceptions in your policy': exceptions.map(
      ({ commands, paths, tools, reason }) => `${[...commands, ...paths, ...tools].join(', ')}: ${reason}`,
    ),
  };
  const facts = [
    `countersign ${rule.command}`,
    `severity ${rule.severity}`,
    ...(rule.decision ? [`decision ${rule.decision}`] : []),
  ];
  return [
    `${paint('bold', rule.id)}  ${printable(rule.title)}\n${paint('dim', facts.join(', '))}`,
    ...Object.entries(sections)
      .filter(([, lines]) => lines.length > 0)
      .map(([heading, lines]) => `${paint('bold', heading)}\n${indent(printable(lines.join('\n')))}`),
  ].join('\n\n');
}
