import { FileRef } from '../../../schemas/definitions/fields.ts';
import { isJsonObject, own, stringifyJson, type Json, type JsonObject } from '../../../schemas/json.ts';
import { limits } from '../../../schemas/limits.ts';
import { phrase } from '../../../schemas/phrase.ts';
import { requireAtMost, Unreadable } from '../reading/reading.ts';

export type Cell = string | number | bigint | boolean | null;

/** The cells of a table. All rows have the same length. */
export interface Grid {
  rows: Cell[][];
  /** Whether the first row names the columns. */
  hasHeader: boolean;
}

/** Objects get a header row of their keys, in the order in which those first appear. Lists are taken as they are. */
export function gridOf(rows: (JsonObject | Json[])[], columns?: string[]): Grid {
  const objects = rows.filter(isJsonObject);
  if (objects.length > 0 && objects.length < rows.length)
    throw new Unreadable(
      phrase(
        'has both objects and lists as rows. Give all rows in the same way.',
        'hat sowohl Objekte als auch Listen als Zeilen. Geben Sie alle Zeilen auf dieselbe Weise an.',
      ),
    );
  const keys = new Set<string>();
  for (const row of objects) for (const key of Object.keys(row)) keys.add(key);
  const unknown = objects.length > 0 ? columns?.find((column) => !keys.has(column)) : undefined;
  if (unknown !== undefined)
    throw new Unreadable(
      phrase(
        `has the column "${unknown}", which no row has as a key.`,
        `hat die Spalte „${unknown}“, die in keiner Zeile als Schlüssel vorkommt.`,
      ),
    );

  const header = columns ?? [...keys];
  const width = rows.reduce(
    (most, row) => Math.max(most, Array.isArray(row) ? row.length : 0),
    header.length,
  );
  requireAtMost(width, limits.writtenColumns, phrase('columns', 'Spalten'));
  requireAtMost(Math.max(width, 1) * rows.length, limits.writtenCells, phrase('cells', 'Zellen'));
  const lists = rows.map((row) => (Array.isArray(row) ? row : header.map((key) => own(row, key))));
  const hasHeader = header.length > 0;
  return {
    hasHeader,
    rows: (hasHeader ? [header, ...lists] : lists).map((row) =>
      Array.from({ length: width }, (_, column) => cellOf(row[column] ?? null)),
    ),
  };
}

function cellOf(value: Json): Cell {
  if (typeof value !== 'object' || value === null) return value;
  return FileRef.safeParse(value).data?.name ?? stringifyJson(value);
}

/** Whether a spreadsheet would take this text for a formula if someone typed it. `-12,50` and a lone `-` are none. */
export function looksLikeFormula(text: string): boolean {
  return /^(\s*[=+\-@]|[\t\r])/.test(text) && !/^-(\d+([.,]\d+)*)?$/.test(text);
}
