import type { KeyObject } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Event } from '../core/event.js';
import { finding, type Finding } from '../core/finding.js';
import { worst, type Verdict } from '../core/verdict.js';
import { keyId, ledgerPublicKeyFile, readPublicKey } from '../platform/keys.js';
import { hashHolds, origin, type Link, type Position } from './chain.js';
import { isSignedHead, type Head } from './heads.js';
import { indexFile, ledgerFile, type LedgerHome } from './layout.js';
import { chainLines, listSessions, type LedgerRecord, type SessionRecords } from './read.js';
import { LEDGER_RULES as RULES } from './rules.js';
import { isWellFormed } from './shape.js';

export interface LedgerReport {
  verdict: Verdict;
  sessions: number;
  records: number;
  /** Records after their session's last signed head. Their order is proven, but not that none is missing after them. */
  unsigned: number;
  findings: Finding[];
}

/** A session's records, less those that were edited or are malformed: such a line may say anything. */
export interface CheckedSession extends SessionRecords, Pick<LedgerReport, 'unsigned' | 'findings'> {
  /** Some of its records were changed or lost. A stop that is still to be signed is no damage. */
  isDamaged: boolean;
}

/** A project's signed heads, by session. Read it before any session, which can then only be ahead of its heads. */
export interface Index {
  project: LedgerHome;
  heads: Map<string, Position[]>;
  findings: Finding[];
}

interface Options {
  /** Trusted in place of the state folder's own. */
  publicKey?: KeyObject | undefined;
  /** Gets each session that has a file, oldest first, so that a reader need not parse it again. */
  onSession?: (session: CheckedSession) => void;
}

/** Events after which the head is always signed. */
const SIGNED_EVENTS = new Set<Event['type']>(['stop', 'interrupt', 'end']);

/** Checks a project's ledger with the public key alone. It treats every file as untrusted input. */
export function verifyLedger(project: LedgerHome, { publicKey, onSession }: Options = {}): LedgerReport {
  const index = readIndex(project, publicKey);
  const present = new Set(listSessions(project));
  const deleted = [...index.heads.keys()].filter((session) => !present.has(session));
  const message = 'The index has a signed head for this session, but its file is gone.';
  const found = [
    index.findings,
    deleted.map((session) => finding(RULES.deleted, { file: ledgerFile(project, session), message })),
  ];
  const totals = { sessions: present.size + deleted.length, records: 0, unsigned: 0 };
  for (const session of present) {
    const checked = checkSession(index, session);
    totals.records += checked.records.length;
    totals.unsigned += checked.unsigned;
    found.push(checked.findings);
    onSession?.(checked);
  }
  const findings = found.flat();
  return { verdict: verdictOf(findings), ...totals, findings };
}

function verdictOf(findings: readonly Finding[]): Verdict {
  return worst(findings.map(({ rule }) => (rule === RULES.unsigned.id ? 'incomplete' : 'fail')));
}

export function readIndex(project: LedgerHome, publicKey: KeyObject | undefined = ownPublicKey()): Index {
  const file = indexFile(project);
  const entries: { link: Link & Head; line: number }[] = [];
  const findings = walk<Head>(file, (link, line) => entries.push({ link, line }));
  const isSigned = ({ link }: { link: Link & Head }): boolean => !!publicKey && isSignedHead(link, publicKey);
  // Each signer checked the line before its own, so the last signature vouches for an unbroken index.
  const allHold =
    findings.length === 0 && entries.slice(-1).every(isSigned) && !entries.some(({ link }) => link.disowns);
  const heads = new Map<string, Position[]>();
  for (const entry of entries) {
    const { link, line } = entry;
    if (!allHold && !isSigned(entry)) {
      const expected = publicKey ? `key ${keyId(publicKey)}` : `any known key: ${ledgerPublicKeyFile()} is missing`;
      findings.push(finding(RULES.forged, { file, line, message: `This head was not signed by ${expected}.` }));
    } else if (link.pruned) heads.delete(link.session);
    else if (heads.has(link.session)) heads.get(link.session)?.push(link.head);
    else heads.set(link.session, [link.head]);
  }
  return { project, heads, findings };
}

function ownPublicKey(): KeyObject | undefined {
  return existsSync(ledgerPublicKeyFile()) ? readPublicKey(ledgerPublicKeyFile()) : undefined;
}

export function checkSession({ project, heads: headsBySession }: Index, session: string): CheckedSession {
  const file = ledgerFile(project, session);
  const heads = headsBySession.get(session) ?? [];
  const signed = new Map(heads.map(({ seq, hash }) => [seq, hash]));
  const lastSigned = heads.reduce((last, { seq }) => Math.max(last, seq), 0);
  const records: LedgerRecord[] = [];
  const malformed: Finding[] = [];
  const seen = { last: 0, rewrittenAt: 0, unsignedStopAt: 0 };
  const breaks = walk<Event>(file, (record, line) => {
    const { seq, hash, type } = record;
    if (isWellFormed(record)) records.push(record);
    else malformed.push(finding(RULES.malformed, { file, line, message: 'This line is not a valid record.' }));
    seen.last = Math.max(seen.last, seq);
    if ((signed.get(seq) ?? hash) !== hash) seen.rewrittenAt ||= line;
    if (seq > lastSigned && SIGNED_EVENTS.has(type)) seen.unsignedStopAt ||= line;
  });
  const findings = [...breaks, ...malformed];
  if (seen.rewrittenAt) {
    const message = 'The records up to here are not the ones that were signed.';
    findings.push(finding(RULES.rewritten, { file, line: seen.rewrittenAt, message }));
  }
  if (seen.last < lastSigned && findings.length === 0) {
    const message = `The file ends at record ${seen.last}, but record ${lastSigned} was signed.`;
    findings.push(finding(RULES.cut, { file, line: Math.max(1, records.length), message }));
  }
  const isDamaged = findings.length > 0;
  if (seen.unsignedStopAt) {
    const message = 'The agent stopped here, but the index has no signed head for it.';
    findings.push(finding(RULES.unsigned, { file, line: seen.unsignedStopAt, message }));
  }
  return { session, records, unsigned: Math.max(0, seen.last - lastSigned), findings, isDamaged };
}

export function canBelieve(index: Index, session: CheckedSession): boolean {
  return index.findings.length === 0 && !session.isDamaged;
}

/** Walks a chain, reports where it breaks, and hands each line whose hash holds to `visit`. */
function walk<Fields>(file: string, visit: (link: Link & Fields, line: number) => void): Finding[] {
  const findings: Finding[] = [];
  let previous: Position | undefined = origin(file);
  for (const { number: line, text, link } of chainLines<Fields>(file)) {
    if (!link || !hashHolds(text, link)) {
      findings.push(finding(RULES.edited, { file, line, message: 'This line is not as it was written.' }));
      // One fault is one finding: the next line cannot be held against a damaged one.
      previous = undefined;
      continue;
    }
    if (previous && (link.prev !== previous.hash || link.seq !== previous.seq + 1)) {
      findings.push(finding(RULES.broken, { file, line, message: describeBreak(previous.seq, link.seq) }));
    }
    visit(link, line);
    previous = link;
  }
  return findings;
}

function describeBreak(previous: number, found: number): string {
  if (found === previous + 1) return `Record ${found} does not follow from what stands before it, which was replaced.`;
  return `Record ${found} stands where record ${previous + 1} belongs: records were removed or reordered.`;
}
