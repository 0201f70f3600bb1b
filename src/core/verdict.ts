/** Best first. */
export const VERDICTS = ['pass', 'incomplete', 'suspect', 'fail'] as const;

export type Verdict = (typeof VERDICTS)[number];

export const EXIT_CODES: Record<Verdict | 'usage', number> = { pass: 0, fail: 1, usage: 2, incomplete: 3, suspect: 4 };

export function worst(verdicts: readonly Verdict[]): Verdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? 'pass';
}
