import { canonicalJson, type Json } from '../../schemas/json.ts';
import type { Scope } from '../scope.ts';
import { spend, spendOn } from '../slice.ts';
import { isIsoDate, looksLikeDate } from './dates.ts';
import { looksLikeNumber, readDecimal } from './numbers.ts';
import { compareValues } from './order.ts';
import { readBoolean } from './booleans.ts';
import { aboutValue, fold, isFile, printValue, type Reading } from './text.ts';

export function asText(value: Json): Reading<string> {
  spendOn(value);
  if (typeof value !== 'object' || isFile(value)) return { value: fold(printValue(value)) };
  return { problem: aboutValue(value, 'is not text', 'ist kein Text') };
}

export function equals(actual: Json, expected: Json, scope: Scope): Reading<boolean> {
  spend(50);
  if (typeof expected === 'object') {
    spendOn([actual, expected]);
    return { value: canonicalJson(actual) === canonicalJson(expected) };
  }
  // YAML reads `yes` as text, yet it is meant for a boolean.
  const meansBoolean =
    typeof actual === 'boolean' && typeof expected === 'string' && 'value' in readBoolean(expected);
  if (typeof expected === 'boolean' || meansBoolean) {
    return both(readBoolean(actual), readBoolean(expected), (a, b) => a === b);
  }
  // The number 1000 is not spelt "1.000,00", and a date field holds no "3.4.2027", yet they are meant.
  const isTyped =
    typeof expected !== 'string' ||
    isIsoDate(expected) ||
    ((typeof actual === 'number' || typeof actual === 'bigint') && looksLikeNumber(expected)) ||
    (typeof actual === 'string' && isIsoDate(actual) && looksLikeDate(expected));
  if (!isTyped) return both(asText(actual), asText(expected), (a, b) => a === b);
  const sign = order(actual, expected, scope);
  return 'problem' in sign ? sign : { value: sign.value === 0 };
}

/** Below zero if `actual` comes first. */
export function order(actual: Json, expected: Json, { timezone, locale }: Scope): Reading<number> {
  if (looksLikeNumber(expected))
    return both(readDecimal(actual), readDecimal(expected), (a, b) => a.comparedTo(b));
  spendOn([actual, expected]);
  return compareValues(actual, expected, timezone, (a, b) => fold(a).localeCompare(fold(b), locale));
}

function both<T, R>(left: Reading<T>, right: Reading<T>, combine: (left: T, right: T) => R): Reading<R> {
  if ('problem' in left) return left;
  return 'problem' in right ? right : { value: combine(left.value, right.value) };
}
