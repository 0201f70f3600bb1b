import type { Answerer, CallEvent, ClaimRecord, ReceiptRecord, VerifyEvent } from '../core/event.js';
import { counted, indent, oneLine, printable } from '../core/text.js';
import type { Verdict } from '../core/verdict.js';
import type { DamagedLine, LedgerRecord } from '../ledger/read.js';
import { LEDGER_RULES } from '../ledger/rules.js';
import type { LedgerReport } from '../ledger/verify.js';
import { attesterOf } from '../verify/proofs/attestations.js';
import { renderByRule } from './by-rule.js';
import { EFFECT_TONES } from './chain-effects.js';
import { paint, paintOutcome, VERDICT_WORDS } from './style.js';
import { localTime } from './time.js';

const LABEL_WIDTH = 12;
const DETAIL_INDENT = ' '.repeat('  08:15:09  '.length + LABEL_WIDTH);
const LINE_LIMIT = 200;
const EXCERPT_LINES = 8;

export interface Entry {
  label: string;
  tone: Parameters<typeof paintOutcome>[0];
  text: string;
  details?: string[];
}

const DAMAGED: Entry = {
  label: 'damaged',
  tone: 'fail',
  text: 'One or more records here cannot be read. Run: countersign log verify',
};

/** Without `everything`, only what a person would want to know: what was stopped, answered, checked and undone. */
export function renderSession(
  { session, records }: { session: string; records: (LedgerRecord | DamagedLine)[] },
  everything: boolean,
): string {
  const calls = records.filter(({ type }) => type === 'call').length;
  const first = records.find((record) => record.type !== 'damaged');
  const heading = `${paint('bold', session)}  ${paint('dim', `${localTime(first?.at ?? '')}, ${counted(calls, 'tool call')}`)}`;
  const lines = [heading];
  let previous: Entry | undefined;
  for (const record of records) {
    const entry = record.type === 'damaged' ? DAMAGED : (notable(record) ?? (everything ? routine(record) : undefined));
    if (!entry || (entry === DAMAGED && previous === DAMAGED)) continue;
    const time = record.type === 'damaged' ? '--:--:--' : localTime(record.at).slice(-8);
    lines.push(...renderEntry(withoutRepeats(entry, previous), time));
    previous = entry;
  }
  return lines.join('\n');
}

/** An agent that is sent back often fails in the very same way, so the output of that is shown once. */
function withoutRepeats(entry: Entry, previous: Entry | undefined): Entry {
  const isFresh = (detail: string): boolean => !detail.includes('\n') || !previous?.details?.includes(detail);
  return { ...entry, details: entry.details?.filter(isFresh) };
}

function renderEntry({ label, tone, text, details = [] }: Entry, time: string): string[] {
  return [
    `  ${paint('dim', time)}  ${paintOutcome(tone, label.padEnd(LABEL_WIDTH))}${printable(oneLine(text, LINE_LIMIT))}`,
    ...details.map((detail) => paint('dim', indent(detail, DETAIL_INDENT))),
  ];
}

export function notable(record: LedgerRecord): Entry | undefined {
  switch (record.type) {
    case 'call':
      return callEntry(record);
    case 'answer': {
      const yes = record.answer === 'yes';
      return {
        label: yes ? 'approved' : 'refused',
        tone: yes ? 'allow' : 'deny',
        text: `request ${record.request}, ${answererOf(record)}`,
      };
    }
    case 'unanswered':
      return { label: 'not run', tone: 'note', text: `request ${record.request} got no answer in the host` };
    case 'result':
      return record.changed === undefined
        ? undefined
        : { label: 'changed', tone: 'fail', text: `Not what was checked. ${record.changed}` };
    case 'verify':
      return verifyEntry(record);
    case 'effect': {
      const { stage, summary, manifest, by, reason, rule } = record;
      const details = [
        reason && `${reason}${rule ? ` [${rule}]` : ''}`,
        `${manifest ? `manifest ${manifest}, ` : ''}by ${by}`,
      ];
      return {
        label: stage,
        tone: EFFECT_TONES[stage],
        text: summary,
        details: details.filter((line) => line !== undefined),
      };
    }
    case 'attest':
      return {
        label: 'attested',
        tone: 'note',
        text: `${record.proof}, by ${attesterOf(record)}`,
        details: [record.evidence],
      };
    case 'lease':
      return { label: 'lease', tone: 'note', text: `${record.lease} ${record.step}: ${record.detail}` };
    case 'undo':
      return { label: 'undone', tone: 'note', text: `snapshot ${record.snapshot}, by ${record.by}` };
    default:
      return undefined;
  }
}

