import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { GoogleApi } from '../google/api.ts';
import {
  alreadyDone,
  writeTool,
  type Effect,
  type ServiceContext,
  type WriteContext,
  type WriteTrace,
} from '../service.ts';
import { cellOf, comparable, RowValues } from './cells.ts';
import { hasMarkOf, markingRequests, mayHaveLostMarkOf } from './marks.ts';
import { chooseSheet, fetchSpreadsheet, pathOf, Place } from './spreadsheet.ts';
import { Table } from './table.ts';

const writing = { result: '{ count }', destinations: ['spreadsheet'], recovery: 'repeat' as const };
/** Only values are written, so the cells keep their formats. */
const fields = 'userEnteredValue';
const howValuesAreWritten = phrase(
  'Text stays text, even if it looks like a formula, a number or a date.',
  'Text bleibt Text, auch wenn er wie eine Formel, eine Zahl oder ein Datum aussieht.',
);

const SomeValues = RowValues.refine(
  (values) => Object.keys(values).length > 0,
  saying(phrase('must name a column', 'muss eine Spalte nennen')),
);

export const appendRows = writeTool({
  ...writing,
  description: phrase(
    'Adds rows below the last one of a sheet.',
    'Fügt Zeilen unter der letzten eines Tabellenblatts an.',
  ),
  input: Place.extend({
    rows: z
      .union([SomeValues, z.array(SomeValues).max(limits.itemsPerField)])
      .apply(
        withHint,
        phrase(
          `A row or a list of them, each from heading to value. ${en(howValuesAreWritten)}`,
          `Eine Zeile oder eine Liste von Zeilen, je Überschrift ein Wert. ${de(howValuesAreWritten)}`,
        ),
      ),
  }),
  prepare(input, context) {
    const rows = [input.rows].flat();
    if (rows.length === 0) return Promise.resolve(alreadyDone({ count: 0 }));
    return writeOnce(input, context, rows.length, (table) => {
      const cells = rows.map((row) => {
        const values = table.byColumn(row);
        const length = Math.max(...values.keys()) + 1;
        return { values: Array.from({ length }, (_, index) => cellOf(values.get(index))) };
      });
      return [{ appendCells: { sheetId: table.sheet.sheetId, rows: cells, fields } }];
    });
  },
  lookUp: (input, context) => lookUp(input, context, [input.rows].flat().length),
});

export const updateRow = writeTool({
  ...writing,
  description: phrase(
    'Changes the given cells of one row, and keeps the others.',
    'Ändert die angegebenen Zellen einer Zeile und behält die übrigen.',
  ),
  input: Place.extend({
    where: SomeValues.refine(
      (where) => Object.values(where).some((value) => comparable(value) !== ''),
      saying(phrase('must have a value that is not empty', 'muss einen Wert haben, der nicht leer ist')),
    ).apply(
      withHint,
      phrase(
        'Heading to value. Exactly one row must have all of these.',
        'Je Überschrift ein Wert. Genau eine Zeile muss alle diese Werte haben.',
      ),
    ),
    values: SomeValues.apply(
      withHint,
      phrase(
        `Heading to value. \`null\` empties a cell. ${en(howValuesAreWritten)}`,
        `Je Überschrift ein Wert. \`null\` leert eine Zelle. ${de(howValuesAreWritten)}`,
      ),
    ),
  }),
  prepare: (input, context) =>
    writeOnce(input, context, 1, async (table) => {
      const values = table.byColumn(input.values);
      // The row is looked for only now, since the sheet may have been sorted while an approval was open.
      const row = await table.findOnly(input.where);
      return [...values].map(([columnIndex, value]) => {
        const start = { sheetId: table.sheet.sheetId, rowIndex: row - 1, columnIndex };
        return { updateCells: { start, rows: [{ values: [cellOf(value)] }], fields } };
      });
    }),
  lookUp: (input, context) => lookUp(input, context, 1),
});

async function writeOnce(
  place: Place,
  context: WriteContext,
  count: number,
  changesTo: (table: Table) => object[] | Promise<object[]>,
): Promise<Effect> {
  const api = new GoogleApi(context);
  const spreadsheet = await fetchSpreadsheet(api, place);
  if (hasMarkOf(spreadsheet, context)) return alreadyDone({ count });
  if (context.isRepeat && mayHaveLostMarkOf(spreadsheet, context))
    throw new ToolFault(
      'refused',
      phrase(
        'the spreadsheet has been written too often since to tell',
        'In die Tabelle wurde inzwischen zu oft geschrieben, um das festzustellen',
      ),
    );
  const changes = await changesTo(await Table.open(api, place, chooseSheet(spreadsheet, place)));
  const json = { requests: [...markingRequests(spreadsheet, context), ...changes] };
  return api.effect({ method: 'POST', path: `${pathOf(place)}:batchUpdate`, json }, () => ({ count }));
}

async function lookUp(place: Place, context: ServiceContext & WriteTrace, count: number) {
  return hasMarkOf(await fetchSpreadsheet(new GoogleApi(context), place), context) ? { count } : undefined;
}
