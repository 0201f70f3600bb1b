/** A source's own time where it gives one, and else the time of the import. These tools write UTC, with or without a zone. */
export function sourceTime(written: string | null | undefined): Date {
  const [, time, zone = 'Z'] = /^(\d{4}-\d\d-\d\d[T ][\d:.]+)(Z|[+-]\d\d:?\d\d)?$/.exec(written ?? '') ?? [];
  const parsed = new Date(`${time}${zone}`);
  return time && !Number.isNaN(parsed.getTime()) ? parsed : new Date();
}
