import { DateTime, Interval } from 'luxon';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { isoOf, readRange } from './times.ts';

const Clock = z
  .string()
  .trim()
  .regex(
    /^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/,
    saying(phrase('must be a time of day such as 09:00', 'muss eine Uhrzeit wie 09:00 sein')),
  );

export const gapFields = {
  minutes: z
    .int()
    .min(1)
    .default(30)
    .apply(withHint, phrase('The shortest gap that counts.', 'Die kürzeste Lücke, die zählt.')),
  dayStart: Clock.default('00:00'),
  dayEnd: Clock.default('24:00'),
  weekends: z
    .boolean()
    .default(true)
    .apply(withHint, phrase('Whether Saturday and Sunday count.', 'Ob Samstag und Sonntag zählen.')),
};
type Wishes = z.output<z.ZodObject<typeof gapFields>> & { from: string; to: string };

/** The free periods that fit the wishes. `fetchBusy` asks a calendar service for the taken ones. */
export async function findGaps(
  wishes: Wishes,
  zone: string,
  fetchBusy: (range: { from: DateTime; to: DateTime }) => Promise<Interval[]>,
) {
  const { from, to } = readRange(wishes, zone);
  if (to > from.plus({ days: limits.freeTimeDays }))
    throw new ToolFault(
      'refused',
      phrase(
        `it looks at ${limits.freeTimeDays} days at most`,
        `Es lassen sich höchstens ${limits.freeTimeDays} Tage durchsuchen`,
      ),
    );
  const items = gapsIn(windowsOf(from, to, wishes), await fetchBusy({ from, to }))
    .filter(({ start, end }) => end.diff(start).as('minutes') >= wishes.minutes)
    .map(({ start, end }) => ({
      start: isoOf(start),
      end: isoOf(end),
      minutes: Math.floor(end.diff(start).as('minutes')),
    }));
  return { items };
}

/** The hours that count, day by day. Those that touch are joined. */
function windowsOf(from: DateTime, to: DateTime, { dayStart, dayEnd, weekends }: Wishes): Interval[] {
  const [opens, closes] = [dayStart.padStart(5, '0'), dayEnd.padStart(5, '0')];
  if (closes <= opens)
    throw new ToolFault(
      'refused',
      phrase('"dayEnd" must be after "dayStart"', '„dayEnd“ muss nach „dayStart“ liegen'),
    );
  const windows: Interval[] = [];
  for (let day = from.startOf('day'); day < to; day = day.plus({ days: 1 }).startOf('day')) {
    const at = (clock: string) =>
      DateTime.fromISO(`${day.toFormat('yyyy-MM-dd')}T${clock}`, { zone: day.zone });
    const [start, end] = [DateTime.max(from, at(opens)), DateTime.min(to, at(closes))];
    if (start < end && (weekends || day.weekday <= 5)) windows.push(Interval.fromDateTimes(start, end));
  }
  return Interval.merge(windows);
}

function gapsIn(windows: Interval[], busy: Interval[]): { start: DateTime; end: DateTime }[] {
  const taken = Interval.merge(busy.filter(({ isValid }) => isValid));
  return windows
    .flatMap((window) => window.difference(...taken))
    .flatMap(({ start, end }) => (start ? [{ start, end }] : []));
}
