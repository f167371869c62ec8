import { z } from 'zod';
import { isEncoding } from '../encodings.ts';
import { JsonObject } from '../json.ts';
import { limits } from '../limits.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';
import { Column, ColumnName, ColumnType } from './tables.ts';

/** What a person can say about a file that leaves it open. */
const ImportChoices = z.strictObject({
  sheet: z.string().max(200).optional(),
  encoding: z
    .string()
    .refine(
      isEncoding,
      saying(
        phrase(
          'must be an encoding such as windows-1252',
          'muss eine Zeichenkodierung wie windows-1252 sein',
        ),
      ),
    )
    .optional(),
  headerRow: z.int().min(1).optional().describe('The row that names the columns. Those above are left out.'),
  keepAllRows: z.boolean().optional().describe('Take no row below the header for a total or a note.'),
  decimalMark: z.enum(['.', ',']).optional().describe('For numbers such as 1.234.'),
  dateOrder: z.enum(['dmy', 'mdy']).optional().describe('For dates such as 03/04/2027.'),
  types: z.record(z.string(), ColumnType).optional().describe('By column.'),
});
export type ImportChoices = z.infer<typeof ImportChoices>;

export const ImportRequest = ImportChoices.extend({
  file: z
    .union([z.string(), z.looseObject({ id: z.string() })])
    .describe('Your upload of a CSV, XLSX or ODS file, or its id.'),
  unique: z
    .union([ColumnName, z.array(ColumnName).max(limits.tableColumns)])
    .optional()
    .describe('A row with the same values in these columns is updated. With `[]`, all rows are added.'),
  dryRun: z.boolean().optional().describe('Store nothing, and give the problems in the answer.'),
});
export type ImportRequest = z.infer<typeof ImportRequest>;

export const ImportProblem = z.object({
  cause: z.enum([
    'encoding',
    'which_sheet',
    'no_rows',
    'no_header',
    'unclear_header',
    'foreign_header',
    'unnamed_column',
    'long_name',
    'column_twice',
    'too_many_cells',
    'unclear_row',
    'error_cell',
    'rounded',
    'decimal_mark',
    'date_order',
    'short_year',
    'day_count',
    'not_number',
    'not_date',
    'not_boolean',
    'not_json',
    'no_such_column',
    'unique_blank',
    'unique_twice',
    'several_rows',
    'would_overwrite',
    'row_too_large',
  ]),
  row: z.int().optional().describe('As a spreadsheet counts, from 1.'),
  column: z.string().optional(),
  value: z.string().optional(),
});
export type ImportProblem = z.infer<typeof ImportProblem>;

const LeftOutRow = z.object({
  row: z.int(),
  as: z.enum(['title', 'header', 'total', 'note']),
  text: z.string(),
});
export type LeftOutRow = z.infer<typeof LeftOutRow>;

export const ImportResult = z
  .object({
    added: z.int(),
    updated: z.int(),
    unchanged: z.int(),
    columns: z.array(Column),
    sheets: z.array(z.string()),
    sample: z.array(JsonObject).describe('The first rows, as they were understood.'),
    leftOut: z.array(LeftOutRow),
    problems: z.array(ImportProblem).describe('Of a dry run. An import with a problem is refused whole.'),
  })
  .meta({ id: 'ImportResult' });
export type ImportResult = z.infer<typeof ImportResult>;
