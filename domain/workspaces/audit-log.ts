import { DateTime } from 'luxon';
import Papa from 'papaparse';
import { parseJson, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import type { Page } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import {
  AuditEntry,
  type AuditExportQuery,
  type AuditFilter,
  type AuditQuery,
} from '../../schemas/workspaces/audit.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { listEntries, readEntries, type AuditRecord } from '../../store/workspaces/audit.ts';
import { findDepartures } from '../../store/handovers/departures.ts';
import { findListedMember } from '../../store/workspaces/members.ts';
import { invalid } from '../errors.ts';
import { requireAdmin } from './access.ts';
import { memberNamesIn } from './member-names.ts';
import { loadSettings } from './settings.ts';

type Names = Map<string, string>;

function entryOf(record: AuditRecord, names: Names): AuditEntry {
  const { _id, at, owner, actor, action, subject, details, confirmed, unverified } = record;
  const parsed = parseJson(details) as JsonObject;
  const ids = `${subject} ${details}`.match(/\bmem_\w+/g)?.filter((id) => names.has(id)) ?? [];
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
    names: ids.length > 0 ? Object.fromEntries(ids.map((id) => [id, names.get(id) ?? id])) : undefined,
  };
}

async function idOfEmail(workspace: string, email: string): Promise<string | undefined> {
  const member = await findListedMember(workspace, email);
  return member?.id ?? (await findDepartures(workspace, [email.trim().toLowerCase()]))[0]?._id;
}

async function filterFor(admin: Member, { member, action, subject, from, to }: AuditFilter) {
  requireAdmin(admin);
  const { workspace } = admin;
  const { timezone: zone } = await loadSettings(workspace);
  const id = member?.includes('@') ? await idOfEmail(workspace, member) : member;
  if (member && !id)
    throw invalid([
      {
        path: 'member',
        message: phrase(
          'has never been a member of this workspace',
          'war nie Mitglied dieses Arbeitsbereichs',
        ),
      },
    ]);
  const instantOf = (time: string | undefined, days = 0) =>
    time === undefined ? undefined : DateTime.fromISO(time, { zone }).plus({ days }).toJSDate();
  const end = instantOf(to, to?.includes('T') ? 0 : 1);
  return { workspace, member: id, action, subject, from: instantOf(from), to: end };
}

export async function getAuditLog(admin: Member, query: AuditQuery): Promise<Page<AuditEntry>> {
  const { items, next } = await listEntries(await filterFor(admin, query), query);
  const names = await memberNamesIn(admin.workspace);
  return { items: items.map((record) => entryOf(record, names)), next };
}

/** The lines of a file, oldest entry first. Refuses before the first one. */
export async function exportAuditLog(admin: Member, query: AuditExportQuery): Promise<AsyncIterable<string>> {
  const records = readEntries(await filterFor(admin, query));
  const names = await memberNamesIn(admin.workspace);
  return query.format === 'csv' ? csvLines(records, names) : jsonLines(records, names);
}

async function* jsonLines(records: AsyncIterable<AuditRecord>, names: Names) {
  for await (const record of records) yield `${stringifyJson(entryOf(record, names))}\n`;
}

async function* csvLines(records: AsyncIterable<AuditRecord>, names: Names) {
  const line = (cells: unknown[]) => `${Papa.unparse([cells], { escapeFormulae: /^[=+\-@\t\r]/ })}\r\n`;
  // Without the mark, spreadsheets do not read UTF-8.
  yield `\uFEFF${line(Object.keys(AuditEntry.shape))}`;
  for await (const record of records) {
    const entry = entryOf(record, names);
    yield line(
      Object.values({ ...entry, details: record.details, names: entry.names && stringifyJson(entry.names) }),
    );
  }
}
