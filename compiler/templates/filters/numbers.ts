import { Decimal } from 'decimal.js';
import { phrase } from '../../../schemas/phrase.ts';
import { ValueError } from '../../errors.ts';
import { follow, splitPath } from '../../scope.ts';
import { spend } from '../../slice.ts';
import { namesOtherCurrency, readDecimal } from '../../values/numbers.ts';
import { aboutValue, asSentence } from '../../values/text.ts';
import type { Filter } from '../context.ts';
import { Computed, plain, print } from '../drops.ts';

const longestInteger = 100;
const Precise = Decimal.clone({
  precision: 250,
  rounding: Decimal.ROUND_HALF_UP,
  modulo: Decimal.ROUND_FLOOR,
});

export function toDecimal(value: unknown): Decimal {
  spend(100);
  if (value instanceof Computed) return value.decimal;
  const reading = readDecimal(plain(value));
  if ('problem' in reading) throw new ValueError(asSentence(reading.problem));
  return bounded(new Precise(reading.value));
}

function bounded(decimal: Decimal): Decimal {
  if (decimal.e < longestInteger) return decimal;
  throw new ValueError(
    phrase(
      `arithmetic works with up to ${longestInteger} digits.`,
      `Gerechnet wird mit höchstens ${longestInteger} Stellen.`,
    ),
  );
}

/** Drops the last digits, so that 10 / 3 * 3 is 10 again. */
function computed(decimal: Decimal): Computed {
  const settled = decimal.toSignificantDigits(220);
  return new Computed(bounded(settled.precision() < 200 ? settled : decimal));
}

function unary(compute: (value: Decimal) => Decimal): Filter {
  return (_, value) => computed(compute(toDecimal(value)));
}

function binary(compute: (left: Decimal, right: Decimal) => Decimal): Filter {
  return (_, left, right) => computed(compute(toDecimal(left), toDecimal(right)));
}

function divisor(value: Decimal): Decimal {
  if (value.isZero()) throw new ValueError(phrase('it divides by zero.', 'Es wird durch null geteilt.'));
  return value;
}

const dividedBy: Filter = (_, left, right, whole) => {
  const quotient = toDecimal(left).dividedBy(divisor(toDecimal(right)));
  return computed(whole === true ? quotient.floor() : quotient);
};

const round: Filter = (_, value, places = 0) => {
  const scale = new Precise(10).pow(toDecimal(places).trunc().clamp(-longestInteger, longestInteger));
  return computed(toDecimal(value).times(scale).round().dividedBy(scale));
};

const sum: Filter = (_, list, property) => {
  const path = property === undefined ? [] : splitPath(print(property));
  const terms = [plain(list) ?? []].flat().map((item, index) => {
    const term = follow(item, path);
    if (term === undefined)
      throw new ValueError(
        phrase(
          `item ${index + 1} has no ${path.length ? `"${path.join('.')}"` : 'value'} to add.`,
          `Eintrag ${index + 1} hat keinen Wert${path.length ? ` „${path.join('.')}“` : ''} zum Addieren.`,
        ),
      );
    return toDecimal(term);
  });
  return computed(terms.reduce((total, term) => total.plus(term), new Precise(0)));
};

const money: Filter = ({ scope }, value, code = 'EUR') => {
  const currency = print(code).trim();
  if (!/^[a-z]{3}$/i.test(currency)) {
    throw new ValueError(
      aboutValue(
        currency,
        'is not a currency. Give a code such as "USD".',
        'ist keine Währung. Geben Sie einen Code wie „USD“ an.',
      ),
    );
  }
  const written = plain(value);
  if (typeof written === 'string' && namesOtherCurrency(written, currency.toUpperCase())) {
    throw new ValueError(
      aboutValue(
        written,
        `is not in ${currency}. Give its currency, as in money: "USD".`,
        `ist kein Betrag in ${currency}. Geben Sie die Währung an, etwa mit money: "USD".`,
      ),
    );
  }
  spend(1000);
  const format = new Intl.NumberFormat(scope.locale, {
    style: 'currency',
    currency,
    signDisplay: 'negative',
  });
  return format.format(toDecimal(value).toFixed() as `${number}`);
};

export const numberFilters: Record<string, Filter> = {
  abs: unary((value) => value.abs()),
  ceil: unary((value) => value.ceil()),
  floor: unary((value) => value.floor()),
  to_integer: unary((value) => value.trunc()),
  at_least: binary((left, right) => Precise.max(left, right)),
  at_most: binary((left, right) => Precise.min(left, right)),
  plus: binary((left, right) => left.plus(right)),
  minus: binary((left, right) => left.minus(right)),
  times: binary((left, right) => left.times(right)),
  modulo: binary((left, right) => left.modulo(divisor(right))),
  divided_by: dividedBy,
  round,
  sum,
  money,
};
