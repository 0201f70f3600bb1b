import type { Command } from 'commander';
import { shellAction, type Action } from '../../core/action.js';
import { stops } from '../../core/decision.js';
import { CountersignError } from '../../core/errors.js';
import { EXIT_CODES } from '../../core/verdict.js';
import type { Judgement } from '../../guard/judge.js';
import { guard } from '../../library/guard.js';
import { renderFinding } from '../../report/findings.js';
import { paint, paintOutcome } from '../../report/style.js';
import { examples, JSON_OPTION, print, printJson, tell } from '../output.js';

interface GuardOptions {
  paths?: string[];
  intent?: string;
  json?: boolean;
}

const MEANINGS = {
  allow: 'It may run.',
  note: 'It may run, with advice.',
  ask: 'A person has to agree first.',
  deny: 'An agent may not run it.',
};

export function define(command: Command): void {
  command
    .description('Show what the guard would decide, and why. Runs nothing, and exits 1 if the action may not run')
    .argument('[command]', 'a Bash command, in quotes')
    .option('--paths <paths...>', 'files that are about to be edited')
    .option('--intent <text>', 'the reason for the command; it is shown, and never loosens the decision')
    .option(...JSON_OPTION)
    .usage('[options] "COMMAND"')
    .addHelpText('after', examples('countersign guard "git reset --hard"', 'countersign guard --paths src/app.js .env'))
    .action(async (text: string | undefined, { paths = [], intent, json }: GuardOptions) => {
      const { policyProblems, ...judgement } = await guard(actionOf(text, paths));
      policyProblems.forEach(tell);
      if (json) printJson({ ...judgement, intent });
      else print(...render(judgement, intent));
      process.exitCode = EXIT_CODES[stops(judgement.decision) ? 'fail' : 'pass'];
    });
}

function actionOf(command: string | undefined, paths: readonly string[]): Action {
  if (!command?.trim() && paths.length === 0) {
    throw new CountersignError('usage', 'Give a command in quotes, or --paths: countersign guard "rm -rf build".');
  }
  if (paths.includes('')) throw new CountersignError('usage', 'One of the --paths is empty: give the name of a file.');
  const cwd = process.cwd();
  const action = command ? shellAction(command, cwd) : { tool: 'Write', input: { paths }, cwd, operations: [] };
  return { ...action, operations: [...action.operations, ...paths.map((path) => ({ kind: 'write', path }) as const)] };
}

function render({ decision, findings, consequences }: Judgement, intent: string | undefined): string[] {
  const steps = consequences.map(({ by, kind, text }) => paint('dim', `  ${by}: ${kind} ${text}`));
  return [
    `${paintOutcome(decision)}  ${MEANINGS[decision]}`,
    ...(intent === undefined ? [] : [paint('dim', `Stated intent: ${intent}`)]),
    ...findings.flatMap((finding) => ['', renderFinding(finding)]),
    ...(steps.length > 0 ? ['', 'What it would do:', ...steps] : []),
  ];
}
