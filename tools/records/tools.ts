import { z } from 'zod';
import { Key } from '../../schemas/definitions/names.ts';
import { Operator } from '../../schemas/definitions/rules.ts';
import { Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { defineBuiltin } from '../tool.ts';

const table = Key.describe('The name of the table. It is made by its first row.');
const Columns = z.record(z.string(), Json);

export const recordTools = [
  defineBuiltin({
    name: 'records.find',
    description:
      'Finds the rows of a table whose columns have the given values or meet the given conditions, oldest first.',
    readOnly: true,
    input: z.strictObject({
      table,
      where: Columns.default({}).describe(
        `Column to value, or to conditions such as { "gte": 100, "lt": 500 }. The operators are ${Operator.options.join(', ')}. Letter case and outer spaces do not count.`,
      ),
      limit: z.int().min(1).max(limits.recordsPerFind).default(100),
      cursor: z
        .string()
        .optional()
        .describe('The `next` of the result before, which is null after the last row.'),
    }),
    async run({ table, where, ...page }, { records }) {
      const { items, next } = await records.find(table, where, page);
      return {
        result: { items: items.map(({ id, values }) => ({ id, values })), next },
        origins: items.flatMap((row) => row.origins),
      };
    },
  }),
  defineBuiltin({
    name: 'records.add',
    description: 'Adds a row. With `unique`, gives the existing row instead and says `created: false`.',
    readOnly: false,
    input: z.strictObject({
      table,
      values: Columns.describe('Column to value.'),
      unique: z
        .union([z.string(), z.array(z.string())])
        .default([])
        .describe('The columns whose values together may occur only once.'),
    }),
    async run({ table, values, unique }, { records }) {
      const { origins, ...result } = await records.add(table, values, [unique].flat());
      return { result, origins };
    },
  }),
  defineBuiltin({
    name: 'records.update',
    description: 'Changes the given columns of one row, and keeps the others.',
    readOnly: false,
    input: z.strictObject({ table, id: z.string().min(1), values: Columns.describe('Column to value.') }),
    async run({ table, id, values }, { records }) {
      const { origins, ...result } = await records.update(table, id, values);
      return { result, origins };
    },
  }),
  defineBuiltin({
    name: 'records.delete',
    description: 'Deletes one row.',
    readOnly: false,
    input: z.strictObject({ table, id: z.string().min(1) }),
    async run({ table, id }, { records, isRepeat }) {
      // A repeat finds the row gone if the call before it got through.
      if (!(await records.delete(table, id)) && !isRepeat)
        throw new ToolFault(
          'refused',
          phrase(`the table "${table}" has no row "${id}"`, `die Tabelle „${table}“ hat keine Zeile „${id}“`),
        );
      return { result: { id, deleted: true }, origins: [] };
    },
  }),
];
