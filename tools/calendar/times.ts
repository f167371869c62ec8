import { DateTime } from 'luxon';
import { z } from 'zod';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';

/** A whole day is its first instant. */
export interface Moment {
  at: DateTime;
  allDay: boolean;
}

/** As Google has it: `date` for a whole day, else `dateTime`. */
export const EventTime = z.object({
  date: z.string().optional(),
  dateTime: z.string().optional(),
  timeZone: z.string().optional(),
});
type EventTime = z.infer<typeof EventTime>;

const yearFirst = /^(?<year>\d{4})-(?<month>\d\d?)-(?<day>\d\d?)(?<rest>.*)$/;
const dayFirst = /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4})(?<rest>.*)$/;
const clock =
  /^(?:T|,? )(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d+)?)? ?(?:UHR|(?<offset>Z|[+-](?:[01]\d)(?::?[0-5]\d)?))?$/;

/** A time without an offset is local to `zone`, never to the server. */
export function readMoment(name: string, typed: string, zone: string): Moment {
  const refusal = (cause: Phrase) =>
    new ToolFault(
      'refused',
      phrase(`"${name}" is "${typed}", which ${en(cause)}`, `„${name}“ ist „${typed}“. ${de(cause)}`),
    );
  const text = typed.trim().replace(/\s+/g, ' ').toUpperCase();
  const { year, month, day, rest = '' } = (yearFirst.exec(text) ?? dayFirst.exec(text))?.groups ?? {};
  const { hour, minute = '0', second = '0', offset } = clock.exec(rest)?.groups ?? {};
  if (!year || (rest && !hour))
    throw refusal(
      phrase(
        'is no date or time. Write it like 2027-07-05 or 2027-07-05T09:00',
        'Das ist weder ein Datum noch eine Uhrzeit. Schreiben Sie es wie 2027-07-05 oder 2027-07-05T09:00',
      ),
    );
  const wall = DateTime.utc(
    Number(year),
    Number(month),
    Number(day),
    Number(hour ?? 0),
    Number(minute),
    Number(second),
  );
  if (!wall.isValid) throw refusal(phrase('is not in the calendar', 'Das gibt es im Kalender nicht'));
  const local = wall.toISO({ includeOffset: false });
  const at = DateTime.fromISO(local + (offset ?? ''), { zone });
  if (hour && !offset) {
    if (at.toISO({ includeOffset: false }) !== local)
      throw refusal(
        phrase(`the clocks of ${zone} skip`, `Diese Uhrzeit entfällt in ${zone} durch die Zeitumstellung`),
      );
    const offsets = at.getPossibleOffsets().map((reading) => reading.toFormat('ZZ'));
    if (offsets.length > 1)
      throw refusal(
        phrase(
          `comes twice in ${zone}. Add ${offsets.join(' or ')}`,
          `Diese Uhrzeit gibt es in ${zone} zweimal. Hängen Sie ${offsets.join(' oder ')} an`,
        ),
      );
  }
  return { at, allDay: !hour };
}

/** A date as the end of something includes that day. */
export function readEnd(name: string, typed: string, zone: string): Moment {
  const end = readMoment(name, typed, zone);
  return end.allDay ? { ...end, at: end.at.plus({ days: 1 }).startOf('day') } : end;
}

export function readRange({ from, to }: { from: string; to: string }, zone: string) {
  const range = { from: readMoment('from', from, zone).at, to: readEnd('to', to, zone).at };
  if (range.to <= range.from)
    throw new ToolFault('refused', phrase('"to" must be after "from"', '„to“ muss nach „from“ liegen'));
  return range;
}

export const isoOf = (at: DateTime) => at.toFormat("yyyy-MM-dd'T'HH:mm:ssZZ");
const dateOf = (at: DateTime) => at.toFormat('yyyy-MM-dd');

export function momentOf({ date, dateTime = '' }: EventTime, zone: string): Moment {
  return { at: DateTime.fromISO(date ?? dateTime, { zone }), allDay: date !== undefined };
}

/** The end of an event that begins at `start` and is as long as the old one: by default a day or an hour. */
export function usualEnd(start: Moment, old?: { start: Moment; end: Moment }): Moment {
  const unit = start.allDay ? 'days' : 'hours';
  const length = old?.start.allDay === start.allDay ? old.end.at.diff(old.start.at, unit) : { [unit]: 1 };
  return { ...start, at: start.at.plus(length) };
}

export function spanOf(start: Moment, end: Moment): { start: EventTime; end: EventTime } {
  if (start.allDay !== end.allDay)
    throw new ToolFault(
      'refused',
      phrase(
        '"start" and "end" must both be dates, or both have a time',
        '„start“ und „end“ müssen beide mit oder beide ohne Uhrzeit angegeben sein',
      ),
    );
  if (end.at <= start.at)
    throw new ToolFault('refused', phrase('"end" must be after "start"', '„end“ muss nach „start“ liegen'));
  const timeOf = ({ at, allDay }: Moment) =>
    allDay ? { date: dateOf(at) } : { dateTime: isoOf(at), timeZone: at.zoneName ?? undefined };
  return { start: timeOf(start), end: timeOf(end) };
}

/** As the tools take them, so that the `end` of whole days is the last of them. */
export function showSpan({ start = {}, end = {} }: { start?: EventTime; end?: EventTime }, zone?: string) {
  const show = ({ dateTime = '' }: EventTime) =>
    zone ? isoOf(DateTime.fromISO(dateTime, { zone })) : dateTime;
  return start.date
    ? { allDay: true, start: start.date, end: dateOf(momentOf(end, 'UTC').at.minus({ days: 1 })) }
    : { allDay: false, start: show(start), end: show(end) };
}
