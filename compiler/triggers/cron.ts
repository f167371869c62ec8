import { CronExpressionParser } from 'cron-parser';
import { own } from '../../schemas/json.ts';
import { de, en, joinPhrases, phrase } from '../../schemas/phrase.ts';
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
  { key: 'minute', name: phrase('minute', 'Minute'), values: phrase('0 to 59', '0 bis 59'), count: 60 },
  { key: 'hour', name: phrase('hour', 'Stunde'), values: phrase('0 to 23', '0 bis 23'), count: 24 },
  {
    key: 'dayOfMonth',
    name: phrase('day of month', 'Tag des Monats'),
    values: phrase('1 to 31', '1 bis 31'),
    count: 31,
  },
  {
    key: 'month',
    name: phrase('month', 'Monat'),
    values: phrase('1 to 12 or jan to dec', '1 bis 12 oder jan bis dec'),
    count: 12,
  },
  {
    key: 'dayOfWeek',
    name: phrase('day of week', 'Wochentag'),
    values: phrase('0 to 7 or sun to sat', '0 bis 7 oder sun bis sat'),
    count: 7,
  },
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
    const names = joinPhrases(
      fields.map(({ name }) => name),
      ', ',
    );
    return {
      problem: phrase(
        `needs five fields and has ${words.length}. They are ${en(names)}, with no seconds or year: "30 8 * * mon-fri" is 08:30 on weekdays`,
        `braucht fünf Felder und hat ${words.length}. Es sind ${de(names)}, ohne Sekunden und Jahr: „30 8 * * mon-fri“ ist montags bis freitags um 08:30`,
      ),
    };
  }
  const lists: number[][] = [];
  for (const [index, field] of fields.entries()) {
    const values = new Set<number>();
    for (const item of words[index]?.split(',') ?? []) {
      const found = valuesOf(item, field.key);
      if (!found) {
        return {
          problem: phrase(
            `${en(quote(item))} is no ${en(field.name)}. Use ${en(field.values)}, "*", a list, a rising range or a step such as "*/2"`,
            `${de(quote(item))} passt nicht ins Feld „${de(field.name)}“. Verwenden Sie ${de(field.values)}, „*“, eine Liste, einen aufsteigenden Bereich oder eine Schrittweite wie „*/2“`,
          ),
        };
      }
      if (Number(item.split('/')[1]) > field.count) {
        return {
          problem: phrase(
            `${en(quote(item))} would not keep that pace, since the ${en(field.name)} starts anew after ${field.count}. Use a smaller step, or list the times`,
            `${de(quote(item))} hielte diesen Takt nicht, da das Feld „${de(field.name)}“ nach ${field.count} von vorn beginnt. Verwenden Sie eine kleinere Schrittweite oder zählen Sie die Zeiten auf`,
          ),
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
      problem: phrase(
        `never fires, since none of its months has a day ${firstDay}. Choose another day or month`,
        `löst nie aus, da keiner der Monate einen ${firstDay}. Tag hat. Wählen Sie einen anderen Tag oder Monat`,
      ),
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
