import { readFileSync } from 'node:fs';
import { CALLER_VARIABLE } from '../../platform/caller.js';
import type { Request } from './wire.js';

/** The guard goes by the names of these alone, so their values reach no program that the resident starts. */
const HOLDS_A_KEY = /^(?!GIT_CONFIG_KEY_).*(?:KEY|TOKEN|SECRET|PASS|CREDENTIAL|_AUTH$|_HEADERS$)/;

/** Node reads these from the real environment, and all others from `process.env`. */
const NATIVE_VARIABLES = ['HOME', 'TMPDIR', 'TMP', 'TEMP', 'TZ'];

/** Does `work` with the caller's directory and variables. Those belong to the whole process, so calls must not overlap. */
export async function asCaller<T>(request: Request, work: () => Promise<T>): Promise<T> {
  const [own, callers] = [process.env, environmentOf(request)];
  process.chdir(request.cwd);
  const displaced = setNatively(own, callers);
  // A plain object, because the C library never frees a value that has been in the real environment.
  process.env = callers;
  try {
    return await work();
  } finally {
    process.env = own;
    setNatively(own, displaced);
    process.chdir('/');
  }
}

function environmentOf({ pid, variables }: Request): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {};
  for (const variable of variables.length > 0 ? variables : readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0')) {
    const equals = variable.indexOf('=');
    const name = variable.slice(0, equals);
    if (equals > 0) env[name] = HOLDS_A_KEY.test(name) ? '' : variable.slice(equals + 1);
  }
  // The launcher runs the client in the C locale, and keeps the host's under this name.
  env.LC_ALL = env.COUNTERSIGN_LC_ALL;
  env[CALLER_VARIABLE] = pid;
  return env;
}

/** Returns the values that were there. */
function setNatively(real: NodeJS.ProcessEnv, wanted: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const before = Object.fromEntries(NATIVE_VARIABLES.map((name) => [name, real[name]]));
  for (const name of NATIVE_VARIABLES.filter((each) => before[each] !== wanted[each])) {
    if (wanted[name] === undefined) delete real[name];
    else real[name] = wanted[name];
  }
  return before;
}
