import type { EffectEvent } from '../../../core/event.js';
import type { SessionRecords } from '../../../ledger/read.js';

export type EffectStep = EffectEvent & { at: string };

/** One effect, from its proposal to its witness. */
export interface EffectStory {
  /** The step that says where it stands. */
  standing: EffectStep;
  steps: EffectStep[];
}

const BEFORE_COMMIT = new Set<EffectEvent['stage']>(['prepared', 'sealed', 'revoked', 'denied', 'unknown']);

export function effectsOf(ledgers: readonly SessionRecords[]): EffectStory[] {
  const stories = new Map<unknown, EffectStory>();
  for (const step of ledgers.flatMap(({ records }) => records.filter((record) => record.type === 'effect'))) {
    const key = step.manifest ?? step;
    const story = stories.get(key) ?? { standing: step, steps: [] };
    story.steps.push(step);
    // Refusing a second attempt does not take back what the first one did.
    if (!BEFORE_COMMIT.has(step.stage) || BEFORE_COMMIT.has(story.standing.stage)) story.standing = step;
    stories.set(key, story);
  }
  return [...stories.values()];
}
