import type { Json } from '../../../schemas/json.ts';
import { de, en, joinPhrases, phrase } from '../../../schemas/phrase.ts';
import { ValueError } from '../../errors.ts';
import { spend } from '../../slice.ts';
import { byCodeUnits, compareRanks, rankOf, type Rank } from '../../values/order.ts';
import { aboutValue, asSentence, quote } from '../../values/text.ts';
import type { Filter } from '../context.ts';
import { plain, print } from '../drops.ts';
import { itemsOf, propertyReader } from './lists.ts';

/** A list of texts may hold all kinds, and each kind stays together. Items without a value come last. */
const kinds = ['number', 'date', 'text', undefined];

function rankOrFail(key: Json, zone: string): Rank | undefined {
  if (key === null || (typeof key === 'string' && key.trim() === '')) return undefined;
  const rank = rankOf(typeof key === 'boolean' ? String(key) : key, zone);
  if ('value' in rank) return rank.value;
  const problem = asSentence(rank.problem);
  const remedy = phrase(
    'Name the property to sort by.',
    'Nennen Sie die Eigenschaft, nach der sortiert wird.',
  );
  throw new ValueError(typeof key === 'object' ? joinPhrases([problem, remedy], ' ') : problem);
}

function sorting(textOrder: (locale: string) => (left: string, right: string) => number): Filter {
  return ({ scope }, list, property) => {
    const keyOf = property === undefined ? plain : propertyReader(property);
    const entries = itemsOf(list).map((item) => {
      const key = keyOf(item);
      return { item, key, rank: rankOrFail(key ?? null, scope.timezone) };
    });
    if (entries.length && entries.every(({ key }) => key === undefined))
      throw new ValueError(
        phrase(
          `no item has ${en(quote(print(property)))} to sort by.`,
          `Kein Eintrag hat die Eigenschaft ${de(quote(print(property)))}, nach der sortiert werden soll.`,
        ),
      );
    const misfit = entries.find(({ rank }) => rank && rank.kind !== 'number');
    if (misfit && entries.some(({ key }) => typeof key === 'number' || typeof key === 'bigint'))
      throw new ValueError(
        aboutValue(
          misfit.key ?? null,
          'is not a number, and cannot be sorted among numbers.',
          'ist keine Zahl und lässt sich nicht zwischen Zahlen einsortieren.',
        ),
      );

    const compareTexts = textOrder(scope.locale);
    entries.sort(({ rank: left }, { rank: right }) => {
      spend(10);
      const sign = left && right && compareRanks(left, right, compareTexts);
      return sign ?? kinds.indexOf(left?.kind) - kinds.indexOf(right?.kind);
    });
    return entries.map(({ item }) => item);
  };
}

export const sortingFilters: Record<string, Filter> = {
  sort: sorting(() => byCodeUnits),
  sort_natural: sorting(
    (locale) => new Intl.Collator(locale, { numeric: true, sensitivity: 'accent' }).compare,
  ),
};
