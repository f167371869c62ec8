import { z } from 'zod';
import { isLocale } from '../definitions/workflow.ts';
import { JsonObject } from '../json.ts';
import { limits } from '../limits.ts';
import { PageQuery } from '../paging.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

export const Row = z
  .object({
    id: z.string(),
    values: JsonObject,
    revision: z.int(),
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: 'Row' });
export type Row = z.infer<typeof Row>;

export const RowQuery = PageQuery.extend({
  q: z.string().max(200).optional().describe('Only the rows that hold each of these words, in any column.'),
});
export type RowQuery = z.infer<typeof RowQuery>;

export const NewRow = z.strictObject({
  values: JsonObject.refine(
    (values) => Object.keys(values).length > 0,
    saying(phrase('needs at least one column', 'braucht mindestens eine Spalte')),
  ),
});

export const RowChange = NewRow.extend({
  revision: z.int().optional().describe('As it was read. If the row has changed since, the answer is 409.'),
});
export type RowChange = z.infer<typeof RowChange>;

export const Table = z.object({ name: z.string(), rows: z.int() });
export type Table = z.infer<typeof Table>;

export const ColumnName = z.string().min(1).max(limits.columnNameCharacters);
export const ColumnType = z.enum(['text', 'number', 'date', 'boolean', 'json']);
export type ColumnType = z.infer<typeof ColumnType>;

export const Column = z.strictObject({ name: ColumnName, type: ColumnType });
export type Column = z.infer<typeof Column>;

const Share = z.strictObject({
  member: z.string().describe('An id or email.'),
  may: z.enum(['read', 'edit']),
});
export type Share = z.infer<typeof Share>;

const Settings = z.strictObject({
  columns: z
    .array(Column)
    .max(limits.tableColumns)
    .refine(
      (all) => new Set(all.map(({ name }) => name)).size === all.length,
      saying(phrase('names a column twice', 'nennt eine Spalte zweimal')),
    )
    .describe('In order. A type says how typed and imported text is read, and changes no stored value.'),
  unique: z
    .array(ColumnName)
    .max(limits.tableColumns)
    .describe('The columns by which people tell rows apart.'),
  sharedWith: z.array(Share).max(limits.tableShares).describe('For the role user. Builders see every table.'),
});

export const TableSettingsRequest = Settings.partial();
export type TableSettingsRequest = z.infer<typeof TableSettingsRequest>;

export const TableSettings = z
  .object({
    name: z.string(),
    ...Settings.shape,
    // Workflows can give a table any columns, so the request's limits do not hold here.
    columns: z.array(z.object({ name: z.string(), type: ColumnType })),
    unique: z.array(z.string()),
    may: z.enum(['read', 'edit', 'manage']).describe('What the caller may do.'),
  })
  .meta({ id: 'TableSettings' });
export type TableSettings = z.infer<typeof TableSettings>;

export const ExportQuery = z.strictObject({
  format: z.enum(['csv', 'xlsx']).default('csv'),
  locale: z
    .string()
    .refine(
      isLocale,
      saying(phrase('must be a language tag such as de-DE', 'muss ein Sprachkürzel wie de-DE sein')),
    )
    .default('en')
    .describe("Decides a CSV's separator and decimal mark."),
});
export type ExportQuery = z.infer<typeof ExportQuery>;
