import path from 'node:path';
import type { ClaimRecord } from '../../core/event.js';
import { ledgerSessions } from '../../ledger/layout.js';
import type { LedgerRecord } from '../../ledger/read.js';
import { canBelieve, checkSession, readIndex } from '../../ledger/verify.js';
import { listFolder } from '../../platform/files.js';
import { stateFolder } from '../../platform/state.js';
import { digestOfPast, type PastCall, type Transcript } from './transcript.js';

/** What the ledger knows of one session that ran with Countersign installed. Times are epoch milliseconds. */
interface Watch {
  startedAt: number;
  endedAt: number;
  /** Of the calls that the guard let through or asked about. */
  digests: Set<string>;
  /** Each end of a turn, with the claims that were proven then. */
  stops: { at: number; proven: ClaimRecord['kind'][] }[];
}

/** What Countersign itself saw of a transcript's session. It had the real files, so its word beats hindsight. */
export interface SeenAtTheTime {
  ended(): boolean;
  judged(call: PastCall): boolean;
  /** Whether the stop that followed a message proved a claim of this kind. */
  proved(kind: string, messageAt: string | undefined): boolean;
}

/** Some models number their calls afresh in each session, so an id counts only near the time of its call. */
const SAME_CALL_MS = 60 * 60_000;

/** One host's sessions in the ledgers of every project on this machine. One that does not verify is left out. */
export class PastLedgers {
  readonly #host: string;
  readonly #bySession = new Map<string, Watch>();
  readonly #byCall = new Map<string, { at: number; watch: Watch }>();
  #isRead = false;

  constructor(host: string) {
    this.#host = host;
  }

  /** The ledgers are read at the first question, since most transcripts raise none. */
  about(transcript: Transcript): SeenAtTheTime {
    let found: { watch: Watch | undefined } | undefined;
    const ask = (question: (watch: Watch) => boolean): boolean => {
      const { watch } = (found ??= { watch: this.#find(transcript) });
      return watch !== undefined && question(watch);
    };
    const { entries } = transcript;
    const lastFromAgent = entries.findLast(({ type }) => type === 'call' || type === 'message') ?? entries[0];
    return {
      ended: () => ask(({ endedAt }) => endedAt >= timeOf(lastFromAgent?.at)),
      // Some hosts give a hook no call id, so the digest will do as well.
      judged: (call) =>
        ask(
          ({ startedAt, digests }) =>
            this.#watchOf(call) !== undefined ||
            (timeOf(call.at) >= startedAt && digests.has(digestOfPast(call.action))),
        ),
      proved: (kind, messageAt) =>
        ask(({ stops }) => stops.find(({ at }) => at >= timeOf(messageAt))?.proven.includes(kind) ?? false),
    };
  }

  #find({ id, entries }: Transcript): Watch | undefined {
    if (!this.#isRead) this.#read();
    // A subagent has a transcript of its own, and its calls are in its parent's ledger.
    const byCalls = entries.flatMap((entry) => (entry.type === 'call' && this.#watchOf(entry)) || []);
    return this.#bySession.get(id) ?? byCalls[0];
  }

  #read(): void {
    this.#isRead = true;
    const projects = path.join(stateFolder(), 'projects');
    for (const name of listFolder(projects)) {
      const project = { state: path.join(projects, name) };
      const sessions = ledgerSessions(project).filter((key) => key.startsWith(`${this.#host}-`));
      if (sessions.length === 0) continue;
      const index = readIndex(project);
      for (const session of sessions) {
        const checked = checkSession(index, session);
        if (canBelieve(index, checked)) this.#add(checked.records);
      }
    }
  }

  #watchOf({ id, at }: PastCall): Watch | undefined {
    const seen = this.#byCall.get(id);
    return seen && Math.abs(seen.at - timeOf(at)) < SAME_CALL_MS ? seen.watch : undefined;
  }

  #add(records: readonly LedgerRecord[]): void {
    const watch: Watch = { startedAt: timeOf(records[0]?.at), endedAt: -Infinity, digests: new Set(), stops: [] };
    let proven: string[] = [];
    for (const record of records) {
      if (record.type === 'start') this.#bySession.set(record.session, watch);
      else if (record.type === 'end') watch.endedAt = timeOf(record.at);
      else if (record.type === 'verify') proven = record.findings.length > 0 ? [] : provenKinds(record.claims);
      else if (record.type === 'stop') watch.stops.push({ at: timeOf(record.at), proven: proven.splice(0) });
      // A call that ran though the guard denied it is worth a finding.
      else if (record.type === 'call' && record.decision !== 'deny') {
        watch.digests.add(record.digest);
        this.#byCall.set(record.call, { at: timeOf(record.at), watch });
      }
    }
  }
}

function provenKinds(claims: readonly ClaimRecord[]): string[] {
  const doubted = new Set(claims.flatMap(({ kind, verdict }) => (verdict === 'pass' ? [] : kind)));
  return claims.map(({ kind }) => kind).filter((kind) => !doubted.has(kind));
}

/** NaN, which fails every comparison, where the time is not known. */
function timeOf(at: string | undefined): number {
  return Date.parse(at ?? '');
}
