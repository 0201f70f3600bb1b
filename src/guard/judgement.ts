import type { Decision } from '../core/decision.js';
import type { Finding } from '../core/finding.js';
import type { Loss } from '../core/loss.js';
import type { Project } from '../platform/project.js';
import type { Policy } from '../policy/schema.js';

export interface GuardContext {
  project: Project;
  policy: Policy;
  /** Epoch milliseconds. A judgement that is not finished by then is `ask`. */
  deadline?: number;
  /** `wroteByAgent`: whether all that is uncommitted in a file is the agent's, or else all that its `backup` lacks. */
  session?: { id: string; startedAt: string; wroteByAgent(file: string, backup?: string): boolean };
  /** For a past transcript: neither the disk nor git is consulted. */
  stateUnknown?: boolean;
  /** Asks for `changes`, which can take a further look at git. */
  listsChanges?: boolean;
}

export interface GuardFinding extends Finding {
  decision: Decision;
  /** Keys of the harm that do not depend on the route to it, such as `loss:/abs/file` or `force-push:origin/main`. */
  subjects: string[];
}

/** One consequence of the action, in words. */
export interface TraceStep {
  kind: string;
  /** The program or tool that causes it. */
  by: string;
  text: string;
}

/** Where an action puts content that it does not make, which may be anybody's work. */
export interface Carriage {
  /** The files and folders that it copies, moves or unstashes to. */
  to: string[];
  /** Git may write any file that it tracks. */
  toTracked: boolean;
  /** As by unpacking an archive that was there before. */
  toAnywhere: boolean;
  /** It unpacks an archive, whose files keep their older times. */
  unpacks?: true;
}

export interface Judgement {
  decision: Decision;
  findings: GuardFinding[];
  consequences: TraceStep[];
  /** What to save for undo. */
  losses: Loss[];
  /** False when more would be lost than `losses` lists, so that undo cannot be promised. */
  lossesComplete: boolean;
  /** The local scripts and manifests that the action runs. */
  scripts: { path: string; sha256: string }[];
  /** Local files that it would create or edit with new content. */
  writes: string[];
  /** Existing local files and folders that it would copy or move. */
  copies: { from: string; to: string }[];
  /** Every program in it is known to write nothing beyond `writes` and `losses`. */
  readOnly: boolean;
  carriage: Carriage;
  /** It runs a formatter, which may rewrite any file. */
  formats: boolean;
  /** Names only. */
  programs: string[];
  /** The arguments of each Countersign command that it runs. */
  ownCommands: string[][];
  /**
   * On request, each local path that it would write, move, delete or revert, as far as the guard knows its programs.
   * Links are resolved, and a part that is not known is shown as written. Scratch files and build output are left out.
   */
  changes?: string[];
}
