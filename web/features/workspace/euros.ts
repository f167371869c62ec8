import { readDecimal } from '../../../compiler/values/numbers.ts';
import { read } from '../../ui/language.ts';

/** An amount as people type it. Null for an empty text. */
export function readEuros(text: string): number | null {
  if (!text.trim()) return null;
  const reading = readDecimal(text);
  if ('problem' in reading) throw new Error(`${read(reading.problem)}.`);
  return reading.value.toNumber();
}

/** As `readEuros` reads it back: 1.428 would have two readings. */
export function eurosAsText(euros: number | null | undefined): string {
  return (
    euros
      ?.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 6 })
      .replace(/\.\d{3}$/, '$&0') ?? ''
  );
}
