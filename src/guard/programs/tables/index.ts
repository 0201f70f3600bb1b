import type { ProgramCall } from '../call.js';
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

/** `vercel@latest` and `Terraform.exe` are looked up as `vercel` and `terraform`, and `mkfs.ext4` as `mkfs`. */
export function plainName(program: string): string {
  return program
    .toLowerCase()
    .replace(/(?<=.)@[^@]*$|\.(?:exe|cmd|bat|sh|phar)$/, '')
    .replace(/^(mkfs|newfs)[._].*/, '$1');
}

export function findProgram(program: string): Program | undefined {
  const name = plainName(program);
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
