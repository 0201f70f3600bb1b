import type { HookOutput } from '../../hosts/adapter.js';
import { isRoutine } from '../../session/routine.js';
import { receive } from '../respond.js';
import { asCaller } from './environment.js';
import type { Request } from './wire.js';

/** What the cold path would answer in the caller's place. Undefined, with nothing done, for a call that is left to it. */
export function answer(request: Request): Promise<HookOutput | undefined> {
  return asCaller(request, async () => {
    const { event, finish } = await receive(request.host, request.payload, request.eventName);
    return event && !isRoutine(event) ? undefined : finish();
  });
}
