import { stops } from '../../../core/decision.js';
import type { SessionRecords } from '../../../ledger/read.js';
import { localTime } from '../../time.js';
import { wasCorrected, type ClaimStory } from './claims.js';

export interface Period {
  name: string;
  calls: number;
  stopped: number;
  /** Claims, by how they ended. */
  proven: number;
  corrected: number;
  unproven: number;
}

export interface Trend {
  unit: string;
  /** Those in which something happened, oldest first. */
  periods: Period[];
}

const MAX_PERIODS = 14;

/** Finest first. Each names the period of a local day. */
const UNITS: [unit: string, periodOf: (day: string) => string][] = [
  ['Day', (day) => day],
  ['Week from', mondayOf],
  ['Month', (day) => day.slice(0, 7)],
];

export function trendOf(ledgers: readonly SessionRecords[], sessions: readonly { claims: ClaimStory[] }[]): Trend {
  const dayOf = dayFinder();
  const days = new Map<string, Period>();
  for (const { records } of ledgers) {
    for (const record of records) {
      if (record.type !== 'call') continue;
      const day = periodIn(days, dayOf(record.at));
      day.calls++;
      if (stops(record.decision)) day.stopped++;
    }
  }
  for (const claim of sessions.flatMap(({ claims }) => claims)) {
    const ending = wasCorrected(claim) ? 'corrected' : claim.verdict === 'pass' ? 'proven' : 'unproven';
    periodIn(days, dayOf(claim.at))[ending]++;
  }

  const trends = UNITS.map(([unit, periodOf]) => ({ unit, periods: regrouped([...days.values()], periodOf) }));
  return trends.reduce((finer, coarser) => (finer.periods.length <= MAX_PERIODS ? finer : coarser));
}

function regrouped(days: readonly Period[], periodOf: (day: string) => string): Period[] {
  const periods = new Map<string, Period>();
  for (const day of days) {
    const period = periodIn(periods, periodOf(day.name));
    for (const count of ['calls', 'stopped', 'proven', 'corrected', 'unproven'] as const) period[count] += day[count];
  }
  return [...periods.values()].sort((a, b) => a.name.localeCompare(b.name));
}

function periodIn(periods: Map<string, Period>, name: string): Period {
  const period = periods.get(name) ?? { name, calls: 0, stopped: 0, proven: 0, corrected: 0, unproven: 0 };
  periods.set(name, period);
  return period;
}

/** Records come in runs, so the time zone is looked up once for each minute. */
function dayFinder(): (at: string) => string {
  let last = { minute: 'none', day: '' };
  return (at) => {
    if (!at.startsWith(last.minute)) last = { minute: at.slice(0, 16), day: localTime(at).slice(0, 10) };
    return last.day;
  };
}

function mondayOf(day: string): string {
  const date = new Date(day);
  date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  return date.toJSON()?.slice(0, 10) ?? day;
}
