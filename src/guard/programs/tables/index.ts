import type { ProgramCall } from '../call.js';
import { patternTokens } from '../pattern.js';
import { plainName } from '../plain-name.js';
import type { Program, ProgramTable } from '../program.js';
import { CLOUDS } from './clouds.js';
import { CONTAINERS } from './containers.js';
import { DATABASES } from './databases.js';
import { FORGES } from './forges.js';
import { HOSTING } from './hosting.js';
import { HTTP } from './http.js';
import { INFRASTRUCTURE } from './infrastructure.js';
import { KUBERNETES } from './kubernetes.js';
import { MIGRATIONS } from './migrations.js';
import { PROCESSES } from './processes.js';
import { REGISTRIES } from './registries.js';
import { STORES } from './stores.js';
import { SYSTEM } from './system.js';
import { VAULTS } from './vaults.js';

/** A program is in one table, with all of its rules. Its patterns are parsed only when it is called. */
export const TABLES: readonly ProgramTable[] = [
  CLOUDS,
  CONTAINERS,
  DATABASES,
  FORGES,
  HOSTING,
  HTTP,
  INFRASTRUCTURE,
  KUBERNETES,
  MIGRATIONS,
  PROCESSES,
  REGISTRIES,
  STORES,
  SYSTEM,
  VAULTS,
];

export function findProgram(program: string): Program | undefined {
  const name = plainName(program);
  // A package runner is given the package's name, which often has a suffix that the program's lacks.
  return lookUp(name) ?? lookUp(name.replace(/-(?:cli|tools)$/, ''));
}

function lookUp(name: string): Program | undefined {
  return TABLES.find((table) => Object.hasOwn(table, name))?.[name];
}

const INTERPRETER = /^(?:python[\d.]*|php[\d.]*|ruby|node|sail|symfony)$/;
const FRAMEWORK_SCRIPT = /(?:^|\/)(manage\.py|setup\.py|artisan|console|yii|spark|ace|rails|rake|phinx|drush)$/;

/** `php artisan migrate` is a call of `artisan`. */
export function withoutInterpreter(call: ProgramCall): ProgramCall {
  if (!INTERPRETER.test(call.program)) return call;
  const position = call.args.findIndex((arg) => !arg.startsWith('-') && !arg.includes('='));
  const script = FRAMEWORK_SCRIPT.exec(call.args[position] ?? '')?.[1];
  return script ? { ...call, program: script, args: call.args.slice(position + 1) } : call;
}

/** The command in `heroku run "rake db:drop"`. It starts at the first word that names a known program. */
export function launchedBy(call: ProgramCall): ProgramCall | undefined {
  const words = call.args.flatMap((arg, index) =>
    startsCommand(call.args[index - 1], arg) ? patternTokens(arg) : [arg],
  );
  const names = words.map((word) => word.slice(word.lastIndexOf('/') + 1));
  const start = names.findIndex((name) => {
    const program = findProgram(name);
    return program ? program.launches === undefined : INTERPRETER.test(name);
  });
  if (start < 0) return undefined;
  // In `minikube kubectl -- get pods`, the dashes are the launcher's.
  const args = words.slice(start + (words[start + 1] === '--' ? 2 : 1));
  return { ...call, program: names[start] ?? '', args, remote: true };
}

/** A quoted argument is a whole command, unless it is the value of a flag such as psql's `-c`. */
function startsCommand(previous: string | undefined, arg: string): boolean {
  return arg.includes(' ') && !/^-[a-z]$/i.test(previous ?? '');
}
