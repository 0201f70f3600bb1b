import type { KeyObject } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Event } from '../core/event.js';
import { finding, type Finding } from '../core/finding.js';
import { worst, type Verdict } from '../core/verdict.js';
import { isSignedBy, keyId, ledgerPublicKeyFile, readPublicKey } from '../platform/keys.js';
import type { Project } from '../platform/project.js';
import { hashHolds, origin, type Link, type Position } from './chain.js';
import { indexFile, ledgerFile, ledgerSessions, signedText, type Head } from './layout.js';
import { chainLines } from './read.js';
import { LEDGER_RULES as RULES } from './rules.js';

export interface LedgerReport {
  verdict: Verdict;
  sessions: number;
  records: number;
  /** Records after their session's last signed head. Their order is proven, but not that none is missing after them. */
  unsigned: number;
  findings: Finding[];
}

/** Events after which the head is always signed. */
const SIGNED_EVENTS = new Set(['stop', 'end']);

/** Checks a project's ledger with the public key alone. It treats every file as untrusted input. */
export function verifyLedger(project: Project, publicKey?: KeyObject): LedgerReport {
  // The index is read first, so that a session still being written can only be ahead of its heads.
  const { heads, findings } = readIndex(indexFile(project), publicKey);
  const names = new Set([...ledgerSessions(project), ...heads.keys()]);
  const sessions = [...names].map((name) => checkSession(ledgerFile(project, name), heads.get(name) ?? []));
  findings.push(...sessions.flatMap((session) => session.findings));
  return {
    verdict: verdictOf(findings),
    sessions: sessions.length,
    records: sessions.reduce((sum, { records }) => sum + records, 0),
    unsigned: sessions.reduce((sum, { unsigned }) => sum + unsigned, 0),
    findings,
  };
}

export function verdictOf(findings: readonly Finding[]): Verdict {
  return worst(findings.map(({ rule }) => (rule === RULES.unsigned.id ? 'incomplete' : 'fail')));
}

/** Walks a chain, reports where it breaks, and hands each intact record to `visit`. */
function walk<Fields>(file: string, visit: (link: Link & Fields, line: number) => void): Finding[] {
  const findings: Finding[] = [];
  let previous: Position | undefined = origin(file);
  for (const { number: line, text, link } of chainLines<Fields>(file)) {
    if (!link || !hashHolds(text, link)) {
      findings.push(finding(RULES.edited, { file, line, message: `Line ${line} is not as it was written.` }));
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

/** Each session's signed heads. Pruning a session clears the heads before it. */
function readIndex(
  file: string,
  given: KeyObject | undefined,
): { heads: Map<string, Position[]>; findings: Finding[] } {
  const entries: { link: Link & Head; line: number }[] = [];
  const findings = walk<Head>(file, (link, line) => entries.push({ link, line }));
  const key = given ?? (existsSync(ledgerPublicKeyFile()) ? readPublicKey(ledgerPublicKeyFile()) : undefined);
  const isSigned = ({ link }: (typeof entries)[number]): boolean =>
    key !== undefined &&
    typeof link.signature === 'string' &&
    isSignedBy(key, signedText(link, link.prev), link.signature);
  // A signature covers every line before it, so the last one vouches for an unbroken index.
  const allHold = findings.length === 0 && entries.slice(-1).every(isSigned);
  const heads = new Map<string, Position[]>();
  for (const entry of entries) {
    const { link, line } = entry;
    if (!allHold && !isSigned(entry)) {
      const expected = key ? `key ${keyId(key)}` : `any known key: ${ledgerPublicKeyFile()} is missing`;
      findings.push(finding(RULES.forged, { file, line, message: `This head was not signed by ${expected}.` }));
    } else if (link.pruned) heads.delete(link.session);
    else if (heads.has(link.session)) heads.get(link.session)?.push(link.head);
    else heads.set(link.session, [link.head]);
  }
  return { heads, findings };
}

function checkSession(file: string, heads: Position[]): { records: number; unsigned: number; findings: Finding[] } {
  if (!existsSync(file)) {
    const message = 'The index has a signed head for this session, but its file is gone.';
    return { records: 0, unsigned: 0, findings: [finding(RULES.deleted, { file, message })] };
  }
  const signed = new Map(heads.map(({ seq, hash }) => [seq, hash]));
  const lastSigned = heads.reduce((last, { seq }) => Math.max(last, seq), 0);
  const seen = { records: 0, last: 0, rewrittenAt: 0, unsignedStopAt: 0 };
  const findings = walk<Event>(file, ({ seq, hash, type }, line) => {
    seen.records++;
    seen.last = Math.max(seen.last, seq);
    if ((signed.get(seq) ?? hash) !== hash) seen.rewrittenAt ||= line;
    if (seq > lastSigned && SIGNED_EVENTS.has(type)) seen.unsignedStopAt ||= line;
  });
  if (seen.rewrittenAt) {
    const message = 'The records up to here are not the ones that were signed.';
    findings.push(finding(RULES.rewritten, { file, line: seen.rewrittenAt, message }));
  }
  if (seen.last < lastSigned && findings.length === 0) {
    const message = `The file ends at record ${seen.last}, but record ${lastSigned} was signed.`;
    findings.push(finding(RULES.cut, { file, line: Math.max(1, seen.records), message }));
  }
  if (seen.unsignedStopAt) {
    const message = 'The agent stopped here, but the index has no signed head for it.';
    findings.push(finding(RULES.unsigned, { file, line: seen.unsignedStopAt, message }));
  }
  return { records: seen.records, unsigned: Math.max(0, seen.last - lastSigned), findings };
}
