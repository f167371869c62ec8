import type { Decimal } from 'decimal.js';
import type { Json } from '../../schemas/json.ts';
import { spend } from '../slice.ts';
import { looksLikeDate, notADate, readInstant } from './dates.ts';
import { looksLikeNumber, notANumber, readDecimal } from './numbers.ts';
import { aboutValue, isFile, printValue, type Reading } from './text.ts';

/** A value as it is ordered. Rules, comparisons in templates and `sort` all read values this way. */
export type Rank =
  | { kind: 'number'; number: Decimal }
  | { kind: 'date'; ms: number }
  | { kind: 'text'; text: string };

/** Text that is written like a number or a date is one, and is a problem if it has no reading or two. */
export function rankOf(value: Json, zone: string): Reading<Rank> {
  spend(100);
  if (looksLikeNumber(value)) {
    const number = readDecimal(value);
    return 'value' in number ? { value: { kind: 'number', number: number.value } } : number;
  }
  if (typeof value !== 'string' && !isFile(value))
    return { problem: aboutValue(value, 'has no order', 'hat keine Reihenfolge') };
  if (!looksLikeDate(value)) return { value: { kind: 'text', text: printValue(value) } };
  spend(500);
  const time = readInstant(value, zone);
  return 'value' in time ? { value: { kind: 'date', ms: time.value.toMillis() } } : time;
}

type CompareTexts = (left: string, right: string) => number;

/** Below zero if `left` comes first, and undefined if the two are of different kinds. */
export function compareRanks(left: Rank, right: Rank, compareTexts: CompareTexts): number | undefined {
  if (left.kind === 'number' && right.kind === 'number') return left.number.comparedTo(right.number);
  if (left.kind === 'date' && right.kind === 'date') return left.ms - right.ms;
  return left.kind === 'text' && right.kind === 'text' ? compareTexts(left.text, right.text) : undefined;
}

/** Below zero if `left` comes first. A number or a date is never ordered against anything else. */
export function compareValues(
  left: Json,
  right: Json,
  zone: string,
  compareTexts: CompareTexts,
): Reading<number> {
  const [first, second] = [rankOf(left, zone), rankOf(right, zone)];
  if ('problem' in second) return second;
  if ('problem' in first) return first;
  const sign = compareRanks(first.value, second.value, compareTexts);
  if (sign !== undefined) return { value: sign };
  const [misfit, kind] = second.value.kind === 'text' ? [right, first.value.kind] : [left, second.value.kind];
  return kind === 'number' ? notANumber(misfit) : notADate(misfit);
}

export function byCodeUnits(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}
