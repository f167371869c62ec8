import { ValueError } from '../../compiler/errors.ts';
import { readWhere } from '../../compiler/row-filter.ts';
import type { Scope } from '../../compiler/scope.ts';
import { phrase, phraseOf } from '../../schemas/phrase.ts';
import { ownedBy, type Owned } from '../../store/database.ts';
import { removeRow, type FoundRow } from '../../store/records/rows.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { RecordTables, TableRow } from '../../tools/records/tables.ts';
import { Refusal, TooMany } from '../errors.ts';
import { cellsOf, valuesOf } from './row-records.ts';
import { searchRows } from './row-search.ts';
import { addRow, updateRow } from './row-writes.ts';

function tableRowOf(row: FoundRow): TableRow {
  return { id: row._id, values: valuesOf(row), origins: row.origins };
}

function asFault(error: unknown): unknown {
  if (error instanceof TooMany) return new ToolFault('busy', phraseOf(error));
  return error instanceof ValueError || error instanceof Refusal
    ? new ToolFault('refused', phraseOf(error))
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
  const writer = { ...ownedBy(holder), write, origins };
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
      const { row, created } = await addRow(writer, table, values, unique);
      return { ...tableRowOf(row), created };
    },

    async update(table, id, changes) {
      const row = await updateRow(writer, { table, id }, changes);
      if (!row)
        throw new ToolFault(
          'refused',
          phrase(`the table "${table}" has no row "${id}"`, `die Tabelle „${table}“ hat keine Zeile „${id}“`),
        );
      return tableRowOf(row);
    },

    delete: (table, id) => removeRow({ workspace, table }, id),
  };
}
