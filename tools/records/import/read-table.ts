import { excerptOf } from '../../../compiler/values/text.ts';
import type { Json, JsonObject } from '../../../schemas/json.ts';
import { limits } from '../../../schemas/limits.ts';
import { phrase } from '../../../schemas/phrase.ts';
import type { ImportChoices, ImportProblem, LeftOutRow } from '../../../schemas/records/import.ts';
import type { Column } from '../../../schemas/records/tables.ts';
import { requireAtMost, type DocumentFile } from '../../files/reading/reading.ts';
import { sortLines } from './body.ts';
import { readerOf, typeOf } from './columns.ts';
import { findHeader, keyOfName } from './header.ts';
import { linesOf, type Line } from './lines.ts';

export interface FileRow {
  /** As a spreadsheet counts, from 1. */
  row: number;
  /** Without the columns that are blank in it. */
  values: JsonObject;
}

export interface FileTable {
  sheets: string[];
  columns: Column[];
  /** The columns whose type nothing shows, since they are new and empty. */
  untyped: string[];
  /** The columns that were named as unique, as the file spells them. */
  unique: string[];
  rows: FileRow[];
  leftOut: LeftOutRow[];
  /** With any, the rows are incomplete. */
  problems: ImportProblem[];
}

/** More would only repeat what the first say. */
const problemsPerColumn = 3;

/**
 * The task of the reader process that turns a file into rows of typed values. What could be read in two ways
 * becomes a problem, and nothing is guessed.
 * @param known The columns that the table has. They keep their spelling and their type.
 */
export async function readTable(
  file: DocumentFile,
  known: Column[],
  choices: ImportChoices & { unique: string[] },
): Promise<FileTable> {
  const found = await linesOf(file, choices);
  const nothing = { sheets: found.sheets, columns: [], untyped: [], unique: [], rows: [], leftOut: [] };
  if ('problem' in found) return { ...nothing, problems: [found.problem] };
  requireWithinLimits(found.lines);
  const header = findHeader(
    found.lines,
    known.map(({ name }) => name),
    choices.headerRow,
  );
  if ('cause' in header) return { ...nothing, problems: [header] };
  const { data, leftOut, problems: ofRows } = sortLines(found.lines, header, choices.keepAllRows);
  requireAtMost(data.length, limits.importedRows, phrase('rows', 'Zeilen'));

  const problems = ofRows.slice(0, problemsPerColumn);
  if (data.length === 0) problems.push({ cause: 'no_rows' });
  const spellings = new Map([...header.names.values()].map((name) => [keyOfName(name), name]));
  const spelt = (name: string) => {
    const inFile = spellings.get(keyOfName(name));
    if (inFile === undefined) problems.push({ cause: 'no_such_column', value: name });
    return inFile ?? name;
  };
  const types = new Map([
    ...known.map(({ name, type }) => [name, type] as const),
    ...Object.entries(choices.types ?? {}).map(([name, type]) => [spelt(name), type] as const),
  ]);

  const entries = data.map((): [string, Json][] => []);
  const untyped: string[] = [];
  const columns = [...header.names].map(([column, name]): Column => {
    const cells = data.flatMap((line) => line.cells.get(column) ?? []);
    if (cells.length === 0 && !types.has(name)) untyped.push(name);
    const type = types.get(name) ?? typeOf(name, cells);
    const read = readerOf(type, cells, choices);
    const most = problems.length + problemsPerColumn;
    for (const [index, { row, cells: ofRow }] of data.entries()) {
      const cell = ofRow.get(column);
      if (!cell) continue;
      const reading = read(cell);
      if ('value' in reading) entries[index]?.push([name, reading.value]);
      else if (problems.length < most)
        problems.push({ cause: reading.cause, row, column: name, value: excerptOf(cell.value) });
    }
    return { name, type };
  });
  const rows = data.map(({ row }, index) => ({ row, values: Object.fromEntries(entries[index] ?? []) }));
  return { ...nothing, columns, untyped, unique: choices.unique.map(spelt), rows, leftOut, problems };
}

function requireWithinLimits(lines: Line[]): void {
  for (const { cells } of lines) requireAtMost(cells.size, limits.tableColumns, phrase('columns', 'Spalten'));
  // Titles and totals are not told apart yet, so up to half of the lines may be such.
  requireAtMost(lines.length / 2, limits.importedRows, phrase('rows', 'Zeilen'));
}
