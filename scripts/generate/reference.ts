import { toJsonSchema } from '@valibot/to-json-schema';
import { PolicySchema } from '../../src/policy/schema.js';
import { catalogue, grouped, type CatalogueEntry } from '../../src/report/catalogue.js';
import { pluginFiles } from './plugin.js';

/** The committed files that are made from the source, by their path in the package. */
export function generatedFiles(): Record<string, string> {
  return { 'docs/rules.md': rulesPage(), 'schema/countersign.schema.json': policySchema(), ...pluginFiles() };
}

function policySchema(): string {
  // JSON Schema cannot express a check written as a function. `countersign policy lint` applies those.
  const schema = toJsonSchema(PolicySchema, { ignoreActions: ['check'] });
  return `${JSON.stringify({ title: 'countersign.toml', ...schema }, null, 2)}\n`;
}

function rulesPage(): string {
  const groups = grouped(catalogue());
  const index = groups.map(([heading, rules]) => `| ${heading} | ${rules.map(link).join(', ')} |`);
  return `${[
    '<!-- Made by `npm run generate`. Edit the rules in src/, not this page. -->',
    '# Rules',
    '`countersign rules` lists these with your own, and `countersign explain ID` prints one. ' +
      'To add a rule or to lift one, see [Policy](policy.md).',
    ['| Applied by | Rules |', '| --- | --- |', ...index].join('\n'),
    ...groups.flatMap(([heading, rules]) => [`## ${heading}`, ...rules.flatMap(section)]),
  ].join('\n\n')}\n`;
}

function link({ id }: CatalogueEntry): string {
  return `[${id}](#${id.toLowerCase().replace(/[^\w-]/g, '')})`;
}

function section({ id, title, severity, decision, reason, remedy, standards, examples }: CatalogueEntry): string[] {
  const facts = [
    `Severity: ${severity}.`,
    decision && `Decision: ${decision}.`,
    standards && `Standards: ${standards.join(', ')}.`,
  ];
  const lists = Object.entries({ Matches: examples?.stops ?? [], 'Leaves alone': examples?.passes ?? [] });
  const commands = lists.flatMap(([heading, list]) => (list.length > 0 ? [[`# ${heading}`, ...list].join('\n')] : []));
  return [
    `### ${id}`,
    `**${title}.** ${facts.filter(Boolean).join(' ')}`,
    reason,
    `Safe way on: ${remedy}`,
    ...(commands.length > 0 ? [['```sh', commands.join('\n\n'), '```'].join('\n')] : []),
  ];
}
