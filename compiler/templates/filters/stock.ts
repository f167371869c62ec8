import { filters, toValueSync } from 'liquidjs';
import { phrase } from '../../../schemas/phrase.ts';
import { ValueError } from '../../errors.ts';
import type { Filter } from '../context.ts';
import { Computed, Markup, plain, print } from '../drops.ts';
import { itemsOf } from './lists.ts';
import { toDecimal } from './numbers.ts';

// Liquid's own filters, given values in the form that each of them handles correctly.

type StockFilter = (this: object, ...values: unknown[]) => unknown;

/** These make text of their input and of their arguments. */
const takesText =
  /^(append|prepend|.*case|capitalize|[lr]?strip.*|squish|remove.*|replace.*|split|truncate.*|ur[il]_.*|cgi_escape|slugify|base64_.*|.*sha256|normalize_whitespace|number_of_words)$/;

/** The places of the arguments that are counts. Liquid would add "1" and "2" up to "12". */
const counts: Partial<Record<string, number[]>> = { slice: [1, 2], truncate: [1], truncatewords: [1] };

function adapt(name: string, handler: StockFilter): Filter {
  const isOfText = takesText.test(name);
  const prepare = (value: unknown, index: number) => {
    if (counts[name]?.includes(index)) return toDecimal(value).trunc().toNumber();
    if (isOfText && (index === 0 || typeof value !== 'boolean')) return print(value);
    return value instanceof Computed || value instanceof Markup ? plain(value) : value;
  };
  return ({ forFilters }, ...values) => {
    // A null would leave a gap in the text.
    if ((isOfText || name === 'slice') && values.includes(null)) return undefined;
    return toValueSync(handler.call({ context: forFilters }, ...values.map(prepare)));
  };
}

function stock(name: string): Filter {
  return adapt(name, filters[name] as StockFilter);
}

export const stockFilters: Record<string, Filter> = {
  ...Object.fromEntries(
    Object.keys(filters)
      .filter((name) => typeof filters[name] === 'function')
      .map((name) => [name, stock(name)]),
  ),
  split(context, value, separator) {
    // Liquid trims with a pattern that takes quadratic time on a long run of spaces.
    const squeezed =
      separator === ' ' && value !== null ? print(value).replace(/[ \t\n\v\f\r]+/g, ' ') : value;
    return stock('split')(context, squeezed, separator);
  },
  base64_decode(context, value) {
    const text = stock('base64_decode')(context, value);
    if (typeof text === 'string' && text.includes('\uFFFD'))
      throw new ValueError(
        phrase('the decoded bytes are not UTF-8 text.', 'Die dekodierten Bytes sind kein Text in UTF-8.'),
      );
    return text;
  },
  array_to_sentence_string(context, list, ...connector) {
    const items = itemsOf(list);
    return items.includes(null)
      ? undefined
      : stock('array_to_sentence_string')(context, items.map(print), ...connector);
  },
};
