import { type Deed, findDeed } from './deeds.js';
import { isAboutGit, ranGit, WORK } from './git.js';
import { CODE, lexicon, mentions, PREPOSITIONS } from './lexicon.js';
import { isSha } from './names.js';
import type { Setting } from './setting.js';
import type { Statement } from './statement.js';
import { says, wording } from './wording.js';
import { isFact, leadingPhrase } from './words.js';

const CHANGES = lexicon('change changes work fix everything');
const COMMITS = lexicon('commit commits');
const COMMITTING = lexicon('committed commit amended');
const MAKING = lexicon(
  'created made added squashed split landed saved recorded rolled bundled folded grouped captured put went',
);
/** "Made no commit", "commits are only created on save". */
const NOT_MADE = lexicon('no only creates');
const OTHERS = lexicon('your their last previous');
const INTO = lexicon('into as in');
/** The commit in "on top of abc1234" is not the new one. */
const BEFORE_OLD_COMMIT = lexicon('of after onto from reverting');
const COMMIT_LABEL = wording('git|new|the? commit hash|sha|done|✓?', 'git|new|the? commit is in');
const HELD_IN_COMMIT = wording(
  'commit * has|holds|contains the|all|my * …',
  'the|my|all? change|changes|work|everything|it is|are now|all? in commit? *',
);
/** With no id to go by, the commit must be a new one: "a commit", not "the commit". */
const IN_NEW_COMMIT = wording(
  'the|my|all? change|changes|work|everything|it is|are now|all? sitting? in a|one|two|three|its *? commit|commits on? *? *? *?',
  'the|my? commit succeeded|passes|worked',
);
const PROMISED = wording('to *ing …');
const TRACKED = wording('to|in git|version …', 'to|in the repo* …');

export function readCommit(setting: Setting): Statement[] {
  const deed = findDeed(setting, COMMITTING);
  const isGit = deed && isAboutGit(deed, setting);
  if (isGit && deed.verb.mood === 'denied') return [{ admits: 'committed', effect: 'stands-apart' }];
  const sha = shaOf(setting);
  const isMade =
    (isGit && commits(deed, sha)) || madeCommit(setting) || pointsToCommit(setting, sha) || ranGit('commit', setting);
  return isMade ? [{ claim: { kind: 'committed', text: setting.text, ...(sha && { sha }) } }] : [];
}

function commits({ verb, rest, subject }: Deed, sha: string | undefined): boolean {
  if (verb.text === 'amended')
    return !!sha || mentions([...subject, ...rest], COMMITS) || subject.length + rest.length === 0;
  // "Committed to keeping the API" is a promise, and "the lockfile is committed to the repo" says that it is tracked.
  const isTracked = subject.length > 0 && says(rest, TRACKED) && !mentions(subject, CHANGES);
  return verb.text === 'committed' && !isTracked && !says(rest, PROMISED);
}

function shaOf({ clause, later: [next] }: Setting): string | undefined {
  const words = [...clause.words, ...(next?.words.slice(0, 1) ?? [])];
  return words.find((word, index) => isSha(word) && !BEFORE_OLD_COMMIT.has(words[index - 1]?.text ?? ''))?.raw;
}

/** "Created a commit", "Commit `abc1234` created", "squashed it into one commit". */
function madeCommit(setting: Setting): boolean {
  const deed = findDeed(setting, MAKING);
  if (deed?.verb.mood !== 'fact' || mentions(setting.clause.words, NOT_MADE)) return false;
  const { voice, verb, subject, rest } = deed;
  // "Like the change made in abc1234" refers to a commit.
  if (mentions(subject, OTHERS) || mentions(subject.slice(0, 2), PREPOSITIONS)) return false;
  const object = leadingPhrase(voice === 'active' ? rest : subject).filter(
    (word) => !isSha(word) && word.text !== CODE,
  );
  const [target] = leadingPhrase(rest.slice(rest.findIndex(({ text }) => INTO.has(text)))).slice(-1);
  const movesWork =
    (voice === 'active' ? verb.text !== 'went' : mentions(subject, WORK)) &&
    verb.text !== 'added' &&
    mentions(rest, INTO);
  return (
    mentions(object.slice(-1), COMMITS) ||
    (movesWork && [target, rest.at(-1)].some((word) => word && (COMMITS.has(word.text) || isSha(word))))
  );
}

/** "Commit: `abc1234`", "the change is in commit abc1234". */
function pointsToCommit({ clause: { words }, later: [value] }: Setting, sha: string | undefined): boolean {
  const isTicked = words.at(-1)?.text === '✓' || value?.words[0]?.text === '✓';
  const isLabelled = says(words, COMMIT_LABEL) && (isTicked || !!sha);
  return isFact(words) && (isLabelled || (says(words, HELD_IN_COMMIT) && !!sha) || says(words, IN_NEW_COMMIT));
}
