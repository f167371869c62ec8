import { defaultOperators, Drop, toValueSync, type Context } from 'liquidjs';
import { canonicalJson } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ValueError } from '../errors.ts';
import { spend, spendOn, spendOnSearch } from '../slice.ts';
import { looksLikeNumber } from '../values/numbers.ts';
import { byCodeUnits, compareValues } from '../values/order.ts';
import { asSentence } from '../values/text.ts';
import { TemplateContext } from './context.ts';
import {
  Computed,
  isTrue,
  Markup,
  Missing,
  missingAsNull,
  MissingValueError,
  plain,
  print,
  Undecided,
} from './drops.ts';
import { toDecimal } from './filters/numbers.ts';

type Verdict = boolean | Undecided;
type Comparison = (left: unknown, right: unknown, context: Context) => Verdict;

const isNumeric = (value: unknown) =>
  value instanceof Computed || typeof value === 'number' || typeof value === 'bigint';

const stockEquals = defaultOperators['=='] as (left: unknown, right: unknown) => Generator<unknown, boolean>;

/** Liquid's equality, but a number equals the same number as text, and objects are compared by content. */
export function isSame(...operands: [unknown, unknown]): boolean {
  const [left, right] = operands.map((value) =>
    value instanceof Markup ? plain(value) : missingAsNull(value),
  );
  spend(20);
  spendOn([left, right]);
  if (isNumeric(left) || isNumeric(right)) {
    const areNumbers = [left, right].every((side) => isNumeric(side) || looksLikeNumber(plain(side)));
    // As doubles, so that a third equals the third that an earlier step has stored.
    if (isNumeric(left) && isNumeric(right)) return plain(left) === plain(right);
    return areNumbers && toDecimal(left).equals(toDecimal(right));
  }
  // `nil`, `empty` and `blank` know best what they equal.
  if (left instanceof Drop || right instanceof Drop) return toValueSync(stockEquals(left, right));
  if (typeof left !== 'object' && typeof right !== 'object') return left === right;
  return canonicalJson(left) === canonicalJson(right);
}

function contains(whole: unknown, part: unknown): boolean {
  const searched = plain(missingAsNull(whole));
  if (Array.isArray(searched)) return searched.some((item) => isSame(item, part));
  if (typeof searched === 'object' || plain(missingAsNull(part)) === null) return false;
  spendOnSearch(searched, part);
  return print(searched).includes(print(part));
}

/** An amount that nobody could read must not count as small, so an empty value has no order. */
function ordering(holds: (sign: number) => boolean): Comparison {
  return (left, right, liquidContext) => {
    const context = TemplateContext.of(liquidContext);
    spendOn([left, right]);
    for (const side of [left, right]) {
      if (side instanceof Missing) side.valueOf();
      if (isNumeric(side) || (plain(side) !== null && print(side).trim() !== '')) continue;
      const name =
        side instanceof Drop
          ? phrase('A value that is compared', 'Ein verglichener Wert')
          : phrase(`"${context.lastEmptyPath}"`, `„${context.lastEmptyPath}“`);
      throw new MissingValueError(
        phrase(
          `${en(name)} has no value, so it is neither more nor less than another.`,
          `${de(name)} ist leer und daher weder größer noch kleiner als ein anderer Wert.`,
        ),
        false,
      );
    }
    if (isNumeric(left) || isNumeric(right)) return holds(toDecimal(left).comparedTo(toDecimal(right)));
    const sign = compareValues(plain(left), plain(right), context.scope.timezone, byCodeUnits);
    if ('problem' in sign) throw new ValueError(asSentence(sign.problem));
    return holds(sign.value);
  };
}

/** Liquid evaluates both sides of `and` and `or`, so a failure is kept until it is clear that it matters. */
function deferring(compare: Comparison): Comparison {
  return (left, right, context) => {
    const undecided = [left, right].find((side) => side instanceof Undecided);
    try {
      return undecided ?? compare(left, right, context);
    } catch (error) {
      if (error instanceof ValueError) return new Undecided(error);
      throw error;
    }
  };
}

/** One side that is `decisive` settles it, so that `amount and amount > 5` is false without an amount. */
function logical(decisive: boolean): Comparison {
  return (left, right) => {
    const sides = [left, right];
    if (sides.some((side) => !(side instanceof Undecided) && isTrue(side) === decisive)) return decisive;
    return sides.find((side) => side instanceof Undecided) ?? !decisive;
  };
}

export const operators = {
  '==': deferring((left, right) => isSame(left, right)),
  '!=': deferring((left, right) => !isSame(left, right)),
  '>': deferring(ordering((sign) => sign > 0)),
  '>=': deferring(ordering((sign) => sign >= 0)),
  '<': deferring(ordering((sign) => sign < 0)),
  '<=': deferring(ordering((sign) => sign <= 0)),
  contains: deferring(contains),
  and: logical(false),
  or: logical(true),
  not: (value: unknown): Verdict => (value instanceof Undecided ? value : !isTrue(value)),
};
