import { canonicalJson, type Json } from '../../schemas/json.ts';
import type { Scope } from '../scope.ts';
import { isIsoDate, readInstant } from './dates.ts';
import { readDecimal } from './numbers.ts';
import { readBoolean } from './read.ts';
import { fold, isFile, printValue, quote, type Reading } from './text.ts';

// In every comparison, the type of `expected` decides how `actual` is read.

export function asText(value: Json): Reading<string> {
  if (typeof value !== 'object' || isFile(value)) return { value: fold(printValue(value)) };
  return { problem: `${quote(value)} is not text` };
}

export function equals(actual: Json, expected: Json, scope: Scope): Reading<boolean> {
  if (typeof expected === 'object') return { value: canonicalJson(actual) === canonicalJson(expected) };
  // YAML reads `yes` as text, yet it is meant for a boolean.
  const meansBoolean =
    typeof actual === 'boolean' && typeof expected === 'string' && 'value' in readBoolean(expected);
  if (typeof expected === 'boolean' || meansBoolean) {
    return both(readBoolean(actual), readBoolean(expected), (a, b) => a === b);
  }
  if (typeof expected === 'string' && !isIsoDate(expected)) {
    return both(asText(actual), asText(expected), (a, b) => a === b);
  }
  const sign = order(actual, expected, scope);
  return 'problem' in sign ? sign : { value: sign.value === 0 };
}

/** Below zero if `actual` comes first. */
export function order(actual: Json, expected: Json, { timezone, locale }: Scope): Reading<number> {
  if (typeof expected === 'number' || typeof expected === 'bigint') {
    return both(readDecimal(actual), readDecimal(expected), (a, b) => a.comparedTo(b));
  }
  if (typeof expected !== 'string') return { problem: `${quote(expected)} has no order` };
  if (isIsoDate(expected)) {
    return both(
      readInstant(actual, timezone),
      readInstant(expected, timezone),
      (a, b) => a.toMillis() - b.toMillis(),
    );
  }
  return both(asText(actual), asText(expected), (a, b) => a.localeCompare(b, locale));
}

function both<T, R>(left: Reading<T>, right: Reading<T>, combine: (left: T, right: T) => R): Reading<R> {
  if ('problem' in left) return left;
  return 'problem' in right ? right : { value: combine(left.value, right.value) };
}
