import { bind, differences, type Binding } from '../approvals/binding.js';
import { fileGrantStore } from '../approvals/file-grants.js';
import { redeem, type GrantStore } from '../approvals/grants.js';
import { listRequests, requestId, saveRequest, type Request } from '../approvals/requests.js';
import { digest } from '../core/digest.js';
import type { CallEvent } from '../core/event.js';
import type { Finding } from '../core/finding.js';
import { shorten } from '../core/text.js';
import type { Judgement } from '../guard/judgement.js';
import { saveForUndo } from '../guard/undo/index.js';
import { describeAction, maskFinding } from '../secrets/describe.js';
import type { BeforeToolEvent, Reply } from './events.js';
import { callName } from './pending.js';
import { settleQuestions } from './questions.js';
import { isFirstTime, type Session } from './session.js';
import { adviceText, denialText, questionText, refusedAgainText } from './wording.js';

/** What became of a call that the guard did not simply allow. */
export interface Ruling {
  reply: Reply;
  record: Partial<CallEvent>;
}

/** One call that the guard had something to say about, with its text masked. */
interface Case {
  session: Session;
  event: BeforeToolEvent;
  judgement: Judgement;
  text: string;
  findings: Finding[];
}

const LEDGER_TEXT_LIMIT = 2000;

/** Turns a judgement other than `allow` into a reply and a record. */
export async function rule(session: Session, event: BeforeToolEvent, judgement: Judgement): Promise<Ruling> {
  const text = describeAction(event.action);
  const findings = judgement.findings.map(maskFinding);
  const subject: Case = { session, event, judgement, text, findings };
  if (judgement.decision === 'note') return advise(subject);
  if (judgement.decision === 'deny') return refuse(subject, denialText(findings));
  return seekApproval(subject, fileGrantStore());
}

function advise(subject: Case): Ruling {
  const { session, event, judgement, findings } = subject;
  const undo = save(subject);
  const advice = adviceText(findings, judgement.losses.length > 0 ? undo.sentence : undefined, event.command);
  const isNews = judgement.losses.length > 0 || isFirstTime(session, advice);
  return { reply: isNews ? { toAgent: advice } : {}, record: { findings, undo: undo.id } };
}

function refuse({ text, findings }: Case, reason: string): Ruling {
  const record = { decision: 'deny' as const, text: shorten(text, LEDGER_TEXT_LIMIT), findings };
  return { reply: { hold: { kind: 'deny', reason } }, record };
}

/** A grant lets the call run. Failing that, a person's earlier no refuses it. Failing that, a person is asked. */
async function seekApproval(subject: Case, store: GrantStore): Promise<Ruling> {
  const { session, event, judgement, text, findings } = subject;
  await settleQuestions(session, event);
  const binding = bind(event.action, judgement);
  const bound = digest(binding);
  const redemption = await redeem(store, bound);
  const shown = { text: shorten(text, LEDGER_TEXT_LIMIT), findings };
  if ('grant' in redemption) {
    return { reply: {}, record: { ...shown, decision: 'allow', grant: redemption.grant, undo: save(subject).id } };
  }

  const subjects = judgement.findings.flatMap((found) => (found.decision === 'ask' ? found.subjects : []));
  const atStake = new Set(subjects);
  const related = listRequests().filter(
    (other) =>
      other.project === session.project.root &&
      (other.binding.input === binding.input || other.subjects.some((key) => atStake.has(key))),
  );
  const refusal = related.find((other) => other.status === 'denied' && other.session === session.key);
  if (refusal) return refuse(subject, refusedAgainText(findings, refusal.id, event.command));

  const undo = save(subject);
  const request: Request = {
    id: requestId(session.key, bound),
    status: 'waiting',
    askedAt: new Date().toISOString(),
    project: session.project.root,
    session: session.key,
    call: callName(event),
    digest: bound,
    binding,
    text,
    findings,
    subjects,
    undo: undo.sentence,
    grantSeconds: session.policy.approvals.expires_after,
  };
  saveRequest(request);
  const lapsed = redemption.refused === 'expired' ? 'it has expired' : await whatChanged(related, binding, store);
  return {
    reply: { hold: { kind: event.hostAsks ? 'ask' : 'deny', reason: questionText(request, lapsed, event) } },
    record: { ...shown, request: request.id, undo: undo.id },
  };
}

/** Why a yes that is still unused does not cover this call. */
async function whatChanged(related: Request[], binding: Binding, store: GrantStore): Promise<string | undefined> {
  for (const earlier of related) {
    if (earlier.status === 'approved' && (await store.peek(earlier.digest)))
      return differences(earlier.binding, binding).join('; ');
  }
  return undefined;
}

function save({ session, event, judgement, text }: Case): { id?: string; sentence: string } {
  const { losses, lossesComplete } = judgement;
  if (losses.length === 0) return { sentence: 'Undo will not be possible.' };
  const options = {
    action: shorten(text, LEDGER_TEXT_LIMIT),
    session: session.key,
    limits: session.policy.undo,
    deadline: event.deadline,
  };
  const outcome = saveForUndo(session.project, losses, options);
  if (outcome.saved !== 'whole' || lossesComplete) return outcome;
  return { id: outcome.id, sentence: `Undo will be possible only in part: countersign undo ${outcome.id}` };
}
