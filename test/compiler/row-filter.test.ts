import { expect, test } from '@jest/globals';
import { readWhere, testRows, withTemplatesAsValues } from '../../compiler/row-filter.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';

const scope = { fields: {}, timezone: 'Europe/Berlin', locale: 'de', now: new Date() };

function found(condition: JsonObject, cells: Json[]): Json[] {
  const rows = cells.map((cell, index) => ({ id: `row_${index}`, text: JSON.stringify({ cell }) }));
  const verdicts = testRows(readWhere({ cell: condition }).conditions, rows, scope);
  return cells.filter((_cell, index) => verdicts[index]);
}

test.each<[JsonObject, Json[], Json[]]>([
  [{ gt: 100 }, [99, 100, 100.01, '1.428,50', '20', 'n/a', '', null], [100.01, '1.428,50']],
  [{ gt: '100' }, [20, 1000], [1000]],
  [{ gte: 10, lt: 20 }, [9, 10, 19, 20], [10, 19]],
  [{ lte: '2027-04-03' }, ['2027-04-03', '4.4.2027', '31.3.2027'], ['2027-04-03', '31.3.2027']],
  [{ eq: 100 }, [100, '100.00', 'RE-100', 7], [100, '100.00']],
  [{ ne: 100 }, [100, 'RE-7', 7, null], ['RE-7', 7]],
  [{ eq: { gt: 1 } }, [{ gt: 1 }, 2], [{ gt: 1 }]],
  [{ eq: '{{ cell }}' }, ['{{ cell }}', 'other'], ['{{ cell }}']],
  [{ in: ['open', 'Late'] }, [' OPEN', 'late', 'paid'], [' OPEN', 'late']],
  [{ contains: 'gmbh' }, ['Example GmbH', ['GmbH'], 'AG'], ['Example GmbH', ['GmbH']]],
  [{ not_contains: 'gmbh' }, ['Example GmbH', 'AG'], ['AG']],
  [{ starts_with: 're-', ends_with: '7' }, ['RE-7', 'RE-8', 'A-7'], ['RE-7']],
  [{ empty: true }, [null, ' ', [], 0], [null, ' ', []]],
  [{ empty: false }, [null, 0], [0]],
  [{ not_empty: true }, [null, false], [false]],
])('%j finds its rows', (condition, cells, expected) => {
  expect(found(condition, cells)).toEqual(expected);
});

test.each<[JsonObject, RegExp]>([
  [{ $gt: 100 }, /where.cell: "\$gt" is no operator. The operators are eq, ne, gt/],
  [{}, /names no operator/],
  [{ in: 'open' }, /needs a list/],
  [{ gt: null }, /needs a number, a date or a text/],
  [{ empty: 'no' }, /takes true or false/],
])('%j is refused, even for an empty table', (condition, cause) => {
  expect(() => found(condition, [])).toThrow(cause);
});

test('a cell or a bound with two readings is reported, and does not drop a row', () => {
  expect(() => found({ gt: 100 }, [5, '1,000'])).toThrow(/row_1, "cell" cannot be compared.*two readings/);
  expect(() => found({ gt: '1,000' }, [200])).toThrow(/two readings/);
});

test("an object that comes out of a column's template is a value, and no operator", () => {
  const written = { number: '{{ body.number }}', gross: { gt: '{{ least }}' } };
  expect(withTemplatesAsValues(written, { number: { ne: '' }, gross: { gt: 1 } })).toEqual({
    number: { eq: { ne: '' } },
    gross: { gt: 1 },
  });
});
