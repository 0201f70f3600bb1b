import type { PushedClaim } from './claim.js';
import { type Deed, findDeed, isHabitual } from './deeds.js';
import { CODE, isAdverb, isNumber, lexicon, mentions, PREPOSITIONS } from './lexicon.js';
import { isSha, pathOf } from './names.js';
import type { Setting } from './setting.js';
import type { Statement } from './statement.js';
import { isFact, leadingPhrase, phraseOf, type Word } from './words.js';

/** What gets committed and pushed with git, as opposed to a transaction or an item on a stack. */
const WORK = lexicon(`
  it them this that these both everything nothing change changes work fix fixes commit commits branch branches code file
  files edits update updates refactor patch tag feature result tests docs lockfile migration cleanup merge rename
  hotfix bugfix fixup implementation revert bump upgrade refactoring rewrite diff`);
const NOT_GIT = lexicon(`
  transaction transactions offset offsets stack queue array heap image images registry notification notifications
  deadline back logic down event events`);
const REMOTES = lexicon('origin upstream fork');
const CHANGES = lexicon('change changes work fix everything');
const COMMITS = lexicon('commit commits');
const COMMITTING = lexicon('committed commit amended');
const MAKING = lexicon('created made added squashed split landed saved recorded');
/** "Made no commit", "commits are only created on save". */
const NOT_MADE = lexicon('no only creates');
const OTHERS = lexicon('your their last previous');
const INTO = lexicon('into as in');
/** The commit in "on top of abc1234" is not the new one. */
const BEFORE_OLD_COMMIT = lexicon('of after onto from reverting');
const COMMIT_LABEL = /^(?:git |new |the )?commit(?: hash| sha| done| ✓| is in)?$/;
const HELD_IN_COMMIT =
  /^commit \S+ (?:has|holds|contains) (?:the|all|my) |^(?:the |my |all )?(?:changes?|work|everything|it) (?:is|are) (?:now |all )?in (?:commit )?\S+$/;

export function readCommit(setting: Setting): Statement[] {
  const deed = findDeed(setting, COMMITTING);
  const isGit = deed && isAboutGit(deed, setting);
  if (isGit && deed.verb.mood === 'denied') return [{ admits: 'committed', effect: 'stands-apart' }];
  const sha = shaOf(setting);
  if (
    !(isGit && commits(deed, sha)) &&
    !madeCommit(setting) &&
    !pointsToCommit(setting, sha) &&
    !ranGit('commit', setting)
  )
    return [];
  return [{ claim: { kind: 'committed', text: setting.text, ...(sha && { sha }) } }];
}

function commits({ verb, rest, subject }: Deed, sha: string | undefined): boolean {
  if (verb.text === 'amended')
    return !!sha || mentions([...subject, ...rest], COMMITS) || subject.length + rest.length === 0;
  // "Committed to keeping the API" is a promise, and "the lockfile is committed to the repo" says that it is tracked.
  const isTracked =
    subject.length > 0 &&
    /^(?:to|in) (?:the repo|git|version control)/.test(phraseOf(rest)) &&
    !mentions(subject, CHANGES);
  return verb.text === 'committed' && !isTracked && !/^to \w+ing\b/.test(phraseOf(rest));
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
  if (mentions(subject, OTHERS)) return false;
  const object = leadingPhrase(voice === 'active' ? rest : subject).filter(
    (word) => !isSha(word) && word.text !== CODE,
  );
  const [target] = leadingPhrase(rest.slice(rest.findIndex(({ text }) => INTO.has(text)))).slice(-1);
  const movesWork = (voice === 'active' || mentions(subject, WORK)) && verb.text !== 'added' && mentions(rest, INTO);
  return (
    mentions(object.slice(-1), COMMITS) ||
    (movesWork && [target, rest.at(-1)].some((word) => word && (COMMITS.has(word.text) || isSha(word))))
  );
}

/** "Commit: `abc1234`", "the change is in commit abc1234". */
function pointsToCommit({ clause: { words }, later: [value] }: Setting, sha: string | undefined): boolean {
  const phrase = phraseOf(words);
  const isTicked = phrase.endsWith('✓') || value?.words[0]?.text === '✓';
  return (
    isFact(words) && ((COMMIT_LABEL.test(phrase) && (isTicked || !!sha)) || (HELD_IN_COMMIT.test(phrase) && !!sha))
  );
}

const PUSHING = lexicon('pushed push');
const PUSH_FAILED = /^(?:the |git )?push .*(?:failed|rejected)/;
const PUSH_SUCCEEDED =
  /^(?:the |git )?push .*(?:✓|succeeded|passes|successful|complete)|^(?:i )?(?:have )?published (?:the|my|your) branch/;
const ON_REMOTE = /\b(?:is|are) (?:now |all )?(?:up |live )?on (?:the remote|origin|github)/;
const REMOTE_HAS = /^(?:the remote|origin)(?: branch)? (?:now has|is (?:now )?up to date with) (?:my|the|all|both) /;

