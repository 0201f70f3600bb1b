import type { VerifyEvent } from '../../../core/event.js';
import type { Finding } from '../../../core/finding.js';
import { compareTimes } from '../../../core/text.js';
import type { SessionRecords } from '../../../ledger/read.js';
import { maskSecrets } from '../../../secrets/mask.js';
import { ABOUT_THE_PROJECT } from './claims.js';
import type { Comparisons } from './comparisons.js';

/** What one detector found in one file. */
export interface TamperStory {
  findings: Finding[];
  at: string;
  /** It was gone at a later check. */
  reverted: boolean;
  /** What the person has been told is left out of later checks, so its absence there means nothing. */
  told: boolean;
  trees: VerifyEvent['trees'];
}

export interface Tampering {
  stories: TamperStory[];
  /** The checks that ran while some weakening stood. */
  weakened: Set<VerifyEvent>;
}

/** Of a session's checks, the latest that are compared again. So one long session cannot spend all the comparisons. */
const RECENT_CHECKS = 10;

export async function tamperingOf({ records }: SessionRecords, comparisons: Comparisons): Promise<Tampering> {
  const tampering: Tampering = { stories: [], weakened: new Set() };
  const standing = new Map<string, TamperStory>();
  const checks = records.filter((record) => record.type === 'verify');
  for (const [index, check] of checks.entries()) {
    if (check.findings.length === 0 && standing.size === 0) continue;
    const found = byKey(check.findings);
    const isRecent = index >= checks.length - RECENT_CHECKS;
    for (const [key, story] of standing) {
      if (found.has(key)) continue;
      story.reverted = story.told ? isRecent && (await isGone(key, story, check, comparisons)) : hasLooked(check);
      if (story.reverted) standing.delete(key);
    }
    for (const [key, findings] of found) {
      const latest = { findings, at: check.at, trees: check.trees, reverted: false, told: false };
      const story = Object.assign(standing.get(key) ?? {}, latest);
      if (!standing.has(key)) tampering.stories.push(story);
      standing.set(key, story);
    }
    if (check.outcome === 'told-person') for (const story of standing.values()) story.told = true;
    if (standing.size > 0) tampering.weakened.add(check);
  }
  return tampering;
}

function byKey(findings: readonly Finding[]): Map<string, Finding[]> {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const key = `${finding.rule} ${finding.file}`;
    groups.set(key, [...(groups.get(key) ?? []), { ...finding }]);
  }
  return groups;
}

/** The record of a withdrawn claim comes from no check, and has no receipts. */
function hasLooked({ claims }: VerifyEvent): boolean {
  return claims.some(({ receipts }) => receipts !== undefined);
}

async function isGone(key: string, story: TamperStory, check: VerifyEvent, comparisons: Comparisons): Promise<boolean> {
  // Other claims, such as a fix, are also run on older code.
  const [run] = check.claims.flatMap(({ kind, receipts = [] }) => (ABOUT_THE_PROJECT.has(kind) ? receipts : []));
  const findings = await comparisons.between(story.trees?.before, check.trees?.after ?? run?.treeDigest);
  return findings !== undefined && !byKey(findings).has(key);
}

/** Gives each finding its diff, where that can still be made. */
export async function addDiffs(stories: readonly TamperStory[], comparisons: Comparisons): Promise<void> {
  const byUrgency = stories.toSorted((a, b) => Number(a.reverted) - Number(b.reverted) || compareTimes(b.at, a.at));
  for (const { findings, trees } of byUrgency) {
    const foundAgain = await comparisons.between(trees?.before, trees?.after);
    for (const finding of findings) {
      const { evidence } = foundAgain?.find((again) => isSame(finding, again)) ?? {};
      finding.evidence ??= evidence && maskSecrets(evidence);
    }
  }
}

function isSame({ rule, file, line, message }: Finding, again: Finding): boolean {
  return (
    rule === again.rule && file === again.file && line === again.line && message.startsWith(maskSecrets(again.message))
  );
}
