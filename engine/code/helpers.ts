import { Decimal } from 'decimal.js';
import { DateTime, FixedOffsetZone, Info } from 'luxon';
import { ValueError } from '../../compiler/errors.ts';
import type { Scope } from '../../compiler/scope.ts';
import { liquid } from '../../compiler/templates/liquid.ts';
import { renderFill } from '../../compiler/templates/render.ts';
import { readDate } from '../../compiler/values/dates.ts';
import { readDecimal, toJsonNumber } from '../../compiler/values/numbers.ts';
import { printValue, type Reading } from '../../compiler/values/text.ts';
import { objectOf, textOf } from '../../compiler/outline/loose.ts';
import { stringifyJson, type Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { mapPhrase, phrase } from '../../schemas/phrase.ts';
import { withoutNoiseInside } from './noise.ts';

// All that code can ask of the world outside its sandbox. These functions take and give only JSON, and reach nothing.

export type Setting = Pick<Scope, 'timezone' | 'locale' | 'now'>;
export type Helpers = Record<string, (...args: Json[]) => Json | undefined>;

export const filterNames = Object.keys(liquid.filters);
const dateMethods = ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'] as const;

function valueOf<T>(reading: Reading<T>): T {
  if ('problem' in reading) throw new ValueError(reading.problem);
  return reading.value;
}

function applyFilter(name: string, values: Json[], setting: Setting): Json | undefined {
  if (!filterNames.includes(name))
    throw new ValueError(phrase(`"${name}" is no filter`, `„${name}“ ist kein Filter`));
  const extra = Object.fromEntries(values.map((value, index) => [`arg${index}`, withoutNoiseInside(value)]));
  const args = Object.keys(extra).slice(1).join(', ');
  const template = `{{ arg0 | ${name}${args && `: ${args}`} }}`;
  try {
    const filled = renderFill(template, { ...setting, fields: {}, extra: { arg0: null, ...extra } });
    return 'value' in filled ? filled.value : undefined;
  } catch (error) {
    throw error instanceof ValueError
      ? new ValueError(mapPhrase(error.phrase, (message) => message.replace(template, `filters.${name}`)))
      : error;
  }
}

/** Making a formatter or a collator takes far longer than using it, and code mostly asks for the same one again. */
function remembering<T>(make: (locale: Json, options: Json) => T): (locale: Json, options: Json) => T {
  let last: { key: string; made: T } | undefined;
  return (locale, options) => {
    const key = stringifyJson([locale, options]);
    if (last?.key !== key) last = { key, made: make(locale, options) };
    return last.made;
  };
}

/** What code tells of itself while it runs. */
export interface Notes {
  logs: string[];
  /** The line of the `return` that has given its result. */
  returnLine?: number;
}

export function helpersFor(setting: Setting, notes: Notes): Helpers {
  const zone = Info.normalizeZone(setting.timezone);
  const localeOf = (locale: Json | undefined) => textOf(locale) ?? setting.locale;
  const numberFormat = remembering(
    (locale, options) => new Intl.NumberFormat(localeOf(locale), objectOf(options)),
  );
  const collator = remembering((locale, options) => new Intl.Collator(localeOf(locale), objectOf(options)));
  return {
    filter: (name, ...values) => applyFilter(printValue(name), values, setting),
    round(value, places) {
      const exact = valueOf(readDecimal(withoutNoiseInside(value)));
      return toJsonNumber(exact.toDecimalPlaces(Number(places), Decimal.ROUND_HALF_UP));
    },
    readDay(text) {
      const reading = readDate(text);
      const isInDigits = /^\d\d?[./-] ?\d/.test(printValue(text));
      return 'value' in reading || isInDigits ? valueOf(reading) : undefined;
    },
    offsetAt: (ms) => zone.offset(Number(ms)),
    timeAt: (wallClock) =>
      DateTime.fromMillis(Number(wallClock), { zone: 'UTC' })
        .setZone(zone, { keepLocalTime: true })
        .toMillis(),
    printTime: (ms, offset, format) =>
      DateTime.fromMillis(Number(ms), {
        zone: FixedOffsetZone.instance(Number(offset)),
        locale: 'en-US',
      }).toFormat(printValue(format)),
    formatNumber: (value, locale, options) =>
      numberFormat(locale, options).format(withoutNoiseInside(value) as number),
    formatDate(method, date, locale, options) {
      const iso = printValue(date);
      // A date without a time is the same day everywhere.
      const timeZone = iso.includes('T') ? setting.timezone : 'UTC';
      const format = dateMethods.find((each) => each === method) ?? 'toLocaleString';
      return new Date(iso)[format](localeOf(locale), { timeZone, ...objectOf(options) });
    },
    compare: (a, b, locale, options) => collator(locale, options).compare(printValue(a), printValue(b)),
    refuse(english, german) {
      throw new ValueError(phrase(printValue(english), printValue(german)));
    },
    noteReturn: (line) => void (notes.returnLine = Number(line)),
    log(text) {
      const { lines, characters } = limits.codeLog;
      if (notes.logs.length < lines) notes.logs.push(printValue(text).slice(0, characters).toWellFormed());
      return undefined;
    },
  };
}
