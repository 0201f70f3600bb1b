import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { isCountersignError } from '../core/errors.js';
import type { Observation, Witness } from './effect.js';
import { KEPT_DAYS, type Commit, type Sighting } from './journal.js';
import type { Manifest } from './manifest.js';
import { effectOf, recordable, within, type Office } from './office.js';
import { shaped } from './shape.js';

/** What the executor said of its own work. It decides how long to look, and never what was found. */
export type Report =
  /** False where it ended and nothing shows how, as on a host that does not pass a tool's failure on. */
  { succeeded: boolean } | { error: string };

export const NO_WITNESS = 'none';

const POLL_MS = 250;
const LONGEST_POLL_MS = 3000;

const ObservationSchema: v.GenericSchema<Observation> = v.object({
  found: v.picklist(['done', 'nothing', 'different']),
  detail: v.string(),
});

/** Settles a commit by looking, whether it has just run, timed out, or died with its process. It never acts. */
export async function observe(office: Office, commit: Commit, report?: Report): Promise<Sighting> {
  const { journal } = office;
  const { id, idempotencyKey: key, adapter } = commit.manifest;
  const kept = await journal.witnessed(key);
  if (kept) return kept;
  const manifest = await journal.manifest(id);
  if (!manifest) return unseen(`Manifest ${id} expired over ${KEPT_DAYS} days ago, and is no longer kept.`);
  const witness = effectOf(office, manifest)?.witness;
  if (!witness) return unseen(`No witness is set up for ${adapter}.`);

  const finished = report !== undefined && 'succeeded' in report;
  if (finished && report.succeeded) await journal.addReportedDone(id);
  // Read before looking, or a commit that ends in between would be taken for a mismatch.
  const wasReportedDone = await journal.wasReportedDone(id);
  const seen = await watch(office, witness, { ...commit, manifest }, finished ? (witness.patience ?? 0) : 0);
  if (seen.status === 'witnessed') await journal.addWitnessed(key, seen);
  if (wasReportedDone && (seen.status === 'pending' || seen.status === 'not-done'))
    return { ...seen, status: 'mismatched', detail: `The executor reported success. ${seen.detail}` };
  return report && 'error' in report
    ? { ...seen, detail: `${seen.detail} The executor failed: ${asSentence(report.error)}` }
    : seen;
}

function unseen(detail: string): Sighting {
  return { status: 'unwitnessed', witness: NO_WITNESS, detail };
}

type WholeCommit = Commit & { manifest: Manifest };

async function watch(office: Office, witness: Witness, commit: WholeCommit, seconds: number): Promise<Sighting> {
  const until = Date.now() + Math.min(seconds, office.timeout) * 1000;
  for (let wait = POLL_MS; ; wait = Math.min(2 * wait, LONGEST_POLL_MS)) {
    const isLast = Date.now() + wait >= until;
    try {
      const seen = await look(office, witness, commit);
      if (isLast || seen.status === 'witnessed') return seen;
    } catch (error) {
      // Waiting may cure an outage, but not a missing setting.
      if (isLast || (isCountersignError(error) && error.code === 'bad-input'))
        return {
          status: 'unwitnessed',
          witness: witness.name,
          detail: `The witness could not tell: ${asSentence(recordable(error))}`,
        };
    }
    await sleep(wait);
  }
}

async function look(
  office: Office,
  witness: Witness,
  { manifest, startedAt, deadline, external }: WholeCommit,
): Promise<Sighting> {
  // Taken before looking: an effect may land between a look and the deadline.
  const isOver = Date.now() > Date.parse(deadline);
  const inquiry = {
    key: external ? undefined : manifest.idempotencyKey,
    state: manifest.state,
    since: new Date(startedAt),
  };
  const answer = await within(office.timeout * 1000, (signal) =>
    witness.observe(manifest.proposal, { ...inquiry, signal }),
  );
  const { found, detail } = shaped(ObservationSchema, answer, 'Its answer');
  const statuses = { done: 'witnessed', different: 'mismatched', nothing: isOver ? 'not-done' : 'pending' } as const;
  return { status: statuses[found], witness: witness.name, detail: recordable(detail) };
}

function asSentence(text: string): string {
  return text.endsWith('.') ? text : `${text}.`;
}
