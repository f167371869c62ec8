import { z } from 'zod';
import { didYouMean } from '../../schemas/check.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { GoogleApi } from '../google/api.ts';
import { collectPages } from '../paging.ts';
import { Cell, cellFields, comparable, readCell, type CellValue } from './cells.ts';
import { pathOf, type Place, type Sheet } from './spreadsheet.ts';

const RowData = z.array(z.object({ values: z.array(Cell).default([]) })).default([]);
/** Google leaves out whatever is empty. */
const Grid = z.object({
  sheets: z.array(z.object({ data: z.array(z.object({ rowData: RowData })).default([]) })).default([]),
});

export interface Row {
  /** As the sheet shows it, from 1. */
  row: number;
  values: Record<string, CellValue>;
}

/** A sheet whose columns are known by their headings. A column without one is left alone. */
export class Table {
  private constructor(
    private readonly api: GoogleApi,
    private readonly place: Place,
    readonly sheet: Sheet,
    private readonly columns: Map<string, { heading: string; index: number }>,
  ) {}

  static async open(api: GoogleApi, place: Place, sheet: Sheet): Promise<Table> {
    const { headingRow } = place;
    const [cells = []] = await fetchCells(api, place, sheet, [headingRow, headingRow]);
    const columns: Table['columns'] = new Map();
    for (const [index, { formattedValue = '' }] of cells.entries()) {
      const heading = formattedValue.normalize().replace(/\s+/g, ' ').trim();
      if (columns.has(comparable(heading)))
        throw new ToolFault(
          'refused',
          phrase(
            `"${sheet.title}" has two columns "${heading}". Rename one`,
            `„${sheet.title}“ hat zwei Spalten „${heading}“. Benennen Sie eine um`,
          ),
        );
      if (heading) columns.set(comparable(heading), { heading, index });
    }
    if (columns.size > 0) return new Table(api, place, sheet, columns);
    const remedy = phrase(
      'Write them there, or give "headingRow"',
      'Tragen Sie sie dort ein, oder geben Sie „headingRow“ an',
    );
    throw new ToolFault(
      'refused',
      phrase(
        `row ${headingRow} of "${sheet.title}" has no headings. ${en(remedy)}`,
        `Zeile ${headingRow} von „${sheet.title}“ enthält keine Überschriften. ${de(remedy)}`,
      ),
    );
  }

  /** The values by the index of their column. */
  byColumn(values: Row['values']): Map<number, CellValue> {
    const placed = new Map<number, CellValue>();
    for (const [name, value] of Object.entries(values)) {
      const column = this.columns.get(comparable(name));
      if (!column) {
        const headings = [...this.columns.values()].map(({ heading }) => heading);
        const remedy = didYouMean(
          name,
          headings,
          phrase(`It has ${headings.slice(0, 50).join(', ')}`, `Es gibt ${headings.slice(0, 50).join(', ')}`),
        );
        throw new ToolFault(
          'refused',
          phrase(
            `"${this.sheet.title}" has no column "${name}". ${en(remedy)}`,
            `„${this.sheet.title}“ hat keine Spalte „${name}“. ${de(remedy)}`,
          ),
        );
      }
      if (placed.has(column.index))
        throw new ToolFault(
          'refused',
          phrase(`the column "${name}" is given twice`, `Die Spalte „${name}“ ist doppelt angegeben`),
        );
      placed.set(column.index, value);
    }
    return placed;
  }

  /** The rows that have these values, from the top. Empty rows are passed over. */
  find(where: Row['values'], limit: number, fromRow = 1): Promise<{ items: Row[]; complete: boolean }> {
    const { rowCount } = this.sheet.gridProperties;
    return collectPages(limit, async (cursor) => {
      const first = Number(cursor ?? Math.max(fromRow, this.place.headingRow + 1));
      const last = Math.min(first + this.rowsPerPage - 1, rowCount);
      const items = await this.findBetween(where, first, last);
      return { items, next: last < rowCount ? String(last + 1) : undefined };
    });
  }

  /** The number of the one row that has these values. */
  async findOnly(where: Row['values']): Promise<number> {
    const { title, gridProperties } = this.sheet;
    const { items, complete } = await this.find(where, 2);
    const [row, second] = items.map((item) => item.row);
    if (second)
      throw new ToolFault(
        'refused',
        phrase(
          `"where" matches more than one row, such as ${row} and ${second}`,
          `„where“ passt auf mehrere Zeilen, etwa ${row} und ${second}`,
        ),
      );
    if (!complete)
      throw new ToolFault(
        'refused',
        phrase(`"${title}" is too large to be searched`, `„${title}“ ist zu groß zum Durchsuchen`),
      );
    if (!row)
      throw new ToolFault(
        'refused',
        phrase(`"where" matches no row of "${title}"`, `„where“ passt auf keine Zeile von „${title}“`),
      );
    // Searching several pages takes seconds, in which someone may have moved the row.
    const hadPages = gridProperties.rowCount > this.place.headingRow + this.rowsPerPage;
    if (hadPages && (await this.findBetween(where, row, row)).length === 0)
      throw new ToolFault(
        'busy',
        phrase(
          `the rows of "${title}" were moved while it was searched`,
          `Die Zeilen von „${title}“ wurden während der Suche verschoben`,
        ),
      );
    return row;
  }

  private get rowsPerPage(): number {
    return Math.ceil(limits.cellsPerSheetPage / this.sheet.gridProperties.columnCount);
  }

  private async findBetween(where: Row['values'], first: number, last: number): Promise<Row[]> {
    const { api, place, sheet } = this;
    const wanted = [...this.byColumn(where)].map(([index, value]) => [index, comparable(value)] as const);
    const columns = [...this.columns.values()];
    return (await fetchCells(api, place, sheet, [first, last])).flatMap((cells, offset) => {
      if (wanted.some(([index, text]) => comparable(readCell(cells[index])) !== text)) return [];
      const entries = columns.map(({ heading, index }) => [heading, readCell(cells[index])] as const);
      if (entries.every(([, value]) => value === null)) return [];
      return { row: first + offset, values: Object.fromEntries(entries) };
    });
  }
}

async function fetchCells(api: GoogleApi, place: Place, sheet: Sheet, [first, last]: [number, number]) {
  // Google refuses a range that begins below the sheet's end.
  if (first > sheet.gridProperties.rowCount) return [];
  const query = {
    ranges: `'${sheet.title.replaceAll("'", "''")}'!${first}:${last}`,
    includeGridData: true,
    fields: `sheets(data(rowData(values(${cellFields}))))`,
    prettyPrint: false,
  };
  const { sheets } = await api.fetch(Grid, { path: pathOf(place), query });
  return sheets[0]?.data[0]?.rowData.map(({ values }) => values) ?? [];
}
