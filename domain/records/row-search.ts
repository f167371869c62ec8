import { costOfText } from '../../capacity/cost.ts';
import { reserveMemory } from '../../capacity/memory.ts';
import { ValueError } from '../../compiler/errors.ts';
import type { RowCondition } from '../../compiler/row-filter.ts';
import type { Scope } from '../../compiler/scope.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { readPage } from '../../store/database.ts';
import { rowsWith, type FoundRow, type TableKey } from '../../store/records/rows.ts';
import { compute } from '../computation/compute.ts';

interface Search {
  /** Found through the index. */
  cells: string[];
  /** Tested on each row that has the cells, since MongoDB cannot compare values as a rule does. */
  conditions: RowCondition[];
  scope: Scope;
}

export function searchRows(place: TableKey, search: Search, page: PageQuery): Promise<Page<FoundRow>> {
  const { cells, conditions, scope } = search;
  const test = (batch: FoundRow[]) => {
    const rows = batch.map(({ _id, values }) => ({ id: _id, text: values }));
    return compute(place.workspace, 'testRows', conditions, rows, scope);
  };
  return pageOfRows(place, { cells, test: conditions.length > 0 ? test : undefined }, page);
}

export function rowsWithCells(place: TableKey, cells: string[], count: number): Promise<FoundRow[]> {
  return firstRows(place, { cells }, count);
}

/** A person's search, which reads through the table. */
export function searchWords(place: TableKey, words: string, page: PageQuery): Promise<Page<FoundRow>> {
  const test = (batch: FoundRow[]) =>
    compute(
      place.workspace,
      'findWords',
      words,
      batch.map(({ values }) => values),
    );
  return pageOfRows(
    place,
    {
      cells: [],
      test,
      remedy: phrase(
        'Export the table, and search in the file.',
        'Exportieren Sie die Tabelle, und suchen Sie in der Datei.',
      ),
    },
    page,
  );
}

const narrowSearch = phrase(
  'Add a column with a plain value to "where".',
  'Ergänzen Sie in „where“ eine Spalte mit einem einfachen Wert.',
);

interface Selection {
  cells: string[];
  test?: (batch: FoundRow[]) => Promise<boolean[]> | boolean[];
  /** What to do if too many rows would have to be tested. */
  remedy?: Phrase;
}

function pageOfRows(place: TableKey, selection: Selection, page: PageQuery): Promise<Page<FoundRow>> {
  return readPage(
    page,
    (count) => firstRows(place, selection, count, page.cursor),
    ({ _id }) => _id,
  );
}

async function firstRows(
  place: TableKey,
  { cells, test, remedy = narrowSearch }: Selection,
  count: number,
  cursor?: string,
) {
  const found: FoundRow[] = [];
  let [tested, bytes] = [0, 0];
  for await (const batch of rowsWith(place, cells, cursor)) {
    const verdicts = await test?.(batch);
    const kept = batch.filter((_row, index) => verdicts?.[index] ?? true).slice(0, count - found.length);
    const more = kept.reduce((sum, { values }) => sum + values.length, 0);
    bytes += more;
    if (bytes > limits.valueBytes) {
      const limit = describeBytes(limits.valueBytes);
      throw new ValueError(
        phrase(
          `The rows are larger than the limit of ${limit}. Give a lower "limit".`,
          `Die Zeilen sind zusammen größer als die Grenze von ${limit}. Geben Sie ein kleineres „limit“ an.`,
        ),
      );
    }
    await reserveMemory(costOfText(more));
    if (found.push(...kept) === count) break;
    tested += batch.length;
    if (tested > limits.recordsTested) {
      throw new ValueError(
        phrase(
          `More than the limit of ${limits.recordsTested.toLocaleString('en-US')} rows would have to be tested. ${en(remedy)}`,
          `Es müssten mehr als die möglichen ${limits.recordsTested.toLocaleString('de')} Zeilen geprüft werden. ${de(remedy)}`,
        ),
      );
    }
  }
  return found;
}
