import { costOfText } from '../../capacity/cost.ts';
import { reserveMemory } from '../../capacity/memory.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { describeImportProblem } from '../../schemas/records/import-texts.ts';
import type { ImportProblem, ImportRequest, ImportResult } from '../../schemas/records/import.ts';
import type { TableSettings } from '../../schemas/records/tables.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { requireRoom } from '../../store/disk.ts';
import { fileBytes } from '../../store/files.ts';
import { writeRows } from '../../store/records/rows.ts';
import { saveTable } from '../../store/records/tables.ts';
import { runTask } from '../../tools/files/reading/read.ts';
import { isRefused } from '../../tools/files/reading/reading.ts';
import type { FileTable } from '../../tools/records/import/read-table.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import { findOwnFile } from '../files.ts';
import { audited } from '../workspaces/audit.ts';
import { loadSettings } from '../workspaces/settings.ts';
import { inBatches, planImport, type Change } from './import-plan.ts';
import { bytesOf, changedRow, newRow } from './row-records.ts';
import { writerOf } from './rows.ts';
import { getTableSettings, tableKeyOf, requireTableName } from './tables.ts';

const [rowsInSample, mostListed] = [5, 50];

/** Nothing is written unless the whole file is understood. */
export async function importTable(
  member: Member,
  table: string,
  request: ImportRequest,
): Promise<ImportResult> {
  const settings = await getTableSettings(member, table, 'edit');
  requireTableName(table);
  const { name, file } = await readFile(member, settings, request);
  const { timezone } = await loadSettings(member.workspace);
  const plan =
    file.problems.length > 0
      ? { changes: [], problems: file.problems }
      : await planImport(tableKeyOf(member, table), file, timezone);
  const updates = plan.changes.filter(({ before }) => before);
  // The table's own unique columns keep duplicates out. Only a person's word lets them overwrite.
  const overwrites = (request.unique === undefined ? updates : []).map(({ row }): ImportProblem => ({
    cause: 'would_overwrite',
    row,
    value: file.unique.join(', '),
  }));
  const problems = [...plan.problems, ...overwrites].slice(0, mostListed);
  const counts = {
    added: plan.changes.length - updates.length,
    updated: updates.length,
    unchanged: file.rows.length - plan.changes.length,
  };
  const result = {
    ...(problems.length > 0 ? { added: 0, updated: 0, unchanged: 0 } : counts),
    columns: file.columns,
    sheets: file.sheets,
    sample: file.rows.slice(0, rowsInSample).map(({ values }) => values),
    leftOut: file.leftOut.slice(0, mostListed),
    problems,
  };
  if (request.dryRun) return result;
  if (problems.length > 0) throw invalid(problems.map(asProblemOfFile));

  const event = { action: 'table.imported', subject: table, details: { file: name } } as const;
  const written = await audited(member, { ...event, resultDetails: (done) => done }, async () => {
    await declareColumns(member, settings, file);
    return write(member, table, plan.changes, file.unique);
  });
  const missed = plan.changes.length - written.added - written.updated;
  if (missed === 0) return result;
  throw new Refusal(
    'conflict',
    phrase(
      `${missed} of the rows were not imported: they were changed meanwhile, or another row has the same unique values. The others are in the table. Import the file again.`,
      `Nicht importierte Zeilen: ${missed}. Diese wurden inzwischen geändert, oder eine andere Zeile hat dieselben eindeutigen Werte. Die übrigen stehen in der Tabelle. Importieren Sie die Datei erneut.`,
    ),
  ).coded('import_incomplete');
}

function asProblemOfFile(problem: ImportProblem) {
  return { path: 'file', message: describeImportProblem(problem) };
}

async function readFile(member: Member, settings: TableSettings, request: ImportRequest) {
  const { file: given, unique = settings.unique, dryRun: _dryRun, ...choices } = request;
  const id = typeof given === 'string' ? given : given.id;
  const upload = await findOwnFile(member, id);
  if (!upload) throw notFound(phrase(`file "${id}"`, `Die Datei „${id}“`));
  // A workbook is packed, and holds about so many times its size in text.
  await reserveMemory(costOfText(Math.min(upload.size * 5, limits.importedCharacters)));
  const content = { ...upload, bytes: await fileBytes(id) };
  const file = await runTask('readTable', upload, content, settings.columns, {
    ...choices,
    unique: [...new Set([unique].flat())],
  });
  if (isRefused(file)) throw invalid([{ path: 'file', message: file.reason }]);
  return { name: upload.name, file };
}

/** So that the columns keep the file's order, and the next file or form is read by the same types. */
async function declareColumns(member: Member, { name, columns }: TableSettings, file: FileTable) {
  const typed = file.columns.filter((column) => !file.untyped.includes(column.name));
  const all = [...new Map([...columns, ...typed].map((column) => [column.name, column])).values()];
  await saveTable(tableKeyOf(member, name), { columns: all.slice(0, limits.tableColumns) });
}

async function write(member: Member, table: string, changes: Change[], unique: string[]) {
  const written = { added: 0, updated: 0 };
  for await (const batch of inBatches(changes)) {
    const rows = batch.map(({ write: key, values, before }) =>
      before
        ? changedRow(writerOf(member, key), before, values)
        : newRow(writerOf(member, key), table, values, unique),
    );
    const bytes = rows.reduce((sum, row) => sum + bytesOf(row), 0);
    await requireRoom(member.workspace, bytes, 'new work');
    const { added, updated } = await writeRows(rows);
    written.added += added;
    written.updated += updated;
  }
  return written;
}
