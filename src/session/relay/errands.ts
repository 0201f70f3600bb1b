import * as v from 'valibot';
import { CountersignError } from '../../core/errors.js';
import { explainFailure } from '../../platform/state.js';
import { CHANGE_TYPES } from '../../policy/proofs-schema.js';
import type { VerifyReport } from '../../verify/engine.js';
import { attest, type AttestRequest } from '../attest.js';
import { callerOf } from '../caller.js';
import type { AfterToolEvent } from '../events.js';
import { preflight, preflightRows } from '../handover/preflight.js';
import { boundTo } from '../leases/binding.js';
import { closeLease, revokeLease, type CloseRequest } from '../leases/close.js';
import { openLease, type OpenRequest } from '../leases/open.js';
import type { Session } from '../session.js';
import { verifyOnRequest, type VerifyRequest } from '../stop/on-request.js';
import { reportToAgent, untrustedNotice } from '../stop/wording.js';

/**
 * What a command in the sandbox may ask the hook to do. The hook is outside the sandbox, so an errand writes nothing
 * but the state folder, and runs the project's code only through `event.sandbox`.
 */
export type Errand = { json?: boolean; runId?: string } & (
  | ({ command: 'verify' } & VerifyRequest)
  | ({ command: 'attest' } & AttestRequest)
  | ({ command: 'lease open' } & OpenRequest)
  | ({ command: 'lease close' } & CloseRequest)
  | { command: 'preflight' }
  | { command: 'lease revoke'; leaseId: string }
);

const text = v.optional(v.string());
const texts = v.array(v.string());
const common = { json: v.optional(v.boolean()), runId: text };
const changeTypes = v.optional(v.array(v.picklist(CHANGE_TYPES)));
const ErrandSchema: v.GenericSchema<Errand> = v.variant('command', [
  v.strictObject({ command: v.literal('verify'), ...common, claim: text, claimKey: text, since: text, changeTypes }),
  v.strictObject({ command: v.literal('attest'), ...common, proof: v.string(), evidence: v.string() }),
  v.strictObject({
    command: v.literal('lease open'),
    ...common,
    goal: v.string(),
    allowedPaths: texts,
    forbid: texts,
    minutes: v.number(),
    cwd: v.string(),
  }),
  v.strictObject({ command: v.literal('lease close'), ...common, leaseId: v.string(), evidence: v.string() }),
  v.strictObject({ command: v.literal('preflight'), ...common }),
  v.strictObject({ command: v.literal('lease revoke'), ...common, leaseId: v.string() }),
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
  refuseEscape(errand, session, event);
  const runsChecks = errand.command === 'verify' || errand.command === 'lease close';
  if (runsChecks && session.trust === 'untrusted') return untrustedNotice(event.command);
  const caller = callerOf(session.project, session, errand.runId);
  // The command could not write here, so it was confined, whatever the host's record says.
  const terms = { sandbox: event.sandbox?.() ?? 'unreachable' } as const;
  const told = (result: { message: string; report?: VerifyReport }): string =>
    errand.json
      ? JSON.stringify(result)
      : [`Countersign: ${result.message}`, ...(result.report ? [reportToAgent(result.report)] : [])].join('\n');
  switch (errand.command) {
    case 'verify': {
      const report = await verifyOnRequest(caller, errand, terms);
      return errand.json ? JSON.stringify(report) : reportToAgent(report);
    }
    case 'preflight': {
      const report = preflight(caller);
      const lines = preflightRows(report).map((row) => row.join('\t'));
      return errand.json ? JSON.stringify(report) : ['Result of countersign preflight:', ...lines].join('\n');
    }
    case 'attest':
      return told(attest(caller, errand, { by: session.host, channel: 'agent', person: false }));
    case 'lease open':
      return told(openLease(caller, errand));
    case 'lease close':
      return told(await closeLease(caller, errand, terms));
    case 'lease revoke':
      return told(revokeLease(caller, errand.leaseId));
  }
}

/** The guard stops these commands, but a request can be printed without running one. */
function refuseEscape(errand: Errand, session: Session, { subagent }: AfterToolEvent): void {
  const lease = subagent !== undefined && errand.command.startsWith('lease') && boundTo(session, subagent)?.lease;
  if (lease && !(errand.command === 'lease close' && errand.leaseId === lease))
    throw new CountersignError('refused', `This subagent may only work under ${lease} and close that.`);
}

function readErrand(request: string): Errand {
  try {
    return v.parse(ErrandSchema, JSON.parse(request));
  } catch {
    throw new CountersignError('bad-input', 'Its request is damaged. Run it again, alone, and leave its output whole.');
  }
}
