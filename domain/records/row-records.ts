import { isEmpty } from '../../compiler/rules.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import { own, parseJson, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ownedBy, type Owned } from '../../store/database.ts';
import { newId } from '../../store/ids.ts';
import type { FoundRow, RowRecord } from '../../store/records/rows.ts';
import { ToolFault } from '../../tools/faults.ts';

/** Who writes a row. `write` names this one write, and `origins` are those of its values. */
export interface Writer extends Owned {
  write: string;
  origins: string[];
}

/** Repeats come within moments, so the latest writes are enough to recognise them. */
const rememberedUpdates = 200;

/** `RE-7`, ` re-7 ` and a decomposed umlaut are one value, and so are 42 and "42". */
export function cellOf(column: string, value: Json): string {
  if (typeof value === 'object') return fingerprint([column, value]);
  return fingerprint([column, String(value).normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase()]);
}

export function cellsOf(values: JsonObject): string[] {
  return Object.entries(values).map(([column, value]) => cellOf(column, value));
}

export function blankAmong(columns: string[], values: JsonObject): string | undefined {
  return columns.find((column) => isEmpty(own(values, column) ?? null));
}

export function uniqueCellsOf(values: JsonObject, columns: string[]): string[] {
  const blank = blankAmong(columns, values);
  if (blank !== undefined)
    throw new ToolFault(
      'refused',
      phrase(`the unique column "${blank}" has no value`, `die eindeutige Spalte „${blank}“ hat keinen Wert`),
    );
  return columns.map((column) => cellOf(column, own(values, column) ?? null));
}

export const valuesOf = ({ values }: FoundRow): JsonObject => parseJson(values) as JsonObject;

export const isTooLarge = (text: string): boolean => Buffer.byteLength(text) > limits.recordBytes;

function contentOf(values: JsonObject): Pick<RowRecord, 'values' | 'cells'> {
  const text = stringifyJson(values);
  if (isTooLarge(text)) {
    const limit = describeBytes(limits.recordBytes);
    throw new ToolFault(
      'refused',
      phrase(
        `the row is larger than the limit of ${limit}`,
        `die Zeile ist größer als die Grenze von ${limit}`,
      ),
    );
  }
  return { values: text, cells: cellsOf(values) };
}

function uniqueKeyOf(row: Pick<RowRecord, 'workspace' | 'table' | 'uniqueColumns'>, values: JsonObject) {
  const { workspace, table, uniqueColumns } = row;
  if (uniqueColumns.length === 0) return undefined;
  return fingerprint([{ workspace, table }, uniqueCellsOf(values, uniqueColumns)]);
}

export function newRow(writer: Writer, table: string, values: JsonObject, unique: string[]): RowRecord {
  const head = { ...ownedBy(writer), table, uniqueColumns: [...new Set(unique)].sort() };
  const now = new Date();
  return {
    _id: newId('row'),
    ...head,
    // Without unique columns, the index still stops a repeat that races its original.
    uniqueKey: uniqueKeyOf(head, values) ?? writer.write,
    ...contentOf(values),
    origins: writer.origins,
    writes: [writer.write],
    revision: 1,
    createdAt: now,
    updatedAt: now,
  };
}

/** The row's next revision, which has these values and no others. */
export function changedRow({ write, origins }: Writer, row: FoundRow, values: JsonObject): RowRecord {
  return {
    ...row,
    uniqueKey: uniqueKeyOf(row, values) ?? row.uniqueKey,
    ...contentOf(values),
    origins: [...new Set([...row.origins, ...origins])],
    writes: [...row.writes.slice(0, 1), ...row.writes.slice(1).slice(-rememberedUpdates), write],
    revision: row.revision + 1,
    updatedAt: new Date(),
  };
}

/** Each cell takes about this much in its row and in the index. */
const bytesPerCell = 150;

export const bytesOf = ({ values, cells }: RowRecord): number => values.length + cells.length * bytesPerCell;
