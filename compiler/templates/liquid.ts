import { CaptureTag, Liquid, type Context, type LiquidOptions } from 'liquidjs';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { spend, spendOn, spendOnSearch } from '../slice.ts';
import { TemplateContext, type Filter } from './context.ts';
import {
  Computed,
  LeftOut,
  Markup,
  Missing,
  missingAsNull,
  MissingValueError,
  plain,
  Undecided,
} from './drops.ts';
import { dateArithmeticFilters } from './filters/date-arithmetic.ts';
import { dateFilters } from './filters/dates.ts';
import { listFilters } from './filters/lists.ts';
import { numberFilters } from './filters/numbers.ts';
import { parsingFilters } from './filters/parsing.ts';
import { patternFilters } from './filters/patterns.ts';
import { sortingFilters } from './filters/sorting.ts';
import { stockFilters } from './filters/stock.ts';
import { output, textFilters } from './filters/text.ts';
import { operators } from './operators.ts';

interface FilterCall {
  context: Context;
  token: { input: string; begin: number; end: number };
}

export const liquid = new Liquid({
  templates: {},
  ownPropertyOnly: true,
  strictFilters: true,
  outputEscape(this: FilterCall, value: unknown) {
    return output(TemplateContext.of(this.context), value);
  },
  // Liquid passes on whatever an operator gives, although its types allow only booleans.
  operators: operators as LiquidOptions['operators'],
});

const readsLittle = /^(first|last|size)$/;
/** The cost of these grows with the product of their input and their arguments. */
const searchesOrRepeats = /^(remove.*|replace.*|split|join)$/;

function announce(name: string, value: unknown, args: unknown[]): void {
  spend(100);
  if (searchesOrRepeats.test(name)) spendOnSearch(value, args);
  else if (!readsLittle.test(name)) spendOn([value, args]);
}

function register(name: string, filter: Filter): void {
  liquid.registerFilter(name, function (this: FilterCall, value: unknown, ...args: unknown[]) {
    if (value instanceof LeftOut) return value;
    const absent = [value, ...args].find(
      (operand) => operand instanceof Missing || operand instanceof Undecided,
    );
    if (absent) return absent;
    announce(name, value, args);
    const result = filter(TemplateContext.of(this.context), value, ...args);
    if (result !== undefined) return result;
    const { input, begin, end } = this.token;
    const start = Math.max(input.lastIndexOf('{{', begin), input.lastIndexOf('{%', begin)) + 2;
    spend(input.length / 16);
    const cause =
      [value, ...args].includes(null) || name === 'join'
        ? phrase('met a null', 'ist auf null gestoßen')
        : phrase('found nothing', 'hat nichts gefunden');
    const expression = input.slice(start, end).trim();
    return new Missing(
      phrase(
        `"${expression}" has no value: "${name}" ${en(cause)}.`,
        `„${expression}“ hat keinen Wert: „${name}“ ${de(cause)}.`,
      ),
      false,
    );
  });
}

for (const filters of [
  stockFilters,
  listFilters,
  sortingFilters,
  numberFilters,
  dateFilters,
  dateArithmeticFilters,
  textFilters,
  parsingFilters,
  patternFilters,
]) {
  for (const [name, filter] of Object.entries(filters)) register(name, filter);
}

liquid.registerFilter('default', (value: unknown, fallback: unknown) => {
  spend(20);
  const isAbsent = value instanceof Undecided && value.error instanceof MissingValueError;
  const given = value instanceof Computed ? value : plain(isAbsent ? null : missingAsNull(value));
  if (given !== null && given !== '' && !(Array.isArray(given) && !given.length)) return value;
  if (fallback instanceof Missing || fallback instanceof Computed) return fallback;
  return plain(fallback) === null ? new LeftOut() : fallback;
});

/** The values inside a `capture` are escaped there, and must not be escaped again where it is printed. */
class MarkupCapture extends CaptureTag {
  override *render(context: Context): Generator<unknown, void, string> {
    yield* super.render(context);
    const variables = context.bottom() as Record<string, unknown>;
    if (TemplateContext.of(context).language)
      variables[this.variable] = new Markup(String(variables[this.variable]));
  }
}
liquid.registerTag('capture', MarkupCapture);

// A step that runs again must render the same values.
Reflect.deleteProperty(liquid.filters, 'sample');

for (const readsFiles of ['include', 'render', 'layout', 'block'])
  Reflect.deleteProperty(liquid.tags, readsFiles);
