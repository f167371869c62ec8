import { DateTime } from 'luxon';
import { z } from 'zod';
import { Json } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';

/** Google's limit. */
const charactersPerCell = 50_000;
const secondsPerDay = 86_400;
const dayZero = DateTime.utc(1899, 12, 30);

export const Cell = z.object({
  formattedValue: z.string().optional(),
  effectiveValue: z
    .object({ numberValue: z.coerce.number().optional(), boolValue: z.boolean().optional() })
    .optional(),
  effectiveFormat: z
    .object({ numberFormat: z.object({ type: z.string(), pattern: z.string().default('') }).optional() })
    .optional(),
});
export type Cell = z.infer<typeof Cell>;
export const cellFields = 'formattedValue,effectiveValue(numberValue,boolValue),effectiveFormat/numberFormat';

export type CellValue = string | number | bigint | boolean | null;

/** Heading to value. Its JSON Schema names no type, so that a value keeps the one that it has. */
export const RowValues = z.record(
  z.string(),
  Json.refine(
    (value) => value === null || typeof value !== 'object',
    saying(
      phrase('must be text, a number, or true or false', 'muss ein Text, eine Zahl, true oder false sein'),
    ),
  ).refine(
    (value) => typeof value !== 'string' || value.length <= charactersPerCell,
    saying(
      phrase(
        `must have at most ${charactersPerCell.toLocaleString('en')} characters`,
        `darf höchstens ${charactersPerCell.toLocaleString('de')} Zeichen haben`,
      ),
    ),
  ),
) as z.ZodType<Record<string, CellValue>>;

const isoFormats = new Map([
  ['DATE', 'yyyy-MM-dd'],
  ['DATE_TIME', "yyyy-MM-dd'T'HH:mm:ss"],
]);

/** A date is given as ISO text, since the way in which it is shown depends on the spreadsheet's locale. */
export function readCell({ formattedValue, effectiveValue, effectiveFormat }: Cell = {}): CellValue {
  const { numberValue: number, boolValue } = effectiveValue ?? {};
  const shown = formattedValue || null;
  if (number === undefined) return boolValue ?? shown;
  const { type = '', pattern = '' } = effectiveFormat?.numberFormat ?? {};
  const isoFormat = isoFormats.get(type);
  if (isoFormat) return dayZero.plus({ seconds: Math.round(number * secondsPerDay) }).toFormat(isoFormat);
  // A time of day or a duration, or a code with leading zeros, such as a postal code.
  return type === 'TIME' || /^00+$/.test(pattern) ? shown : number;
}

/** Google never parses a `stringValue`, so "=1+1" and "007" stay as they are. A long integer would lose digits as a number. */
export function cellOf(value: CellValue = null) {
  if (value === null || value === '') return {};
  if (typeof value === 'boolean') return { userEnteredValue: { boolValue: value } };
  return {
    userEnteredValue: typeof value === 'number' ? { numberValue: value } : { stringValue: String(value) },
  };
}

/** Letter case, outer spaces and the way in which white space or an accent was typed do not count. */
export function comparable(value: CellValue): string {
  return String(value ?? '')
    .normalize()
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
}
