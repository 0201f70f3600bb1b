import type { ReceiptRecord } from '../../../core/event.js';
import { counted } from '../../../core/text.js';
import { VERDICT_WORDS } from '../../style.js';
import { SEQUELS, titleOf, wasCorrected, type ClaimCheck, type ClaimStory } from '../digest/claims.js';
import type { Digest } from '../digest/index.js';
import { MAX_COMPARISONS, type TamperStory } from '../digest/tampering.js';
import { badge, code } from '../page.js';
import { html, type Content, type Html } from '../template.js';
import { findingView, folded, output, prose, section, when, worstFirst } from './parts.js';

const MAX_CHECKS = 8;

export function claimsView({ sessions, session }: Digest): Content {
  const stories = sessions.flatMap(({ claims }) => claims);
  const claims = worstFirst(stories, (claim) => (wasCorrected(claim) ? undefined : claim.verdict));
  const later = session === undefined ? 0 : (sessions[0]?.callsSinceCheck ?? 0);
  const lead = `A result holds for the files as they were at that check.${later > 0 ? ` ${counted(later, 'tool call')} came after the last check.` : ''}`;
  const body = folded(claims, (some) => some.map(claimView));
  return claims.length > 0 && section('claims', 'Claims and receipts', lead, body);
}

function claimView(story: ClaimStory): Html {
  const { verdict, checks } = story;
  const label = wasCorrected(story) ? 'failed, then proven' : VERDICT_WORDS[verdict];
  const [first] = checks;
  if (verdict === 'pass' && first && checks.length === 1) {
    return html`<article>
      <h3>${badge(verdict, label)} ${titleOf(story)} ${when(first.at)}</h3>
      ${first.receipts?.map(receiptView)}
    </article>`;
  }
  const earlier = checks.length - MAX_CHECKS;
  return html`<article>
    <h3>${badge(verdict, label)} ${titleOf(story)}</h3>
    ${earlier > 0 && html`<p class="omitted">${counted(earlier, 'earlier check')} of it did not pass either.</p>`}
    <ol class="steps">
      ${checks.slice(-MAX_CHECKS).map(checkView)}
    </ol>
  </article>`;
}

function checkView({ at, verdict, reason, outcome, receipts = [] }: ClaimCheck): Html {
  return html`<li class="${verdict}">
    <p><b class="word">${VERDICT_WORDS[verdict]}</b> ${when(at)}</p>
    ${reason && html`<p>${prose(reason)} ${outcome && SEQUELS[outcome]}</p>`} ${receipts.map(receiptView)}
  </li>`;
}

function receiptView({ command, outcome, exitCode, durationMs, counts, treeDigest, excerpt }: ReceiptRecord): Html {
  const facts = [
    counts ? `${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped` : outcome,
    exitCode !== null && `exit ${exitCode}`,
    `${(durationMs / 1000).toFixed(1)} s`,
    treeDigest && `tree ${treeDigest.slice(0, 10)}`,
  ];
  return html`<p class="receipt">${code(command)} <span class="quiet">${facts.filter(Boolean).join(' · ')}</span></p>
    ${
      excerpt?.trim() &&
      html`<details>
        <summary>Output</summary>
        ${output(excerpt)}
      </details>`
    }`;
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
