import { z } from 'zod';
import { Key } from '../../schemas/definitions/names.ts';
import { Operator } from '../../schemas/definitions/rules.ts';
import { withHint, withLabel } from '../../schemas/hints.ts';
import { Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { defineBuiltin } from '../tool.ts';

const table = Key.apply(
  withHint,
  phrase(
    'The name of the table. It is made by its first row.',
    'Der Name der Tabelle. Sie entsteht mit ihrer ersten Zeile.',
  ),
);
const Columns = z.record(z.string(), Json);

export const recordTools = [
  defineBuiltin({
    name: 'records.find',
    description: phrase(
      'Finds the rows of a table whose columns have the given values or meet the given conditions, oldest first.',
      'Findet die Zeilen einer Tabelle, deren Spalten die angegebenen Werte haben oder Bedingungen erfüllen, die älteste zuerst.',
    ),
    readOnly: true,
    input: z.strictObject({
      table,
      where: Columns.default({})
        .apply(withLabel, phrase('Where', 'Nur Zeilen mit'))
        .apply(
          withHint,
          phrase(
            `Column to value, or to conditions such as { "gte": 100, "lt": 500 }. The operators are ${Operator.options.join(', ')}. Letter case and outer spaces do not count.`,
            `Je Spalte ein Wert oder Bedingungen wie { "gte": 100, "lt": 500 }. Die Operatoren sind ${Operator.options.join(', ')}. Groß- und Kleinschreibung und Leerzeichen am Rand zählen nicht.`,
          ),
        ),
      limit: z.int().min(1).max(limits.recordsPerFind).default(100),
      cursor: z
        .string()
        .optional()
        .apply(
          withHint,
          phrase(
            'The `next` of the result before, which is null after the last row.',
            'Das `next` des vorigen Ergebnisses. Nach der letzten Zeile ist es null.',
          ),
        ),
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
    description: phrase(
      'Adds a row. With `unique`, gives the existing row instead and says `created: false`.',
      'Trägt eine Zeile ein. Mit `unique` liefert es stattdessen die vorhandene Zeile und meldet `created: false`.',
    ),
    readOnly: false,
    input: z.strictObject({
      table,
      values: Columns.apply(withHint, phrase('Column to value.', 'Je Spalte ein Wert.')),
      unique: z
        .union([z.string(), z.array(z.string())])
        .default([])
        .apply(
          withHint,
          phrase(
            'The columns whose values together may occur only once.',
            'Die Spalten, deren Werte zusammen nur einmal vorkommen dürfen.',
          ),
        ),
    }),
    async run({ table, values, unique }, { records }) {
      const { origins, ...result } = await records.add(table, values, [unique].flat());
      return { result, origins };
    },
  }),
  defineBuiltin({
    name: 'records.update',
    description: phrase(
      'Changes the given columns of one row, and keeps the others.',
      'Ändert die angegebenen Spalten einer Zeile und behält die übrigen.',
    ),
    readOnly: false,
    input: z.strictObject({
      table,
      id: z.string().min(1),
      values: Columns.apply(withHint, phrase('Column to value.', 'Je Spalte ein Wert.')),
    }),
    async run({ table, id, values }, { records }) {
      const { origins, ...result } = await records.update(table, id, values);
      return { result, origins };
    },
  }),
  defineBuiltin({
    name: 'records.delete',
    description: phrase('Deletes one row.', 'Löscht eine Zeile.'),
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
