import { type Content, type Table, Unreadable } from '../reading.ts';

/** Shows each row as a JSON array, so that no comma or line break in a cell reads as a border. */
export function tableContent(sheets: Table[]): Content {
  const tables = sheets.map((sheet) => ({ ...sheet, rows: withoutEmptyMargins(sheet.rows) }));
  if (tables.every(({ rows }) => rows.length === 0)) {
    throw new Unreadable('has no filled cells. Check that the right file was uploaded.');
  }
  return { text: tables.map(showTable).join('\n\n'), tables };
}

function withoutEmptyMargins(rows: string[][]): string[][] {
  const filled = rows.filter((row) => row.some(isFilled));
  const width = filled.reduce((most, row) => Math.max(most, row.findLastIndex(isFilled) + 1), 0);
  return filled.map((row) => row.slice(0, width));
}

function isFilled(cell: string): boolean {
  return cell.trim() !== '';
}

function showTable({ name, rows }: Table): string {
  const heading = name === undefined ? [] : [`[Sheet ${JSON.stringify(name)}]`];
  return [...heading, ...rows.map((row) => JSON.stringify(row))].join('\n');
}
