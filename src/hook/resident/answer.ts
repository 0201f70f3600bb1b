import type { HookOutput } from '../../hosts/adapter.js';
import { CALLER_VARIABLE } from '../../platform/caller.js';
import { isRoutine } from '../../session/routine.js';
import { receive } from '../respond.js';
import type { Request } from './wire.js';

/** Node reads these from the real environment, and all others from `process.env`. */
const NATIVE_VARIABLES = ['HOME', 'TMPDIR', 'TMP', 'TEMP', 'TZ'];

/** What the cold path would answer in the caller's place. Undefined, with nothing done, for a call that is left to it. */
export function answer(request: Request): Promise<HookOutput | undefined> {
  return asCaller(request, async () => {
    const { event, finish } = await receive(request.host, request.payload, request.eventName);
    return event && !isRoutine(event) ? undefined : finish();
  });
}

/** The directory and the environment belong to the whole process, so calls must not overlap. */
async function asCaller<T>({ pid, cwd, env }: Request, work: () => Promise<T>): Promise<T> {
  const own = process.env;
  process.chdir(cwd);
  const displaced = setNatively(own, env);
  // A plain object, because the C library never frees a value that has been in the real environment.
  process.env = Object.assign(env, { [CALLER_VARIABLE]: pid });
  try {
    return await work();
  } finally {
    process.env = own;
    setNatively(own, displaced);
    process.chdir('/');
  }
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
