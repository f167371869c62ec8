import { Decimal } from 'decimal.js';
import { parseNumber, type Json } from '../../schemas/json.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import { aboutValue, type Reading } from './text.ts';

const longestText = 1000;
const currencyCodes = new Set(Intl.supportedValuesOf('currency'));
const currencyWords = /^(?:[a-z]{0,2}\p{Sc}|euros?|dollars?|s?fr\.?|kr\.?|zł|kč)$/iu;
const currency = String.raw`[\p{L}\p{Sc}]+\.?`;
const amount = new RegExp(
  String.raw`^([+-]?) ?(${currency})? ?([+-]?) ?([.,]?\d(?:[\d.,' ]*\d)?)(?:[.,]--?)? ?(${currency})?$`,
  'u',
);

export function notANumber(raw: Json): { problem: Phrase } {
  return {
    problem: aboutValue(
      raw,
      'is not a number. Write it like 1428.50 or 1.428,50',
      'ist keine Zahl. Bitte geben Sie eine eindeutige Zahl ein, etwa 1428 oder 1.428,50',
    ),
  };
}

/** Reads a number, or text as people type one, without rounding. */
export function readDecimal(raw: Json): Reading<Decimal> {
  if (typeof raw === 'number' || typeof raw === 'bigint') return { value: new Decimal(raw.toString()) };

  if (typeof raw !== 'string') return notANumber(raw);

  const [, outerSign = '', before, innerSign = '', digits, after] = partsOf(raw);
  if (!digits || (outerSign && innerSign) || ![before, after].every(isCurrency)) return notANumber(raw);
  const sign = outerSign + innerSign === '-' ? '-' : '';

  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) {
    const whole = sign + digits.replace(/[.,]/, '');
    const fraction = sign + digits.replace(',', '.');
    // With any other count of decimal places than three, the point cannot be taken for a mark of thousands.
    const unmistakable = fraction.endsWith('0') ? new Decimal(fraction).toString() : `${fraction}0`;
    return {
      problem: aboutValue(
        raw,
        `has two readings, ${whole} and the decimal ${fraction}. Write ${whole} for the whole number, or ${unmistakable} for the decimal`,
        `ist nicht eindeutig. Bitte schreiben Sie ${whole} für die ganze Zahl oder ${unmistakable.replace('.', ',')} für die Kommazahl`,
      ),
    };
  }
  const plain = withoutGrouping(digits);
  return plain === undefined ? notANumber(raw) : { value: new Decimal(sign + plain) };
}

/** Whether a value is a number, or text with one reading or two as a number. */
export function looksLikeNumber(raw: Json): boolean {
  if (typeof raw !== 'string') return typeof raw === 'number' || typeof raw === 'bigint';
  const [, , before, , digits, after] = partsOf(raw);
  return !!digits && [before, after].every(isCurrency) && withoutGrouping(digits) !== undefined;
}

/** Whether an amount such as "$5" or "5 CHF" is plainly not in the currency with this code. */
export function namesOtherCurrency(raw: string, code: string): boolean {
  const [, , before, , , after] = partsOf(raw);
  const word = (before ?? after)?.toUpperCase();
  if (word === undefined) return false;
  if (currencyCodes.has(word)) return word !== code;
  // Signs such as $ and kr stand for several currencies, but never for the euro.
  return /^(€|EUROS?)$/.test(word) !== (code === 'EUR');
}

function partsOf(raw: string): (string | undefined)[] {
  if (raw.length > longestText) return [];
  const text = raw
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/[−–—‐‑]/g, '-')
    .replace(/[’ʼ]/g, "'");
  return amount.exec(text) ?? [];
}

export function readNumber(raw: Json): Reading<number | bigint> {
  const reading = readDecimal(raw);
  if ('problem' in reading) return reading;
  const value = toJsonNumber(reading.value);
  return reading.value.eq(value.toString())
    ? { value }
    : {
        problem: aboutValue(
          raw,
          'has more digits than a decimal number can hold. Round it to 15 digits',
          'hat mehr Stellen, als eine Kommazahl fassen kann. Bitte runden Sie auf 15 Stellen',
        ),
      };
}

/** Exact for integers of any length; the nearest double otherwise. */
export function toJsonNumber(decimal: Decimal): number | bigint {
  return decimal.isInteger() ? parseNumber(decimal.toFixed()) : decimal.toNumber();
}

export function isCurrency(word: string | undefined): boolean {
  return word === undefined || currencyWords.test(word) || currencyCodes.has(word.toUpperCase());
}

export function withoutGrouping(digits: string): string | undefined {
  if (/^(\d*[.,])?\d+$/.test(digits)) return digits.replace(',', '.');
  const grouped =
    /^(?<whole>[1-9]\d{0,2}(?<mark>[.,' ])\d{3}(?:\k<mark>\d{3})*)(?:(?!\k<mark>)[.,](?<fraction>\d+))?$/;
  const indian = /^(?<whole>[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(?<fraction>\d+))?$/;
  const { whole, fraction = '0' } = (grouped.exec(digits) ?? indian.exec(digits))?.groups ?? {};
  return whole && `${whole.replace(/\D/g, '')}.${fraction}`;
}
