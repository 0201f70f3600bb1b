import { counted, shorten, withCommas } from '../../../core/text.js';
import type { Verdict } from '../../../core/verdict.js';
import type { Digest } from '../digest/index.js';
import type { Moment } from '../digest/timeline.js';
import { badge } from '../page.js';
import { html, type Html } from '../template.js';
import { folded, leftOut, MAX_LISTED, section, when, worstFirst } from './parts.js';

const MAX_TEXT = 2000;

/** A yes has no colour: whether it held is for the audit to say. */
const TONES: Partial<Record<Moment['tone'], Verdict>> = {
  pass: 'pass',
  fail: 'fail',
  suspect: 'suspect',
  incomplete: 'incomplete',
  ask: 'incomplete',
  deny: 'fail',
};

export function timelineView({ timeline, sessions, session }: Digest): Html {
  // A question ranks with its answer, or a full list would show calls as stopped that were then approved.
  const gravity = ({ tone }: Moment): Verdict | undefined =>
    tone === 'ask' || tone === 'pass' ? undefined : TONES[tone];
  const kept = new Set(worstFirst(timeline, gravity).slice(0, MAX_LISTED));
  const moments = timeline.filter((moment) => kept.has(moment));
  const calls = sessions.reduce((sum, one) => sum + one.calls, 0);
  const stopped = sessions.reduce((sum, one) => sum + one.stopped, 0);
  const order = session === undefined ? 'Newest first.' : 'Oldest first.';
  const lead = `${counted(calls, 'tool call')}, ${withCommas(stopped)} stopped. Calls that passed in silence are not listed. ${order}`;
  const list = (some: readonly Moment[]): Html =>
    html`<ol class="timeline">
      ${some.map(momentView)}
    </ol>`;
  return section('timeline', 'Timeline', lead, [
    folded(session === undefined ? moments.toReversed() : moments, list),
    leftOut(timeline.length - moments.length),
  ]);
}

function momentView({ at, session, type, label, tone, text, details = [] }: Moment): Html {
  const shown = shorten(text, MAX_TEXT);
  const isCommand = ['call', 'answer', 'unanswered', 'undo'].includes(type);
  return html`<li title="${session}">
    ${when(at)}<span>${badge(TONES[tone], label)}</span>
    <div>
      ${isCommand ? html`<code>${shown}</code>` : shown} ${details.map((note) => html`<p class="quiet">${note}</p>`)}
    </div>
  </li>`;
}
