import type { PushedClaim } from './claim.js';
import { type Deed, findDeed, isHabitual, type Setting } from './deeds.js';
import { isSha, pathOf } from './names.js';
import type { Statement } from './statement.js';
import { CODE, isAdverb, isNumber, leadingPhrase, lexicon, mentions, phraseOf, type Word } from './words.js';

const COMMIT_VERBS = lexicon('committed commit amended');
const MAKING_VERBS = lexicon('created made added squashed split landed saved recorded');
const PUSH_VERBS = lexicon('pushed push');
/** What gets committed and pushed with git, as opposed to a transaction or an item on a stack. */
const WORK = lexicon(`
  it them this that these both everything nothing change changes work fix fixes commit commits branch branches code file files
  edits update updates refactor patch tag feature result tests docs lockfile migration cleanup merge rename`);
const NOT_GIT = lexicon(
  'transaction transactions offset offsets stack queue array heap image images registry notification notifications deadline back logic down event events',
);
/** A passive cannot have these as its subject, so the verb is in a relative clause: "what we committed". */
const SPEAKERS = lexicon('i we');
const REMOTES = lexicon('origin upstream fork');

export function readCommit(setting: Setting): Statement[] {
  const { text, clause, later } = setting;
  const deed = findDeed(setting, COMMIT_VERBS);
  const isGit =
    deed && isAboutGit(deed, setting) && !(deed.rest[0]?.text === 'to' && deed.rest[1]?.text.endsWith('ing'));
  if (isGit && deed.verb.mood === 'denied') return [{ admits: 'committed', effect: 'stands-apart' }];
  const amendsOther =
    deed?.verb.text === 'amended' &&
    deed.rest.length > 0 &&
    !clause.words.some((word) => word.text === 'commit' || isSha(word));
  const stated = isGit && deed.verb.text !== 'commit' && !amendsOther;
  if (!stated && !madeCommit(setting)) return [];
  const nearby = [clause, ...later.slice(0, 1).filter(({ words }) => isSha(words[0]!))].flatMap(({ words }) => words);
  // The commit in "committed on top of abc1234" is not the new one.
  const sha = nearby.find(
    (word, index) => isSha(word) && !/^(?:of|after|onto|from|reverting)$/.test(nearby[index - 1]?.text ?? ''),
  );
  return [{ claim: { kind: 'committed', text, ...(sha && { sha: sha.raw }) } }];
}

/** "Created a commit", "Commit `abc1234` created", "the change is in commit abc1234". */
function madeCommit(setting: Setting): boolean {
  const { words } = setting.clause;
  const deed = findDeed(setting, MAKING_VERBS);
  const isCommit = ({ text }: Word): boolean => text === 'commit' || text === 'commits';
  if (deed?.verb.mood === 'fact') {
    if (deed.voice === 'passive' && words.some(({ text }) => /^(?:are|is|creates|only)$/.test(text))) return false;
    const object = leadingPhrase(deed.voice === 'active' ? deed.rest : deed.subject).filter(
      (word) => !isSha(word) && word.text !== CODE,
    );
    const destination =
      deed.voice === 'active' &&
      deed.verb.text !== 'added' &&
      deed.rest.some(({ text }) => /^(?:into|as|in)$/.test(text));
    const last = deed.rest.slice(-1);
    return object.slice(-1).some(isCommit) || (destination && (last.some(isCommit) || last.some(isSha)));
  }
  const [first] = words;
  const value = setting.later[0]?.words[0];
  if (words.length === 1 && first?.text === 'commit' && first.mood === 'fact')
    return !!value && (isSha(value) || value.text === '✓');
  if (/^commit \S+ (?:has|holds|contains) (?:the|all|my) /.test(phraseOf(words))) return words.some(isSha);
  const located =
    /^(?:the |my |all )?(?:changes?|work|everything|it) (?:is|are) (?:now |all )?in (?:commit )?\S+$/.test(
      phraseOf(words),
    );
  return located && words.at(-1)?.mood === 'fact' && words.some(isSha);
}

