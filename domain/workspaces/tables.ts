import { ValueError } from '../../compiler/errors.ts';
import { readWhere } from '../../compiler/row-filter.ts';
import { isEmpty } from '../../compiler/rules.ts';
import type { Scope } from '../../compiler/scope.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import { own, parseJson, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { isDuplicate, ownedBy, type Owned } from '../../store/database.ts';
import { countStored } from '../../store/disk.ts';
import { newId } from '../../store/ids.ts';
import {
  findRow,
  findRowWrittenBy,
  insertRow,
  replaceRow,
  type FoundRow,
  type RowRecord,
} from '../../store/workspaces/records.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { RecordTables, TableRow } from '../../tools/records/tables.ts';
import { Refusal, TooMany } from '../errors.ts';
import { searchRows } from './row-search.ts';

/** Repeats come within moments, so the latest writes are enough to recognise them. */
const rememberedUpdates = 200;

/** `RE-7`, ` re-7 ` and a decomposed umlaut are one value, and so are 42 and "42". */
function cellOf(column: string, value: Json): string {
  if (typeof value === 'object') return fingerprint([column, value]);
  return fingerprint([column, String(value).normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase()]);
}

function cellsOf(values: JsonObject): string[] {
  return Object.entries(values).map(([column, value]) => cellOf(column, value));
}

function uniqueCellsOf(values: JsonObject, columns: string[]): string[] {
  return columns.map((column) => {
    const value = own(values, column) ?? null;
    if (isEmpty(value)) throw new ToolFault('refused', `the unique column "${column}" has no value`);
    return cellOf(column, value);
  });
}

function contentOf(values: JsonObject): Pick<RowRecord, 'values' | 'cells'> {
  const text = stringifyJson(values);
  if (Buffer.byteLength(text) > limits.recordBytes) {
    throw new ToolFault(
      'refused',
      `the row is larger than the limit of ${describeBytes(limits.recordBytes)}`,
    );
  }
  return { values: text, cells: cellsOf(values) };
}

function tableRowOf({ _id, values, origins }: FoundRow): TableRow {
  return { id: _id, values: parseJson(values) as JsonObject, origins };
}

/** Each cell takes about this much in its row and in the index. */
const bytesPerCell = 150;

function countRow({ workspace, values, cells }: RowRecord): void {
  countStored(workspace, values.length + cells.length * bytesPerCell, 'open run');
}

function asFault(error: unknown): unknown {
  if (error instanceof TooMany) return new ToolFault('busy', error.message);
  return error instanceof ValueError || error instanceof Refusal
    ? new ToolFault('refused', error.message)
    : error;
}

/** The `records` tool's view of a workspace. `write` names the call, and `origins` are those of its input. */
export function tablesFor(
  holder: Owned,
  write: string,
  origins: string[],
  { timezone, locale }: Pick<Scope, 'timezone' | 'locale'>,
): RecordTables {
  const { workspace } = holder;
  const scope = { fields: {}, timezone, locale, now: new Date() };
  return {
    async find(table, where, page) {
      try {
        const { values, conditions } = readWhere(where);
        const search = { cells: cellsOf(values), conditions, scope };
        const { items, next } = await searchRows({ workspace, table }, search, page);
        return { items: items.map(tableRowOf), next };
      } catch (error) {
        throw asFault(error);
      }
    },

    async add(table, values, unique) {
      const place = { workspace, table };
      const uniqueColumns = [...new Set(unique)].sort();
      const cells = uniqueCellsOf(values, uniqueColumns);
      const now = new Date();
      const row: RowRecord = {
        _id: newId('row'),
        ...ownedBy(holder),
        table,
        ...contentOf(values),
        uniqueColumns,
        // Without unique columns, the index still stops a repeat that races its original.
        uniqueKey: cells.length ? fingerprint([place, cells]) : write,
        origins,
        writes: [write],
        revision: 1,
        createdAt: now,
        updatedAt: now,
      };
      const twins = { cells, conditions: [], scope };
      for (;;) {
        const [twin] = cells.length ? (await searchRows(place, twins, { limit: 1 })).items : [];
        const existing = (await findRowWrittenBy(place, write)) ?? twin;
        if (existing) return { ...tableRowOf(existing), created: existing.writes.includes(write) };
        countRow(row);
        if (await insertRow(row)) return { ...tableRowOf(row), created: true };
      }
    },

    async update(table, id, changes) {
      const place = { workspace, table };
      for (;;) {
        const row = await findRow(place, id);
        if (!row) throw new ToolFault('refused', `the table "${table}" has no row "${id}"`);
        if (row.writes.includes(write)) return tableRowOf(row);
        const values = { ...tableRowOf(row).values, ...changes };
        const cells = uniqueCellsOf(values, row.uniqueColumns);
        const updated: RowRecord = {
          ...row,
          ...contentOf(values),
          ...(cells.length > 0 && { uniqueKey: fingerprint([place, cells]) }),
          origins: [...new Set([...row.origins, ...origins])],
          writes: [...row.writes.slice(0, 1), ...row.writes.slice(1).slice(-rememberedUpdates), write],
          revision: row.revision + 1,
          updatedAt: new Date(),
        };
        countRow(updated);
        try {
          if (await replaceRow(updated)) return tableRowOf(updated);
        } catch (error) {
          if (!isDuplicate(error)) throw error;
          throw new ToolFault('refused', `another row has the same ${row.uniqueColumns.join(' and ')}`);
        }
      }
    },
  };
}
