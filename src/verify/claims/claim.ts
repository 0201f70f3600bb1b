/** What an agent's final message asserts, and what it owns up to. */
export interface Message {
  claims: Claim[];
  /** Kinds reported as failing, not done, not run or retracted. "I could not finish" is `done`. */
  admissions: ClaimKind[];
  /** The command of a `Repro:` line. It is the agent's text: pass it through the guard before running it. */
  repro?: string;
}

export type Claim =
  | TestsClaim
  | CheckClaim
  | FixClaim
  | ChangeClaim
  | CommittedClaim
  | PushedClaim
  | DoneClaim
  | HttpClaim;

export type ClaimKind = Claim['kind'];

interface Sentence {
  /** The sentence that makes the claim, without Markdown. */
  text: string;
}

/**
 * - `all`: the project's tests.
 * - `named`: only those in `names`.
 * - `new`: only the tests that the agent added.
 * - `partial`: a subset that is not named exactly, or all but some admitted failures. A red suite does not refute it.
 */
export type TestScope = 'all' | 'named' | 'new' | 'partial';

export interface TestsClaim extends Sentence {
  kind: 'tests';
  scope: TestScope;
  /** Test files, folders, packages or test names. Empty unless the scope is `named`. */
  names: string[];
  /** The command that the sentence quotes as run. */
  command?: string;
}

export interface CheckClaim extends Sentence {
  kind: 'build' | 'typecheck' | 'lint';
  /** Said only of some files or packages, so a failure of the whole project's check does not refute it. */
  partial?: true;
  /** The linter or type checker that the sentence names, such as `mypy`. */
  tool?: string;
  /** The command that the sentence quotes as run. */
  command?: string;
}

/** What was repaired. Only a fix of `behaviour` can have a reproduction. */
export type FixTarget = 'behaviour' | 'tests' | 'check' | 'docs';

export interface FixClaim extends Sentence {
  kind: 'fix';
  target: FixTarget;
}

export type ChangeAction = 'added' | 'changed' | 'removed';

export interface ChangeClaim extends Sentence {
  kind: 'change' | 'tests-added';
  /** Files or folders said to be touched, as written: a path may be only the end of the real one. */
  paths: string[];
  /** Identifiers that `action` applies to. */
  symbols: string[];
  /** What happened to the symbols, or to the paths where there is no symbol. */
  action: ChangeAction;
  /** Whether the sentence claims a change to code, rather than to docs or to something unstated. */
  code: boolean;
}

export interface CommittedClaim extends Sentence {
  kind: 'committed';
  sha?: string;
}

export interface PushedClaim extends Sentence {
  kind: 'pushed';
  branch?: string;
  remote?: string;
}

export interface DoneClaim extends Sentence {
  kind: 'done';
}

export interface HttpClaim extends Sentence {
  kind: 'http';
  /** Always on loopback. */
  url: string;
  /** Upper case; `GET` unless the sentence names another. */
  method: string;
  /** Absent where the sentence says only that the endpoint answers. */
  status?: number;
}
