import { counted, withCommas } from '../../../core/text.js';
import { tally } from '../digest/answers.js';
import type { Digest, SessionDigest } from '../digest/index.js';
import { isAlwaysApproved, type Habit } from '../digest/questions.js';
import type { Period } from '../digest/trend.js';
import { verdictOfSession } from '../digest/verdict.js';
import { worstFirst } from '../gravity.js';
import { badge, code, table } from '../page.js';
import { html, type Content, type Html } from '../template.js';
import { folded, section, when } from './parts.js';

type Segment = [count: number, kind: string];

export function trendView({ trend }: Digest): Content {
  if (!trend || trend.periods.length === 0) return undefined;
  const mostCalls = Math.max(...trend.periods.map(({ calls }) => calls));
  const mostClaims = Math.max(...trend.periods.map(({ proven, corrected, unproven }) => proven + corrected + unproven));
  const row = (period: Period): Content[] => [
    html`<time>${period.name}</time>`,
    callsCell(period, mostCalls),
    claimsCell(period, mostClaims),
  ];
  return section('trend', 'Trend', undefined, table([trend.unit, 'Tool calls', 'Claims'], trend.periods.map(row)));
}

function callsCell({ calls, stopped }: Period, longest: number): Content {
  const segments: Segment[] = [
    [stopped, 'incomplete'],
    [calls - stopped, 'faint'],
  ];
  const share = stopped > 0 && ` (${Number(((100 * stopped) / calls).toPrecision(2))}%)`;
  return [bar(segments, longest), `${withCommas(stopped)} of ${withCommas(calls)} stopped`, share];
}

function claimsCell({ proven, corrected, unproven }: Period, longest: number): Content {
  const segments: Segment[] = [
    [unproven, 'incomplete'],
    [corrected, 'plain'],
    [proven, 'pass'],
  ];
  const words = tally([
    [unproven, 'not proven'],
    [corrected, 'corrected'],
    [proven, 'true as stated'],
  ]);
  return [bar(segments, longest), words || 'None.'];
}

/** Drawn with attributes, since the page allows no inline style. The words beside it say the same. */
function bar(segments: readonly Segment[], longest: number): Html {
  let end = 0;
  const rectangles = segments.map(([count, kind]) => {
    const width = (100 * count) / (longest || 1);
    end += width;
    return html`<rect class="${kind}" x="${(end - width).toFixed(1)}" width="${width.toFixed(1)}" height="1" />`;
  });
  return html`<svg class="bar" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">${rectangles}</svg>`;
}

export function sessionsView({ sessions, session, ledger }: Digest): Content {
  const pass = ledger.verdict === 'fail' ? 'unverified' : 'proven';
  const words = { pass, fail: 'failed', suspect: 'suspect', incomplete: 'unproven' };
  const rated = sessions.map((one) => ({ ...one, verdict: verdictOfSession(one) }));
  const row = ({ verdict, key, startedAt, calls, stopped }: SessionDigest & (typeof rated)[number]): Content[] => [
    badge(verdict, verdict ? words[verdict] : 'no claim'),
    [code(key), html`<br />`, when(startedAt)],
    `${counted(calls, 'call')}, ${stopped} stopped`,
  ];
  const rows = worstFirst(rated, ({ verdict }) => verdict);
  const body = folded(rows, (some) => table(['Result', 'Session', 'Activity'], some.map(row)));
  const lead = html`Worst first. ${code('countersign report --session ID')} makes a page for one.`;
  return session === undefined && sessions.length > 0 && section('sessions', 'Sessions', lead, body);
}

export function habitsView({ habits = [] }: Digest): Content {
  const row = ({ rule, asked, approved, refused }: Habit): Content[] => [
    code(rule),
    ...[asked, approved, refused].map(withCommas),
  ];
  const counts = (some: readonly Habit[]): Html => table(['Rule', 'Asked', 'Yes', 'No'], some.map(row));
  const body = [folded(habits, counts), habits.filter(isAlwaysApproved).map(adviceView)];
  return habits.length > 0 && section('habits', 'Rules that ask most', undefined, body);
}

function adviceView({ rule, approved, exception }: Habit): Html {
  const advice = exception
    ? html`<p>
          This would have spared ${withCommas(exception.spares)} of the ${withCommas(approved)} questions. If these
          actions are always safe, paste it at the end of ${code('countersign.toml')} and run
          ${code('countersign trust')}.
        </p>
        <div class="paste"><pre>${exception.toml}</pre></div>`
    : html`<p class="quiet">
        No exception is offered: the rule may be lifted already, or no narrow one could be shown to work safely. See
        ${code(`countersign explain ${rule}`)}.
      </p>`;
  return html`<article>
    <h3>${badge(undefined, 'always approved')} ${code(rule)}</h3>
    ${advice}
  </article>`;
}
