import { parseJson, type JsonObject } from '../../schemas/json.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { Row, Table } from '../../schemas/workspaces/records.ts';
import { listRows, listTables, removeRow } from '../../store/workspaces/records.ts';
import { notFound } from '../errors.ts';
import { requireBuilder } from './access.ts';

export function getTables(member: Member, query: PageQuery): Promise<Page<Table>> {
  requireBuilder(member);
  return listTables(member.workspace, query);
}

export async function getRows(member: Member, table: string, query: PageQuery): Promise<Page<Row>> {
  requireBuilder(member);
  const { items, next } = await listRows({ workspace: member.workspace, table }, query);
  return {
    items: items.map((row) => ({
      id: row._id,
      values: parseJson(row.values) as JsonObject,
      createdAt: row.createdAt.toISOString(),
      updatedAt: row.updatedAt.toISOString(),
    })),
    next,
  };
}

export async function deleteRow(member: Member, table: string, id: string): Promise<void> {
  requireBuilder(member);
  if (!(await removeRow({ workspace: member.workspace, table }, id))) throw notFound(`row "${id}"`);
}
