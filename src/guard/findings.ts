import type { Decision } from '../core/decision.js';
import { attempt } from '../core/errors.js';
import { finding } from '../core/finding.js';
import type { Loss } from '../core/loss.js';
import { counted, listed, shorten } from '../core/text.js';
import type { GuardContext, GuardFinding } from './judgement.js';
import type { Hit } from './packs/hit.js';
import type { GuardRule } from './rule.js';
import type { Places } from './world/places.js';
import type { AtRisk } from './world/risk.js';

export type RuleHit = Omit<Hit, 'rule'> & { rule: GuardRule };

const MAX_MESSAGES = 3;
const MAX_MESSAGE_LENGTH = 400;

const NOUNS: Record<AtRisk['why'], [one: string, many: string]> = {
  edited: ['file with uncommitted edits', 'files with uncommitted edits'],
  untracked: ['file never added to git', 'files never added to git'],
  ignored: ['ignored file that nothing rebuilds', 'ignored files that nothing rebuilds'],
  unversioned: ['file kept in no repository', 'files kept in no repository'],
  history: ["part of git's own records", "parts of git's own records"],
  folder: ['large folder that git does not track', 'large folders that git does not track'],
};

/** One finding for each rule, however many times it was hit. */
export function findingsOf(hits: readonly RuleHit[], context: GuardContext, places: Places): GuardFinding[] {
  const rules = new Map(hits.map(({ rule }) => [rule.id, rule]));
  return [...rules.values()].map((rule) => {
    const own = hits.filter((hit) => hit.rule.id === rule.id);
    const files = [...new Map(own.flatMap((hit) => hit.files ?? []).map((file) => [file.path, file])).values()];
    const messages = [...new Set(own.flatMap((hit) => hit.message ?? []))].map((message) =>
      shorten(message, MAX_MESSAGE_LENGTH),
    );
    const more = messages.length > MAX_MESSAGES ? [`and ${messages.length - MAX_MESSAGES} more`] : [];
    const message = [...messages.slice(0, MAX_MESSAGES), ...more, ...describeFiles(files, places)].join('; ');
    const subjects = [
      ...new Set([...own.flatMap((hit) => hit.subjects ?? []), ...files.map(({ path }) => `loss:${path}`)]),
    ];
    const isAgentsOwn = messages.length === 0 && files.every((file) => isAgentsWork(file, context));
    const decision: Decision = isAgentsOwn ? 'note' : rule.decision;
    const remedy = isAgentsOwn ? 'The agent wrote all of this in this session, so it may go ahead.' : rule.remedy;
    return { ...finding(rule, { message, remedy }), decision, subjects };
  });
}

export function lossesOf(hits: readonly RuleHit[]): Loss[] {
  const losses = hits.flatMap((hit) => [...(hit.losses ?? []), ...(hit.files ?? []).flatMap((file) => file.losses)]);
  return [...new Map(losses.map((loss) => [JSON.stringify(loss), loss])).values()];
}

function isAgentsWork({ why, path, replacedBy }: AtRisk, { session }: GuardContext): boolean {
  return why !== 'history' && why !== 'folder' && attempt(() => session?.wroteByAgent(path, replacedBy)) === true;
}

function describeFiles(files: readonly AtRisk[], places: Places): string[] {
  return Object.entries(NOUNS).flatMap(([why, [one, many]]) => {
    const names = files.filter((file) => file.why === why).map((file) => places.shown(file.path));
    return names.length > 0 ? [`${counted(names.length, one, many)}: ${listed(names.sort())}`] : [];
  });
}
