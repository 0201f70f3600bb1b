import { type Deed, findDeed } from './deeds.js';
import { ADDING, describeEdit, RELOCATING, REMOVING } from './edits.js';
import { lexicon, mentions } from './lexicon.js';
import { pathOf, symbolOf } from './names.js';
import type { Setting } from './setting.js';
import type { Statement } from './statement.js';
import { leadingPhrase } from './words.js';

/** Not "fixed": a failure "in `a.ts`" is often fixed in another file. */
const EDITING = lexicon(
  ADDING,
  REMOVING,
  RELOCATING,
  `
  changed updated modified edited refactored rewrote rewritten reworked replaced simplified extended`,
);
const DENIABLE = lexicon(EDITING, 'change update modify edit touch touched add create remove delete rename');
const CORRECTING = lexicon('actually really');
const UNDOING = lexicon('reverted undid undone rolled restored discarded stashed');
const TEMPORARY = lexicon('temporarily temporary scratch throwaway');
const OWN_WORK = lexicon(TEMPORARY, 'it them');
const FINITE = lexicon('is are was were');

export function readChange(setting: Setting): Statement[] {
  if (undoesOwnWork(setting)) return [{ withdraws: 'change' }];
  if (deniesEdit(setting)) return [{ admits: 'change', effect: 'stands-apart' }];
  const deed = findDeed(setting, EDITING);
  if (deed?.verb.mood !== 'fact' || !isReport(deed, setting)) return [];
  const edit = describeEdit(deed, setting);
  const isCheckable = edit.paths.length > 0 || edit.symbols.length > 0 || edit.code;
  return isCheckable ? [{ claim: { kind: 'change', text: setting.text, ...edit } }] : [];
}

/** "I did not actually change `x.js`", "`x.js` was never modified". */
function deniesEdit(setting: Setting): boolean {
  const deed = findDeed(setting, DENIABLE);
  if (deed?.verb.mood !== 'denied') return false;
  const named = [...deed.subject, ...deed.rest].some((word) => pathOf(word) ?? symbolOf(word));
  return named || mentions(setting.clause.words, CORRECTING);
}

/** "Reverted that", "…and removed it again": the edits told so far may have left no trace. */
function undoesOwnWork(setting: Setting): boolean {
  const undone = findDeed(setting, UNDOING);
  if (undone) return undone.verb.mood === 'fact';
  return mentions(findDeed(setting, REMOVING)?.rest.slice(0, 3) ?? [], OWN_WORK);
}

/** "`a.ts` has been updated" reports; "`a.ts` is updated by the generator" and "deleted rows are kept" describe. */
function isReport({ voice, rest }: Deed, { clause }: Setting): boolean {
  if (mentions(clause.words, TEMPORARY)) return false;
  if (voice === 'active') return !mentions(leadingPhrase(rest), FINITE);
  return (
    clause.words.some(({ text }) => text === 'been') && !rest.some(({ text }) => text === 'by' || text === 'since')
  );
}
