import { instantOf, type Instant } from '../events.js';

const DATE = String.raw`(\d{4})(-?)(?:(\d\d)\2(\d\d)|W(\d\d)(?:\2([1-7]))?)`;
const TIME = String.raw`([01]\d|2[0-3])(?::?([0-5]\d)(?::?([0-5]\d))?)?(?:[.,](\d+))?`;
const ZONE = String.raw`Z|([+-])([01]\d|2[0-3])(?::?([0-5]\d)(?::?([0-5]\d))?)?`;
const ISO_8601 = new RegExp(`^${DATE}.${TIME}(?:${ZONE})$`, 'su');

/** The usual form, on a day that every month has, which `Date.parse` reads rightly and much faster. */
const PLAIN =
  /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3])(?::[0-5]\d){2}(?:\.\d{3})?(?:Z|\+00:00)$/;

const DAY = 86_400_000;
/** The calendar repeats every 400 years. Shifting by that avoids `Date.UTC` reading year 50 as 1950. */
const FOUR_CENTURIES = 146_097 * DAY;
const EARLIEST = Date.parse('0001-01-01T00:00:00Z');
const LATEST = Date.parse('9999-12-31T23:59:59Z');

/** An ISO 8601 time with a zone, cut off at microseconds. Undefined for anything else. */
export function parseInstant(text: string): Instant | undefined {
  if (PLAIN.test(text)) return instantOf(Date.parse(text));
  const match = ISO_8601.exec(text.trim());
  if (!match) return undefined;
  const [, year, , month, day, week, weekday = '1', hour, minute, second, fraction, sign] = match;
  const midnight = week
    ? weekDate(Number(year), Number(week), Number(weekday))
    : calendarDate(Number(year), Number(month), Number(day));
  const offset = clockTime(match[12], match[13], match[14]) * (sign === '-' ? -1 : 1);
  const time = midnight + clockTime(hour, minute, second) - offset;
  if (year === '0000' || !(time >= EARLIEST && time <= LATEST)) return undefined;
  return fraction ? instantOf(time) + BigInt(Number(fraction.slice(0, 6).padEnd(6, '0'))) : instantOf(time);
}

function clockTime(hours: string = '0', minutes: string = '0', seconds: string = '0'): number {
  return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
}

function utc(year: number, month: number, day: number): number {
  return Date.UTC(year + 400, month - 1, day) - FOUR_CENTURIES;
}

/** NaN for a day that the month lacks. */
function calendarDate(year: number, month: number, day: number): number {
  const date = utc(year, month, day);
  return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || date < utc(year, month + 1, 1)) ? date : NaN;
}

/** NaN for a week that the year lacks. */
function weekDate(year: number, week: number, weekday: number): number {
  const date = firstMonday(year) + ((week - 1) * 7 + weekday - 1) * DAY;
  return week >= 1 && date < firstMonday(year + 1) ? date : NaN;
}

/** Week 1 is the one that holds 4 January. */
function firstMonday(year: number): number {
  const fourth = utc(year, 1, 4);
  return fourth - ((new Date(fourth).getUTCDay() + 6) % 7) * DAY;
}
