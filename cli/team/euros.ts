import { readDecimal } from '../../compiler/values/numbers.ts';
import { describeEuros, toMicro } from '../../schemas/credit/euros.ts';
import { en } from '../../schemas/phrase.ts';
import { wrongUsage } from '../failure.ts';

/** An amount as people type it, such as `1.250,50 €`. */
export function readEuros(option: string, text: string): number {
  const reading = readDecimal(text);
  if ('problem' in reading) throw wrongUsage(`${option}: ${en(reading.problem)}.`);
  if (/[\p{L}\p{Sc}]/u.test(text.replace(/€|eur(os?)?/gi, '')))
    throw wrongUsage(`${option}: "${text}" is not in euros.`);
  return reading.value.toNumber();
}

export function readEurosOrNone(option: string, text: string): number | null {
  return /^(none|unlimited)$/i.test(text.trim()) ? null : readEuros(option, text);
}

export const showEuros = (euros: number): string => describeEuros(toMicro(euros));
