import pg from 'pg';
import { textOrJson, type Json } from '../../../schemas/json.ts';
import { phrase } from '../../../schemas/phrase.ts';
import { ToolFault } from '../../faults.ts';
import type { BoundStatement } from '../parameters.ts';
import { readDecimal, readJson, readTimestamp } from '../result.ts';

type Reader = (text: string) => Json;

const asText: Reader = (text) => text;
const readFloat: Reader = (text) => (Number.isFinite(Number(text)) ? Number(text) : text);

/** The ids of a type and of its array, as the catalog `pg_type` has them. Any other type stays text. */
const types: Record<string, [id: number, arrayId: number, read: Reader]> = {
  boolean: [16, 1000, (text) => text === 't'],
  smallint: [21, 1005, readDecimal],
  integer: [23, 1007, readDecimal],
  bigint: [20, 1016, readDecimal],
  numeric: [1700, 1231, readDecimal],
  real: [700, 1021, readFloat],
  double: [701, 1022, readFloat],
  json: [114, 199, readJson],
  jsonb: [3802, 3807, readJson],
  date: [1082, 1182, asText],
  time: [1083, 1183, asText],
  timestamp: [1114, 1115, readTimestamp],
  timestamptz: [1184, 1185, readTimestamp],
  text: [25, 1009, asText],
  char: [1042, 1014, asText],
  varchar: [1043, 1015, asText],
  name: [19, 1003, asText],
  uuid: [2950, 2951, asText],
};

type Nested = string | null | Nested[];
// The driver's own types leave out the ids of arrays.
const parserOf: (typeId: number) => (text: string) => Nested = pg.types.getTypeParser;
const splitArray = parserOf(1009);

function readItems(items: Nested, read: Reader): Json {
  if (Array.isArray(items)) return items.map((item) => readItems(item, read));
  return items === null ? null : read(items);
}

const readers = new Map<number, Reader>(
  Object.values(types).flatMap(([id, arrayId, read]) => [
    [id, read],
    [arrayId, (text) => readItems(splitArray(text), read)],
  ]),
);

export const readerOf = (typeId: number): Reader => readers.get(typeId) ?? asText;

/** Such as 03.04.2027, which most servers would read as the 4th of March. */
const isLocalDate = (value: Json) => typeof value === 'string' && /^\s*\d\d?[./-]\d\d?[./-]\d\d/.test(value);

/** Whether `parameterOf` needs the type that the server expects, which takes one more request. */
export const dependsOnType = (value: Json) => Array.isArray(value) || isLocalDate(value);

/** The server reads every value from text, as the type that its place asks for. A list is an array, or else JSON. */
export function parameterOf({ name, value }: BoundStatement['values'][number], typeId?: number): Nested {
  const isOfDates = [types.date, types.timestamp, types.timestamptz].some((type) =>
    type?.includes(typeId ?? 0),
  );
  if (isOfDates && isLocalDate(value))
    throw new ToolFault(
      'refused',
      phrase(
        `:${name} must be a date that begins with its year, such as 2027-04-03`,
        `:${name} muss ein Datum sein, das mit dem Jahr beginnt, etwa 2027-04-03`,
      ),
    );
  const isSingle = Object.values(types).some(([id]) => id === typeId);
  if (Array.isArray(value) && !isSingle)
    return value.map((item) => parameterOf({ name, value: item }, isOfDates ? typeId : undefined));
  return value === null ? null : textOrJson(value);
}
