import { lastRow } from '../logs/log-rows.js';

/** A finished step of a turn, which reads the same in both tool modes. */
export interface Item {
  type?: string;
  id?: string;
  status?: string;
  source?: string;
  command?: string[];
  /** A file URL. */
  cwd?: string;
  aggregated_output?: string;
  changes?: Record<string, { type?: string; move_path?: string | null }>;
  server?: string;
  tool?: string;
  arguments?: unknown;
  content?: { text?: string }[];
}

/** The fields that Countersign reads in a row of a rollout, which is Codex's log of a session. */
export interface Row {
  type?: string;
  timestamp?: string;
  ordinal?: number;
  payload?: {
    type?: string;
    cwd?: string;
    permission_profile?: { type?: string; network?: string };
    /** The domains that a proxy lets through. */
    network?: unknown;
    subagent_history_start_ordinal?: number;
    item?: Item;
    started_at_ms?: number;
    call_id?: string;
    name?: string;
    arguments?: string;
    output?: unknown;
  };
}

/** A call's record is written just before its hook runs. */
const RECENT_BYTES = 2 ** 20;

/** The hook gets no exit code. Undefined without a record, as after a failure that reads like the sandbox's doing. */
export function callFailed(rollout: string, callId: string): boolean | undefined {
  const isIt = ({ payload }: Row): boolean => payload?.type === 'item_completed' && payload.item?.id === callId;
  const status = lastRow(rollout, callId, isIt, RECENT_BYTES)?.payload?.item?.status;
  return status === undefined ? undefined : status !== 'completed';
}
