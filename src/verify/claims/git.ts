import { type Deed, isHabitual } from './deeds.js';
import { CODE, isAdverb, isNumber, isOneOf, lexicon, mentions, PREPOSITIONS } from './lexicon.js';
import { isSha } from './names.js';
import type { Setting } from './setting.js';
import { says, wording } from './wording.js';
import { isFact, leadingPhrase } from './words.js';

/** What gets committed and pushed with git, as opposed to a transaction or an item on a stack. */
export const WORK = lexicon(`
  it them this that these both everything nothing change changes work fix fixes commit commits branch branches code file
  files edits update updates refactor patch tag feature result tests docs lockfile migration cleanup merge rename
  hotfix bugfix fixup implementation revert bump upgrade refactoring rewrite diff`);
const NOT_GIT = lexicon(`
  transaction transactions offset offsets stack queue array heap image images registry notification notifications
  deadline back logic down event events`);
export const REMOTES = lexicon('origin upstream fork');

const IS_SO = wording('… is committed|pushed …');
const IS_TRACKED = wording('… file|lockfile is committed');

export function isAboutGit(deed: Deed, setting: Setting): boolean {
  const { voice, subject, rest } = deed;
  const { words } = setting.clause;
  const shared = setting.clause.joints.includes('and') ? (setting.earlier.at(-1)?.words.slice(0, 3) ?? []) : [];
  const involved = [...shared, ...subject, ...leadingPhrase(rest), ...rest.slice(-1)];
  if (mentions(involved, NOT_GIT) || isHabitual(deed, setting) || isAdjective(deed, setting)) return false;
  const head = leadingPhrase(subject).at(-1);
  if (voice === 'active' || !head) return true;
  // "What we committed" is a relative clause.
  if (isOneOf(subject.at(-1), 'we i')) return false;
  // "A tag is pushed" is a step in a process, and "the lockfile is committed" says that it is tracked.
  if (isOneOf(subject[0], 'a an') ? says(words, IS_SO) : says(words, IS_TRACKED)) return false;
  const namesRef = isSha(head) || (head.text === CODE && head.raw.includes('/'));
  return namesRef || isNumber(head.text) || mentions([head, ...subject.slice(0, 1)], WORK);
}

/** "The committed state", "Committed checkpoints live elsewhere". */
function isAdjective({ verb, voice, rest: [next] }: Deed, { clause }: Setting): boolean {
  if (!next || isAdverb(next.text) || PREPOSITIONS.has(next.text) || REMOTES.has(next.text)) return false;
  const isBareNoun =
    (/^[a-z]+s$/.test(next.text) || isOneOf(next, 'code data state')) && !isOneOf(next, 'this changes fixes updates');
  return voice === 'passive' || (clause.words[0] === verb && verb.mood === 'fact' && isBareNoun);
}

const RAN_COMMAND = wording('i? ran <code>');
const IT_WORKED = wording('it? succeeded|passes|worked');

/** "I ran `git push` and it went through". */
export function ranGit(subcommand: string, { clause: { words }, later: [next] }: Setting): boolean {
  const command = says(words, RAN_COMMAND) ? (words.at(-1)?.raw ?? '') : '';
  const worked = !!next && isFact(next.words) && says(next.words, IT_WORKED);
  return worked && command.startsWith(`git ${subcommand}`) && !command.includes('--dry-run');
}
