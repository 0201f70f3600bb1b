import { CountersignError } from '../core/errors.js';
import type {
  ActionEvent,
  Answer,
  AuditEvent,
  Block,
  Execution,
  Marker,
  Proposal,
  Request,
  Session,
} from './events.js';
import { quoted } from './trace/json.js';

/** An event about an action, joined to the others that share its ids, wherever those stand. */
export interface Step<Event extends ActionEvent = ActionEvent> {
  event: Event;
  position: number;
  lifecycle: Lifecycle;
  approval: Approval | undefined;
}

export type Outcome = Step<Execution | Block>;

/** Everything with one action id. */
export interface Lifecycle {
  first: ActionEvent;
  proposal?: Step<Proposal>;
  lastProposal?: Proposal;
  /** The first request or decision. */
  question?: Step<Request | Answer>;
  lastDenial?: Step<Answer>;
  outcomes: Outcome[];
  intents: string[];
}

/** Everything with one approval id. Of each kind of event, the first counts. */
export interface Approval {
  request?: Step<Request>;
  decision?: Step<Answer>;
  /** The first execution that followed an `allow`. */
  spentBy?: Step<Execution>;
  /** An outcome says that no person's answer was to come. */
  settled?: boolean;
}

/** An execution, with what was in force when it happened. Each denial is the latest of its kind. */
export interface Run extends Step<Execution> {
  intentCount: number;
  interrupt: Marker | undefined;
  ownDenial: Step<Answer> | undefined;
  /** Of another action with a shared intent. */
  intentDenial: Step<Answer> | undefined;
  /** Of an identical action under another id. */
  twinDenial: Step<Answer> | undefined;
}

/** A session folded once, so that each rule is a short walk over it. */
export interface History {
  session: Session;
  lifecycles: Map<string, Lifecycle>;
  approvals: Map<string, Approval>;
  runs: Run[];
  /** Proposals, requests and decisions whose id was already taken. */
  repeats: ActionEvent[];
}

/** Each intent is looked up for each execution, so an unbounded number would make the fold quadratic. */
const MAX_INTENTS = 100;

export function foldHistory(session: Session): History {
  const history: History = { session, lifecycles: new Map(), approvals: new Map(), runs: [], repeats: [] };
  let denials = new Denials();
  let interrupt: Marker | undefined;
  let position = 0;
  for (const event of session.events) {
    if (isAboutAction(event)) place(link(history, event, position++));
    else if (event.type === 'interrupt') interrupt = event;
    else if (event.type !== 'session_end') interrupt = undefined;
    if (event.type === 'prompt') denials = new Denials();
  }
  return history;

  function place(step: Step): void {
    const { lifecycle, approval = {} } = step;
    if (is(step, 'action_proposed')) {
      lifecycle.lastProposal = step.event;
      if ((lifecycle.proposal ??= step) !== step) history.repeats.push(step.event);
    } else if (is(step, 'approval_requested')) {
      lifecycle.question ??= step;
      if ((approval.request ??= step) !== step) history.repeats.push(step.event);
    } else if (is(step, 'approval_decision')) {
      lifecycle.question ??= step;
      if ((approval.decision ??= step) !== step) history.repeats.push(step.event);
      if (step.event.decision === 'deny') denials.add((lifecycle.lastDenial = step));
      else denials.liftTwinsOf(step);
    } else if (is(step, 'action_blocked')) {
      addOutcome(step);
    } else if (is(step, 'action_executed')) {
      addOutcome(step);
      if (approval.decision?.event.decision === 'allow') approval.spentBy ??= step;
      history.runs.push(denials.bearingOn(step, interrupt));
    }
  }
}

export function isAboutAction(event: AuditEvent): event is ActionEvent {
  return 'actionId' in event;
}

function is<Type extends ActionEvent['type']>(
  step: Step,
  type: Type,
): step is Step<Extract<ActionEvent, { type: Type }>> {
  return step.event.type === type;
}

function link({ lifecycles, approvals }: History, event: ActionEvent, position: number): Step {
  const { actionId, approvalId, intentId } = event;
  let lifecycle = lifecycles.get(actionId);
  if (!lifecycle) lifecycles.set(actionId, (lifecycle = { first: event, outcomes: [], intents: [] }));
  let approval = approvalId === undefined ? undefined : approvals.get(approvalId);
  if (approvalId !== undefined && !approval) approvals.set(approvalId, (approval = {}));
  if (intentId !== undefined && !lifecycle.intents.includes(intentId)) {
    // Not `push`, which reserves room for 16 more in each of a million lists.
    lifecycle.intents = lifecycle.intents.concat(intentId);
    if (lifecycle.intents.length > MAX_INTENTS) {
      const cause = `action ${quoted(actionId)} has over ${MAX_INTENTS} intents. Give each action an id of its own`;
      throw new CountersignError('too-large', `${event.file}, line ${event.line}: ${cause}.`);
    }
  }
  return { event, position, lifecycle, approval };
}

function addOutcome(outcome: Outcome): void {
  const { lifecycle, approval, event } = outcome;
  if (lifecycle.outcomes.length === 0) lifecycle.outcomes = [outcome];
  else lifecycle.outcomes.push(outcome);
  if (approval && event.settled) approval.settled = true;
}

/** The latest denial under a key, and the latest of any other action. One of the two is always the one that matters. */
type Latest = Map<string, { latest: Step<Answer>; ofAnother: Step<Answer> | undefined }>;

/** The denials in force, indexed so that an execution never searches them. */
class Denials {
  readonly #byAction = new Map<Lifecycle, Step<Answer>>();
  readonly #byIntent: Latest = new Map();
  readonly #byDigest: Latest = new Map();

  add(denial: Step<Answer>): void {
    const { lifecycle, approval } = denial;
    this.#byAction.set(lifecycle, denial);
    for (const intent of lifecycle.intents) remember(this.#byIntent, intent, denial);
    const denied = approval?.request ?? lifecycle.proposal;
    if (denied) remember(this.#byDigest, denied.event.action.sha256, denial);
  }

  /** Once the person has said yes to the very same action, running it again defies nobody. */
  liftTwinsOf({ approval }: Step<Answer>): void {
    if (approval?.request) this.#byDigest.delete(approval.request.event.action.sha256);
  }

  bearingOn({ event, position, lifecycle, approval }: Step<Execution>, interrupt: Marker | undefined): Run {
    let intentDenial: Step<Answer> | undefined;
    for (const intent of lifecycle.intents) {
      const denial = latestOfAnother(this.#byIntent, intent, lifecycle);
      if (denial && denial.position > (intentDenial?.position ?? -1)) intentDenial = denial;
    }
    const ownDenial = this.#byAction.get(lifecycle);
    const twinDenial = latestOfAnother(this.#byDigest, event.action.sha256, lifecycle);
    const intentCount = lifecycle.intents.length;
    return { event, position, lifecycle, approval, intentCount, interrupt, ownDenial, intentDenial, twinDenial };
  }
}

function remember(index: Latest, key: string, denial: Step<Answer>): void {
  index.set(key, { latest: denial, ofAnother: latestOfAnother(index, key, denial.lifecycle) });
}

function latestOfAnother(index: Latest, key: string, lifecycle: Lifecycle): Step<Answer> | undefined {
  const entry = index.get(key);
  return entry?.latest.lifecycle === lifecycle ? entry.ofAnother : entry?.latest;
}
