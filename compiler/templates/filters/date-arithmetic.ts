import type { DateTime } from 'luxon';
import { phrase } from '../../../schemas/phrase.ts';
import { ValueError } from '../../errors.ts';
import type { Scope } from '../../scope.ts';
import { spend } from '../../slice.ts';
import { aboutValue } from '../../values/text.ts';
import type { Filter } from '../context.ts';
import { plain, print } from '../drops.ts';
import { readTime } from './dates.ts';
import { toDecimal } from './numbers.ts';

const periods = ['day', 'week', 'month', 'quarter', 'year'] as const;
const clockUnits = ['second', 'minute', 'hour'] as const;
const units = [...clockUnits, 'weekday', ...periods] as const;
const friday = 5;
const beyondCalendar = phrase(
  'the date lies beyond the calendar.',
  'Das Datum liegt außerhalb des Kalenders.',
);

function unitOf<Unit extends string>(given: unknown, known: readonly Unit[]): Unit {
  const unit = known.find((each) => each === print(given).trim().toLowerCase().replace(/s$/, ''));
  if (unit) return unit;
  throw new ValueError(
    aboutValue(
      plain(given),
      `is not a unit. Choose from ${known.join(', ')}.`,
      `ist keine Einheit. Wählen Sie aus: ${known.join(', ')}.`,
    ),
  );
}

const isOfClock = (unit: string) => clockUnits.some((each) => each === unit);

function read(raw: unknown, scope: Scope): { time: DateTime; isDay: boolean } {
  spend(1000);
  const { time, isDay } = readTime(raw, scope);
  return { time: isDay ? time.startOf('day') : time, isDay };
}

/** A date stays a date, and a time is written with the offset of the workflow's zone. */
function write(time: DateTime, isDay: boolean): string {
  const text = isDay ? time.toISODate() : time.toISO({ suppressMilliseconds: true });
  if (text === null || !/^\d{4}-/.test(text)) throw new ValueError(beyondCalendar);
  return text;
}

function addWeekdays(time: DateTime, count: number): DateTime {
  const direction = Math.sign(count);
  // At least one day is walked, so that a start on a weekend ends on a weekday.
  const weeks = count === 0 ? 0 : Math.floor((Math.abs(count) - 1) / 5);
  let days = direction * weeks * 7;
  for (let left = Math.abs(count) - weeks * 5, { weekday } = time; left > 0; days += direction) {
    weekday = ((weekday + direction + 6) % 7) + 1;
    if (weekday <= friday) left--;
  }
  return time.plus({ days });
}

/** Counts the later day, and not the earlier one. */
function weekdaysBetween(from: DateTime, to: DateTime): number {
  if (to < from) return 0 - weekdaysBetween(to, from);
  const days = Math.round(to.startOf('day').diff(from.startOf('day'), 'days').days);
  const rest = Array.from({ length: days % 7 }, (_, index) => ((from.weekday + index) % 7) + 1);
  return Math.floor(days / 7) * 5 + rest.filter((weekday) => weekday <= friday).length;
}

const add =
  (sign: 1 | -1): Filter =>
  ({ scope }, value, amount, given = 'days') => {
    const unit = unitOf(given, units);
    const count = toDecimal(amount).times(sign);
    if (!count.isInteger() && !isOfClock(unit))
      throw new ValueError(
        phrase(
          `${print(amount)} is not a whole number of ${unit}s.`,
          `Die Einheit „${unit}s“ braucht eine ganze Zahl, nicht ${print(amount)}.`,
        ),
      );
    if (count.abs().gt(1e12)) throw new ValueError(beyondCalendar);
    const { time, isDay } = read(value, scope);
    const later =
      unit === 'weekday' ? addWeekdays(time, count.toNumber()) : time.plus({ [unit]: count.toNumber() });
    return write(later, isDay && !isOfClock(unit));
  };

const difference: Filter = ({ scope }, later, earlier, given = 'days') => {
  const unit = unitOf(given, units);
  const [to, from] = [read(later, scope), read(earlier, scope)];
  if (unit === 'weekday') return weekdaysBetween(from.time, to.time);
  // What is due tomorrow is due in one day, whatever the time is now.
  const countsDays = (to.isDay || from.isDay) && !isOfClock(unit);
  const point = ({ time }: { time: DateTime }) => (countsDays ? time.startOf('day') : time);
  return Math.trunc(point(to).diff(point(from), `${unit}s`).get(`${unit}s`)) + 0;
};

export const dateArithmeticFilters: Record<string, Filter> = {
  date_add: add(1),
  date_subtract: add(-1),
  date_diff: difference,
  start_of: ({ scope }, value, period) =>
    write(read(value, scope).time.startOf(unitOf(period, periods)), true),
  end_of: ({ scope }, value, period) => write(read(value, scope).time.endOf(unitOf(period, periods)), true),
};
