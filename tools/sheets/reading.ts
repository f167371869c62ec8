import { z } from 'zod';
import { withHint, withLabel } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { GoogleApi } from '../google/api.ts';
import { listLimit } from '../paging.ts';
import { readTool } from '../service.ts';
import { RowValues } from './cells.ts';
import { chooseSheet, fetchSpreadsheet, Place } from './spreadsheet.ts';
import { Table } from './table.ts';

export const readRows = readTool({
  description: phrase(
    'Gives the rows of a sheet, each with its values by their headings.',
    'Liefert die Zeilen eines Tabellenblatts, jede mit ihren Werten nach Überschrift.',
  ),
  input: Place.extend({
    where: RowValues.default({})
      .apply(withLabel, phrase('Where', 'Nur Zeilen mit'))
      .apply(
        withHint,
        phrase(
          'Heading to value. Only rows that have all of these. Letter case and outer spaces do not count.',
          'Je Überschrift ein Wert. Nur Zeilen, die alle diese Werte haben. Groß- und Kleinschreibung und Leerzeichen am Rand zählen nicht.',
        ),
      ),
    fromRow: z
      .int()
      .min(1)
      .optional()
      .apply(
        withHint,
        phrase(
          'The number of the first row to look at, to go on after a list that was not complete.',
          'Die Nummer der ersten Zeile, die gelesen wird, um eine unvollständige Liste fortzusetzen.',
        ),
      ),
    limit: listLimit(1000),
  }),
  result: '{ items: [{ row, values }], complete }',
  async read(input, context) {
    const api = new GoogleApi(context);
    const table = await Table.open(api, input, chooseSheet(await fetchSpreadsheet(api, input), input));
    return table.find(input.where, input.limit, input.fromRow);
  },
});
