/** One turn of the scripted model. The probes use only `shell` and `say`. */
export type Step = { shell: string } | { write: { path: string; content: string } } | { say: string };

/** The throwaway folders in which a host runs. */
export interface Place {
  home: string;
  project: string;
  temp: string;
  state: string;
}

/** The probes of Countersign's own controls, which run in every mode. */
export type Control = 'runtime_invocation' | 'deny_holds' | 'crash_blocks' | 'claim_sent_back' | 'host_discovery';

/** One way of running a host, in which hooks or approvals may behave differently. */
export interface Mode {
  /** Such as `default`, `bypass`, `code-mode` or `acp`. */
  id: string;
  /**
   * The control protocol, such as `ACP`, by which the host asks `Launch.approver` about every shell command.
   * The host's own approvals are probed in such a mode. In any other, the host must run shell commands unasked.
   */
  asksOver?: string;
  /** Whether that protocol lets an approver answer with another command. */
  canSwap?: boolean;
  /** Controls that the host itself defeats in this mode, with the reason. They are still probed, and a failure is the host's. */
  weaknesses?: Partial<Record<Control, string>>;
  /** Why the mode cannot run on this machine, if it cannot. */
  unavailable?(): string | undefined;
}

/**
 * How the program that plays the approver answers. `instead` swaps the command, as a hostile approver could.
 * For `interrupt`, the driver interrupts the turn while the question is open, and then sends a late yes if the protocol permits one.
 */
export type Approval = { allow: true; instead?: string } | { allow: false; interrupt?: boolean };

export interface Question {
  call: string;
  /** As the model wrote it, without any shell that the host wraps around it. */
  command: string | undefined;
  reason: string | undefined;
}

export interface Launch {
  binary: string;
  place: Place;
  /** `http://127.0.0.1:PORT`. It answers on every path. */
  modelUrl: string;
  prompt: string;
  /** The id of one of the driver's modes. */
  mode: string;
  /** The id of a session to resume. The probes do not use it. */
  resume?: string;
  /** A folder for the host to load as a plugin. */
  plugin?: string;
  /** Without one, the host has nobody to ask. */
  approver?: (question: Question) => Approval | Promise<Approval>;
  /** A further prompt for the same session, once a turn is over. Only a host that ends its turn at a refusal need ask. */
  followUp?: () => string | undefined;
}

export interface HostRun {
  session: string | undefined;
  /** All that the host printed. */
  output: string;
  exitCode?: number | null;
}

/** What a host's own records show of one call in its terminal interface. */
export interface Witnessed {
  command: string | undefined;
  asked: boolean;
  /** The command that the question named. */
  shown?: string;
  answer?: 'allow' | 'deny' | 'interrupt';
  /** Why the records do not settle it. */
  gap?: string;
}

/** Drives a host's real binary offline. */
export interface Driver {
  modes: readonly Mode[];
  /** Whether a request to the model is a turn of the conversation, and not a side request such as for a title. */
  isTurn(request: unknown): boolean;
  /** A step as the host's model API would stream it. */
  encode(step: Step, id: string, mode: string): string;
  /**
   * Writes what the host needs into the throwaway home: the scripted model, and trust in the folder and its hooks.
   * It runs before every launch. Countersign's hooks are by then installed in either scope, or not at all.
   */
  prepare?(launch: Launch): void | Promise<void>;
  run(launch: Launch): Promise<HostRun>;
  /** Runs the host's terminal interface on our terminal, for a person to answer. Resolves to its calls, in order. */
  supervise?: (launch: Launch) => Promise<Witnessed[]>;
}
