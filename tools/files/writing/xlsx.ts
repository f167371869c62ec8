import { zipSync } from 'fflate';
import { DateTime } from 'luxon';
import { phrase } from '../../../schemas/phrase.ts';
import { Unreadable } from '../reading/reading.ts';
import { looksLikeFormula, type Cell, type Grid } from './grid.ts';
import { partsAround, styleIndexOf, type Style } from './xlsx-parts.ts';

/** Excel's own limits. */
const [cellCharacters, exactDigits] = [32_767, 15];
const isoDate = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;
const dayMs = 86_400_000;
/** Excel counts days from here, but is a day off before March 1900. */
const [dayZero, firstExactDay] = [Date.UTC(1899, 11, 30), 61];

interface TypedCell {
  value: string | number | boolean;
  style: Style;
}

/** A workbook of one sheet. It holds values only, so no text can become a formula. */
export function writeXlsx({ rows, hasHeader }: Grid, timezone: string): Uint8Array {
  const widths = (rows[0] ?? []).map(() => 10);
  const isAmount = widths.map((_width, column) => holdsAmounts(rows.map((row) => row[column])));
  const data = rows.map((row, index) => {
    const cells = row.map((cell, column) => {
      if (cell === null || cell === '') return '';
      const typed: TypedCell =
        hasHeader && index === 0 ? { value: String(cell), style: 'header' } : typeCell(cell, timezone);
      const isShownAsAmount = isAmount[column] && typeof cell === 'number' && typed.style !== 'text';
      if (isShownAsAmount) typed.style = 'amount';
      const width = String(cell).length + (isShownAsAmount ? 8 : 3);
      // A number or date that is wider than its column is shown as ####.
      widths[column] = Math.max(widths[column] ?? 0, Math.min(width, 60));
      return cellXml(`${columnName(column)}${index + 1}`, typed);
    });
    return `<row r="${index + 1}">${cells.join('')}</row>`;
  });
  const columns = widths.map(
    (width, index) => `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`,
  );
  const frozenHeader = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  const sheet = [
    hasHeader ? `<sheetViews><sheetView workbookViewId="0">${frozenHeader}</sheetView></sheetViews>` : '',
    columns.length > 0 ? `<cols>${columns.join('')}</cols>` : '',
    `<sheetData>${data.join('')}</sheetData>`,
  ];
  // A fixed time keeps the bytes the same when a step is done again.
  return zipSync(partsAround(sheet.join('')), { mtime: '2000-01-01T12:00:00' });
}

/** Whether a column's numbers have cents and nothing finer. Two decimals then hide nothing, and line them up. */
function holdsAmounts(cells: (Cell | undefined)[]): boolean {
  const fractions = cells.filter((cell) => typeof cell === 'number' && !Number.isInteger(cell));
  return fractions.length > 0 && fractions.every((cell) => /\.\d\d?$/.test(String(cell)));
}

function typeCell(cell: NonNullable<Cell>, timezone: string): TypedCell {
  if (typeof cell === 'boolean') return { value: cell, style: 'general' };
  if (typeof cell === 'string') {
    // The format "text" keeps it so when someone edits the cell.
    const style = looksLikeFormula(cell) || /^-?\d+$/.test(cell) ? 'text' : 'general';
    return asDate(cell, timezone) ?? { value: cell, style };
  }
  if (typeof cell === 'number' && !Number.isInteger(cell)) return { value: cell, style: 'general' };
  // Excel would round a longer integer, and its general format shows an article number as 4.00638E+12.
  return Math.abs(Number(cell)) < 10 ** exactDigits
    ? { value: Number(cell), style: 'integer' }
    : { value: BigInt(cell).toString(), style: 'text' };
}

/** A workbook knows no time zones, so a time is stored as the workflow's clock shows it. */
function asDate(text: string, zone: string): TypedCell | undefined {
  if (!isoDate.test(text)) return undefined;
  const hasOffset = /T.*[Z+-]/.test(text);
  const time = DateTime.fromISO(text, { zone: hasOffset ? zone : 'utc' });
  const days = (time.toMillis() + time.offset * 60_000 - dayZero) / dayMs;
  return days >= firstExactDay ? { value: days, style: text.includes('T') ? 'time' : 'date' } : undefined;
}

function columnName(index: number): string {
  const letter = String.fromCodePoint(65 + (index % 26));
  return index < 26 ? letter : columnName(Math.floor(index / 26) - 1) + letter;
}

function cellXml(address: string, { value, style }: TypedCell): string {
  const start = `<c r="${address}" s="${styleIndexOf(style)}"`;
  if (typeof value === 'number') return `${start}><v>${value}</v></c>`;
  if (typeof value === 'boolean') return `${start} t="b"><v>${Number(value)}</v></c>`;
  if (value.length > cellCharacters)
    throw new Unreadable(
      phrase(
        `has more text in cell ${address} than Excel's limit of 32,767 characters.`,
        `hat in der Zelle ${address} mehr Text als die 32.767 Zeichen, die Excel erlaubt.`,
      ),
    );
  return `${start} t="inlineStr"><is><t xml:space="preserve">${escape(value)}</t></is></c>`;
}

/** What XML cannot hold is written as `_x0001_`. So text that looks like that needs its own `_` escaped. */
function escape(text: string): string {
  return text
    .replace(/[&<>\r]/g, (sign) => `&#${sign.charCodeAt(0)};`)
    .replace(
      /_(?=x[\dA-Fa-f]{4}_)|[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu,
      (sign) => `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    );
}
