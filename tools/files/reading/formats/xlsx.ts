import { Decimal } from 'decimal.js';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { Duration } from 'luxon';
import readExcelFile, { type CellValue } from 'read-excel-file/node';
import type { Content } from '../reading.ts';
import { tableContent } from './tables.ts';
import { withUnixLineEnds } from './text.ts';

/** Excel shows 15 digits. What it stores beyond them is the noise of binary fractions. */
const excelDigits = 15;
/** Where a workbook starts counting: older ones from a Mac in 1904, all others in 1900. */
const dayZeros = [Date.UTC(1904, 0, 1), Date.UTC(1899, 11, 30)];
const longestDurationDays = 366;
const dayMs = 24 * 3600 * 1000;

export async function readXlsx(bytes: Uint8Array): Promise<Content> {
  const sheets = await readExcelFile(withErrorsAsText(bytes), { parseNumber: showNumber });
  return tableContent(
    sheets.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(showCell)) })),
  );
}

/** The library reads `#DIV/0!` and its kin as empty cells, which would hide that a value is broken. */
function withErrorsAsText(bytes: Uint8Array): Buffer {
  const parts = unzipSync(bytes, { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  for (const [name, part] of Object.entries(parts)) {
    if (!name.includes('worksheets/')) continue;
    parts[name] = strToU8(strFromU8(part).replace(/(<(?:\w+:)?c\s[^<>]*\bt=)"e"/g, '$1"str"'));
  }
  return Buffer.from(zipSync(parts, { level: 0 }));
}

function showNumber(stored: string): string {
  const number = new Decimal(stored);
  return (number.isInteger() ? number : number.toSignificantDigits(excelDigits)).toFixed();
}

function showCell(cell: CellValue<string> | null): string {
  if (cell instanceof Date) return showDate(cell);
  return withUnixLineEnds(String(cell ?? '')).normalize();
}

/** Cells have no time zone. Times of day and durations are stored as dates just after day zero. */
function showDate(date: Date): string {
  const ms = Math.round(date.getTime() / 1000) * 1000;
  const dayZero = dayZeros.find((zero) => ms >= zero && ms < zero + longestDurationDays * dayMs);
  if (dayZero !== undefined) return Duration.fromMillis(ms - dayZero).toFormat('hh:mm:ss');
  return new Date(ms).toISOString().slice(0, ms % dayMs === 0 ? 10 : 19);
}
