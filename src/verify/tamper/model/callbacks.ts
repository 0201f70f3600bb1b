import { dottedName, named, print, type Link, type Syntax } from '../syntax/tree.js';
import type { Claim } from './claims.js';
import { truthOf } from './scope.js';
import type { Obstacle } from './types.js';

/** Operators and calls that look at a function, and do not call it. */
const INSPECTIONS = /^(void|typeof|callable|isinstance|type|id|repr|str|String|Boolean|bool|print(ln)?|Logf?|drop)$/;

/** Whether a call leaves a function that it is given uncalled: `void check`, `expect(check).toBeDefined()`. */
export function onlyInspects({ name }: Link, arg: Syntax, claims: Claim[] | undefined): boolean {
  if (INSPECTIONS.test(name)) return arg.kind === 'name' || (arg.kind === 'function' && name === 'void');
  const isAboutPresence = ({ relation }: Claim): boolean => /^(holds|differs|typed)$/.test(relation);
  return arg.kind === 'name' && /^(expect|assert\w*|ok|NotNil)$/.test(name) && claims?.every(isAboutPresence) === true;
}

/** The argument that a call expects to raise. A later function, which judges the error, may still fail the test. */
export function raisingArgument(links: readonly Link[], claims: Claim[] | undefined): Syntax | undefined {
  const args = claims?.[0]?.relation === 'raises' ? links.flatMap((link) => link.args ?? []) : [];
  return args.find(({ kind }) => kind === 'function') ?? args[0];
}

/** What stands in the way of the callbacks that one step of a call is given. */
export function obstacleToCallbacks(
  { name, args = [] }: Link,
  call: Syntax,
  { isCallback, isAwaited }: { isCallback?: boolean; isAwaited?: boolean },
): Obstacle | undefined {
  const catches = (name === 'catch_unwind' && !isCallback) || name === 'allSettled';
  if (catches) return { kind: 'swallow', at: call };
  const options = /^(test|it)$/.test(name) ? args.flatMap((arg) => (arg.kind === 'record' ? arg.parts : [])) : [];
  const skip = named(options, 'skip', 'todo');
  if (skip && truthOf(skip) !== false) return { kind: 'skip', at: call, isConditional: truthOf(skip) === undefined };
  if (name === 'assumingThat') return { kind: 'guard', at: call };
  // These run after the test has ended, unless they signal the end themselves.
  const isDeferred =
    /^(setTimeout|setImmediate|nextTick)$/.test(name) ||
    (!isAwaited && (name === 'then' || /\b(thread|tokio)\.spawn$/.test(dottedName(call))));
  return isDeferred && !/\b(done|resolve|end)\b/.test(print(call)) ? { kind: 'guard', at: call } : undefined;
}
