import { isEmpty } from '../../compiler/rules.ts';
import { own, parseJson, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { isDuplicate, ownedBy, readPage, type Owned } from '../../store/database.ts';
import { fingerprint, newId } from '../../store/ids.ts';
import {
  findRow,
  findRowWrittenBy,
  insertRow,
  replaceRow,
  rowsWith,
  type FoundRow,
  type TableKey,
  type RowRecord,
} from '../../store/workspaces/records.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { RecordTables, TableRow } from '../../tools/records/tables.ts';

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

async function firstRows(place: TableKey, cells: string[], count: number, cursor?: string) {
  const found: FoundRow[] = [];
  for await (const batch of rowsWith(place, cells, cursor)) if (found.push(...batch) >= count) break;
  return found.slice(0, count);
}

/** The `records` tool's view of a workspace. `write` names the call, and `origins` are those of its input. */
export function tablesFor(holder: Owned, write: string, origins: string[]): RecordTables {
  const { workspace } = holder;
  return {
    async find(table, where, page) {
      const { items, next } = await readPage(
        page,
        (count) => firstRows({ workspace, table }, cellsOf(where), count, page.cursor),
        ({ _id }) => _id,
      );
      return { items: items.map(tableRowOf), next };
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
      for (;;) {
        const [twin] = cells.length ? await firstRows(place, cells, 1) : [];
        const existing = (await findRowWrittenBy(place, write)) ?? twin;
        if (existing) return { ...tableRowOf(existing), created: existing.writes.includes(write) };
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
