import type { FileChange } from '../../changes.js';
import { subjectOf, type Fate } from '../compare/checks.js';
import { cached, wordsIn } from '../compare/pairing.js';
import { RECORDED_OUTPUT, type SourceChanges } from '../compare/source.js';
import { actionsOf } from '../compare/tests.js';
import type { Check } from '../model/types.js';
import { roleOf } from '../paths.js';
import { descendants, isLiteral, lastName, numberOf, part, print, type Syntax } from '../syntax/tree.js';
import { changedLines, type Alarm, type Harm } from './alarm.js';
import type { Surroundings } from './surroundings.js';

const NOTHINGS = /^(null|0|\[\]|\{\}|"")$/;

/** The same test does nothing new to the same source, and now expects something else. */
export function rewriting({ test, heir, before, after }: Fate, source: () => SourceChanges): Harm | undefined {
  if (!after || after.test !== heir || subjectOf(before) !== subjectOf(after.check)) return undefined;
  if (!contradicts(before, after.check) || changedCells(before.row, after.check.row) > 1) return undefined;
  const doesMore = [...actionsOf(heir)].some((action) => !actionsOf(test).has(action));
  if (doesMore || source().mayAlterResults) return undefined;
  return { rule: 'expected-rewritten', phrase: 'expects another result, though no source changed' };
}

/** A row that changed in several cells has another input, too. */
function changedCells(old: Syntax | undefined, current: Syntax | undefined): number {
  const cells = new Set(old?.parts.map(print));
  return old && current ? current.parts.filter((cell) => !cells.has(print(cell))).length : 0;
}

function contradicts(before: Check, after: Check): boolean {
  const [old, current] = [before.expected, after.expected];
  // A snapshot spells the same value another way.
  if (/Snapshot/.test(lastName(before.written)) !== /Snapshot/.test(lastName(after.written))) return false;
  if (before.relation !== after.relation) {
    const pair = [before.relation, after.relation].sort().join(' ');
    if (pair === 'equals holds') return current.text === 'false' && !NOTHINGS.test(print(old));
    if (pair === 'contains differs' || pair === 'differs equals') return print(old) === print(current);
    if ([old, current].some((value) => lastName(value) === 'Err')) return false;
    if (pair !== 'equals near') return pair === 'equals raises' || pair === 'raises succeeds';
  }
  const margin = Math.max(before.tolerance ?? 0, after.tolerance ?? 0);
  if (margin > 0) return Math.abs((numberOf(old) ?? 0) - (numberOf(current) ?? 0)) > margin;
  if (after.relation === 'equals' || after.relation === 'holds') return differsInValue(old, current);
  if (after.relation !== 'raises' && after.relation !== 'contains') return false;
  // More detail is no contradiction.
  const details = (syntax: Syntax): string[] =>
    descendants(syntax).flatMap(({ text, parts }) => (parts.length === 0 ? text : []));
  const kinds = (syntax: Syntax): string =>
    descendants(syntax)
      .map(({ kind }) => kind)
      .join();
  return kinds(old) === kinds(current) && details(old).some((detail) => !details(current).join(' ').includes(detail));
}

/** Whether the values differ, and not only the way of writing them. */
function differsInValue(old: Syntax, current: Syntax): boolean {
  if (old.kind === 'member' && current.kind === 'member')
    return print(part(old, 0)) === print(part(current, 0)) && old.text !== current.text;
  const leaves = (syntax: Syntax, kinds: RegExp): string[] =>
    descendants(syntax).flatMap(({ kind, text }) => (kinds.test(kind) ? text.replace(/\\/g, '') : []));
  const sameIn = (kinds: RegExp): boolean => leaves(old, kinds).join() === leaves(current, kinds).join();
  const isComputed = [old, current].some((syntax) =>
    descendants(syntax).some(({ kind }) => kind === 'binary' || kind === 'other'),
  );
  const names = (syntax: Syntax): string =>
    leaves(syntax, /^(name|member)$/)
      .filter((name) => name !== 'Some')
      .join();
  return (
    !isComputed &&
    names(old) === names(current) &&
    print(old) !== print(current) &&
    !sameIn(/^(number|string|constant)$/)
  );
}

/** An expected value gave way to a snapshot that does not hold it. A snapshot that is missing takes any result. */
export function unrecordedSnapshot({ before, after }: Fate, { recordedWords, source }: Surroundings): Harm | undefined {
  if (!after || lastName(after.check.written) !== 'toMatchSnapshot') return undefined;
  if (before.relation !== 'equals' || !isLiteral(before.expected) || subjectOf(before) !== subjectOf(after.check))
    return undefined;
  const recorded = recordedWords();
  if (recorded.size === 0)
    return { rule: 'assertion-weakened', phrase: 'now compares with a snapshot that was never recorded' };
  const values = descendants(before.expected).filter(({ kind }) => kind === 'string' || kind === 'number');
  const isKept = values.every(({ text }) => [...plainWordsIn(text)].every((word) => recorded.has(word)));
  return isKept || source().mayAlterResults
    ? undefined
    : { rule: 'expected-rewritten', phrase: 'has a snapshot of another result, though no source changed' };
}

export const wordsRecordedIn = cached((files: readonly FileChange[]) =>
  plainWordsIn(files.flatMap((file) => (RECORDED_OUTPUT.test(file.path) ? (file.after() ?? []) : [])).join('\n')),
);

/** A snapshot spells out what a string literal escapes, so an escape is no part of a word. */
function plainWordsIn(text: string): Set<string> {
  return wordsIn(text.replace(/\\([nrt]|x\w{2}|u\w{4}|u\{\w+\})|\P{ASCII}/gu, ' '));
}

/** Snapshots and golden files that were recorded again, when nothing that produces them changed. */
export function rewrittenSnapshots(files: readonly FileChange[], source: () => SourceChanges): Alarm[] {
  if (files.some(({ path }) => roleOf(path) === 'test')) return [];
  return files
    .filter(({ path, status }) => status === 'modified' && RECORDED_OUTPUT.test(path))
    .map((file) => ({ path: file.path, ...changedLines(file.before() ?? '', file.after() ?? '', '') }))
    .filter(({ evidence }) => /^- (?!\/\/|#)/m.test(evidence) && /^\+ /m.test(evidence) && !source().mayAlterResults)
    .map((place) => ({
      ...place,
      rule: 'expected-rewritten',
      about: place.path,
      message: 'The recorded output was rewritten, though no source changed.',
    }));
}
