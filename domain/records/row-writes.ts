import type { JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { isDuplicate } from '../../store/database.ts';
import { countStored } from '../../store/disk.ts';
import {
  findRow,
  findRowWrittenBy,
  insertRow,
  replaceRow,
  type FoundRow,
  type RowRecord,
} from '../../store/records/rows.ts';
import { ToolFault } from '../../tools/faults.ts';
import { bytesOf, changedRow, newRow, uniqueCellsOf, valuesOf, type Writer } from './row-records.ts';
import { rowsWithCells } from './row-search.ts';

// The two writes of single rows, for workflows and people alike. One that is repeated has no second effect.

/** Gives the row that is there instead, if one has the same values in the unique columns. */
export async function addRow(
  writer: Writer,
  table: string,
  values: JsonObject,
  unique: string[],
): Promise<{ row: FoundRow; created: boolean }> {
  const place = { workspace: writer.workspace, table };
  const row = newRow(writer, table, values, unique);
  const cells = uniqueCellsOf(values, row.uniqueColumns);
  for (;;) {
    const [twin] = cells.length ? await rowsWithCells(place, cells, 1) : [];
    const existing = (await findRowWrittenBy(place, writer.write)) ?? twin;
    if (existing) return { row: existing, created: existing.writes.includes(writer.write) };
    countStored(writer.workspace, bytesOf(row), 'open run');
    if (await insertRow(row)) return { row, created: true };
  }
}

export class UniqueClash extends ToolFault {
  constructor(columns: string[]) {
    super(
      'refused',
      phrase(
        `another row has the same ${columns.join(' and ')}`,
        `eine andere Zeile hat dieselben Werte in ${columns.map((column) => `„${column}“`).join(' und ')}`,
      ),
    );
  }
}

/**
 * Gives nothing if there is no such row.
 * @param check Sees the row as it is just before each try, and may refuse the change.
 */
export async function updateRow(
  writer: Writer,
  { table, id }: { table: string; id: string },
  changes: JsonObject,
  check?: (row: RowRecord) => Promise<void>,
): Promise<FoundRow | null> {
  for (;;) {
    const row = await findRow({ workspace: writer.workspace, table }, id);
    if (!row || row.writes.includes(writer.write)) return row;
    await check?.(row);
    const updated = changedRow(writer, row, { ...valuesOf(row), ...changes });
    countStored(writer.workspace, bytesOf(updated), 'open run');
    try {
      if (await replaceRow(updated)) return updated;
    } catch (error) {
      throw isDuplicate(error) ? new UniqueClash(row.uniqueColumns) : error;
    }
  }
}
