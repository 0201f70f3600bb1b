import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import * as v from 'valibot';
import { CountersignError, fileFault, systemCode } from '../../core/errors.js';
import type { Finding } from '../../core/finding.js';
import { counted, printable } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { lintPolicy } from '../../guard/user-rules/lint/index.js';
import { POLICY_RULES } from '../../guard/user-rules/lint/rules.js';
import { readInput } from '../../platform/input.js';
import { findProject, type Project } from '../../platform/project.js';
import { userPolicyFile } from '../../platform/state.js';
import { MAX_POLICY_MEGABYTES, readPolicyFile, refuseMisnamed } from '../../policy/file.js';
import { POLICY_FILE } from '../../policy/load.js';
import { parsePolicy } from '../../policy/parse.js';
import type { UserRule } from '../../policy/rules-schema.js';
import { PolicySchema } from '../../policy/schema.js';
import { STARTER_POLICY } from '../../policy/starter.js';
import { renderFinding } from '../../report/findings.js';
import { toSarif } from '../../report/sarif.js';
import { paintOutcome } from '../../report/style.js';
import { writeReport } from '../../report/write.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';

export function define(command: Command): void {
  command
    .description(`Start a ${POLICY_FILE}, or find the faults in one`)
    .addHelpText('after', examples('countersign policy init', 'countersign policy lint'));
  command
    .command('init')
    .description('Write a commented starter policy; an existing file is never replaced')
    .option('--user', 'write your own policy, which applies to every project')
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign policy init'))
    .action(init);
  command
    .command('lint')
    .description('Find unknown keys, failing examples, and rules that conflict, are shadowed or can never match')
    .argument('[file]', "a policy file, in place of the project's and your own")
    .option(...JSON_OPTION)
    .option('--sarif <file>', 'also write the findings as SARIF')
    .addHelpText('after', examples('countersign policy lint', 'countersign policy lint --sarif policy.sarif'))
    .action(lint);
}

function init(options: { user?: true; json?: true }): void {
  const file = options.user ? userPolicyFile() : path.join(findProject(process.cwd()).root, POLICY_FILE);
  // A starter would hide a policy that only has the wrong name.
  refuseMisnamed(file);
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, STARTER_POLICY, { flag: 'wx' });
  } catch (error) {
    if (systemCode(error) !== 'EEXIST')
      throw new CountersignError('bad-input', `Cannot write ${file}: ${fileFault(error)}.`);
    throw new CountersignError(
      'refused',
      `${file} already exists, so it was left alone. Check it with \`countersign policy lint\`.`,
    );
  }
  if (options.json) printJson({ file });
  else print(printable(`Wrote ${file}. It changes nothing until you take the # off a setting.`));
}

async function lint(named: string | undefined, options: { json?: true; sarif?: string }): Promise<void> {
  const project = findProject(process.cwd());
  const usual = [userPolicyFile(), path.join(project.root, POLICY_FILE)];
  const files =
    named === undefined ? usual.filter((file) => readPolicyFile(file) !== undefined) : [path.resolve(named)];
  const findings = (await Promise.all(files.map((file) => lintFile(file, project)))).flat();
  const verdict = findings.length > 0 ? 'fail' : 'pass';
  const total = `${counted(findings.length, 'finding')} in ${counted(files.length, 'policy file')}.`;
  if (options.sarif) writeReport(options.sarif, toSarif(POLICY_RULES, findings));
  if (options.json) printJson({ verdict, files, findings });
  else if (files.length === 0)
    print(`There is no ${POLICY_FILE}, so the defaults apply. \`countersign policy init\` starts one.`);
  else print([...findings.map(renderFinding), `${paintOutcome(verdict)}  ${total}`].join('\n\n'));
  process.exitCode = EXIT_CODES[verdict];
}

async function lintFile(file: string, project: Project): Promise<Finding[]> {
  const findings = await lintPolicy(
    readInput(file, MAX_POLICY_MEGABYTES),
    project,
    file === userPolicyFile() ? [] : userLevelRules(),
  );
  const shown = path.relative(project.root, file).replaceAll(path.sep, '/');
  return findings.map((found) => ({ ...found, file: shown.startsWith('../') ? file : shown }));
}

/** None from a broken file, whose faults are reported for that file. */
function userLevelRules(): UserRule[] {
  const parsed = parsePolicy(readPolicyFile(userPolicyFile()) ?? '');
  return 'layer' in parsed ? v.parse(PolicySchema, parsed.layer).rules : [];
}