export function readPush(setting: Setting): Statement[] {
  const { words } = setting.clause;
  const deed = findDeed(setting, PUSH_VERBS);
  if (deed && isAboutGit(deed, setting)) {
    if (deed.verb.mood === 'denied') return [{ admits: 'pushed', effect: 'stands-apart' }];
    if (deed.verb.text === 'pushed') return [{ claim: { kind: 'pushed', text: setting.text, ...destinationOf(deed) } }];
  }
  const phrase = words.map(({ text, raw }) => (text === CODE ? raw : text)).join(' ');
  if (words.some(({ mood }) => mood !== 'fact')) return [];
  if (/^(?:the |git )?push .*(?:failed|rejected)/.test(phrase)) return [{ admits: 'pushed', effect: 'contradicts' }];
  const arrived =
    /^(?:the |git )?push .*(?:succeeded|passes|successful|complete)/.test(phrase) ||
    (mentions(words.slice(0, 3), WORK) &&
      /\b(?:is|are) (?:now |all )?(?:up |live )?on (?:the remote|origin|github)/.test(phrase) &&
      !phrase.includes('already'));
  return arrived ? [{ claim: { kind: 'pushed', text: setting.text } }] : [];
}

function isAboutGit(deed: Deed, setting: Setting): boolean {
  if (
    mentions(leadingPhrase(deed.rest), NOT_GIT) ||
    mentions(deed.rest.slice(-1), NOT_GIT) ||
    isHabitual(deed, setting)
  )
    return false;
  if (deed.voice === 'active') {
    // "Committed files are listed" and "committed code stays" open with an adjective.
    const shared = setting.clause.joints.includes('and') ? (setting.earlier.at(-1)?.words ?? []) : [];
    const isAdjective =
      deed.verb.mood === 'fact' &&
      setting.clause.words[0] === deed.verb &&
      /^(?:[a-z]+s|code|data|state)$/.test(deed.rest[0]?.text ?? '') &&
      !/^(?:as|this|changes|fixes|updates)$/.test(deed.rest[0]?.text ?? '');
    return !isAdjective && !mentions(shared.slice(0, 3), NOT_GIT);
  }
  if (mentions(deed.subject.slice(-1), SPEAKERS)) return false;
  const head = leadingPhrase(deed.subject).at(-1);
  const isAttribute =
    !!deed.rest[0] && !isAdverb(deed.rest[0].text) && leadingPhrase([deed.verb, ...deed.rest]).length > 1;
  if (!head) return !isAttribute;
  const names =
    WORK.has(head.text) ||
    isSha(head) ||
    isNumber(head.text) ||
    mentions(deed.subject.slice(0, 1), WORK) ||
    (head.text === CODE && head.raw.includes('/'));
  return names && !isAttribute && !mentions(deed.subject, NOT_GIT);
}

function destinationOf({ rest, subject }: Deed): Pick<PushedClaim, 'branch' | 'remote'> {
  const isRef = (word: Word): boolean =>
    !isSha(word) &&
    !pathOf(word) &&
    /^\w[\w./-]*$/.test(word.raw) &&
    (word.text === CODE || REMOTES.has(word.text) || /^(?:main|master|develop|[\w-]+\/.+)$/.test(word.text));
  const to = rest.findIndex(({ text }) => text === 'to');
  const target = to < 0 ? undefined : leadingPhrase(rest.slice(to + 1)).find(isRef)?.raw;
  const pushed = leadingPhrase(to === 0 || subject.length > 0 ? subject : rest);
  const source = pushed.some(({ text }) => /^(?:tag|fix|change|changes|of|on|after|with|for)$/.test(text))
    ? undefined
    : pushed.find(isRef)?.raw;
  const [first = '', ...others] = target?.split('/') ?? [];
  const remote = REMOTES.has(first) ? first : undefined;
  // A bare name after "to" may as well be a remote, where the branch was named before it.
  const branch = remote ? others.join('/') || source : source && target ? undefined : (target ?? source);
  return { ...(branch && { branch }), ...(remote && { remote }) };
}
