import type { Decimal } from 'decimal.js';
import type { Phrase } from '../../schemas/phrase.ts';
import { balanceOf, Exact, sumOf, type StatedInvoice, type StatedLine } from './stated.ts';
import { say, type Mismatch } from './problem-texts.ts';

/** Totals that may be left out have been filled in. */
export type Totals = StatedInvoice['totals'] & Record<'net' | 'tax' | 'gross' | 'due', Decimal>;

/** Sums must be exact, as in EN 16931. The messages give amounts with the signs of the XML. */
export function* checkSums(invoice: StatedInvoice, totals: Totals): Iterable<Phrase> {
  const { lines, adjustments, taxes } = invoice;
  const ofKind = (isCharge: boolean) =>
    sumOf(adjustments.filter((each) => each.isCharge === isCharge).map(({ amount }) => amount));
  // The small profiles of ZUGFeRD give totals without their parts.
  const hasLines = lines.some(({ net }) => net);
  const ofLines = hasLines ? sumOf(lines.map(({ net }) => net)) : undefined;
  const { allowances = ofKind(false), charges = ofKind(true), prepaid, rounding, forOthers } = totals;
  const isItemized = hasLines || taxes.length > 0;

  yield* compare(say.lines, ofLines, totals.lines);
  if (adjustments.length > 0) {
    yield* compare(say.allowances, ofKind(false), allowances);
    yield* compare(say.charges, ofKind(true), charges);
  }
  if (isItemized) {
    const net = (totals.lines ?? ofLines)?.minus(allowances).plus(charges);
    yield* compare(say.net, net, totals.net);
  }
  if (taxes.length > 0) yield* compare(say.taxes, sumOf(taxes.map(({ tax }) => tax)), totals.tax);
  yield* compare(say.gross, totals.net.plus(totals.tax), totals.gross);
  const due = sumOf([totals.gross, prepaid?.negated(), rounding, forOthers]);
  yield* compare(say.due, due, totals.due);
  yield* checkTaxes(invoice, totals);
  for (const [index, line] of lines.entries()) yield* checkLine(line, index + 1);
}

function compare(describe: Mismatch, computed?: Decimal, stated?: Decimal): Phrase[] {
  return !computed || !stated || computed.eq(stated) ? [] : [describe(computed, stated)];
}

/** Sellers round tax by line or by rate, and some to whole units. So a tax may be off by less than one unit. */
const isNear = (a: Decimal, b: Decimal) => a.minus(b).abs().lt(1);

function* checkTaxes({ taxes, lines, adjustments }: StatedInvoice, totals: Totals): Iterable<Phrase> {
  for (const { rate, net, tax } of taxes) {
    const computed = net?.times(rate ?? 0).dividedBy(100);
    if (rate && net && tax && computed && !isNear(computed, tax))
      yield say.tax(rate.toFixed(), net)(computed.toDecimalPlaces(2), tax);
  }
  // Taxes of several kinds may be levied on the same amount.
  if (new Set(taxes.map(({ kind }) => kind)).size !== 1 || !taxes.every(({ net }) => net)) return;
  const taxed = sumOf(taxes.map(({ net }) => net));
  if (!isNear(taxed, totals.net)) {
    yield* compare(say.taxed, taxed, totals.net);
    return;
  }
  const parts = [
    ...lines.flatMap(({ net, taxRate }) => (net ? { amount: net, taxRate } : [])),
    ...adjustments.map((each) => ({ amount: balanceOf([each]), taxRate: each.taxRate })),
  ];
  // Parts that lack a rate, or do not make up the net amount, say nothing about the rates.
  if (!parts.every(({ taxRate }) => taxRate) || !sumOf(parts.map(({ amount }) => amount)).eq(totals.net))
    return;
  const stated = sumsByRate(taxes.map(({ net, rate }) => ({ amount: net, taxRate: rate })));
  for (const [rate, sum] of sumsByRate(parts)) {
    const basis = stated.get(rate) ?? new Exact(0);
    if (!isNear(sum, basis)) yield* compare(say.taxedAt(rate), sum, basis);
  }
}

function sumsByRate(parts: { amount?: Decimal; taxRate?: Decimal }[]): Map<string, Decimal> {
  const sums = new Map<string, Decimal>();
  for (const { amount, taxRate } of parts) {
    const rate = taxRate?.toFixed() ?? '0';
    sums.set(rate, sumOf([sums.get(rate), amount]));
  }
  return sums;
}

export function unitPriceOf(price: Decimal, { baseQuantity }: StatedLine): Decimal {
  return baseQuantity?.gt(0) ? price.dividedBy(baseQuantity) : price;
}

/**
 * EN 16931 has no rule for this product, and valid invoices differ in whether the price already includes the
 * line's allowances. So a line is reported only if it fits no such reading, even with a rounded price.
 */
function checkLine(line: StatedLine, position: number): Phrase[] {
  const { quantity, price, listPrice, net, adjustments } = line;
  if (!quantity || !price || !net) return [];
  const costAt = (each: Decimal) => unitPriceOf(each, line).times(quantity);
  const halfStep = new Exact(10).pow(-Math.max(2, price.decimalPlaces())).dividedBy(2);
  const tolerance = costAt(halfStep).abs().plus('0.02');
  const expected = costAt(price).plus(balanceOf(adjustments));
  const readings = [expected, costAt(price), ...(listPrice ? [costAt(listPrice)] : [])];
  if (readings.some((reading) => reading.minus(net).abs().lte(tolerance))) return [];
  return compare(say.line(position), expected.toDecimalPlaces(2), net);
}
