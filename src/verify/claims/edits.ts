import type { ChangeAction, ChangeClaim } from './claim.js';
import type { Deed } from './deeds.js';
import { isAdverb, lexicon, mentions, PREPOSITIONS } from './lexicon.js';
import { isProseFile, isSourceFile, pathOf, symbolOf } from './names.js';
import { followsLabel, type Setting } from './setting.js';
import { type Clause, leadingPhrase, type Word } from './words.js';

export const ADDING = lexicon('added created wrote written introduced implemented extracted');
export const REMOVING = lexicon('removed deleted dropped');
export const RELOCATING = lexicon('renamed moved');

const DEFINITIONS = lexicon(`
  function functions method methods class helper helpers type interface struct constant component module handler endpoint`);
const CODE_NOUNS = lexicon(DEFINITIONS, 'code logic implementation');
const PROSE_NOUNS = lexicon(
  'comment comments docs documentation docstring docstrings readme note section example plan description summary',
);
/** What such a noun points "to" was not itself touched. */
const POINTERS = lexicon(`
  link links reference references call calls import imports pointer path symlink similar according next compared
  equivalent dependency alternative`);
const MODIFIERS = lexicon(
  DEFINITIONS,
  'file files folder directory script test tests the a an new old unused dead private small both',
);
const DESTINATIONS = lexicon('in to into at');
const LOCATORS = lexicon('under after before');
/** A name with a hump, an underscore or brackets, and no dot: "`await`" and "`console.log`" are uses, not definitions. */
const DEFINED_NAME = /^[^.]*(?:[a-z][A-Z]|_|\(\))[^.]*$/;

/** The parts of "removed | the unused `parse()` helper | from `a.ts`". */
interface Predicate {
  verb: string;
  object: Word[];
  /** The names that are themselves the object. In "the `parse` call" the name only says which. */
  names: Word[];
  preposition: string | undefined;
  /** The word that the preposition leads to. */
  place: Word | undefined;
}

/** The files and symbols that a verb of editing acts on. A false one would block, so a doubtful one is left out. */
export function describeEdit(deed: Deed, setting: Setting): Omit<ChangeClaim, 'kind' | 'text'> {
  const predicate = predicateOf(deed, setting);
  const label = labelPaths(setting);
  const objects = label.length === 0 ? objectPaths(predicate) : [];
  const paths = [...objects, ...label, ...placePaths(predicate)];
  const symbols = symbolWords(predicate).flatMap((word) => symbolOf(word) ?? []);
  const isProse = mentions([...deed.subject, ...deed.rest], PROSE_NOUNS) || paths.some(isProseFile);
  const namesCode =
    paths.some(isSourceFile) || mentions(predicate.object.slice(-1), CODE_NOUNS) || predicate.verb === 'refactored';
  const action = symbols.length + objects.length > 0 ? actionOf(predicate.verb) : 'changed';
  return { paths, symbols, action, code: namesCode && !isProse };
}

function predicateOf({ verb, voice, subject, rest }: Deed, { later }: Setting): Predicate {
  const phrase = voice === 'active' ? rest : subject;
  const object = PREPOSITIONS.has(phrase[0]?.text ?? '') ? [] : leadingPhrase(phrase);
  const [preposition, ...tail] = withoutLocator(voice === 'active' ? rest.slice(object.length) : rest);
  const heads = object.filter(({ text }) => !MODIFIERS.has(text) && !isAdverb(text));
  const names = heads.length === 1 ? [...heads, ...(preposition ? [] : restOfList(later))] : [];
  const [place, following] = tail.filter(({ text }) => !MODIFIERS.has(text));
  // In "to `a.ts`'s callers" or "in `a.ts` style" the file is not the place.
  const isHead =
    !following || PREPOSITIONS.has(following.text) || following.text === 'that' || following.text.endsWith('ing');
  return { verb: verb.text, object, names, preposition: preposition?.text, place: isHead ? place : undefined };
}

/** "…under `maxAge` in `README.md`" gives a spot in the file, and then the file. */
function withoutLocator(words: Word[]): Word[] {
  const file = words.findIndex(({ text }) => text === 'in');
  return file > 0 && LOCATORS.has(words[0]?.text ?? '') ? words.slice(file) : words;
}

/** The other names in "updated `a.ts`, `b.ts` and `c.ts`". A longer item may change what is said of them all. */
function restOfList(later: Clause[]): Word[] {
  const isItem = ({ joints, words }: Clause): boolean =>
    words.length === 1 && joints.every((joint) => joint === ',' || joint === 'and');
  return later.every(isItem) ? later.flatMap(({ words }) => words) : [];
}

/** "`a.ts` — added retries". */
function labelPaths({ clause, earlier: [label, ...others] }: Setting): string[] {
  return followsLabel(clause) && label?.words.length === 1 && others.length === 0 ? pathsOf(label.words) : [];
}

/** In "added `dist/` to .gitignore" and "renamed `a.ts`" the object never was, or no longer is, a changed file. */
function objectPaths({ verb, names, preposition = '' }: Predicate): string[] {
  const isEntry = (ADDING.has(verb) || REMOVING.has(verb)) && (DESTINATIONS.has(preposition) || preposition === 'from');
  return isEntry || RELOCATING.has(verb) ? [] : pathsOf(names);
}

/** "…in `a.ts`", "…to `a.ts`" or, after a removal, "…from `a.ts`". */
function placePaths({ verb, object, preposition = '', place }: Predicate): string[] {
  const arrives =
    (ADDING.has(verb) || RELOCATING.has(verb)) && DESTINATIONS.has(preposition) && !mentions(object, POINTERS);
  const leaves = REMOVING.has(verb) && preposition === 'from';
  return place && (preposition === 'in' || arrives || leaves) ? pathsOf([place]) : [];
}

/** The names that must be in the code afterwards or, after a removal, must not. */
function symbolWords({ verb, object, names, preposition, place }: Predicate): Word[] {
  if (verb === 'renamed') return preposition === 'to' && place ? [place] : [];
  if (verb === 'replaced' || (verb === 'changed' && preposition === 'to')) return [];
  if (!REMOVING.has(verb)) return names;
  const isWhollyGone = !preposition || (preposition === 'from' && !!place && !!pathOf(place));
  return names.filter(({ raw }) => isWhollyGone && (mentions(object, DEFINITIONS) || DEFINED_NAME.test(raw)));
}

function pathsOf(words: Word[]): string[] {
  return words.flatMap((word) => pathOf(word) ?? []);
}

function actionOf(verb: string): ChangeAction {
  if (ADDING.has(verb) || verb === 'renamed') return 'added';
  return REMOVING.has(verb) ? 'removed' : 'changed';
}
