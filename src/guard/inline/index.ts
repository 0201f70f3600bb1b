import { isCountersignError } from '../../core/errors.js';
import { Library } from './apis/index.js';
import type { Effect, Language, ProgramContext } from './effects.js';
import { Evaluator } from './evaluate.js';
import { MENTIONS_SERVICE } from './services.js';
import { World } from './world.js';

const MAX_SOURCE_LENGTH = 500_000;

const libraries = new Map<Language, Library>();

/** What a program would do. It is read, never run. */
export function readProgram(language: Language, source: string, context: ProgramContext): Effect[] {
  const library = libraries.get(language) ?? new Library(language);
  libraries.set(language, library);
  if (!library.isNamedIn(source) && !MENTIONS_SERVICE.test(source)) return [];
  if (source.length > MAX_SOURCE_LENGTH)
    return [{ kind: 'unreadable', reason: 'it is longer than 500,000 characters' }];

  const world = new World(context);
  try {
    new Evaluator(library, world).run(source.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'));
  } catch (error) {
    if (!isCountersignError(error) && !(error instanceof RangeError)) throw error;
    world.effects.push({
      kind: 'unreadable',
      reason: error instanceof RangeError ? 'it is nested too deeply' : error.message,
    });
  }
  return [...new Map(world.effects.map((effect) => [JSON.stringify(effect), effect])).values()];
}
