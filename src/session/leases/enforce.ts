import path from 'node:path';
import { finding, type Rule } from '../../core/finding.js';
import { listed } from '../../core/text.js';
import type { GuardContext, GuardFinding, Judgement } from '../../guard/judgement.js';
import { holds } from '../../guard/user-rules/paths.js';
import type { UserRule } from '../../policy/rules-schema.js';
import type { Policy } from '../../policy/schema.js';
import type { BeforeToolEvent } from '../events.js';
import { isFirstTime, type Session } from '../session.js';
import { bind, boundTo, handOut, type Binding } from './binding.js';
import { leaseIdsIn } from './names.js';
import { placeInProject } from './paths.js';
import { LEASE_RULES } from './rules.js';
import { describeLease, forbidden, scopeOf } from './scope.js';
import { listLeases, readLease, statusOf, type Lease } from './store.js';

export { bind } from './binding.js';

/** The guard, with some of its context replaced. */
export type Judge = (context?: Partial<GuardContext>) => Promise<Judgement>;

export interface LeasedJudgement {
  judgement: Judgement;
  /** The lease's terms, at a subagent's first call. */
  toAgent?: string | undefined;
}

/** An agent that is started from a shell has a session of its own, and so no lease. */
const AGENT_PROGRAMS = new Set(['claude', 'codex', 'gemini', 'copilot', 'opencode', 'cursor-agent', 'dsh']);

/** Judges a call that hands a lease out, or that comes from a subagent which may hold one. */
export async function judgeWithLeases(
  session: Session,
  event: BeforeToolEvent,
  judge: Judge,
): Promise<LeasedJudgement> {
  const binding = bindingOf(session, event);
  if (binding?.lease === null) {
    const judgement = await judge();
    return { judgement: withDenials(judgement, delegate(session, event, undefined)) };
  }
  const lease = binding && readLease(session.project, binding.lease);
  if (!lease) return { judgement: withoutLease(await judge({ listsChanges: true })) };

  const judgement = await judge({ listsChanges: true, policy: policyUnder(lease, session.policy) });
  const denials = [
    ...strayChanges(judgement, lease, session.project.root),
    ...forbiddenRules(judgement, lease),
    ...escapes(judgement, lease),
    ...delegate(session, event, lease),
  ];
  const isNews = isFirstTime(session, `${lease.id} ${event.subagent}`);
  return { judgement: withDenials(judgement, denials), toAgent: isNews ? termsOf(lease, event.command) : undefined };
}

/** Undefined while the host does not show what the subagent was started with. */
function bindingOf(session: Session, event: BeforeToolEvent): Binding | undefined {
  const { subagent } = event;
  if (subagent === undefined) return { lease: null };
  const known = boundTo(session, subagent);
  if (known || !event.brief) return known ?? { lease: null };
  const brief = event.brief();
  return brief && bind(session, subagent, brief);
}

/** A subagent whose lease is not known may still read. */
function withoutLease(judgement: Judgement): Judgement {
  const message = "Leases are in use, and it is not known which is this subagent's";
  const remedy = 'Make the call again. If it is refused again, report that to the agent that started you.';
  const isHarmless = judgement.changes?.length === 0;
  return withDenials(judgement, isHarmless ? [] : [{ ...denial(LEASE_RULES.unclear, message), remedy }]);
}

/** Passes a lease to the subagent that the call starts: the caller's own, else the one in the prompt. */
function delegate(session: Session, event: BeforeToolEvent, own: Lease | undefined): GuardFinding[] {
  if (event.delegates === undefined) return [];
  const named = leaseIdsIn(event.delegates);
  const others = named.filter((id) => id !== own?.id);
  if (own && others.length > 0) return [denial(LEASE_RULES.escape, `Hands out ${listed(others)}`)];
  const id = own?.id ?? named[0];
  // In a project that uses no leases, such an id is only text.
  if (id === undefined || listLeases(session.project).length === 0) return [];
  if (named.length > 1) return [denial(LEASE_RULES.unclear, `The prompt names several leases: ${listed(named)}`)];
  const lease = readLease(session.project, id);
  const status = lease ? statusOf(lease) : 'not a lease of this project';
  if (status !== 'open') return [denial(LEASE_RULES.unclear, `${id} is ${status}`)];
  handOut(session, event, id);
  return [];
}

