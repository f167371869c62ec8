import type { DateTime } from 'luxon';
import { phrase } from '../../../schemas/phrase.ts';
import { ValueError } from '../../errors.ts';
import { spend } from '../../slice.ts';
import { aboutValue } from '../../values/text.ts';

// Liquid's own formatter goes through the server's time zone, and is an hour off around its clock changes.

type Numeric = [read: (time: DateTime) => number, width: number, padding?: string];

const hourOfTwelve = ({ hour }: DateTime) => hour % 12 || 12;

const numbers: Partial<Record<string, Numeric>> = {
  Y: [(time) => time.year, 4],
  y: [(time) => time.year % 100, 2],
  C: [(time) => Math.floor(time.year / 100), 2],
  G: [(time) => time.weekYear, 4],
  g: [(time) => time.weekYear % 100, 2],
  m: [(time) => time.month, 2],
  d: [(time) => time.day, 2],
  e: [(time) => time.day, 2, ' '],
  j: [(time) => time.ordinal, 3],
  u: [(time) => time.weekday, 1],
  w: [(time) => time.weekday % 7, 1],
  V: [(time) => time.weekNumber, 2],
  U: [(time) => Math.floor((time.ordinal + 6 - (time.weekday % 7)) / 7), 2],
  W: [(time) => Math.floor((time.ordinal + 7 - time.weekday) / 7), 2],
  H: [(time) => time.hour, 2],
  k: [(time) => time.hour, 2, ' '],
  I: [hourOfTwelve, 2],
  l: [hourOfTwelve, 2, ' '],
  M: [(time) => time.minute, 2],
  S: [(time) => time.second, 2],
  L: [(time) => time.millisecond, 3],
  s: [(time) => time.toUnixInteger(), 1],
};

const words: Partial<Record<string, (time: DateTime) => string>> = {
  A: (time) => time.toFormat('cccc'),
  a: (time) => time.toFormat('ccc'),
  B: (time) => time.toFormat('LLLL'),
  b: (time) => time.toFormat('LLL'),
  h: (time) => time.toFormat('LLL'),
  p: ({ hour }) => (hour < 12 ? 'AM' : 'PM'),
  P: ({ hour }) => (hour < 12 ? 'am' : 'pm'),
  q: ({ day }) => (day > 10 && day < 14 ? 'th' : (['th', 'st', 'nd', 'rd'][day % 10] ?? 'th')),
  z: (time) => time.toFormat('ZZZ'),
  ':z': (time) => time.toFormat('ZZ'),
  Z: (time) => time.toFormat('ZZZZ'),
  c: (time) => time.toLocaleString({ dateStyle: 'medium', timeStyle: 'short' }),
  x: (time) => time.toLocaleString({ dateStyle: 'medium' }),
  X: (time) => time.toLocaleString({ timeStyle: 'medium' }),
  F: (time) => strftime(time, '%Y-%m-%d'),
  D: (time) => strftime(time, '%m/%d/%y'),
  T: (time) => strftime(time, '%H:%M:%S'),
  R: (time) => strftime(time, '%H:%M'),
  r: (time) => strftime(time, '%I:%M:%S %p'),
  n: () => '\n',
  t: () => '\t',
  '%': () => '%',
};

export function strftime(time: DateTime, format: string): string {
  if (!format.includes('%'))
    throw new ValueError(
      aboutValue(
        format,
        'is not a date format. Write one like "%d.%m.%Y".',
        'ist kein Datumsformat. Schreiben Sie eines wie "%d.%m.%Y".',
      ),
    );
  return format.replace(/%([-_0^]?)([\d:#]{0,3}[a-zA-Z]|%)/g, (directive, flag: string, code: string) => {
    spend(500);
    const word = words[code]?.(time);
    if (word !== undefined) return flag === '^' ? word.toUpperCase() : word;
    const numeric = numbers[code];
    if (!numeric)
      throw new ValueError(
        phrase(
          `"${directive}" is not part of a date format. Write one like "%d.%m.%Y".`,
          `„${directive}“ gehört zu keinem Datumsformat. Schreiben Sie eines wie "%d.%m.%Y".`,
        ),
      );
    const [read, width, padding = '0'] = numeric;
    return String(read(time)).padStart(flag === '-' ? 0 : width, { _: ' ', 0: '0' }[flag] ?? padding);
  });
}
