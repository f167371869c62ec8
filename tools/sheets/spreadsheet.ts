import { z } from 'zod';
import { didYouMean } from '../../schemas/check.ts';
import { withHint } from '../../schemas/hints.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { customIssue } from '../../schemas/saying.ts';
import { DriveId } from '../drive/files.ts';
import { ToolFault } from '../faults.ts';
import type { GoogleApi } from '../google/api.ts';
import { apiPath } from '../http/api.ts';
import { comparable } from './cells.ts';

/** A link names the sheet that was open when it was copied. */
const SpreadsheetLink = z.string().transform((given, context) => {
  const id = DriveId.safeParse(given).data;
  if (id === undefined)
    context.addIssue(
      customIssue(
        phrase('must be the id or the link of a spreadsheet', 'muss die ID oder der Link einer Tabelle sein'),
      ),
    );
  const sheetId = /[#?&]gid=(\d+)/.exec(given)?.[1];
  return { id: id ?? '', sheetId: sheetId === undefined ? undefined : Number(sheetId) };
});

export const Place = z.strictObject({
  spreadsheet: SpreadsheetLink.apply(withHint, phrase('Its id or link.', 'ID oder Link der Tabelle.')),
  sheet: z
    .string()
    .min(1)
    .optional()
    .apply(
      withHint,
      phrase(
        'The name on its tab. By default the one in the link, or else the only one.',
        'Der Name auf dem Reiter. Ohne Angabe das Blatt aus dem Link, sonst das einzige.',
      ),
    ),
  headingRow: z
    .int()
    .min(1)
    .default(1)
    .apply(
      withHint,
      phrase(
        'The number of the row that holds the headings.',
        'Die Nummer der Zeile, in der die Überschriften stehen.',
      ),
    ),
});
export type Place = z.output<typeof Place>;

const Sheet = z.object({
  sheetId: z.number().default(0),
  title: z.string(),
  /** A sheet that holds only a chart has none. */
  gridProperties: z.object({ rowCount: z.number(), columnCount: z.number() }).optional(),
});
export type Sheet = Required<z.infer<typeof Sheet>>;

const Spreadsheet = z.object({
  sheets: z.array(z.object({ properties: Sheet })).default([]),
  developerMetadata: z
    .array(
      z.object({ metadataId: z.number(), metadataKey: z.string(), metadataValue: z.string().default('') }),
    )
    .default([]),
});
export type Spreadsheet = z.infer<typeof Spreadsheet>;

export const pathOf = ({ spreadsheet }: Place) => apiPath`/v4/spreadsheets/${spreadsheet.id}`;

export async function fetchSpreadsheet(api: GoogleApi, place: Place): Promise<Spreadsheet> {
  const fields =
    'sheets(properties(sheetId,title,gridProperties(rowCount,columnCount))),developerMetadata(metadataId,metadataKey,metadataValue)';
  const found = await api.find(Spreadsheet, { path: pathOf(place), query: { fields, prettyPrint: false } });
  if (found) return found;
  throw new ToolFault(
    'refused',
    phrase(
      `this account has no spreadsheet with the id "${place.spreadsheet.id}"`,
      `Dieses Konto hat keine Tabelle mit der ID „${place.spreadsheet.id}“`,
    ),
  );
}

/** Never simply the first of several, since anyone can drag another one before it. */
export function chooseSheet({ sheets }: Spreadsheet, { sheet: name, spreadsheet }: Place): Sheet {
  const all = sheets
    .map(({ properties }) => properties)
    .filter((each): each is Sheet => !!each.gridProperties);
  const titles = all.map(({ title }) => title);
  const chosen = all.filter(({ title, sheetId }) =>
    name === undefined
      ? sheetId === (spreadsheet.sheetId ?? sheetId)
      : comparable(title) === comparable(name),
  );
  if (chosen.length === 1 && chosen[0]) return chosen[0];
  const remedy = phrase(
    `Give "sheet" as one of ${titles.map((title) => `"${title}"`).join(', ')}`,
    `Geben Sie als „sheet“ eines von diesen an: ${titles.map((title) => `„${title}“`).join(', ')}`,
  );
  throw new ToolFault(
    'refused',
    name === undefined
      ? phrase(
          `it is not clear which sheet is meant. ${en(remedy)}`,
          `Es ist unklar, welches Tabellenblatt gemeint ist. ${de(remedy)}`,
        )
      : phrase(
          `the spreadsheet has no sheet "${name}". ${en(didYouMean(name, titles, remedy))}`,
          `Die Tabelle hat kein Blatt „${name}“. ${de(didYouMean(name, titles, remedy))}`,
        ),
  );
}