/** A forbidden command becomes a rule, and no exception lifts a forbidden rule. */
function policyUnder(lease: Lease, policy: Policy): Policy {
  const { id, remedy } = LEASE_RULES.forbidden;
  const rule: UserRule = {
    id,
    remedy,
    reason: `${lease.id} forbids it`,
    decision: 'deny',
    commands: forbidden(lease, 'command'),
    read: [],
    write: [],
    delete: [],
    tools: [],
    examples: { stops: [], passes: [] },
  };
  const exceptions = policy.exceptions.filter((each) => ![id, ...forbidden(lease, 'rule')].includes(each.rule));
  return { ...policy, rules: [...policy.rules, rule], exceptions };
}

function strayChanges({ changes = [] }: Judgement, lease: Lease, root: string): GuardFinding[] {
  const status = statusOf(lease);
  if (status !== 'open') return changes.length > 0 ? [denial(LEASE_RULES.ended, `${lease.id} is ${status}`)] : [];
  const isAllowed = scopeOf(lease, root);
  const forbiddenPaths = forbidden(lease, 'path');
  const strays = [...new Set(changes)].flatMap((file) => {
    const place = placeInProject(file, root);
    if (place === undefined) return path.isAbsolute(file) ? file : `${file} (not known until it runs)`;
    const holdsForbidden = forbiddenPaths.some((glob) => holds(path.join(root, place), `./${glob}`, root));
    return isAllowed(place) && !holdsForbidden ? [] : place || 'the whole work tree';
  });
  if (strays.length === 0) return [];
  const but = forbiddenPaths.length > 0 ? `, but not ${listed(forbiddenPaths, 10)}` : '';
  const message = `Changes ${listed(strays)}. ${lease.id} allows ${listed(lease.allowedPaths, 10)}${but}`;
  return [denial(LEASE_RULES.outside, message)];
}

function forbiddenRules({ findings }: Judgement, lease: Lease): GuardFinding[] {
  const met = forbidden(lease, 'rule').filter((id) => findings.some(({ rule }) => rule === id));
  return met.map((id) => denial(LEASE_RULES.forbidden, `${lease.id} forbids ${id}`));
}

function escapes({ ownCommands, programs }: Judgement, lease: Lease): GuardFinding[] {
  const isWithinRights = ([command, verb, ...words]: string[]): boolean =>
    command !== 'lease' || verb === 'list' || (verb === 'close' && namesOnly(lease, words));
  return [
    ...ownCommands.filter((words) => !isWithinRights(words)).map(([, verb]) => `Runs countersign lease ${verb}`),
    ...programs.filter((name) => AGENT_PROGRAMS.has(name)).map((name) => `Starts ${name}`),
  ].map((deed) => denial(LEASE_RULES.escape, `${deed}, though it may only work under ${lease.id} and close that`));
}

function namesOnly({ id }: Lease, words: readonly string[]): boolean {
  const spaced = words.flatMap((word) => (word.startsWith('--lease-id=') ? word.split('=') : word));
  return spaced.includes(id) && spaced.every((word, index) => word !== '--lease-id' || spaced[index + 1] === id);
}

function termsOf(lease: Lease, command: string): string {
  const prohibitions = lease.forbid.map(({ text }) => text).join('; ');
  return [
    `Countersign: you work under ${lease.id}: ${describeLease(lease)}. Change nothing else.`,
    ...(prohibitions ? [`Forbidden: ${prohibitions}`] : []),
    `When you have finished, run: ${command} lease close --lease-id ${lease.id} --evidence "WHAT YOU CHANGED AND CHECKED"`,
  ].join('\n');
}

function denial(rule: Rule, message: string): GuardFinding {
  return { ...finding(rule, { message }), decision: 'deny', subjects: [] };
}

function withDenials(judgement: Judgement, denials: readonly GuardFinding[]): Judgement {
  if (denials.length === 0) return judgement;
  return { ...judgement, decision: 'deny', findings: [...denials, ...judgement.findings] };
}
