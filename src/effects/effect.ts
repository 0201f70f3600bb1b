import type { Proposal } from './proposal.js';

/** What the outside system looked like. The person sees it, and any change to it voids their seal. */
export type State = Record<string, string | number>;

export interface Observation {
  /** `different` is anything between all and nothing: a part, a double, or another effect. */
  found: 'done' | 'nothing' | 'different';
  detail: string;
}

export interface Attempt {
  /** The idempotency key. Leave it in the outside system, where the witness can find it. */
  key: string;
  /** As it was sealed. */
  state: State;
  /** Aborted when the time is up. Nothing may be started after that. */
  signal: AbortSignal;
}

export interface Inquiry extends Omit<Attempt, 'key'> {
  /** Undefined where the executor was never told it, as an MCP server is not. */
  key: string | undefined;
  /** When the attempt began. */
  since: Date;
}

/** Reads the outside system, and changes nothing. It throws when it cannot tell. */
export interface Witness<P = Proposal> {
  name: string;
  /** Read at prepare, and again just before the commit. Throw a `refused` CountersignError if the effect is impossible. */
  state?(proposal: P): Promise<State>;
  observe(proposal: P, inquiry: Inquiry): Promise<Observation>;
  /** Seconds to keep looking after a commit, for an effect that takes time to show. */
  patience?: number;
}

/** One way to carry out one type of effect. */
export interface Effect<P = Proposal> {
  type: string;
  /** Names the executor, its version and where it acts. It is sealed, so that a seal fits no other. */
  adapter: string;
  /** For several effects of one type. */
  handles?(proposal: P): boolean;
  /** Throws if the executor lacks a setting, before a seal is spent on finding that out. */
  ready?(): void;
  /** Called at most once for a seal. What it returns is no evidence, so it returns nothing. */
  execute(proposal: P, attempt: Attempt): Promise<void>;
  witness: Witness<P>;
}

/** As the desk sees any effect. Without `execute`, another program carries it out. */
export type AnyEffect = Pick<Effect<never>, 'type' | 'adapter' | 'handles'> & Partial<Effect<never>>;

/** The same, once it has been matched to a proposal. */
export type ChosenEffect = Pick<Effect, 'type' | 'adapter'> & Partial<Effect>;
