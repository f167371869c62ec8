import { isIsoDate } from '../../compiler/values/dates.ts';
import { Key } from '../../schemas/definitions/names.ts';
import type { Json } from '../../schemas/json.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type {
  Column,
  ColumnType,
  Share,
  Table,
  TableSettings,
  TableSettingsRequest,
} from '../../schemas/records/tables.ts';
import { phraseOfIssue } from '../../schemas/saying.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { pageFrom } from '../../store/database.ts';
import { countRows, newestRows, removeRows, type FoundRow, type TableKey } from '../../store/records/rows.ts';
import { findTable, namesOfTables, removeTable, saveTable } from '../../store/records/tables.ts';
import { findListedMember, membersOf } from '../../store/workspaces/members.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import { requireBuilder, tableRightOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { valuesOf } from './row-records.ts';

/** The columns that nobody has declared are those of so many of the newest rows. */
const rowsSampled = 100;

export const tableKeyOf = ({ workspace }: Member, table: string): TableKey => ({ workspace, table });

/** A table that does not exist is refused like one that is not shared, so that nobody learns its name. */
export async function requireTable(member: Member, table: string, need: 'read' | 'edit') {
  const record = await findTable(tableKeyOf(member, table));
  const may = tableRightOf(member, record?.sharedWith ?? []);
  if (!may) {
    const message = phrase(
      `No table "${table}" is shared with you. Ask an admin.`,
      `Es ist keine Tabelle „${table}“ mit Ihnen geteilt. Wenden Sie sich an einen Admin.`,
    );
    throw new Refusal('forbidden', message).coded('not_visible');
  }
  if (need === 'edit' && may === 'read')
    throw new Refusal(
      'forbidden',
      phrase(
        'You may only read this table. Ask an admin.',
        'Sie dürfen diese Tabelle nur lesen. Wenden Sie sich an einen Admin.',
      ),
    ).coded('table_read_only');
  return { record, may };
}

/** For a change that would make the table. */
export function requireTableName(table: string): void {
  const [issue] = Key.safeParse(table).error?.issues ?? [];
  if (issue) throw invalid([{ path: 'table', message: phraseOfIssue(issue) }]);
}

export async function getTables(member: Member, query: PageQuery): Promise<Page<Table>> {
  const seesAll = tableRightOf(member, []) !== undefined;
  const names = await namesOfTables(member.workspace, seesAll ? undefined : member.id);
  const counted = await countRows(member.workspace, seesAll ? undefined : names);
  const all = [...names.map((name) => ({ name, rows: 0 })), ...counted];
  return pageFrom([...new Map(all.map((table) => [table.name, table])).values()], query, ({ name }) => name);
}

export async function getTableSettings(
  member: Member,
  table: string,
  need: 'read' | 'edit' = 'read',
): Promise<TableSettings> {
  const { record, may } = await requireTable(member, table, need);
  const rows = await newestRows(tableKeyOf(member, table), rowsSampled);
  const members = new Set(membersOf(await loadWorkspace(member.workspace)).map(({ id }) => id));
  const shares = may === 'manage' ? (record?.sharedWith ?? []) : [];
  return {
    name: table,
    columns: withColumnsOf(rows, record?.columns ?? []),
    unique: record?.unique ?? rows.find((row) => row.uniqueColumns.length > 0)?.uniqueColumns ?? [],
    sharedWith: shares.filter((share) => members.has(share.member)),
    may,
  };
}

function withColumnsOf(newestFirst: FoundRow[], declared: Column[]): Column[] {
  const types = new Map<string, Set<ColumnType>>();
  for (const [name, value] of newestFirst.toReversed().flatMap((row) => Object.entries(valuesOf(row)))) {
    const seen = types.get(name) ?? new Set();
    types.set(name, value === null || value === '' ? seen : seen.add(typeOf(value)));
  }
  for (const { name } of declared) types.delete(name);
  const found = [...types].map(([name, seen]): Column => {
    const [only = 'text', another] = seen;
    return { name, type: seen.has('json') ? 'json' : another ? 'text' : only };
  });
  return [...declared, ...found];
}

function typeOf(value: NonNullable<Json>): ColumnType {
  if (typeof value === 'string') return isIsoDate(value) ? 'date' : 'text';
  if (typeof value === 'object') return 'json';
  return typeof value === 'boolean' ? 'boolean' : 'number';
}

/** It makes the table, if that has no row yet. */
export async function putTableSettings(
  member: Member,
  table: string,
  request: TableSettingsRequest,
): Promise<TableSettings> {
  requireBuilder(member);
  requireTableName(table);
  const columns = request.columns ?? (await getTableSettings(member, table)).columns;
  const unknown = request.unique?.find((unique) => !columns.some(({ name }) => name === unique));
  if (unknown !== undefined)
    throw invalid([
      { path: 'unique', message: phrase(`"${unknown}" is no column`, `„${unknown}“ ist keine Spalte`) },
    ]);
  const settings = {
    ...request,
    ...(request.sharedWith && { sharedWith: await withIds(member, request.sharedWith) }),
  };
  await audited(member, { action: 'table.changed', subject: table, details: settings }, () =>
    saveTable(tableKeyOf(member, table), settings),
  );
  return getTableSettings(member, table);
}

async function withIds({ workspace }: Member, shares: Share[]): Promise<Share[]> {
  const byId = new Map<string, Share>();
  for (const [index, { member, may }] of shares.entries()) {
    const found = await findListedMember(workspace, member);
    if (!found)
      throw invalid([
        {
          path: `sharedWith[${index}].member`,
          message: phrase(`"${member}" is no member`, `„${member}“ ist kein Mitglied`),
        },
      ]);
    byId.set(found.id, { member: found.id, may });
  }
  return [...byId.values()];
}

export async function deleteTable(member: Member, table: string): Promise<void> {
  requireBuilder(member);
  const place = tableKeyOf(member, table);
  await audited(member, { action: 'table.deleted', subject: table }, async () => {
    // The shares go first, so that no crash leaves them to a later table of this name.
    const wasDeclared = await removeTable(place);
    if ((await removeRows(place)) === 0 && !wasDeclared)
      throw notFound(phrase(`table "${table}"`, `Die Tabelle „${table}“`));
  });
}
