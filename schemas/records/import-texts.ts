import { describeBytes, limits } from '../limits.ts';
import { de, en, joinPhrases, phrase, type Phrase } from '../phrase.ts';
import type { ImportProblem, LeftOutRow } from './import.ts';

const asText = phrase(
  'Correct it, or import the column as text.',
  'Korrigieren Sie den Wert, oder importieren Sie die Spalte als Text.',
);

const texts: Record<ImportProblem['cause'], (value: string) => Phrase> = {
  encoding: (value) =>
    phrase(
      `The file is not ${value} text. Save it as "CSV UTF-8", or name its encoding. Excel's plain CSV is mostly windows-1252.`,
      `Die Datei ist kein ${value}-Text. Speichern Sie sie als „CSV UTF-8“, oder wählen Sie ihre Kodierung. Die einfache CSV-Datei von Excel ist meist windows-1252.`,
    ),
  which_sheet: (value) =>
    phrase(`Choose one of the sheets: ${value}.`, `Wählen Sie eines der Blätter: ${value}.`),
  no_rows: () =>
    phrase('The file has no rows below a header.', 'Die Datei hat keine Zeilen unter einer Kopfzeile.'),
  no_header: (value) =>
    phrase(
      `"${value}" looks like a value, not like the name of a column. Add a header, or name the header row.`,
      `„${value}“ sieht wie ein Wert aus, nicht wie ein Spaltenname. Ergänzen Sie eine Kopfzeile, oder geben Sie ihre Nummer an.`,
    ),
  unclear_header: (value) =>
    phrase(
      `"${value}" may be a title or the header. Name the header row.`,
      `„${value}“ kann ein Titel oder die Kopfzeile sein. Geben Sie die Nummer der Kopfzeile an.`,
    ),
  foreign_header: () =>
    phrase(
      'This row names none of the columns of the table. Check the file, or name the header row to add these columns.',
      'Diese Zeile nennt keine Spalte der Tabelle. Prüfen Sie die Datei, oder geben Sie die Nummer der Kopfzeile an, um diese Spalten anzulegen.',
    ),
  unnamed_column: (value) =>
    phrase(
      `"${value}" stands in a column without a name. Give the column one, or name the right header row.`,
      `„${value}“ steht in einer Spalte ohne Namen. Benennen Sie die Spalte, oder geben Sie die richtige Kopfzeile an.`,
    ),
  long_name: (value) =>
    phrase(
      `"${value}" is longer than a column's name may be (${limits.columnNameCharacters} characters).`,
      `„${value}“ ist länger, als ein Spaltenname sein darf (${limits.columnNameCharacters} Zeichen).`,
    ),
  column_twice: (value) =>
    phrase(
      `Two columns are named "${value}". Rename one.`,
      `Zwei Spalten heißen „${value}“. Benennen Sie eine um.`,
    ),
  too_many_cells: () =>
    phrase(
      'It has more cells than the header. Put a value that holds the separator in quotes.',
      'Sie hat mehr Zellen als die Kopfzeile. Setzen Sie einen Wert, der das Trennzeichen enthält, in Anführungszeichen.',
    ),
  unclear_row: (value) =>
    phrase(
      `"${value}" may be a total, a heading or a row of data. Remove it, or choose to keep all rows.`,
      `„${value}“ kann eine Summe, eine Überschrift oder ein Datensatz sein. Entfernen Sie die Zeile, oder übernehmen Sie alle Zeilen.`,
    ),
  error_cell: (value) =>
    phrase(
      `It holds ${value} in place of a value. Correct the formula, and save the file in a spreadsheet program.`,
      `Dort steht ${value} statt eines Werts. Korrigieren Sie die Formel, und speichern Sie die Datei in einer Tabellenkalkulation.`,
    ),
  rounded: (value) =>
    phrase(
      `${value} is a long number whose last digits a spreadsheet has dropped. Format the column as text there, and enter them again.`,
      `${value} ist eine lange Zahl, deren letzte Ziffern die Tabellenkalkulation verworfen hat. Formatieren Sie die Spalte dort als Text, und geben Sie sie neu ein.`,
    ),
  decimal_mark: (value) =>
    phrase(
      `"${value}" may be a whole number or a decimal. Choose the decimal mark.`,
      `„${value}“ kann eine ganze Zahl oder eine Dezimalzahl sein. Wählen Sie das Dezimalzeichen.`,
    ),
  date_order: (value) =>
    phrase(
      `"${value}" may begin with the day or the month. Choose the order of dates.`,
      `„${value}“ kann mit dem Tag oder dem Monat beginnen. Wählen Sie die Reihenfolge im Datum.`,
    ),
  short_year: (value) =>
    phrase(
      `"${value}" does not show which part is the year, or its century. Write years with four digits, or import the column as text.`,
      `„${value}“ nennt kein vierstelliges Jahr. Schreiben Sie Jahre aus, oder importieren Sie die Spalte als Text.`,
    ),
  day_count: (value) =>
    phrase(
      `${value} may be a date that has lost its format. Format the column as a date in the spreadsheet, or import it as numbers.`,
      `${value} kann ein Datum ohne Format sein. Formatieren Sie die Spalte in der Tabellenkalkulation als Datum, oder importieren Sie sie als Zahlen.`,
    ),
  not_number: (value) =>
    phrase(
      `"${value}" does not fit the numbers of this column. ${en(asText)}`,
      `„${value}“ passt nicht zu den Zahlen dieser Spalte. ${de(asText)}`,
    ),
  not_date: (value) =>
    phrase(`"${value}" is not a date. ${en(asText)}`, `„${value}“ ist kein Datum. ${de(asText)}`),
  not_boolean: (value) =>
    phrase(
      `"${value}" is neither yes nor no. ${en(asText)}`,
      `„${value}“ ist weder Ja noch Nein. ${de(asText)}`,
    ),
  not_json: (value) =>
    phrase(`"${value}" is not valid JSON. ${en(asText)}`, `„${value}“ ist kein gültiges JSON. ${de(asText)}`),
  no_such_column: (value) =>
    phrase(`The file has no column "${value}".`, `Die Datei hat keine Spalte „${value}“.`),
  unique_blank: () =>
    phrase(
      'It is empty, but rows are told apart by this column.',
      'Die Zelle ist leer, aber an dieser Spalte werden Zeilen erkannt.',
    ),
  unique_twice: (value) =>
    phrase(
      `Row ${value} has the same unique columns, but other values. Keep one of the two.`,
      `Zeile ${value} hat dieselben eindeutigen Spalten, aber andere Werte. Behalten Sie eine der beiden.`,
    ),
  several_rows: () =>
    phrase(
      'Several rows of the table have these values in the unique columns. Delete all but one, or choose more unique columns.',
      'Mehrere Zeilen der Tabelle haben diese Werte in den eindeutigen Spalten. Löschen Sie alle bis auf eine, oder wählen Sie weitere Spalten.',
    ),
  would_overwrite: (value) =>
    phrase(
      `The table has a row with the same ${value}, and other values. To update such rows, name that as unique.`,
      `Die Tabelle hat eine Zeile, die in ${value} übereinstimmt, sonst aber andere Werte hat. Um solche Zeilen zu aktualisieren, wählen Sie das als eindeutig.`,
    ),
  row_too_large: () =>
    phrase(
      `It is larger than the limit of ${describeBytes(limits.recordBytes)}.`,
      `Sie ist größer als die Grenze von ${describeBytes(limits.recordBytes)}.`,
    ),
};

export function describeImportProblem({ cause, row, column, value = '' }: ImportProblem): Phrase {
  const place = [
    ...(row === undefined ? [] : [phrase(`Row ${row}`, `Zeile ${row}`)]),
    ...(column === undefined ? [] : [phrase(`column "${column}"`, `Spalte „${column}“`)]),
  ];
  const text = texts[cause](value);
  return place.length > 0 ? joinPhrases([joinPhrases(place, ', '), text], ': ') : text;
}

const leftOutAs: Record<LeftOutRow['as'], Phrase> = {
  title: phrase('a title', 'Titel'),
  header: phrase('a repeated header', 'wiederholte Kopfzeile'),
  total: phrase('a total', 'Summe'),
  note: phrase('a note', 'Anmerkung'),
};

export function describeLeftOut({ row, as, text }: LeftOutRow): Phrase {
  const kind = leftOutAs[as];
  return phrase(
    `Row ${row} is left out as ${en(kind)}: ${text}`,
    `Zeile ${row} wird als ${de(kind)} ausgelassen: ${text}`,
  );
}
