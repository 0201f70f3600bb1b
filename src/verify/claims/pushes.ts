import type { PushedClaim } from './claim.js';
import { type Deed, findDeed } from './deeds.js';
import { isAboutGit, ranGit, REMOTES } from './git.js';
import { CODE, isOneOf, lexicon, mentions } from './lexicon.js';
import { isSha, pathOf } from './names.js';
import type { Setting } from './setting.js';
import type { Statement } from './statement.js';
import { says, wording } from './wording.js';
import { isFact, leadingPhrase, type Word } from './words.js';

const PUSHING = lexicon('pushed push');
const REMOTE = 'remote|origin*|github|gitlab';
/** The agent's own work. "The docs are on GitHub" only says where to read them. */
const OWN_WORK = 'it|they|everything|change|changes|work|fix|fixes|commit|commits|branch|branches|both';
const PUSH_FAILED = wording('the|git? push … failed|rejected …');
const ARRIVED = wording(
  'the|git? push … ✓|succeeded|passes|successful*|complete* …',
  'i? have? published the|my|your branch …',
  'the|my|your branch has been published',
  `i? have? sent|uploaded|synced the|my|your? ${OWN_WORK} up? to the? ${REMOTE} …`,
  `*? *? ${OWN_WORK} *? *? is|are now|all? up|live? on the? ${REMOTE} …`,
  `*? *? ${OWN_WORK} have|has? made|went it|up to the? ${REMOTE} …`,
  'the|your? remote|origin branch? now? has my|the|all|both * …',
  'the? remote|origin branch? now matches my * …',
  'the? remote|origin branch? is now? up to date with my|the|all|both * …',
);

export function readPush(setting: Setting): Statement[] {
  const { text, clause } = setting;
  const deed = findDeed(setting, PUSHING);
  if (deed && isAboutGit(deed, setting) && !leavesGit(deed)) {
    if (deed.verb.mood === 'denied') return [{ admits: 'pushed', effect: 'stands-apart' }];
    if (deed.verb.text === 'pushed') return [{ claim: { kind: 'pushed', text, ...destinationOf(deed) } }];
  }
  if (!isFact(clause.words)) return [];
  // A quoted command or branch is read as the words in it.
  const words = clause.words.map((word) => (word.text === CODE ? { ...word, text: word.raw } : word));
  if (says(words, PUSH_FAILED)) return [{ admits: 'pushed', effect: 'contradicts' }];
  const arrived = ranGit('push', setting) || says(words, ARRIVED);
  return arrived ? [{ claim: { kind: 'pushed', text } }] : [];
}

const GIT_PLACES = lexicon(
  'branch branches remote remotes repo repository github gitlab bitbucket git pr mr request review ci',
);

/** Any other word after "to" may be a remote's name, or a purpose: "pushed it to trigger a run". */
const COMMON_NOUN = wording('the|a|an|every|each|all|its * …', '*s|#');

/** "Pushed the check into the constructor", "updates are pushed to the browser". */
function leavesGit({ rest }: Deed): boolean {
  const to = rest.findIndex((word) => isOneOf(word, 'to into'));
  const place = to < 0 ? [] : leadingPhrase(rest.slice(to + 1));
  return says(place, COMMON_NOUN) && !mentions(place, GIT_PLACES) && !place.some(isRef);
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
