import { CronExpressionParser } from 'cron-parser';
import { own } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { quote, type Reading } from '../values/text.ts';

export interface Cron {
  minutes: number[];
  hours: number[];
  daysOfMonth: number[];
  months: number[];
  /** Sunday is 0. */
  daysOfWeek: number[];
  /** Both day fields are restricted, so a day needs to match only one of them. */
  eitherDay: boolean;
  /** It names a pace, such as every hour, and not times of day. */
  keepsPace: boolean;
}

const fields = [
  { key: 'minute', name: 'minute', values: '0 to 59', count: 60 },
  { key: 'hour', name: 'hour', values: '0 to 23', count: 24 },
  { key: 'dayOfMonth', name: 'day of month', values: '1 to 31', count: 31 },
  { key: 'month', name: 'month', values: '1 to 12 or jan to dec', count: 12 },
  { key: 'dayOfWeek', name: 'day of week', values: '0 to 7 or sun to sat', count: 7 },
] as const;

const nicknames = {
  '@hourly': '0 * * * *',
  '@daily': '0 0 * * *',
  '@midnight': '0 0 * * *',
  '@weekly': '0 0 * * 0',
  '@monthly': '0 0 1 * *',
  '@yearly': '0 0 1 1 *',
  '@annually': '0 0 1 1 *',
};

/** Keeps out what the library takes from other dialects: `L`, `H`, `#` and `?`. */
const unixItem = /^(\*|(\d+|[a-z]{3})(-(\d+|[a-z]{3}))?)(\/\d+)?$/;
const longestMonths = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

export function readCron(text: string): Reading<Cron> {
  const typed = text.trim().toLowerCase();
  const words: string[] = (own(nicknames, typed) ?? typed).match(/\S+/g) ?? [];
  if (words.length !== fields.length) {
    const names = fields.map(({ name }) => name).join(', ');
    return {
      problem: `needs five fields and has ${words.length}. They are ${names}, with no seconds or year: "30 8 * * mon-fri" is 08:30 on weekdays`,
    };
  }
  const lists: number[][] = [];
  for (const [index, field] of fields.entries()) {
    const values = new Set<number>();
    for (const item of words[index]?.split(',') ?? []) {
      const found = valuesOf(item, field.key);
      if (!found) {
        return {
          problem: `${en(quote(item))} is no ${field.name}. Use ${field.values}, "*", a list, a rising range or a step such as "*/2"`,
        };
      }
      if (Number(item.split('/')[1]) > field.count) {
        return {
          problem: `${en(quote(item))} would not keep that pace, since the ${field.name} starts anew after ${field.count}. Use a smaller step, or list the times`,
        };
      }
      for (const value of found) values.add(value);
    }
    lists.push([...values].sort((a, b) => a - b));
  }
  const [minutes = [], hours = [], daysOfMonth = [], months = [], daysOfWeek = []] = lists;
  const [anyMinute, anyHour, anyDayOfMonth, , anyDayOfWeek] = words.map((word) => word.startsWith('*'));
  const eitherDay = !anyDayOfMonth && !anyDayOfWeek;
  const firstDay = Math.min(...daysOfMonth);
  if (!eitherDay && months.every((month) => firstDay > (longestMonths[month - 1] ?? 0))) {
    return {
      problem: `never fires, since none of its months has a day ${firstDay}. Choose another day or month`,
    };
  }
  const keepsPace =
    hours.length === 24 || (!!anyHour && hours.length > 1) || (!!anyMinute && minutes.length > 1);
  return { value: { minutes, hours, daysOfMonth, months, daysOfWeek, eitherDay, keepsPace } };
}

/** One item at a time, since the library refuses lists that overlap, such as `0,7`. */
function valuesOf(item: string, key: (typeof fields)[number]['key']): number[] | undefined {
  if (!unixItem.test(item)) return undefined;
  const isWeekday = key === 'dayOfWeek';
  const word = isWeekday ? item.replace(/(?<!^sun|^0)-sun/, '-7') : item;
  try {
    const parsed = CronExpressionParser.parse(
      fields.map((field) => (field.key === key ? word : '*')).join(' '),
    );
    return parsed.fields[key].values.map((value) => (isWeekday ? Number(value) % 7 : Number(value)));
  } catch {
    return undefined;
  }
}
