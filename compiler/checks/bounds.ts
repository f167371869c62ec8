import type { Json } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { rankOf } from '../values/order.ts';
import { quote } from '../values/text.ts';

/** Why a field of this type, if its type is known, can never be ordered against `bound`. */
export function describeWrongBound(bound: Json, type: string | undefined): Phrase | undefined {
  const rank = rankOf(bound, 'UTC');
  if ('problem' in rank) return rank.problem;
  const { kind } = rank.value;
  const shown = quote(bound);
  if (type === 'date' && kind !== 'date')
    return phrase(
      `${en(shown)} is not a date, but the field is a date. Write it like 2027-04-03`,
      `${de(shown)} ist kein Datum, das Feld ist aber ein Datum. Schreiben Sie es wie 2027-04-03`,
    );
  if (type !== 'number' || kind === 'number') return undefined;
  return phrase(
    `${en(shown)} is ${kind === 'date' ? 'a date' : 'not a number'}, but the field is a number. Give a number`,
    `${de(shown)} ist ${kind === 'date' ? 'ein Datum' : 'keine Zahl'}, das Feld ist aber eine Zahl. Geben Sie eine Zahl an`,
  );
}
