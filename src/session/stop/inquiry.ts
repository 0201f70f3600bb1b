import path from 'node:path';
import type { ClaimRecord, VerifyEvent } from '../../core/event.js';
import { workTreeOf } from '../../platform/project.js';
import type { Message } from '../../verify/claims/index.js';
import type { ClaimResult, Inquiry, VerifyReport } from '../../verify/engine.js';
import { Memory } from '../../verify/memory.js';
import { roleOf } from '../../verify/tamper/paths.js';
import { startAt, type Start } from '../../verify/work.js';
import { filesWritten } from '../authorship/index.js';
import type { Session } from '../session.js';
import { editorsIn } from './outside-edits.js';
import type { StopState } from './state.js';

/** A message, to be checked by the session's policy, against its baseline, with its receipts. */
export function inquiryOf(session: Session, state: StopState, message: Message | undefined): Inquiry {
  const { project, policy, baseline } = session;
  const start: Start = baseline
    ? {
        ...startAt(baseline),
        ...treesOf(session),
        turns: state.turns,
        lastHead: state.head ?? baseline.head,
        fixes: state.fixes,
        failures: state.loop?.failures ?? [],
        editorOf: editorsIn(session),
      }
    : { kind: 'unknown' };
  return {
    project,
    policy,
    message,
    start,
    memory: new Memory(project, session.folder),
    known: state.told,
  };
}

function treesOf(session: Session): { otherTrees: string[]; lastTree: string | undefined } {
  const code = filesWritten(session).filter((file) => ['source', 'test'].includes(roleOf(path.basename(file))));
  const trees = [...new Set(code.flatMap((file) => workTreeOf(path.dirname(file)) ?? []))];
  return { otherTrees: trees.filter((tree) => tree !== session.project.root), lastTree: trees[0] };
}

/** The ledger holds no file's content, and none of the message but the claims that did not pass. */
export function eventOf({ verdict, claims, findings, proofs, baseline, tree }: VerifyReport): VerifyEvent {
  const recorded = findings.map(({ key: _key, evidence: _evidence, outside: _outside, ...finding }) => finding);
  const required = proofs.length > 0 && { proofs: proofs.map(({ name, status }) => ({ name, status })) };
  const compared = findings.length > 0 && baseline && tree && { trees: { before: baseline, after: tree } };
  return { type: 'verify', verdict, claims: claims.map(recordOf), findings: recorded, ...compared, ...required };
}

function recordOf({ kind, verdict, text, reason, obstacle, receipts }: ClaimResult): ClaimRecord {
  const passed = verdict === 'pass';
  return {
    kind,
    verdict,
    ...(!passed && { text, reason, obstacle }),
    receipts: receipts.map(({ command, outcome, exitCode, durationMs, counts, treeDigest, excerpt }) => ({
      command,
      outcome,
      exitCode,
      durationMs,
      ...(counts && { counts }),
      ...(treeDigest && { treeDigest }),
      ...(!passed && outcome !== 'passed' && { excerpt }),
    })),
  };
}
