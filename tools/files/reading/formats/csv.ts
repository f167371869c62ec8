import Papa from 'papaparse';
import { phrase } from '../../../../schemas/phrase.ts';
import { type Content, type Encodings, requireWithinLimit, Unreadable } from '../reading.ts';
import { decode } from './text.ts';
import { contentOf, Sheet } from './workbook/sheets.ts';

/** Excel's way to state the delimiter, in a first line such as `sep=;`. */
const delimiterLine = /^"?sep=(.)"?\n/i;

/** Gives the filled rows, with the text that they stand in and what separates their cells. */
export function splitCsv(text: string): { rows: string[][]; body: string; delimiter: string } {
  const stated = delimiterLine.exec(text);
  const start = stated?.[0].length ?? 0;
  const delimiter = stated?.[1] ?? delimiterBesideCommas(text);
  const body = text.slice(start);
  const {
    data: rows,
    errors,
    meta,
  } = Papa.parse<string[]>(body, {
    delimiter,
    skipEmptyLines: 'greedy',
  });

  const badQuote = errors.find(({ type }) => type === 'Quotes');
  if (badQuote) {
    const line = text.slice(0, start + (badQuote.index ?? 0)).split('\n').length;
    throw new Unreadable(
      phrase(
        `has a quoted cell in line ${line} that is not closed properly. Close it, and double the quotes inside it.`,
        `hat in Zeile ${line} eine Zelle, deren Anführungszeichen nicht richtig geschlossen sind. Schließen Sie sie, und verdoppeln Sie Anführungszeichen innerhalb der Zelle.`,
      ),
    );
  }
  const tornCell = rows.flat().find((cell) => /^ +"[^"]*$/.test(cell));
  if (tornCell) {
    throw new Unreadable(
      phrase(
        `has a space before the quoted cell ${tornCell.trim().slice(0, 40)}…, which hides where it ends. Remove the spaces after the separators.`,
        `hat ein Leerzeichen vor der Zelle ${tornCell.trim().slice(0, 40)}…, sodass unklar ist, wo sie endet. Entfernen Sie die Leerzeichen nach den Trennzeichen.`,
      ),
    );
  }
  const undetected = errors.some(({ type }) => type === 'Delimiter');
  if (!delimiter && isDelimiterInDoubt(rows, undetected)) throw unclearDelimiter();
  return { rows, body, delimiter: meta.delimiter };
}

export function readCsv(bytes: Uint8Array, encodings: Encodings): Content {
  const text = decode(bytes, encodings);
  requireWithinLimit(text.length);
  const { rows } = splitCsv(text);
  const sheet = new Sheet();
  for (const [row, cells] of rows.entries()) {
    for (const [column, value] of cells.entries()) sheet.set(row, column, { value, shown: value });
  }
  const content = contentOf([sheet]);
  // A short row stays short, since its length may be what tells a title or a total from a record.
  const left = rows.reduce(
    (least, cells) =>
      Math.min(
        least,
        cells.findIndex((cell) => cell.trim()),
      ),
    Infinity,
  );
  const values = content.tables?.[0]?.rows ?? [];
  return {
    ...content,
    tables: [{ rows: values.map((cells, row) => cells.slice(0, (rows[row]?.length ?? 0) - left)) }],
  };
}

function unclearDelimiter(): Unreadable {
  return new Unreadable(
    phrase(
      'does not show clearly what separates its columns. Remove any lines above the header, or add a first line that names the separator, such as "sep=;".',
      'lässt nicht eindeutig erkennen, was die Spalten trennt. Entfernen Sie Zeilen über der Kopfzeile, oder nennen Sie das Trennzeichen in einer ersten Zeile wie „sep=;“.',
    ),
  );
}

/** Where every line has a comma, as in `Desk;12,50` without a header, the library would split at that. */
function delimiterBesideCommas(text: string): string | undefined {
  const unquoted = text.replace(/"[^"]*"/g, '');
  const lines = unquoted.split('\n').filter((line) => line.trim());
  if (!lines.every((line) => line.includes(','))) return undefined;
  const delimiter = [';', '\t'].find((candidate) => {
    const counts = new Set(lines.map((line) => line.split(candidate).length));
    return counts.size === 1 && !counts.has(1);
  });
  // A comma that is neither in a number nor before a space may be the delimiter after all.
  if (delimiter && /,/.test(unquoted.replace(/\d,(?=\d)|, /g, ''))) throw unclearDelimiter();
  return delimiter;
}

/** Decimal commas can pass for the delimiter, which would turn 12,50 into 12 and 50. */
function isDelimiterInDoubt(rows: string[][], undetected: boolean): boolean {
  const firstSplit = rows.findIndex((row) => row.length > 1);
  if (undetected && firstSplit !== -1) return true;
  const unsplit = firstSplit === -1 ? rows : rows.slice(0, firstSplit);
  return unsplit.some(([line = '']) => /[;\t]/.test(line));
}
