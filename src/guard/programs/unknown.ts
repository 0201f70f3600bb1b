import { wordsOf, type Arguments } from './arguments.js';
import type { ProgramCall } from './call.js';
import { isThrowawayName, namesProduction } from './environment.js';
import { commandLine } from './harm.js';
import { fits, matches } from './pattern.js';
import type { Harm, Program } from './program.js';

const DESTROYS = 'delete|destroy|drop|purge|wipe|terminate|teardown|nuke';
const DEPLOYS = 'deploy|redeploy|rollback';
/** A script or a verb with one of these in its name only looks, builds what would be deployed, or clears a cache. */
const LOOKS =
  'test|tests|spec|check|*lint|plan|preview|diff|validate|verify|status|list|show|logs|build|dry|docs|cache';
const SKIPS_QUESTION = '-y|--yes|--force|--confirm|--no-confirm|--auto-approve';
const INTERPRETER = 'python*|node|tsx|ts-node|ruby|php|perl';

/** As in `tool NOUN NOUN VERB`. */
const MAX_VERB_POSITION = 3;

/**
 * A tool or a script that no table knows is judged by its verb. That proves little, so the call must also name
 * production, or skip a question that the tool itself would ask before it deletes.
 */
export const UNKNOWN_PROGRAM: Program = { inspect: harmsByVerb };

function harmsByVerb(args: Arguments, call: ProgramCall): Harm[] {
  const subcommands = subcommandsOf(args);
  const script = fits(INTERPRETER, call.program) ? (wordsOf(args)[0] ?? '').replace(/.*\//, '') : call.program;
  const terms = [script, ...subcommands].flatMap((name) => name.split(/[-_:.]/));
  const says = (verbs: string): boolean => terms.some((term) => fits(verbs, term));
  if (!says(`${DESTROYS}|${DEPLOYS}`) || says(LOOKS)) return [];

  const harm = { what: commandLine(call), targets: [] };
  // A path such as k8s/prod is only a file to work on.
  const names = [script, ...call.args.filter((arg) => !/[/\s]|\.\w{2,4}$/.test(arg))];
  if (namesProduction({ args: names, env: {} }))
    return [{ rule: says(DESTROYS) ? 'remote.delete' : 'deploy.live', ...harm }];
  const deletesNamed = subcommands.slice(1).some((word) => fits(DESTROYS, word)) && !call.args.some(isThrowawayName);
  return deletesNamed && !call.isScript && matches(SKIPS_QUESTION, args) ? [{ rule: 'remote.delete', ...harm }] : [];
}

/** The plain words with which the arguments start. After `run`, the rest belongs to a project's own program. */
function subcommandsOf({ words }: Arguments): string[] {
  const first = words
    .filter(({ mayBeValue }) => !mayBeValue)
    .slice(0, MAX_VERB_POSITION)
    .map(({ text }) => text);
  const end = first.findIndex((word) => !/^[a-z][a-z:_-]*$/.test(word) || fits('run|exec', word));
  return end < 0 ? first : first.slice(0, end);
}
