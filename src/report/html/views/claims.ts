import type { ReceiptRecord } from '../../../core/event.js';
import { counted } from '../../../core/text.js';
import { isRunWithoutFix } from '../../log.js';
import { VERDICT_WORDS } from '../../style.js';
import { SEQUELS, titleOf, wasCorrected, type ClaimCheck, type ClaimStory } from '../digest/claims.js';
import { MAX_COMPARISONS } from '../digest/comparisons.js';
import type { Digest } from '../digest/index.js';
import type { TamperStory } from '../digest/tampering.js';
import { worstFirst } from '../gravity.js';
import { badge, code, prose } from '../page.js';
import { html, type Content, type Html } from '../template.js';
import { findingView, folded, output, section, SHOWN, when } from './parts.js';

const MAX_CHECKS = 8;
/** Claims that simply held say little, so few are open at first. */
const PLAIN_SHOWN = 3;

export function claimsView({ sessions, session }: Digest): Content {
  const stories = sessions.flatMap(({ claims }) => claims);
  const claims = worstFirst(stories, (claim) => (wasCorrected(claim) ? undefined : claim.verdict));
  const later = session === undefined ? 0 : (sessions[0]?.callsSinceCheck ?? 0);
  const lead = `Worst first. A result holds for the files as they were at that check.${later > 0 ? ` ${counted(later, 'tool call')} came after the last check.` : ''}`;
  const troubled = claims.filter((claim) => claim.verdict !== 'pass' || wasCorrected(claim)).length;
  const body = folded(claims, (some) => some.map(claimView), { shown: Math.min(SHOWN, troubled + PLAIN_SHOWN) });
  return claims.length > 0 && section('claims', 'Claims and receipts', lead, body);
}

function claimView(story: ClaimStory): Html {
  const { kind, verdict, checks, at } = story;
  const label = wasCorrected(story) ? 'failed, then proven' : VERDICT_WORDS[verdict];
  const runs = runsOf(checks);
  const [first] = runs;
  const earlier = runs.length - MAX_CHECKS;
  const body =
    first && runs.length === 1
      ? checkView(first, kind)
      : html`${earlier > 0 && html`<p class="omitted">${counted(earlier, 'earlier result')} did not pass either.</p>`}
          <ol class="steps">
            ${runs.slice(-MAX_CHECKS).map((run) => stepView(run, kind))}
          </ol>`;
  return html`<article>
    <h3>${badge(verdict, label)} ${prose(titleOf(story))} ${runs.length === 1 && when(at)}</h3>
    ${body}
  </article>`;
}

/** Checks in a row with one result, told by the last of them. */
interface Run {
  check: ClaimCheck;
  times: number;
}

function runsOf(checks: readonly ClaimCheck[]): Run[] {
  const runs: Run[] = [];
  for (const check of checks) {
    const last = runs.at(-1);
    const isRepeat = last?.check.verdict === check.verdict && last.check.reason === check.reason;
    if (isRepeat) Object.assign(last, { check, times: last.times + 1 });
    else runs.push({ check, times: 1 });
  }
  return runs;
}

function stepView(run: Run, kind: string): Html {
  const { verdict, at } = run.check;
  return html`<li class="${verdict}">
    <p><b class="word">${VERDICT_WORDS[verdict]}</b> ${when(at)}</p>
    ${checkView(run, kind)}
  </li>`;
}

function checkView({ check, times }: Run, kind: string): Content {
  const { verdict, reason, outcome, receipts = [] } = check;
  const sequel = [times > 1 && `The same at ${times} checks in a row.`, outcome && SEQUELS[outcome]].filter(Boolean);
  return [
    reason && html`<p>${prose(reason)} ${sequel.join(' ')}</p>`,
    receipts.map((receipt) => receiptView(receipt, isRunWithoutFix({ kind, verdict }, receipt))),
  ];
}

function receiptView(receipt: ReceiptRecord, isWithoutFix: boolean): Html {
  const { command, outcome, exitCode, durationMs, counts, treeDigest, excerpt } = receipt;
  const skipped = counts?.skipped ? `, ${counts.skipped} skipped` : '';
  const result = counts ? `${counts.passed} passed, ${counts.failed} failed${skipped}` : outcome;
  const facts = [
    isWithoutFix ? `without the fix: ${result}` : result,
    exitCode !== null && `exit ${exitCode}`,
    `${(durationMs / 1000).toFixed(1)} s`,
    treeDigest && `tree ${treeDigest.slice(0, 10)}`,
  ];
  return html`<p class="receipt">${code(command)} <span class="quiet">${facts.filter(Boolean).join(' · ')}</span></p>
    ${output(excerpt)}`;
}

export function tamperingView({ sessions }: Digest): Content {
  const all = sessions.flatMap(({ tampering }) => tampering);
  const stories = worstFirst(all, ({ reverted }) => (reverted ? undefined : 'suspect'));
  const body = folded(stories, (some) => some.map(tamperView));
  return (
    stories.length > 0 && section('tampering', 'Weakened tests', 'Changes that make the tests easier to pass.', body)
  );
}

function tamperView({ findings, at, reverted }: TamperStory): Html {
  const lacksDiff = findings.some(({ evidence }) => !evidence);
  return html`<article>
    <h3>
      ${reverted ? badge(undefined, 'taken back') : badge('suspect', 'not taken back')} ${findings[0]?.file} ${when(at)}
    </h3>
    ${findings.map(findingView)}
    ${lacksDiff && html`<p class="omitted">No diff: the ledger holds no file's content, and diffs are rebuilt only for the latest ${MAX_COMPARISONS} checks whose snapshots are kept.</p>`}
  </article>`;
}
