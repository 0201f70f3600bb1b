import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import type { EffectStatus } from '../core/event.js';
import type { Observation, Witness } from './effect.js';
import type { Commit } from './journal.js';
import { effectOf, recordable, within, type Office } from './office.js';
import { shaped } from './shape.js';

export interface Sighting {
  status: Exclude<EffectStatus, 'denied' | 'unknown'>;
  witness: string;
  detail: string;
}

/** What the executor said of its own work. It decides how long to look, and never what was found. */
export type Report = { finished: true } | { error: string };

const POLL_MS = 250;
const LONGEST_POLL_MS = 3000;

export const ObservationSchema: v.GenericSchema<Observation> = v.object({
  found: v.picklist(['done', 'nothing', 'different']),
  detail: v.string(),
});

/** Settles a commit by looking, whether it has just run, timed out, or died with its process. It never acts. */
export async function observe(office: Office, commit: Commit, report?: Report): Promise<Sighting> {
  const { idempotencyKey: key } = commit.manifest;
  const witness = effectOf(office, commit.manifest)?.witness;
  const name = witness?.name ?? 'none';
  const kept = await office.journal.witnessed(key);
  if (kept) return { status: 'witnessed', witness: name, detail: kept.detail };
  if (!witness)
    return { status: 'unwitnessed', witness: name, detail: `No witness is set up for ${commit.manifest.adapter}.` };

  const finished = report !== undefined && 'finished' in report;
  const patience = finished ? Math.min(witness.patience ?? 0, office.timeout) : 0;
  const until = Date.now() + patience * 1000;
  let seen = await look(office, witness, commit);
  for (
    let wait = POLL_MS;
    seen.status !== 'witnessed' && Date.now() + wait < until;
    wait = Math.min(2 * wait, LONGEST_POLL_MS)
  ) {
    await sleep(wait);
    seen = await look(office, witness, commit);
  }
  if (seen.status === 'witnessed') await office.journal.addWitnessed(key, { found: 'done', detail: seen.detail });
  if (finished && (seen.status === 'pending' || seen.status === 'not-done'))
    return { ...seen, status: 'mismatched', detail: `The executor reported success. ${seen.detail}` };
  return report && 'error' in report
    ? { ...seen, detail: `${seen.detail} The executor failed: ${report.error}` }
    : seen;
}

async function look(
  office: Office,
  witness: Witness,
  { manifest, startedAt, deadline, external }: Commit,
): Promise<Sighting> {
  // Taken before looking: an effect may land between a look and the deadline.
  const isOver = Date.now() > Date.parse(deadline);
  const inquiry = {
    key: external ? undefined : manifest.idempotencyKey,
    state: manifest.state,
    since: new Date(startedAt),
  };
  try {
    const answer = await within(office.timeout * 1000, (signal) =>
      witness.observe(manifest.proposal, { ...inquiry, signal }),
    );
    const { found, detail } = shaped(ObservationSchema, answer, 'Its answer');
    const status = ({ done: 'witnessed', different: 'mismatched', nothing: isOver ? 'not-done' : 'pending' } as const)[
      found
    ];
    return { status, witness: witness.name, detail: recordable(detail) };
  } catch (error) {
    return { status: 'unwitnessed', witness: witness.name, detail: `The witness could not tell: ${recordable(error)}` };
  }
}
