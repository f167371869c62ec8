import { Decimal } from 'decimal.js';
import readExcelFile, { type CellValue } from 'read-excel-file/node';
import type { Content } from '../reading.ts';
import { tableContent } from './tables.ts';
import { withUnixLineEnds } from './text.ts';

/** Excel shows 15 digits. What it stores beyond them is the noise of binary fractions. */
const excelDigits = 15;
const excelDayZeroMs = Date.UTC(1899, 11, 30);
const dayMs = 24 * 3600 * 1000;

export async function readXlsx(bytes: Uint8Array): Promise<Content> {
  const sheets = await readExcelFile(Buffer.from(bytes), { parseNumber: showNumber });
  return tableContent(
    sheets.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(showCell)) })),
  );
}

function showNumber(stored: string): string {
  const number = new Decimal(stored);
  return (number.isInteger() ? number : number.toSignificantDigits(excelDigits)).toFixed();
}

function showCell(cell: CellValue<string> | null): string {
  if (cell instanceof Date) return showDate(cell);
  return withUnixLineEnds(String(cell ?? '')).normalize();
}

/** Cells have no time zone, and a time of day is stored as a moment of Excel's day zero. */
function showDate(date: Date): string {
  const ms = Math.round(date.getTime() / 1000) * 1000;
  const iso = new Date(ms).toISOString();
  if (ms >= excelDayZeroMs && ms < excelDayZeroMs + dayMs) return iso.slice(11, 19);
  return iso.slice(0, ms % dayMs === 0 ? 10 : 19);
}
