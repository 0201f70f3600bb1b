import type { Effect, Language, ProgramContext } from './effects.js';

export type { Effect, Language, ProgramContext, Target, Use } from './effects.js';
export { readInvocation, type Invocation } from './invocation.js';

/** What a program would do. It is read, never run. */
export function readProgram(_language: Language, _source: string, _context: ProgramContext): Effect[] {
  return [];
}
