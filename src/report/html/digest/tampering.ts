import type { VerifyEvent } from '../../../core/event.js';
import type { Finding } from '../../../core/finding.js';
import { compareTimes } from '../../../core/text.js';
import type { SessionRecords } from '../../../ledger/read.js';
import type { Project } from '../../../platform/project.js';
import { snapshotGit } from '../../../platform/snapshot.js';
import { maskSecrets } from '../../../secrets/mask.js';
import { changesBetween } from '../../../verify/changes.js';
import { findTampering } from '../../../verify/tamper/index.js';

/** What one detector found in one file. */
export interface TamperStory {
  findings: Finding[];
  at: string;
  /** A later check no longer found it. */
  reverted: boolean;
  trees: VerifyEvent['trees'];
}

/** Each comparison parses test files. */
export const MAX_COMPARISONS = 20;

export function tamperingOf({ records }: SessionRecords): TamperStory[] {
  const stories: TamperStory[] = [];
  const watched = new Map<string, TamperStory>();
  for (const record of records) {
    if (record.type !== 'verify' || record.findings.length + watched.size === 0) continue;
    const found = new Map<string, Finding[]>();
    for (const finding of record.findings) {
      const key = `${finding.rule} ${finding.file}`;
      found.set(key, [...(found.get(key) ?? []), finding]);
    }
    // The record of a withdrawn claim comes from no check, and has no receipts.
    if (record.claims.some(({ receipts }) => receipts !== undefined)) {
      for (const [key, story] of watched) {
        if (!found.has(key)) story.reverted = watched.delete(key);
      }
    }
    for (const [key, findings] of found) {
      const latest = { findings: findings.map((one) => ({ ...one })), at: record.at, trees: record.trees };
      const story = Object.assign(watched.get(key) ?? { reverted: false }, latest);
      if (!watched.has(key)) stories.push(story);
      watched.set(key, story);
    }
    // What the person has been told is left out of later checks, so its absence there means nothing.
    if (record.outcome === 'told-person') watched.clear();
  }
  return stories;
}

/** The ledger holds no file's content, so each diff is found again in the snapshots, for as long as those are kept. */
export async function withDiffs(project: Project, stories: readonly TamperStory[]): Promise<void> {
  const comparisons = new Map<string, Finding[]>();
  const byUrgency = stories.toSorted((a, b) => Number(a.reverted) - Number(b.reverted) || compareTimes(b.at, a.at));
  for (const { findings, trees } of byUrgency) {
    const { before = '', after = '' } = trees ?? {};
    const pair = `${before} ${after}`;
    if (!/^[\da-f]{40,64} [\da-f]{40,64}$/.test(pair)) continue;
    if (!comparisons.has(pair) && comparisons.size < MAX_COMPARISONS)
      comparisons.set(pair, await compare(project, before, after));
    for (const finding of findings) {
      const { evidence } = comparisons.get(pair)?.find((again) => isSame(finding, again)) ?? {};
      finding.evidence ??= evidence && maskSecrets(evidence);
    }
  }
}

async function compare(project: Project, before: string, after: string): Promise<Finding[]> {
  if (!project.inGit) return [];
  const git = snapshotGit(project);
  const areKept = git.ask(['rev-list', '--objects', '--quiet', before, after, '--']) !== undefined;
  return areKept ? findTampering(changesBetween(git, before, after), { git }) : [];
}

function isSame({ rule, file, line, message }: Finding, again: Finding): boolean {
  return (
    rule === again.rule && file === again.file && line === again.line && message.startsWith(maskSecrets(again.message))
  );
}
