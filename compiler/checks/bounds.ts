import type { Json } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { rankOf } from '../values/order.ts';
import { quote } from '../values/text.ts';

/** Why a field of this type, if its type is known, can never be ordered against `bound`. */
export function describeWrongBound(bound: Json, type: string | undefined): string | undefined {
  const rank = rankOf(bound, 'UTC');
  if ('problem' in rank) return en(rank.problem);
  const { kind } = rank.value;
  if (type === 'date' && kind !== 'date')
    return `${en(quote(bound))} is not a date, but the field is a date. Write it like 2027-04-03`;
  if (type !== 'number' || kind === 'number') return undefined;
  return `${en(quote(bound))} is ${kind === 'date' ? 'a date' : 'not a number'}, but the field is a number. Give a number`;
}
