import { Decimal } from 'decimal.js';
import { z } from 'zod';
import { limits } from '../limits.ts';
import { inLanguage, phrase, type Language } from '../phrase.ts';
import { saying } from '../saying.ts';

/** Money is counted in whole millionths of a euro, which add up without drift. */
export type MicroEur = number;

export const toMicro = (euros: number): MicroEur => new Decimal(euros).times(1e6).round().toNumber();
export const toEuros = (micro: MicroEur): number => micro / 1e6;

/** It is made once, as that is slow and each model call describes several amounts. */
const germanAmount = new Intl.NumberFormat('de', { minimumFractionDigits: 2, maximumFractionDigits: 6 });

export function describeEuros(micro: MicroEur, language: Language = 'en'): string {
  const amount = new Decimal(micro).dividedBy(1e6);
  const text = phrase(
    `${amount.toFixed(Math.max(amount.decimalPlaces(), 2))} €`,
    `${germanAmount.format(amount.toNumber())} €`,
  );
  return inLanguage(text, language);
}

export const Euros = z
  .number()
  .min(0)
  .max(limits.euros)
  .refine(
    (euros) => new Decimal(euros).decimalPlaces() <= 6,
    saying(phrase('must have at most six decimals', 'darf höchstens sechs Nachkommastellen haben')),
  );
