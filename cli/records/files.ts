import { route } from '../../client/api.ts';
import { en } from '../../schemas/phrase.ts';
import { describeImportProblem, describeLeftOut } from '../../schemas/records/import-texts.ts';
import { ImportResult, type ImportChoices } from '../../schemas/records/import.ts';
import { formatOf } from '../../schemas/written-files.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, wrongUsage, type ExitCode } from '../failure.ts';
import { writeNew } from '../local-files.ts';
import { counted } from '../terminal/text.ts';
import { withUpload } from '../upload.ts';
import { rowLines } from './rows.ts';
import { pairsOf } from './tables.ts';

export async function importTable(
  { api, output }: Context,
  table: string,
  path: string,
  { column, ...options }: ImportChoices & { unique?: string[]; dryRun?: true; column?: string[] },
): Promise<ExitCode> {
  const body = { ...options, types: Object.fromEntries(pairsOf(column)) };
  const result = await withUpload(api, path, (file) =>
    api.call('POST', route`/records/${table}/import`, ImportResult, { body: { ...body, file } }),
  );
  if (result.problems.length > 0)
    throw new Failure(result.problems.map((problem) => en(describeImportProblem(problem))).join('\n'));
  const { added, updated, unchanged, columns, sample, leftOut } = result;
  const [add, update] = options.dryRun ? ['Would add', 'update'] : ['Added', 'updated'];
  output.printAll([
    ...rowLines(sample),
    `Columns: ${columns.map(({ name, type }) => `${name} (${type})`).join(', ')}`,
    ...leftOut.map((row) => en(describeLeftOut(row))),
    `${add} ${counted(added, 'row')} and ${update} ${updated}. Already there: ${unchanged}.`,
  ]);
  output.document(result);
  return exitCodes.success;
}

export async function exportTable(
  { api, output }: Context,
  table: string,
  file: string,
  { locale }: { locale?: string },
): Promise<ExitCode> {
  const format = formatOf(file);
  if (format !== 'csv' && format !== 'xlsx') throw wrongUsage(`"${file}" must end in .csv or .xlsx.`);
  const answer = await api.send('GET', route`/records/${table}/export`, { query: { format, locale } });
  await writeNew(file, new Uint8Array(await answer.arrayBuffer()));
  output.printAll([`Saved ${file}.`]);
  output.document({ file });
  return exitCodes.success;
}
