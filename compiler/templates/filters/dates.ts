import { DateTime, FixedOffsetZone, Info } from 'luxon';
import type { Json } from '../../../schemas/json.ts';
import { de, en, phrase } from '../../../schemas/phrase.ts';
import { ValueError } from '../../errors.ts';
import type { Scope } from '../../scope.ts';
import { readDate, readInstant } from '../../values/dates.ts';
import { aboutValue, asSentence } from '../../values/text.ts';
import type { Filter } from '../context.ts';
import { plain, print } from '../drops.ts';
import { strftime } from './strftime.ts';

/** Spells out a date that is written as 20270403. */
function given(raw: unknown): Json {
  const value = plain(raw);
  const compact =
    typeof value === 'object' ? null : /^((?:19|20)\d\d)(\d\d)(\d\d)$/.exec(print(value).trim());
  // A date with the day first, such as 20042027, is refused: its year's first digits are no month.
  return compact ? compact.slice(1).join('-') : value;
}

function toTime(value: Json, { now, timezone: zone }: Scope): DateTime {
  if (value === 'now' || value === 'today') return DateTime.fromJSDate(now, { zone });
  const digits = typeof value === 'object' ? undefined : /^-?(\d+)(\.\d+)?$/.exec(print(value).trim())?.[1];
  if (digits !== undefined) {
    // Seconds of this length lie between 1973 and 2286. Other numbers are more likely something else.
    if (digits.length === 9 || digits.length === 10) return DateTime.fromSeconds(Number(value), { zone });
    const remedy =
      digits.length === 13
        ? phrase('Divide milliseconds by 1000', 'Teilen Sie Millisekunden durch 1000')
        : phrase('Write it like 2027-04-03', 'Schreiben Sie es wie 2027-04-03');
    throw new ValueError(
      aboutValue(
        value,
        `is not a date, and not a time in seconds. ${en(remedy)}.`,
        `ist weder ein Datum noch eine Zeit in Sekunden. ${de(remedy)}.`,
      ),
    );
  }
  const reading = readInstant(value, zone);
  if ('problem' in reading) throw new ValueError(asSentence(reading.problem));
  return reading.value;
}

function isDateOnly(value: Json): boolean {
  const reading = readDate(value);
  return value === 'today' || ('value' in reading && !reading.value.includes('T'));
}

/** The instant that a value names, in the workflow's zone, and whether it names only a day. */
export function readTime(raw: unknown, scope: Scope): { time: DateTime; isDay: boolean } {
  const value = given(raw);
  return { time: toTime(value, scope), isDay: isDateOnly(value) };
}

function inZone(time: DateTime, zone: Json, keepLocalTime: boolean): DateTime {
  // As in Liquid, a number is minutes behind UTC.
  const target = typeof zone === 'number' ? FixedOffsetZone.instance(-zone) : Info.normalizeZone(print(zone));
  if (!target.isValid)
    throw new ValueError(
      aboutValue(
        zone,
        'is not a time zone such as "Europe/Berlin".',
        'ist keine Zeitzone wie „Europe/Berlin“.',
      ),
    );
  return time.setZone(target, { keepLocalTime });
}

const date: Filter = ({ scope }, raw, format, zone) => {
  const value = given(raw);
  const dateOnly = isDateOnly(value);
  const local = toTime(value, scope).setLocale(scope.locale);
  const time = zone === undefined ? local : inZone(local, plain(zone), dateOnly && value !== 'today');
  return strftime(time, print(format) || (dateOnly ? '%x' : '%c'));
};

export const dateFilters: Record<string, Filter> = {
  date,
  date_to_xmlschema: (context, value) => date(context, value, '%FT%T%:z'),
  date_to_string: (context, value) => date(context, value, '%d %b %Y'),
  date_to_long_string: (context, value) => date(context, value, '%d %B %Y'),
  date_to_rfc822: ({ scope }, value) => toTime(given(value), scope).toRFC2822(),
};
