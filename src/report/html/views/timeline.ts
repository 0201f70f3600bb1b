import type { VerifyEvent } from '../../../core/event.js';
import { counted, shorten, withCommas } from '../../../core/text.js';
import type { Verdict } from '../../../core/verdict.js';
import type { LedgerRecord } from '../../../ledger/read.js';
import { answererOf, decisiveClaims, notable, type Entry } from '../../log.js';
import { VERDICT_WORDS } from '../../style.js';
import { localTime } from '../../time.js';
import { SEQUELS, titleOf } from '../digest/claims.js';
import type { Digest } from '../digest/index.js';
import type { Moment } from '../digest/timeline.js';
import { badge, code, prose } from '../page.js';
import { html, type Content, type Html } from '../template.js';
import { fold, folded, leftOut, section, SHOWN } from './parts.js';

const MAX_TEXT = 2000;

/** A yes has no colour: whether it held is for the audit to say. */
const TONES: Partial<Record<Entry['tone'], Verdict>> = {
  pass: 'pass',
  fail: 'fail',
  suspect: 'suspect',
  incomplete: 'incomplete',
  ask: 'incomplete',
  deny: 'fail',
};

/** A session reads as a story and a project as news. In both, it is the oldest moments that are folded away. */
export function timelineView({ timeline: { moments, omitted }, sessions, session }: Digest): Html {
  const calls = sessions.reduce((sum, one) => sum + one.calls, 0);
  const stopped = sessions.reduce((sum, one) => sum + one.stopped, 0);
  const order = session === undefined ? 'Newest first.' : 'Oldest first.';
  const lead = `${counted(calls, 'tool call')}, ${withCommas(stopped)} stopped. Calls that passed in silence are not listed. ${order}`;
  const earlier = moments.slice(0, -SHOWN);
  const body =
    session === undefined
      ? folded(moments.toReversed(), daysView)
      : [earlier.length > 0 && fold(`${earlier.length} earlier`, daysView(earlier)), daysView(moments.slice(-SHOWN))];
  return section('timeline', 'Timeline', lead, [body, leftOut(omitted)]);
}

function daysView(moments: readonly Moment[]): Content {
  const days = new Map<string, Html[]>();
  for (const moment of moments) {
    const time = localTime(moment.record.at);
    const rows = days.get(time.slice(0, 10)) ?? [];
    days.set(time.slice(0, 10), rows);
    rows.push(momentView(moment, time.slice(11)));
  }
  return Array.from(
    days,
    ([day, rows]) =>
      html`<h3 class="day">${day}</h3>
        <ol class="timeline">
          ${rows}
        </ol>`,
  );
}

function momentView(moment: Moment, time: string): Html {
  const { session, record, answers = [], earlier = [] } = moment;
  const {
    label,
    tone,
    text,
    details = [],
  } = record.type === 'verify' ? checksInBrief(earlier, record) : entryOf(moment);
  const shown = shorten(text, MAX_TEXT);
  const isCommand = record.type === 'call' || moment.undoes !== undefined;
  return html`<li title="${session}">
    <time>${time}</time><span>${badge(TONES[tone], label)}</span>
    <div>
      ${isCommand ? code(shown) : prose(shown)} ${details.map((note) => html`<p class="quiet">${prose(note)}</p>`)}
      ${answers.map(answerView)}
    </div>
  </li>`;
}

function entryOf({ record, undoes }: Moment): Entry {
  const entry = notable(record) ?? { label: record.type, tone: 'note', text: '' };
  return undoes ? { ...entry, text: undoes.text ?? undoes.tool, details: [entry.text] } : entry;
}

/** Their reasons and receipts stand with their claims. */
function checksInBrief(earlier: readonly VerifyEvent[], last: VerifyEvent): Entry {
  const titles = new Set([...earlier, last].flatMap(decisiveClaims).map(titleOf));
  const notes = [
    earlier.length > 0 && `${withCommas(earlier.length + 1)} checks in a row.`,
    last.findings.length > 0 && 'The tests were weakened.',
    last.outcome && SEQUELS[last.outcome],
  ].filter(Boolean);
  const details = notes.length > 0 ? [notes.join(' ')] : [];
  return { label: VERDICT_WORDS[last.verdict], tone: last.verdict, text: [...titles].join(' · '), details };
}

function answerView(record: LedgerRecord): Html {
  const [label, text] =
    record.type === 'answer'
      ? [record.answer === 'yes' ? 'approved' : 'refused', answererOf(record)]
      : ['not run', 'Nobody answered in the host.'];
  return html`<p class="answer">
    ${badge(label === 'refused' ? 'fail' : undefined, label)} <span class="quiet">${text}</span>
  </p>`;
}
