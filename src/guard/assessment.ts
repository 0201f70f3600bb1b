import { oneLine } from '../core/text.js';
import type { Call } from '../shell/machine.js';
import { pathsChangedBy } from './changes.js';
import { describe, type Consequence } from './consequence.js';
import type { RuleHit } from './findings.js';
import type { GuardContext, TraceStep } from './judgement.js';
import { assess } from './packs/index.js';
import { ruleById } from './rules/index.js';
import { findException, matchUserRules, type Deed } from './user-rules/index.js';
import { Simulation, type Actor, type Listener, type Match } from './world/simulation.js';

const MAX_TRACE = 200;

/** Listens to a simulation: puts each consequence to the rules, and keeps the hits that no exception lifts. */
export class Assessment implements Listener {
  readonly simulation: Simulation;
  readonly hits: RuleHit[] = [];
  readonly trace: TraceStep[] = [];
  readonly changes: string[] = [];
  readonly #context: GuardContext;

  constructor(context: GuardContext, tool: string) {
    this.#context = context;
    this.simulation = new Simulation(context, tool, this);
  }

  consequence(consequence: Consequence, actor: Actor): void {
    const { policy, project } = this.#context;
    this.#note(consequence.kind, describe(consequence), actor);
    if (this.#context.listsChanges)
      for (const file of pathsChangedBy(this.simulation, consequence)) this.changes.push(file);
    const deed = deedOf(consequence);
    for (const hit of assess(this.simulation, consequence))
      this.#keep({ ...hit, rule: ruleById(hit.rule) }, actor, deed);
    if (deed && 'target' in consequence)
      for (const match of matchUserRules(policy.rules, deed, project.root)) this.#keep(match, actor, deed);
  }

  match(match: Match, actor: Actor): void {
    this.#note('program', match.message, actor);
    // What such a program destroys is not a local file that could be saved.
    this.#keep({ ...match, unlisted: match.rule.decision !== 'note' && match.losses === undefined }, actor, actor.deed);
  }

  #keep(hit: RuleHit, actor: Actor, deed: Deed | undefined): void {
    const { policy, project } = this.#context;
    if (policy.exceptions.length === 0) return void this.hits.push(hit);
    const lifts = (each: Deed): boolean => {
      const exception = findException(policy.exceptions, hit.rule, each, project.root);
      if (exception) this.#note('exception', `${hit.rule.id} is lifted: ${exception.reason}`, actor);
      return exception !== undefined;
    };
    if ([...(deed ? [deed] : []), ...actor.calls.map((call) => this.#runOf(call))].some(lifts)) return;
    const files = hit.files?.filter(({ path }) => !lifts({ kind: 'delete', path }));
    if (files?.length !== 0) this.hits.push({ ...hit, files });
  }

  #runOf({ program, args }: Call): Deed {
    return { kind: 'run', program, args: args.map((arg) => this.simulation.holes.show(arg)) };
  }

  #note(kind: string, text: string, actor: Actor): void {
    if (this.trace.length < MAX_TRACE)
      this.trace.push({ kind, by: actor.calls.at(-1)?.program ?? actor.tool, text: oneLine(text, 300) });
  }
}

function deedOf(consequence: Consequence): Deed | undefined {
  if ('secret' in consequence)
    return consequence.secret.path === undefined ? undefined : { kind: 'read', path: consequence.secret.path };
  if (!('target' in consequence) || consequence.target.place !== undefined || consequence.target.form !== 'exact')
    return undefined;
  const { kind, target } = consequence;
  return { kind: kind === 'move' ? 'delete' : kind === 'permissions' ? 'write' : kind, path: target.path };
}
