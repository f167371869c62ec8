import { phrase } from '../../../../../schemas/phrase.ts';
import { type Content, requireWithinLimit, Unreadable } from '../../reading.ts';
import { resolveUnseen, unseen } from '../unseen.ts';
import type { Cell } from './cells.ts';

/** Rows and columns count from 0, and both ends belong to the range. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** How much text the sheets of a workbook hold, and may hold if that is not the limit of a document. */
interface Budget {
  characters: number;
  most?: number;
}

/** The filled cells of a sheet or a CSV file. Empty ones cost nothing, however far apart the others are. */
export class Sheet {
  name: string | undefined;
  isHidden = false;
  readonly hiddenRows = new Set<number>();
  readonly hiddenColumns: { from: number; to: number }[] = [];
  /** What the sheet holds beside its cells. */
  readonly notes: string[] = [];
  readonly rows = new Map<number, Map<number, Cell>>();
  private readonly budget: Budget;
  private lastRow = 0;

  /** @param budget Shared by the sheets of a workbook, so that one that is too long is refused early. */
  constructor(name?: string, budget: Budget = { characters: 0 }) {
    this.name = name;
    this.budget = budget;
  }

  set(row: number, column: number, { value, shown, isNumber }: Cell): void {
    const cell = { value: value.trim(), shown: shown.trim(), isNumber };
    if (cell.value === '' && cell.shown === '') return;
    requireWithinLimit((this.budget.characters += cell.shown.length + '"",'.length), this.budget.most);
    this.rows.set(row, (this.rows.get(row) ?? new Map<number, Cell>()).set(column, cell));
    this.lastRow = Math.max(this.lastRow, row);
  }

  comment(row: number, column: number, text: string): void {
    const cell = this.rows.get(row)?.get(column) ?? { value: '', shown: '' };
    this.set(row, column, { ...cell, shown: `${cell.shown} [Comment: ${text.trim()}]` });
  }

  /** A merged cell stands in its first column, and is repeated in each of its rows that holds anything else. */
  merge(ranges: Range[]): void {
    let isRepeated = false;
    for (const { top, left, bottom, right } of ranges) {
      const cell = this.rows.get(top)?.get(left);
      for (let row = top; row <= Math.min(bottom, this.lastRow); row++) {
        const cells = this.rows.get(row);
        if (!cells) continue;
        // The cells under a merged one may still hold values, which nobody sees.
        for (const column of cells.keys()) {
          if (column >= left && column <= right && (row > top || column > left)) cells.delete(column);
        }
        if (cells.size === 0) this.rows.delete(row);
        else if (cell && row > top) {
          this.set(row, left, cell);
          isRepeated = true;
        }
      }
    }
    if (isRepeated) this.notes.push('[Cells that are merged over several rows are repeated in each of them]');
  }
}

/** Leaves out what only lays a table out: empty rows, and empty columns to its left and right. */
export function contentOf(sheets: Sheet[], appendix: string[] = []): Content {
  if (sheets.every(({ rows, notes }) => rows.size === 0 && notes.length === 0)) {
    throw new Unreadable(
      phrase(
        'has no filled cells. Check that the right file was uploaded.',
        'hat keine ausgefüllten Zellen. Prüfen Sie, ob die richtige Datei hochgeladen wurde.',
      ),
    );
  }
  let cellCount = 0;
  const laidOut = sheets.map((sheet) => {
    const columns = columnsOf(sheet);
    // A comment on an empty cell must not move the values to other columns.
    const valueColumns = columnsOf(sheet, ({ value }) => value !== '');
    requireWithinLimit((cellCount += sheet.rows.size * columns.length));
    const rows = [...sheet.rows]
      .sort(([one], [other]) => one - other)
      .map(([row, cells]) => ({ row, cells: columns.map((column) => cells.get(column)) }));
    const isHidden = columns.map((column) =>
      sheet.hiddenColumns.some(({ from, to }) => column >= from && column <= to),
    );
    // A row is a JSON array, so that no comma or line break in a cell reads as a border.
    const lines = rows.map(({ row, cells }) => {
      const shown = cells.map((cell, index) =>
        cell && isHidden[index] ? unseen(cell.shown) : (cell?.shown ?? ''),
      );
      const line = JSON.stringify(shown);
      return sheet.hiddenRows.has(row) ? unseen(`[Hidden row] ${line}`) : line;
    });
    const values = rows.map(({ row }) =>
      valueColumns.map((column) => sheet.rows.get(row)?.get(column)?.value ?? ''),
    );
    const text = [...headingOf(sheet, isHidden), ...lines, ...sheet.notes].join('\n');
    return {
      text: sheet.isHidden ? unseen(text) : text,
      table: {
        ...(sheet.name !== undefined && { name: sheet.name }),
        rows: values.filter((row) => row.some(Boolean)),
      },
    };
  });
  const sections = [...laidOut.map(({ text }) => text), ...appendix];
  return { ...resolveUnseen(sections.join('\n\n')), tables: laidOut.map(({ table }) => table) };
}

function columnsOf({ rows }: Sheet, counts: (cell: Cell) => boolean = () => true): number[] {
  let [left, right] = [Infinity, -1];
  for (const cells of rows.values()) {
    for (const [column, cell] of cells) {
      if (counts(cell)) [left, right] = [Math.min(left, column), Math.max(right, column)];
    }
  }
  requireWithinLimit(right - left);
  return Array.from({ length: Math.max(0, right - left + 1) }, (_, index) => left + index);
}

function headingOf({ name, isHidden }: Sheet, isColumnHidden: boolean[]): string[] {
  if (name === undefined) return [];
  const hidden = isColumnHidden.flatMap((isSo, index) => (isSo ? index + 1 : []));
  const title = `[${isHidden ? 'Hidden sheet' : 'Sheet'} ${JSON.stringify(name)}]`;
  return hidden.length
    ? [title, unseen(`[Hidden columns, counted from 1 in the rows below: ${hidden.join(', ')}]`)]
    : [title];
}
