import { Decimal } from 'decimal.js';
import { z } from 'zod';
import { limits } from '../limits.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

/** Money is counted in whole millionths of a euro, which add up without drift. */
export type MicroEur = number;

export const toMicro = (euros: number): MicroEur => new Decimal(euros).times(1e6).round().toNumber();
export const toEuros = (micro: MicroEur): number => micro / 1e6;

export function describeEuros(micro: MicroEur): string {
  const amount = new Decimal(micro).dividedBy(1e6);
  return `${amount.toFixed(Math.max(amount.decimalPlaces(), 2))} €`;
}

export const Euros = z
  .number()
  .min(0)
  .max(limits.euros)
  .refine(
    (euros) => new Decimal(euros).decimalPlaces() <= 6,
    saying(phrase('must have at most six decimals', 'darf höchstens sechs Nachkommastellen haben')),
  );
