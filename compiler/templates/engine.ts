import { defaultOperators, filters, Liquid, toValueSync, type Context } from 'liquidjs';
import { TemplateContext, type Filter } from './context.ts';
import { Computed, LeftOut, Markup, Missing, missingAsNull, plain, print } from './drops.ts';
import { dateFilters } from './filters/dates.ts';
import { numberFilters, toDecimal } from './filters/numbers.ts';
import { output, textFilters } from './filters/text.ts';

type Operator = (...operands: unknown[]) => boolean;
type StockFilter = (this: object, ...values: unknown[]) => unknown;
interface FilterCall {
  context: Context;
  token: { input: string; begin: number; end: number };
}

const isNumeric = (value: unknown) =>
  value instanceof Computed || typeof value === 'number' || typeof value === 'bigint';

/** JavaScript would take a missing amount for 0, and "1.428,50" for no number at all. */
function ordering(holds: (sign: number) => boolean): Operator {
  return (left, right) => {
    if ([left, right].some((side) => !isNumeric(side) && plain(missingAsNull(side)) === null)) return false;
    if (isNumeric(left) || isNumeric(right)) return holds(toDecimal(left).comparedTo(toDecimal(right)));
    const [a, b] = [print(left), print(right)];
    return holds(Number(a > b) - Number(a < b));
  };
}

function lenient(operator: Operator): Operator {
  return (...operands) => operator(...operands.map(missingAsNull));
}

export const liquid = new Liquid({
  templates: {},
  ownPropertyOnly: true,
  strictFilters: true,
  outputEscape(this: FilterCall, value: unknown) {
    return output(TemplateContext.of(this.context), value);
  },
  operators: {
    ...Object.fromEntries(
      Object.entries(defaultOperators).map(([name, operator]) => [name, lenient(operator as Operator)]),
    ),
    '>': ordering((sign) => sign > 0),
    '>=': ordering((sign) => sign >= 0),
    '<': ordering((sign) => sign < 0),
    '<=': ordering((sign) => sign <= 0),
  },
});

/** Liquid's filters that make text of their input and of their arguments. */
const takesText =
  /^(append|prepend|.*case|capitalize|[lr]?strip.*|squish|remove.*|replace.*|split|truncate.*|ur[il]_.*|cgi_escape|slugify|base64_.*|.*sha256|normalize_whitespace|number_of_words)$/;

function stock(name: string, handler: StockFilter): Filter {
  const prepare = (value: unknown, index: number) => {
    if (takesText.test(name) && (index === 0 || typeof value === 'object')) return print(value);
    return value instanceof Computed || value instanceof Markup ? plain(value) : value;
  };
  return ({ forFilters }, ...values) => {
    if (values[0] === null && takesText.test(name)) return undefined;
    return toValueSync(handler.call({ context: forFilters, liquid }, ...values.map(prepare)));
  };
}

function register(name: string, filter: Filter): void {
  liquid.registerFilter(name, function (this: FilterCall, value: unknown, ...args: unknown[]) {
    if (value instanceof LeftOut) return value;
    const absent = [value, ...args].find((operand) => operand instanceof Missing);
    if (absent) return absent;
    const result = filter(TemplateContext.of(this.context), value, ...args);
    if (result !== undefined) return result;
    const { input, begin, end } = this.token;
    const start = Math.max(input.lastIndexOf('{{', begin), input.lastIndexOf('{%', begin)) + 2;
    return new Missing(`"${input.slice(start, end).trim()}" has no value: "${name}" found nothing.`, false);
  });
}

for (const [name, handler] of Object.entries(filters)) {
  if (typeof handler === 'function') register(name, stock(name, handler as StockFilter));
}
for (const [name, filter] of Object.entries({ ...numberFilters, ...dateFilters, ...textFilters })) {
  register(name, filter);
}

liquid.registerFilter('default', (value: unknown, fallback: unknown) => {
  const given = value instanceof Computed ? value : plain(missingAsNull(value));
  if (given !== null && given !== '' && !(Array.isArray(given) && !given.length)) return value;
  if (fallback instanceof Missing || fallback instanceof Computed) return fallback;
  return plain(fallback) === null ? new LeftOut() : fallback;
});

// A step that runs again must render the same values.
Reflect.deleteProperty(liquid.filters, 'sample');

for (const readsFiles of ['include', 'render', 'layout', 'block'])
  Reflect.deleteProperty(liquid.tags, readsFiles);