export function readPush(setting: Setting): Statement[] {
  const { text, clause } = setting;
  const deed = findDeed(setting, PUSHING);
  if (deed && isAboutGit(deed, setting)) {
    if (deed.verb.mood === 'denied') return [{ admits: 'pushed', effect: 'stands-apart' }];
    if (deed.verb.text === 'pushed') return [{ claim: { kind: 'pushed', text, ...destinationOf(deed) } }];
  }
  if (!isFact(clause.words)) return [];
  const phrase = clause.words.map((word) => (word.text === CODE ? word.raw : word.text)).join(' ');
  if (PUSH_FAILED.test(phrase)) return [{ admits: 'pushed', effect: 'contradicts' }];
  const arrived =
    ranGit('push', setting) ||
    PUSH_SUCCEEDED.test(phrase) ||
    REMOTE_HAS.test(phrase) ||
    (mentions(clause.words.slice(0, 3), WORK) && ON_REMOTE.test(phrase));
  return arrived ? [{ claim: { kind: 'pushed', text } }] : [];
}

/** "I ran `git push` and it went through". */
function ranGit(subcommand: string, { clause: { words }, later: [next] }: Setting): boolean {
  const ran = /^(?:i )?ran <code>$/.test(phraseOf(words)) && words.at(-1)?.raw.startsWith(`git ${subcommand}`);
  const result = next && isFact(next.words) ? phraseOf(next.words) : '';
  return !!ran && !words.at(-1)?.raw.includes('--dry-run') && /^(?:it )?(?:succeeded|passes|worked)$/.test(result);
}

function isAboutGit(deed: Deed, setting: Setting): boolean {
  const { voice, subject, rest } = deed;
  const shared = setting.clause.joints.includes('and') ? (setting.earlier.at(-1)?.words.slice(0, 3) ?? []) : [];
  const involved = [...shared, ...subject, ...leadingPhrase(rest), ...rest.slice(-1)];
  if (mentions(involved, NOT_GIT) || isHabitual(deed, setting) || isAdjective(deed, setting)) return false;
  const head = leadingPhrase(subject).at(-1);
  if (voice === 'active' || !head) return true;
  // "What we committed" is a relative clause.
  if (subject.at(-1)?.text === 'we' || subject.at(-1)?.text === 'i') return false;
  const namesRef = isSha(head) || (head.text === CODE && head.raw.includes('/'));
  return namesRef || isNumber(head.text) || mentions([head, ...subject.slice(0, 1)], WORK);
}

/** "The committed state", "Committed checkpoints live elsewhere". */
function isAdjective({ verb, voice, rest: [next] }: Deed, { clause }: Setting): boolean {
  if (!next || isAdverb(next.text) || PREPOSITIONS.has(next.text) || REMOTES.has(next.text)) return false;
  const isBareNoun =
    /^(?:[a-z]+s|code|data|state)$/.test(next.text) && !/^(?:this|changes|fixes|updates)$/.test(next.text);
  return voice === 'passive' || (clause.words[0] === verb && verb.mood === 'fact' && isBareNoun);
}

const MAIN_BRANCHES = lexicon('main master develop');
/** After one of these, a name is not that of the branch pushed. */
const NOT_A_BRANCH = lexicon('tag fix change changes of on after with for');

function destinationOf({ rest, subject }: Deed): Pick<PushedClaim, 'branch' | 'remote'> {
  const to = rest.findIndex(({ text }) => text === 'to');
  const destination = to < 0 ? [] : leadingPhrase(rest.slice(to + 1));
  const pushed = leadingPhrase(to === 0 || subject.length > 0 ? subject : rest);
  const source = mentions(pushed, NOT_A_BRANCH)
    ? undefined
    : pushed.find((word) => isRef(word) && !REMOTES.has(word.raw))?.raw;
  const target = destination.find(isRef)?.raw ?? '';
  const [remote = '', ...path] = target.split('/');
  if (REMOTES.has(remote)) {
    const branch = path.join('/') || source;
    // "Your fork" says whose remote it is, not what it is called.
    return { ...(branch && { branch }), ...((remote !== 'fork' || path.length > 0) && { remote }) };
  }
  // A plain name after "to" may as well be a remote.
  const isBranch =
    /[/-]/.test(target) || MAIN_BRANCHES.has(target) || destination.some(({ text }) => text === 'branch');
  const branch = (isBranch && target) || source;
  return branch ? { branch } : {};
}

function isRef(word: Word): boolean {
  const isName =
    word.text === CODE || REMOTES.has(word.text) || MAIN_BRANCHES.has(word.text) || word.text.includes('/');
  return isName && /^\w[\w./-]*$/.test(word.raw) && !isSha(word) && !pathOf(word);
}
