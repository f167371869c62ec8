import { ValueError } from '../../compiler/errors.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import { canonicalJson, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import type { Page } from '../../schemas/paging.ts';
import { de, en, phrase, phraseOf } from '../../schemas/phrase.ts';
import type { Row, RowChange, RowQuery } from '../../schemas/records/tables.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { requireRoom } from '../../store/disk.ts';
import { newId } from '../../store/ids.ts';
import {
  findRowWrittenBy,
  listRows,
  removeRow,
  type FoundRow,
  type RowRecord,
} from '../../store/records/rows.ts';
import { ToolFault } from '../../tools/faults.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import { ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { blankAmong, uniqueCellsOf, valuesOf, type Writer } from './row-records.ts';
import { rowsWithCells, searchWords } from './row-search.ts';
import { addRow, UniqueClash, updateRow } from './row-writes.ts';
import { getTableSettings, tableKeyOf, requireTable, requireTableName } from './tables.ts';

// What people do with rows. The audit log names the row and its columns, but no value, since it outlasts the row.

/** What a person puts into a table is outside content for every run that finds it. */
export function writerOf(member: Member, write = newId('edit')): Writer {
  return { ...ownerOf(member), write, origins: ['records'] };
}

function viewOf(row: FoundRow): Row {
  return {
    id: row._id,
    values: valuesOf(row),
    revision: row.revision,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}

function refuse(error: unknown): never {
  if (error instanceof UniqueClash)
    throw new Refusal(
      'conflict',
      phrase(`Nothing was saved: ${en(error.phrase)}.`, `Es wurde nichts gespeichert: ${de(error.phrase)}.`),
    ).coded('row_exists');
  if (error instanceof ToolFault) throw invalid([{ path: 'values', message: error.phrase }]);
  throw error instanceof ValueError ? new Refusal('invalid', phraseOf(error)) : error;
}

export async function getRows(member: Member, table: string, { q, ...page }: RowQuery): Promise<Page<Row>> {
  await requireTable(member, table, 'read');
  const place = tableKeyOf(member, table);
  const { items, next } = await (q?.trim()
    ? searchWords(place, q, page).catch(refuse)
    : listRows(place, page));
  return { items: items.map(viewOf), next };
}

export async function postRow(
  member: Member,
  table: string,
  values: JsonObject,
  idempotencyKey?: string,
): Promise<{ row: Row; isNew: boolean }> {
  const { unique } = await getTableSettings(member, table, 'edit');
  requireTableName(table);
  const writer = writerOf(member, idempotencyKey && fingerprint([member.id, table, idempotencyKey]));
  const earlier = await findRowWrittenBy(tableKeyOf(member, table), writer.write);
  if (earlier) return { row: viewOf(earlier), isNew: false };
  await requireRoom(member.workspace, stringifyJson(values).length, 'new work');
  const event = { action: 'row.added', subject: table, details: { columns: Object.keys(values) } } as const;
  const added = await audited(member, { ...event, resultDetails: ({ _id }) => ({ row: _id }) }, async () => {
    const { row, created } = await addRow(writer, table, values, unique).catch(refuse);
    return created ? row : refuse(new UniqueClash(unique));
  });
  return { row: viewOf(added), isNew: true };
}

export async function putRow(
  member: Member,
  table: string,
  id: string,
  { values, revision }: RowChange,
): Promise<Row> {
  const { unique } = await getTableSettings(member, table, 'edit');
  await requireRoom(member.workspace, stringifyJson(values).length, 'new work');
  async function check(row: RowRecord): Promise<void> {
    if (revision !== undefined && revision !== row.revision) {
      const message = phrase(
        'The row has changed since you read it, so nothing was saved. Read it again.',
        'Die Zeile wurde inzwischen geändert, daher wurde nichts gespeichert. Öffnen Sie sie erneut.',
      );
      throw new Refusal('conflict', message).coded('row_changed');
    }
    await requireStillUnique(row, { ...valuesOf(row), ...values }, unique);
  }
  const details = { row: id, columns: Object.keys(values) };
  return audited(member, { action: 'row.changed', subject: table, details }, async () => {
    const row = await updateRow(writerOf(member), { table, id }, values, check).catch(refuse);
    if (!row) throw notFound(phrase(`row "${id}"`, `Die Zeile „${id}“`));
    return viewOf(row);
  });
}

/** The index guards only the columns that were unique when the row was added. */
async function requireStillUnique(row: RowRecord, values: JsonObject, unique: string[]): Promise<void> {
  const before = valuesOf(row);
  const keyOf = (of: JsonObject) => blankAmong(unique, of) ?? canonicalJson(uniqueCellsOf(of, unique));
  if (keyOf(before) === keyOf(values)) return;
  const place = { workspace: row.workspace, table: row.table };
  if ((await rowsWithCells(place, uniqueCellsOf(values, unique), 1)).length > 0)
    throw new UniqueClash(unique);
}

export async function deleteRow(member: Member, table: string, id: string): Promise<void> {
  await requireTable(member, table, 'edit');
  await audited(member, { action: 'row.deleted', subject: table, details: { row: id } }, async () => {
    if (!(await removeRow(tableKeyOf(member, table), id)))
      throw notFound(phrase(`row "${id}"`, `Die Zeile „${id}“`));
  });
}
