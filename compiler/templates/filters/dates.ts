import { DateTime, FixedOffsetZone, Info } from 'luxon';
import type { Json } from '../../../schemas/json.ts';
import { ValueError } from '../../errors.ts';
import type { Scope } from '../../scope.ts';
import { readDate, readInstant } from '../../values/dates.ts';
import { quote } from '../../values/text.ts';
import type { Filter } from '../context.ts';
import { plain, print } from '../drops.ts';
import { strftime } from './strftime.ts';

function toTime(value: Json, { now, timezone: zone }: Scope): DateTime {
  if (value === 'now' || value === 'today') return DateTime.fromJSDate(now, { zone });
  // Shorter digits are more likely a date such as 20270403 than a moment in 1970.
  if (typeof value === 'number' || (typeof value === 'string' && /^\d{9,11}$/.test(value))) {
    const time = DateTime.fromSeconds(Number(value), { zone });
    if (time.isValid && time.year <= 9999) return time;
    throw new ValueError(`${quote(value)} is not a time in seconds. Divide milliseconds by 1000.`);
  }
  const reading = readInstant(value, zone);
  if ('problem' in reading) throw new ValueError(`${reading.problem}.`);
  return reading.value;
}

function isDateOnly(value: Json): boolean {
  const reading = readDate(value);
  return value === 'today' || ('value' in reading && !reading.value.includes('T'));
}

function inZone(time: DateTime, zone: Json, keepLocalTime: boolean): DateTime {
  // As in Liquid, a number is minutes behind UTC.
  const target = typeof zone === 'number' ? FixedOffsetZone.instance(-zone) : Info.normalizeZone(print(zone));
  if (!target.isValid) throw new ValueError(`${quote(zone)} is not a time zone such as "Europe/Berlin".`);
  return time.setZone(target, { keepLocalTime });
}

const date: Filter = ({ scope }, raw, format, zone) => {
  const value = plain(raw);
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
  date_to_rfc822: ({ scope }, value) => toTime(plain(value), scope).toRFC2822(),
};
