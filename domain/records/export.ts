import { costOfText } from '../../capacity/cost.ts';
import { reserveMemory } from '../../capacity/memory.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { de, en, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import type { ExportQuery } from '../../schemas/records/tables.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { rowsWith } from '../../store/records/rows.ts';
import { ToolFault } from '../../tools/faults.ts';
import { makeFile } from '../../tools/files/writing/tool.ts';
import type { FileContent } from '../../tools/service.ts';
import { notFound, Refusal } from '../errors.ts';
import { audited } from '../workspaces/audit.ts';
import { loadSettings } from '../workspaces/settings.ts';
import { valuesOf } from './row-records.ts';
import { getTableSettings, tableKeyOf } from './tables.ts';

export async function exportTable(
  member: Member,
  table: string,
  { format, locale }: ExportQuery,
): Promise<FileContent> {
  const settings = await getTableSettings(member, table);
  const all = await allValuesIn(member, table);
  const columns = [...new Set([...settings.columns.map(({ name }) => name), ...all.flatMap(Object.keys)])];
  if (columns.length === 0) throw notFound(phrase(`table "${table}"`, `Die Tabelle „${table}“`));
  if (columns.length * all.length > limits.writtenCells)
    throw tooLarge(
      phrase(
        `${limits.writtenCells.toLocaleString('en-US')} cells`,
        `${limits.writtenCells.toLocaleString('de')} Zellen`,
      ),
    );
  const rows = all.map((values) => columns.map((column) => own(values, column) ?? null));
  const { timezone } = await loadSettings(member.workspace);
  return audited(member, { action: 'table.exported', subject: table, details: { rows: rows.length } }, () =>
    makeFile({ name: `${table}.${format}`, columns, rows }, { locale, timezone }).catch((error: unknown) => {
      throw error instanceof ToolFault ? new Refusal('invalid', error.phrase) : error;
    }),
  );
}

async function allValuesIn(member: Member, table: string): Promise<JsonObject[]> {
  const all: JsonObject[] = [];
  let bytes = 0;
  for await (const batch of rowsWith(tableKeyOf(member, table), [])) {
    const more = batch.reduce((sum, { values }) => sum + values.length, 0);
    if ((bytes += more) > limits.valueBytes) throw tooLarge(verbatim(describeBytes(limits.valueBytes)));
    await reserveMemory(costOfText(more));
    all.push(...batch.map(valuesOf));
  }
  return all;
}

function tooLarge(limit: Phrase): Refusal {
  return new Refusal(
    'invalid',
    phrase(
      `The table is larger than an export's limit of ${en(limit)}. Read it page by page, through the API or the CLI.`,
      `Die Tabelle ist zu groß für einen Export, die Grenze liegt bei ${de(limit)}. Lesen Sie sie seitenweise über die API oder die Kommandozeile.`,
    ),
  );
}
