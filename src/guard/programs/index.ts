import { parseArguments, type Arguments } from './arguments.js';
import type { ProgramCall, ProgramMatch } from './call.js';
import { namesProduction } from './environment.js';
import { commandLine, toMatches } from './harm.js';
import { matchBuiltIn, matches } from './pattern.js';
import type { Harm, Program, Stops } from './program.js';
import type { RuleId } from '../rules/index.js';
import { sqlHarms } from './sql/statements.js';
import { findProgram, launchedBy, withoutInterpreter } from './tables/index.js';
import { UNKNOWN_PROGRAM } from './unknown.js';

export type { ProgramCall, ProgramMatch } from './call.js';

/** The built-in rules that one call of a program meets. */
export function recognise(given: ProgramCall): ProgramMatch[] {
  const call = withoutInterpreter(given);
  const program = findProgram(call.program) ?? UNKNOWN_PROGRAM;
  const args = parseArguments(call.args, program);
  if (changesNothing(program, args, call)) return [];
  const launched = program.launches !== undefined && matches(program.launches, args) ? launchedBy(call) : undefined;
  if (launched) return recognise(launched);
  const harms = [
    ...matching(program.stops, args, call),
    ...(namesProduction(call) ? matching(program.stopsInProduction, args, call) : []),
    ...(call.remote ? matching(program.stopsOnServer, args, call) : []),
    ...(program.inspect?.(args, call) ?? []),
  ];
  return harms.length > 0 && program.isDisposable?.(args, call) ? [] : toMatches(harms);
}

/** The built-in rules that some SQL meets, whichever program would run it. */
export function recogniseSql(text: string): ProgramMatch[] {
  return toMatches(sqlHarms(text));
}

/** The rules that a program's patterns name. Those that only its `inspect` finds are not among them. */
export function rulesOfProgram(name: string): string[] {
  const { stops, stopsInProduction, stopsOnServer } = findProgram(name) ?? {};
  return Object.keys({ ...stops, ...stopsInProduction, ...stopsOnServer });
}

const HELP = ['--help|-help', 'help'];
const DRY_RUN = '--dry-run|--dryrun|--dry_run|--dryRun|-dry-run';

function changesNothing(program: Program, args: Arguments, call: ProgramCall): boolean {
  const asksForHelp = call.args.includes('-h') && !program.valued?.split(' ').includes('-h');
  const asksForVersion = call.args.length === 1 && /^(?:--?version|version|-V)$/.test(call.args[0] ?? '');
  const ignoresDryRun = program.ignoresDryRun !== undefined && matches(program.ignoresDryRun, args);
  const harmless = [...HELP, ...(ignoresDryRun ? [] : [DRY_RUN]), ...(program.passes ?? [])];
  return asksForHelp || asksForVersion || harmless.some((pattern) => matches(pattern, args));
}

function matching(stops: Stops | undefined, args: Arguments, call: ProgramCall): Harm[] {
  return Object.entries(stops ?? {}).flatMap(([rule, patterns]) => {
    const targets = patterns.map((pattern) => matchBuiltIn(pattern, args)).find(Boolean);
    return targets ? [{ rule: rule as RuleId, what: commandLine(call), targets }] : [];
  });
}
