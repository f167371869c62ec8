import { type Content, type Table, Unreadable } from '../reading.ts';

/** Shows each row as a JSON array, so that no comma or line break in a cell reads as a border. */
export function tableContent(sheets: Table[]): Content {
  const tables = sheets.map((sheet) => ({ ...sheet, rows: tidy(sheet.rows) }));
  if (tables.every(({ rows }) => rows.length === 0)) {
    throw new Unreadable('has no filled cells. Check that the right file was uploaded.');
  }
  return { text: tables.map(showTable).join('\n\n'), tables };
}

/** Drops what only lays a table out: padding, empty rows, and empty columns to its left and right. */
function tidy(rows: string[][]): string[][] {
  const filled = rows.map((row) => row.map((cell) => cell.trim())).filter((row) => row.some(Boolean));
  const left = filled.reduce((least, row) => Math.min(least, row.findIndex(Boolean)), Infinity);
  const right = filled.reduce((most, row) => Math.max(most, row.findLastIndex(Boolean)), 0);
  return filled.map((row) => row.slice(left, right + 1));
}

function showTable({ name, rows }: Table): string {
  const heading = name === undefined ? [] : [`[Sheet ${JSON.stringify(name)}]`];
  return [...heading, ...rows.map((row) => JSON.stringify(row))].join('\n');
}
