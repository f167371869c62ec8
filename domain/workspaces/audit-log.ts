import { DateTime } from 'luxon';
import Papa from 'papaparse';
import { parseJson, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import type { Page } from '../../schemas/paging.ts';
import {
  AuditEntry,
  type AuditExportQuery,
  type AuditFilter,
  type AuditQuery,
} from '../../schemas/workspaces/audit.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { listEntries, readEntries, type AuditRecord } from '../../store/workspaces/audit.ts';
import { findListedMember } from '../../store/workspaces/members.ts';
import { invalid } from '../errors.ts';
import { requireAdmin } from './access.ts';
import { loadSettings } from './settings.ts';

function entryOf(record: AuditRecord): AuditEntry {
  const { _id, at, owner, actor, action, subject, details, confirmed, unverified } = record;
  const parsed = parseJson(details) as JsonObject;
  return {
    id: _id,
    at: at.toISOString(),
    member: owner,
    actor,
    action,
    subject,
    details: parsed,
    confirmed,
    unverified,
  };
}

async function filterFor(admin: Member, { member, action, subject, from, to }: AuditFilter) {
  requireAdmin(admin);
  const { workspace } = admin;
  const { timezone: zone } = await loadSettings(workspace);
  const id = member?.includes('@') ? (await findListedMember(workspace, member))?.id : member;
  if (member && !id)
    throw invalid([{ path: 'member', message: 'is no member now. Give the id of one who has left' }]);
  const instantOf = (time: string | undefined, days = 0) =>
    time === undefined ? undefined : DateTime.fromISO(time, { zone }).plus({ days }).toJSDate();
  const end = instantOf(to, to?.includes('T') ? 0 : 1);
  return { workspace, member: id, action, subject, from: instantOf(from), to: end };
}

export async function getAuditLog(admin: Member, query: AuditQuery): Promise<Page<AuditEntry>> {
  const { items, next } = await listEntries(await filterFor(admin, query), query);
  return { items: items.map(entryOf), next };
}

/** The lines of a file, oldest entry first. Refuses before the first one. */
export async function exportAuditLog(admin: Member, query: AuditExportQuery): Promise<AsyncIterable<string>> {
  const records = readEntries(await filterFor(admin, query));
  return query.format === 'csv' ? csvLines(records) : jsonLines(records);
}

async function* jsonLines(records: AsyncIterable<AuditRecord>) {
  for await (const record of records) yield `${stringifyJson(entryOf(record))}\n`;
}

async function* csvLines(records: AsyncIterable<AuditRecord>) {
  const line = (cells: unknown[]) => `${Papa.unparse([cells], { escapeFormulae: /^[=+\-@\t\r]/ })}\r\n`;
  // Without the mark, spreadsheets do not read UTF-8.
  yield `\uFEFF${line(Object.keys(AuditEntry.shape))}`;
  for await (const record of records)
    yield line(Object.values({ ...entryOf(record), details: record.details }));
}
