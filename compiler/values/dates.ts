import { DateTime } from 'luxon';
import type { Json } from '../../schemas/json.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import { aboutValue, fold, type Reading } from './text.ts';

const isoDate = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

export const monthNames = [
  'january januar jänner jan',
  'february februar feb',
  'march märz maerz mar mär mrz',
  'april apr',
  'may mai',
  'june juni jun',
  'july juli jul',
  'august aug',
  'september sept sep',
  'october oktober oct okt',
  'november nov',
  'december dezember dec dez',
].map((names) => names.split(' '));

const weekday = /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|\p{L}+tag|mittwoch),? (?:den )?/u;
const yearFirst = /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)$/;
const dotted = /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4})$/;
const dayThenName = /^(?<day>\d\d?)(?:\.|st|nd|rd|th)?[ -]?(?:of )?(?<month>\p{L}+)\.?,?[ -](?<year>\d{4})$/u;
const nameThenDay = /^(?<month>\p{L}+)\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/u;
const dayFirstWithTime = /^\d\d?([./-])\d\d?\1\d{4},? \d\d?:\d\d/;
export const eitherOrder = /^(\d\d?)([/-])(\d\d?)\2(\d{4})$/;

export function isIsoDate(text: string): boolean {
  return isoDate.test(text.trim());
}

/** Whether a text is written like a date, even like one that is refused, such as 03/04/2027 or 3.4.2027 9:00. */
export function looksLikeDate(raw: Json): boolean {
  if (typeof raw !== 'string' || raw.length > 100 || !/\d{4}/.test(raw)) return false;
  if (isIsoDate(raw) || calendarReadings(raw).length > 0) return true;
  return dayFirstWithTime.test(raw.trim()) || DateTime.fromRFC2822(raw.trim()).isValid;
}

export function notADate(raw: Json): { problem: Phrase } {
  return {
    problem: aboutValue(
      raw,
      'is not a date. Write it like 2027-04-03 or 3.4.2027',
      'ist kein Datum. Bitte geben Sie ein gültiges Datum ein, etwa 3.4.2027',
    ),
  };
}

function notInCalendar(raw: Json): { problem: Phrase } {
  return {
    problem: aboutValue(
      raw,
      'is not in the calendar. Check the day and the month',
      'gibt es im Kalender nicht. Bitte prüfen Sie Tag und Monat',
    ),
  };
}

/** Gives `YYYY-MM-DD`, or the ISO date and time that was given. */
export function readDate(raw: Json): Reading<string> {
  if (typeof raw !== 'string' || raw.length > 100) return notADate(raw);

  if (isIsoDate(raw)) {
    const value = raw.trim().toUpperCase().replace(' ', 'T');
    return DateTime.fromISO(value, { zone: 'UTC' }).isValid ? { value } : notInCalendar(raw);
  }
  const readings = calendarReadings(raw);
  if (!readings.length) return notADate(raw);
  const [value, other] = new Set(readings.flatMap((reading) => reading.toISODate() ?? []));
  if (value === undefined) return notInCalendar(raw);
  if (other === undefined) return { value };
  const dotted = (day: string) => day.split('-').reverse().join('.');
  return {
    problem: aboutValue(
      raw,
      `has two readings, ${value} and ${other}. Write the one that you mean`,
      `ist nicht eindeutig. Bitte schreiben Sie ${dotted(value)} oder ${dotted(other)}`,
    ),
  };
}

/** A date or time without an offset is local to `zone`, so a date never shifts by a day. */
export function readInstant(raw: Json, zone: string): Reading<DateTime> {
  const date = readDate(raw);
  if ('value' in date) return { value: DateTime.fromISO(date.value, { zone }) };
  const asInMail = typeof raw === 'string' && raw.length < 100 && DateTime.fromRFC2822(raw.trim(), { zone });
  return asInMail && asInMail.isValid ? { value: asInMail } : date;
}

function calendarReadings(raw: string): DateTime[] {
  const text = fold(raw).replace(/\s+/g, ' ').replace(weekday, '');
  const [, first, , second, year] = (eitherOrder.exec(text) ?? []).map(Number);
  if (year !== undefined && first !== undefined && second !== undefined) {
    return [DateTime.utc(year, second, first), DateTime.utc(year, first, second)];
  }
  return [yearFirst, dotted, dayThenName, nameThenDay].flatMap((pattern) => {
    const { year, month = '', day } = pattern.exec(text)?.groups ?? {};
    const named = monthNames.findIndex((names) => names.includes(month)) + 1;
    if (!named && !/^\d+$/.test(month)) return [];
    return [DateTime.utc(Number(year), named || Number(month), Number(day))];
  });
}
