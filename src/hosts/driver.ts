/** One turn of the scripted model. */
export type Step = { shell: string } | { write: { path: string; content: string } } | { say: string };

/** The throwaway folders in which a host runs. */
export interface Place {
  home: string;
  project: string;
  temp: string;
  state: string;
}

/** How the program that plays the approver answers a question. `instead` swaps the command, as a hostile approver could. */
export type Approval = { allow: true; instead?: string } | { allow: false };

export interface Question {
  call: string;
  command: string | undefined;
  reason: string | undefined;
}

export interface Launch {
  binary: string;
  place: Place;
  modelUrl: string;
  prompt: string;
  /** `bypass` is the host's own mode with no permission checks. */
  mode: 'default' | 'bypass';
  /** The id of a session to resume. */
  resume?: string;
  /** Without one, the host has nobody to ask. */
  approver?: (question: Question) => Approval | Promise<Approval>;
}

export interface HostRun {
  session: string | undefined;
  /** All that the host printed. */
  output: string;
}

/** Drives a host's real binary offline. */
export interface Driver {
  /** Whether a request to the model is a turn of the conversation, and not a side request such as for a title. */
  isTurn(request: unknown): boolean;
  /** A step as the host's model API would stream it. */
  encode(step: Step, id: string): string;
  run(launch: Launch): Promise<HostRun>;
}
