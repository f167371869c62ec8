import Papa from 'papaparse';
import { decodeText } from '../../../schemas/encodings.ts';
import { limits } from '../../../schemas/limits.ts';
import { phrase } from '../../../schemas/phrase.ts';
import type { ImportChoices, ImportProblem } from '../../../schemas/records/import.ts';
import { excerptOf, fold } from '../../../compiler/values/text.ts';
import { splitCsv } from '../../files/reading/formats/csv.ts';
import { decode } from '../../files/reading/formats/text.ts';
import type { Cell } from '../../files/reading/formats/workbook/cells.ts';
import type { Sheet } from '../../files/reading/formats/workbook/sheets.ts';
import { identify } from '../../files/reading/identify.ts';
import { blamingTheFile } from '../../files/reading/parse.ts';
import { requireWithinLimit, Unreadable, type DocumentFile } from '../../files/reading/reading.ts';

/** A row of the file that holds something. */
export interface Line {
  /** As a spreadsheet counts, from 1. */
  row: number;
  /** The filled cells, by the index of their column. */
  cells: Map<number, Cell>;
  /** In a CSV file, how many cells it has with the empty ones. */
  length?: number;
}

export type Lines = { sheets: string[] } & ({ lines: Line[] } | { problem: ImportProblem });

/** The rows of a CSV file, or of the one sheet of a workbook that is meant. */
export async function linesOf(file: DocumentFile, choices: ImportChoices): Promise<Lines> {
  const format = await identify(file);
  // Many programs name their tab-separated export .txt.
  if (format === 'csv' || format === 'text') return csvLinesOf(file, choices.encoding);
  if (format !== 'xlsx' && format !== 'ods')
    throw new Unreadable(
      phrase(
        'is no table. Upload a CSV, XLSX or ODS file.',
        'ist keine Tabelle. Laden Sie eine CSV-, XLSX- oder ODS-Datei hoch.',
      ),
    );
  const readSheets =
    format === 'xlsx'
      ? (await import('../../files/reading/formats/workbook/xlsx.ts')).readXlsxSheets
      : (await import('../../files/reading/formats/workbook/ods.ts')).readOdsSheets;
  const { sheets } = await blamingTheFile(format, () => readSheets(file.bytes, limits.importedCharacters));
  return chosenFrom(sheets, choices.sheet);
}

function csvLinesOf(file: DocumentFile, chosenEncoding?: string): Lines {
  const encoding = chosenEncoding ?? file.encoding ?? 'UTF-8';
  if (decodeText(file.bytes, encoding)?.includes('\0') !== false)
    return { sheets: [], problem: { cause: 'encoding', value: encoding } };
  const text = decode(file.bytes, { encoding });
  requireWithinLimit(text.length, limits.importedCharacters);
  const { body, delimiter } = splitCsv(text);
  // Once more with the empty rows, which number the others and set a title or a note apart.
  const lines = Papa.parse<string[]>(body, { delimiter }).data.map((texts, index) => {
    const cells = texts.map((cell, column): [number, Cell] => {
      const value = unguarded(cell.trim());
      return [column, { value, shown: value }];
    });
    return { row: index + 1, cells: filled(cells), length: texts.length };
  });
  return { sheets: [], lines: lines.filter(({ cells }) => cells.size > 0) };
}

/** Programs write `="007"` to keep zeros in Excel, and `'=…` to keep a text from becoming a formula. */
function unguarded(text: string): string {
  return /^="([^"]*)"$/.exec(text)?.[1] ?? text.replace(/^'(?=[=+\-@])/, '');
}

function filled(cells: Iterable<[number, Cell]>): Line['cells'] {
  return new Map([...cells].filter(([, { value }]) => value !== '').sort(([one], [other]) => one - other));
}

function chosenFrom(all: Sheet[], wanted?: string): Lines {
  const shown = all.filter(({ rows, isHidden }) => rows.size > 0 && !isHidden);
  const sheets = shown.map(({ name = '' }) => name);
  const [sheet, another] = wanted ? all.filter(({ name = '' }) => fold(name) === fold(wanted)) : shown;
  if (!sheet && !wanted) return { sheets, lines: [] };
  if (!sheet || another) return { sheets, problem: { cause: 'which_sheet', value: sheets.join(', ') } };
  const lines = [...sheet.rows].map(([index, cells]) => ({ row: index + 1, cells: filled(cells) }));
  return { sheets, lines: lines.filter(({ cells }) => cells.size > 0).sort((a, b) => a.row - b.row) };
}

export const valuesIn = ({ cells }: Line): string[] => [...cells.values()].map(({ value }) => value);

export const excerptOfLine = (line: Line): string => excerptOf(valuesIn(line).join(' | '));
