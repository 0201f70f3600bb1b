import { isCountersignError } from '../core/errors.js';
import { finding, type Finding } from '../core/finding.js';
import { deskOptions } from '../effects/configure.js';
import { openOffice, witness } from '../effects/desk.js';
import { grantOf } from '../effects/manifest.js';
import { holdToSeal, proposalFrom } from '../effects/mcp.js';
import { recordable, within, type Office } from '../effects/office.js';
import { intentOf, summarise } from '../effects/proposal.js';
import { EFFECT_RULES } from '../effects/rules.js';
import { POLICY_FILE } from '../policy/load.js';
import type { McpMapping } from '../policy/effects-schema.js';
import type { BeforeToolEvent, Reply } from './events.js';
import type { Ruling } from './ruling.js';
import type { Session } from './session.js';

/** For each reading of the outside system, so that the hook answers before its host gives up on it. */
const READING_SECONDS = 8;

/** Lets a mapped MCP call run only on a person's seal for exactly that call, and only once. */
export async function beforeSealedCall(
  session: Session,
  event: BeforeToolEvent,
  mapping: McpMapping,
  input: unknown,
): Promise<Ruling & { manifest?: string }> {
  const { action, command, deadline } = event;
  const cannotDecide = (message: string): Ruling => refuse(action.tool, finding(EFFECT_RULES.noEvidence, { message }));
  if (mapping.paused)
    return cannotDecide(
      `${POLICY_FILE} pauses this tool, or maps it in a version that no person has accepted with \`${command} trust\`.`,
    );
  try {
    const proposal = proposalFrom(mapping, input, session.project.root);
    const summary = summarise(intentOf(proposal));
    const hold = await within(deadline - Date.now(), () =>
      inOffice(session, (office) => holdToSeal(office, mapping, proposal, session.key)),
    );
    if ('begun' in hold) {
      const { manifest, approver } = hold.begun;
      const grant = grantOf(hold.begun, approver);
      return { reply: {}, record: { decision: 'allow', text: summary, grant }, manifest: manifest.id };
    }
    const { refused, toSeal } = hold;
    const rule = Object.values(EFFECT_RULES).find(({ id }) => id === refused.rule) ?? EFFECT_RULES.noEvidence;
    const remedy = toSeal
      ? `If this call is wanted, a person can run \`${command} effect seal ${toSeal.id}\` in their own terminal; it then passes once.`
      : rule.remedy;
    return refuse(summary, finding(rule, { message: refused.reason, remedy }));
  } catch (error) {
    return cannotDecide(isCountersignError(error) ? error.message : recordable(error));
  }
}

function refuse(text: string, found: Finding): Ruling {
  const reason = `Countersign: this call needs a person's seal, and has not run.\n- ${found.message} [${found.rule}]\nSafe way on: ${found.remedy}`;
  return { reply: { hold: { kind: 'deny', reason } }, record: { decision: 'deny', text, findings: [found] } };
}

/** Asks the witness. The server's own reply counts for nothing. */
export async function afterSealedCall(session: Session, manifest: string, failed: boolean | undefined): Promise<Reply> {
  const report = failed ? { error: 'the MCP call returned an error' } : { succeeded: failed === false };
  const { status, summary, reason } = await inOffice(session, (office) => witness(office, manifest, report));
  if (status === 'witnessed' && !failed) return {};
  const warning = `Countersign: ${summary} (manifest ${manifest}) is ${status}. ${reason}`;
  return { toPerson: warning, toAgent: `${warning} Report that as it is, and do not make the call again.` };
}

async function inOffice<T>({ policy, project }: Session, work: (office: Office) => Promise<T>): Promise<T> {
  const options = deskOptions(policy.effects, project.root);
  const office = openOffice({ ...options, timeout: Math.min(policy.effects.timeout, READING_SECONDS) });
  try {
    return await work(office);
  } finally {
    await office.store.close?.();
  }
}