/** A host that asked is where the answer was given, and not who gave it. */
export function answererOf({ by, channel, person }: Answerer): string {
  const who = channel === 'host-prompt' ? `in the prompt of ${by}` : `by ${by} (${channel})`;
  return person ? who : `${who}; not shown to be a person`;
}

/** Only a stopped call leaves its text. */
function nameOf({ text, tool, programs }: CallEvent): string {
  return text ?? (programs.length > 0 ? `${tool} (${programs.join(', ')})` : tool);
}

function callEntry(call: CallEvent): Entry | undefined {
  const { decision, findings = [], request, undo, grant } = call;
  if (decision === 'allow' && !grant) return undefined;
  const references = [
    decision === 'note' && 'allowed, with this note to the agent',
    request && `request ${request}`,
    grant && `on the yes to request ${grant.request}`,
    undo && `undo ${undo}`,
  ];
  const details = [
    ...findings.map(({ message, rule }) => `${message} [${rule}]`),
    references.filter(Boolean).join(', '),
  ].filter(Boolean);
  const label = { allow: 'allowed', note: 'noted', ask: 'stopped', deny: 'denied' }[decision];
  return { label, tone: decision, text: nameOf(call), details };
}

/** The claims that gave a check its verdict. A true one must not stand under the word "false". */
export function decisiveClaims({ verdict, claims }: VerifyEvent): ClaimRecord[] {
  const decisive = claims.filter((claim) => claim.verdict === verdict);
  return decisive.length > 0 ? decisive : claims;
}

function verifyEntry(check: VerifyEvent): Entry {
  const { verdict, claims, findings, outcome, attempt } = check;
  const label = VERDICT_WORDS[verdict];
  const action =
    outcome &&
    {
      'sent-back': 'the agent was sent back',
      deferred: 'the check was deferred',
      'told-person': 'the person was told',
    }[outcome];
  const said = [...new Set(decisiveClaims(check).map(({ kind, text }) => (text ? `"${text}"` : kind)))].join(', ');
  const text = [said, action && `${action}${attempt ? ` (attempt ${attempt})` : ''}`].filter(Boolean).join(': ');
  const found = findings.map(({ file, message, rule }) => `${file ? `${file}: ` : ''}${message} [${rule}]`);
  return {
    label,
    tone: verdict,
    text,
    details: [...new Set(claims.flatMap((claim) => claimDetails(claim, verdict))), ...found],
  };
}

function claimDetails(claim: ClaimRecord, overall: Verdict): string[] {
  const runs = (claim.receipts ?? []).flatMap((receipt) => {
    const { command, outcome, counts, durationMs, excerpt = '' } = receipt;
    const when = isRunWithoutFix(claim, receipt) ? ', without the fix' : '';
    const tally = counts ? ` (${counts.passed} passed, ${counts.failed} failed)` : '';
    const output = excerpt
      .split('\n')
      .filter((line) => line.trim())
      .slice(0, EXCERPT_LINES);
    return [`${command}${when}: ${outcome}${tally} in ${(durationMs / 1000).toFixed(1)} s`, indent(output.join('\n'))];
  });
  // The entry's own line names only the claims that decided it.
  const subject =
    claim.text && claim.verdict !== overall ? `Also ${VERDICT_WORDS[claim.verdict]}: "${claim.text}" ` : '';
  return [`${subject}${claim.reason ?? ''}`, ...runs].filter(Boolean);
}

/** A fix is proven by a run that fails without it, which must not be read as a fault. */
export function isRunWithoutFix({ kind, verdict }: Pick<ClaimRecord, 'kind' | 'verdict'>, run: ReceiptRecord): boolean {
  return kind === 'fix' && (verdict === 'pass' || verdict === 'suspect') && run.outcome !== 'passed';
}

function routine(record: LedgerRecord): Entry {
  if (record.type === 'call') return { label: 'allowed', tone: 'allow', text: nameOf(record) };
  return { label: record.type, tone: 'allow', text: record.type === 'result' ? record.tool : '' };
}

export function renderLedgerReport({ verdict, sessions, records, unsigned, findings }: LedgerReport): string {
  if (sessions === 0 && findings.length === 0)
    return 'Nothing is recorded for this project, so there is nothing to verify.';
  const size = `${counted(records, 'record')} in ${counted(sessions, 'session')}`;
  const summary =
    verdict === 'pass' ? `The ledger is intact: ${size}.` : `${counted(findings.length, 'problem')} in ${size}.`;
  const open = unsigned > 0 ? ` The last ${counted(unsigned, 'record')} will be signed when the agent next stops.` : '';
  return [...renderByRule(findings, Object.values(LEDGER_RULES)), `${paintOutcome(verdict)}  ${summary}${open}`].join(
    '\n\n',
  );
}
