import { route } from '../../client/api.ts';
import { postOnce } from '../../client/idempotency.ts';
import { readCell } from '../../compiler/values/cells.ts';
import { fold, printValue } from '../../compiler/values/text.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { Row, TableSettings, type Column } from '../../schemas/records/tables.ts';
import type { Context } from '../context.ts';
import { exitCodes, wrongUsage, type ExitCode } from '../failure.ts';
import { shorten, table, type Line } from '../terminal/text.ts';
import { pairsOf } from './tables.ts';

interface Options {
  search?: string;
  limit?: number;
  id?: string;
  remove?: true;
}

export function rowLines(all: JsonObject[], ids?: string[]): Line[] {
  const names = [...new Set(all.flatMap(Object.keys))];
  const cells = all.map((values, index) => [
    ...(ids?.slice(index, index + 1) ?? []),
    ...names.map((name) => shorten(printValue(own(values, name)).replace(/\s+/g, ' '), 40)),
  ]);
  return table([...(ids ? ['ID'] : []), ...names], cells);
}

function linesOf(items: Row[]): Line[] {
  if (items.length === 0) return ['No rows.'];
  return rowLines(
    items.map(({ values }) => values),
    items.map(({ id }) => id),
  );
}

export async function rows(
  { api, output }: Context,
  name: string,
  words: string[],
  { search, limit = 50, id, remove }: Options,
): Promise<ExitCode> {
  if (remove) {
    if (!id || words.length > 0) throw wrongUsage('--remove takes the --id of a row, and no values.');
    await api.send('DELETE', route`/records/${name}/${id}`);
    output.printAll([`Deleted ${id}.`]);
    output.document({ id, deleted: true });
  } else if (words.length > 0) {
    const { columns } = await api.get(route`/records/${name}/settings`, TableSettings);
    const body = { values: valuesIn(words, columns) };
    const row = await (id
      ? api.call('PUT', route`/records/${name}/${id}`, Row, { body })
      : postOnce(api, route`/records/${name}`, Row, { body }));
    output.printAll(linesOf([row]));
    output.document(row);
  } else {
    if (id) throw wrongUsage('--id needs values such as city=Hamburg, or --remove.');
    const found = await api.list(route`/records/${name}`, Row, { query: { q: search } }, limit);
    output.printAll(linesOf(found.items));
    if (found.next !== null) output.note('There are more. Give a higher --limit.');
    output.document(found);
  }
  return exitCodes.success;
}

/** A mistyped name must not become a new column. */
function valuesIn(words: string[], columns: Column[]): JsonObject {
  const entries = pairsOf(words).map(([name, text]) => {
    const column =
      columns.find((each) => each.name === name) ?? columns.find((each) => fold(each.name) === fold(name));
    if (!column) throw wrongUsage(`The table has no column "${name}". Add it with "tables --column".`);
    const reading = readCell(column.type, text);
    if ('problem' in reading) throw wrongUsage(`${column.name}: ${en(reading.problem)}.`);
    return [column.name, reading.value] as const;
  });
  return Object.fromEntries(entries);
}
