import { costOfText } from '../../capacity/cost.ts';
import { reserveMemory } from '../../capacity/memory.ts';
import { ValueError } from '../../compiler/errors.ts';
import type { RowCondition } from '../../compiler/row-filter.ts';
import type { Scope } from '../../compiler/scope.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { readPage } from '../../store/database.ts';
import { rowsWith, type FoundRow, type TableKey } from '../../store/workspaces/records.ts';
import { compute } from '../computation/compute.ts';

interface Search {
  /** Found through the index. */
  cells: string[];
  /** Tested on each row that has the cells, since MongoDB cannot compare values as a rule does. */
  conditions: RowCondition[];
  scope: Scope;
}

export function searchRows(place: TableKey, search: Search, page: PageQuery): Promise<Page<FoundRow>> {
  return readPage(
    page,
    (count) => firstRows(place, search, count, page.cursor),
    ({ _id }) => _id,
  );
}

async function firstRows(place: TableKey, search: Search, count: number, cursor?: string) {
  const found: FoundRow[] = [];
  let [tested, bytes] = [0, 0];
  for await (const batch of rowsWith(place, search.cells, cursor)) {
    const kept = (await meeting(place, search, batch)).slice(0, count - found.length);
    const more = kept.reduce((sum, { values }) => sum + values.length, 0);
    bytes += more;
    if (bytes > limits.valueBytes) {
      const limit = describeBytes(limits.valueBytes);
      throw new ValueError(`The rows are larger than the limit of ${limit}. Give a lower "limit".`);
    }
    await reserveMemory(costOfText(more));
    if (found.push(...kept) === count) break;
    tested += batch.length;
    if (tested > limits.recordsTested) {
      const limit = limits.recordsTested.toLocaleString('en-US');
      throw new ValueError(
        `More than the limit of ${limit} rows would have to be tested. Add a column with a plain value to "where".`,
      );
    }
  }
  return found;
}

async function meeting({ workspace }: TableKey, { conditions, scope }: Search, batch: FoundRow[]) {
  if (conditions.length === 0) return batch;
  const rows = batch.map(({ _id, values }) => ({ id: _id, text: values }));
  const verdicts = await compute(workspace, 'testRows', conditions, rows, scope);
  return batch.filter((_row, index) => verdicts[index]);
}
