import * as v from 'valibot';
import { CountersignError } from '../../core/errors.js';
import { explainFailure } from '../../platform/state.js';
import type { AfterToolEvent } from '../events.js';
import type { Session } from '../session.js';
import { verifyOnRequest, type VerifyRequest } from '../stop/on-request.js';
import { reportToAgent } from '../stop/wording.js';

/**
 * What a command in the sandbox may ask the hook to do. The hook is outside the sandbox, so an errand writes nothing
 * but the state folder, and runs the project's code only through `event.sandbox`.
 */
export type Errand = { json?: boolean } & ({ command: 'verify' } & VerifyRequest);

const text = v.optional(v.string());
const json = v.optional(v.boolean());
const ErrandSchema: v.GenericSchema<Errand> = v.variant('command', [
  v.strictObject({ command: v.literal('verify'), json, claim: text, claimKey: text, since: text }),
]);

const MAX_ERRANDS = 10;

/** Does what one call's commands asked for, and says how each came out. */
export async function runErrands(session: Session, event: AfterToolEvent, requests: string[]): Promise<string> {
  if (requests.length > MAX_ERRANDS)
    return `Countersign: none of these commands was carried out. Run at most ${MAX_ERRANDS} in one call.`;
  const answers: string[] = [];
  for (const request of requests) {
    try {
      answers.push(await run(readErrand(request), session, event));
    } catch (error) {
      answers.push(`Countersign could not do what the command asked. ${explainFailure(error)}`);
    }
  }
  return answers.join('\n\n');
}

async function run(errand: Errand, session: Session, event: AfterToolEvent): Promise<string> {
  switch (errand.command) {
    case 'verify': {
      // The command could not write here, so it was confined, whatever the host's record says.
      const sandbox = event.sandbox?.() ?? 'unreachable';
      const report = await verifyOnRequest(session.project, session, errand, { sandbox });
      return errand.json ? JSON.stringify(report) : reportToAgent(report);
    }
  }
}

function readErrand(request: string): Errand {
  try {
    return v.parse(ErrandSchema, JSON.parse(request));
  } catch {
    throw new CountersignError('bad-input', 'Its request is damaged. Run it again, alone, and leave its output whole.');
  }
}
