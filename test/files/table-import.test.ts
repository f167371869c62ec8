import { describe, expect, test } from '@jest/globals';
import { limits } from '../../schemas/limits.ts';
import { de, en } from '../../schemas/phrase.ts';
import { describeImportProblem } from '../../schemas/records/import-texts.ts';
import type { ImportChoices } from '../../schemas/records/import.ts';
import type { Column } from '../../schemas/records/tables.ts';
import { writeFile } from '../../tools/files/writing/write.ts';
import { readTable } from '../../tools/records/import/read-table.ts';
import { xlsx } from './make-office.ts';

function read(content: string | Uint8Array, choices: ImportChoices = {}, known: Column[] = []) {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const name = Buffer.from(bytes.subarray(0, 2)).toString() === 'PK' ? 'a.xlsx' : 'a.csv';
  return readTable({ name, type: '', bytes }, known, { unique: [], ...choices });
}

/** The rows, or the first problem. */
async function outcomeOf(...args: Parameters<typeof read>) {
  const { rows, problems } = await read(...args);
  return problems[0] ?? rows.map(({ values }) => values);
}

/** The values of one column, or the cause of its first problem. */
async function columnOf(cells: string[], choices?: ImportChoices, known?: Column[]) {
  const lines = cells.map((cell, index) => `K-${index};"${cell.replaceAll('"', '""')}"`);
  const { rows, problems } = await read(['key;value', ...lines].join('\n'), choices, known);
  return problems[0]?.cause ?? rows.map(({ values }) => values.value);
}

describe('the values of a column', () => {
  test.each([
    [
      ['1.42850E+03', '2,5E-01'],
      [1428.5, 0.25],
    ],
    [
      ['1.428,50', '12', '-3,5', '1.234'],
      [1428.5, 12, -3.5, 1234],
    ],
    [
      ['1,428.50', '1.234', '1,234'],
      [1428.5, 1.234, 1234],
    ],
    [
      ['1.234.567', '1.234'],
      [1_234_567, 1234],
    ],
    [
      ['1.428,50 €', 'EUR 12', '7'],
      [1428.5, 12, 7],
    ],
    [
      ["1'428.50", '1 428.50', '−2.5', '+2.5'],
      [1428.5, 1428.5, -2.5, 2.5],
    ],
    [
      ['(12.50)', '12.50-', '($3.00)'],
      [-12.5, -12.5, -3],
    ],
    [
      ['19%', '7,5 %'],
      [0.19, 0.075],
    ],
    [
      ['12', '', '3'],
      [12, undefined, 3],
    ],
    [
      ['WAHR', 'false'],
      [true, false],
    ],
    [
      ['3.4.2027', '2027-04-05', '6. April 2027'],
      ['2027-04-03', '2027-04-05', '2027-04-06'],
    ],
    [
      ['03/04/2027', '13/04/2027'],
      ['2027-04-03', '2027-04-13'],
    ],
    [
      ['03/04/2027', '04/13/2027 1:05 PM'],
      ['2027-03-04', '2027-04-13T13:05:00'],
    ],
    [
      ['03.04.2027 09:30', '03.04.2027 00:00:00', '2027-04-03 09:30'],
      ['2027-04-03T09:30:00', '2027-04-03', '2027-04-03T09:30:00'],
    ],
    [
      ['="007"', "'=1+1", "'-"],
      ['007', '=1+1', '-'],
    ],
  ])('%j are %j', async (cells, values) => {
    expect(await columnOf(cells)).toEqual(values);
  });

  test.each([
    [['01067', '80331', '10115']],
    [['+49 30 123456', '+4930123457']],
    [['171 234 567', '172 345 678']],
    [['12', '12a', '7']],
    [['1234567890123456789', '5']],
    [['5 USD', '7 EUR']],
    [['TOP 1', 'TOP 2']],
    [['1.1', '1.2', '1.10']],
    [['NO', 'NO']],
    [['12E3', '14E1']],
  ])('%j stay text', async (cells) => {
    expect(await columnOf(cells)).toEqual(cells);
    expect(await columnOf(cells, { types: { value: 'text' } })).toEqual(cells);
  });

  test.each([
    [['1.234', '12'], 'decimal_mark'],
    [['1.234', '1,5', '2.5'], 'decimal_mark'],
    [['03/04/2027', '05/05/2027'], 'date_order'],
    [['03/04/2027', '13/04/2027', '04/13/2027'], 'date_order'],
    [['03.04.27', '04.04.27'], 'short_year'],
    [['31.02.2027', '01.03.2027'], 'not_date'],
    [['12,50', 'n/a', '3,10'], 'not_number'],
    [['19%', '7%', '7'], 'not_number'],
    [['4,00638E+12'], 'rounded'],
    [['Desk', '#NV'], 'error_cell'],
  ])('%j are a problem: %s', async (cells, cause) => {
    expect(await columnOf(cells)).toBe(cause);
  });

  test('a choice settles what the file leaves open', async () => {
    expect(await columnOf(['1.234'], { decimalMark: ',' })).toEqual([1234]);
    expect(await columnOf(['1.234'], { decimalMark: '.' })).toEqual([1.234]);
    expect(await columnOf(['03/04/2027'], { dateOrder: 'mdy' })).toEqual(['2027-03-04']);
    expect(await columnOf(['1,5', 'n/a'], { types: { Value: 'text' } })).toEqual(['1,5', 'n/a']);
    expect(await columnOf(['1'], { types: { amount: 'text' } })).toBe('no_such_column');
  });

  test("a table's column keeps its type, and a value that would change in it is a problem", async () => {
    expect(await columnOf(['80331'], {}, [{ name: 'value', type: 'text' }])).toEqual(['80331']);
    expect(await columnOf(['ja', '0'], {}, [{ name: 'value', type: 'boolean' }])).toEqual([true, false]);
    expect(await columnOf(['01067'], {}, [{ name: 'value', type: 'number' }])).toBe('not_number');
  });
});

describe('the rows of a file', () => {
  const [header, first, second] = ['number;name;net', 'K-1;Müller;10,50', 'K-2;Weiß;2,25'];
  const clean = [
    { number: 'K-1', name: 'Müller', net: 10.5 },
    { number: 'K-2', name: 'Weiß', net: 2.25 },
  ];

  test.each([
    ['a title', ['Open items;;', 'Account:;4711;', header, first, second], ['title', 'title']],
    ['a block above a gap', ['Account;4711;', ';;', header, first, second], ['title']],
    ['a header on each page', [header, first, header, second], ['header']],
    ['a total', [header, first, second, 'Summe;;12,75', 'Thank you;;'], ['total', 'note']],
    ['a total without a label', [header, first, second, ';;12,75'], ['total']],
    ['subtotals', [header, first, 'Subtotal;;10,50', second, 'Subtotal;;2,25'], ['total', 'total']],
    ['a footer', [header, first, second, '', 'Seite 1 von 1;;'], ['note']],
    ['empty rows and columns', [';;;', `;${header};`, `;${first};`, ';;;', `;${second};`], []],
    ['a separator after each row', [header, `${first};`, `${second};`], []],
  ])('%s is left out, and named', async (_name, lines, kinds) => {
    const { rows, leftOut, problems } = await read(lines.join('\r\n'));
    expect(problems).toEqual([]);
    expect(rows.map(({ values }) => values)).toEqual(clean);
    expect(leftOut.map(({ as }) => as)).toEqual(kinds);
  });

  test.each([
    ['no_header', 1, [first, second]],
    ['no_rows', undefined, [header]],
    ['column_twice', 1, ['number;Name;name ', first]],
    ['unnamed_column', 2, ['number;;net', first]],
    ['unnamed_column', 3, ['a;b;c', 'x;y;z', 'x;y;z;remark', 'x;y;z']],
    ['too_many_cells', 3, ['name,city,note', 'Weiß,Ulm,', 'Müller, Söhne,Bonn,', 'Roth,Kiel,']],
    ['not_number', 2, [header, ';;EUR', first, second]],
    ['unclear_row', 4, [header, first, second, 'Total;;99']],
    ['unclear_row', 4, [header, first, second, 'Thank you;;']],
    ['day_count', 2, ['number;due date', 'K-1;46480']],
    ['day_count', 2, ['number;since', 'K-1;46480']],
    ['day_count', 2, ['number;Bezahlt am', 'K-1;46480']],
    ['unclear_row', 4, [header, first, '', 'Region North;;', second]],
    ['unclear_header', 1, ['name', 'Müller, Söhne', 'Weiß, Erben', 'Roth, Co'].map((line) => `${line},`)],
  ])('%s is a problem in row %s', async (cause, row, lines) => {
    expect(await outcomeOf(lines.join('\n'))).toMatchObject({ cause, ...(row && { row }) });
  });

  test('a customer named Total, and a row with one value, are data', async () => {
    const { rows, problems } = await read([header, first, ';Total Energies;5', 'K-3;;'].join('\n'));
    expect([rows.length, problems]).toEqual([3, []]);
  });

  test.each([
    'name;discount;net\nWeiß;0;20\nRoth;0;30\nTotal Energies;0;70',
    'name;tax;net\nWeiß;19;20\nTotal Energies;19;70\nRoth;19;30',
  ])('a customer named Total stays although one of its numbers adds up: %j', async (text) => {
    expect(await outcomeOf(text)).toHaveLength(3);
  });

  test('a person can name the header and keep all rows', async () => {
    expect(await outcomeOf('2026;2027\n1;2', { headerRow: 1 })).toEqual([{ 2026: 1, 2027: 2 }]);
    expect(await outcomeOf('name;net\nTotal;5', { keepAllRows: true })).toEqual([{ name: 'Total', net: 5 }]);
  });

  test("columns take the table's spelling, and a file with none of them is a problem", async () => {
    const known: Column[] = [{ name: 'Cost centre', type: 'text' }];
    expect(await outcomeOf('"COST\ncentre ";x\n1;2', {}, known)).toEqual([{ 'Cost centre': '1', x: 2 }]);
    expect(await outcomeOf('Müller;Bonn\nWeiß;Ulm', {}, known)).toMatchObject({ cause: 'foreign_header' });
  });

  test('a column may be named like a property of every object', async () => {
    const { rows } = await read('__proto__;constructor\na;b');
    expect(Object.entries(rows[0]!.values)).toEqual([
      ['__proto__', 'a'],
      ['constructor', 'b'],
    ]);
  });

  test('an encoding is named, and never guessed', async () => {
    const bytes = Buffer.from('name;city\nMüller;Köln', 'latin1');
    expect(await outcomeOf(bytes)).toEqual({ cause: 'encoding', value: 'UTF-8' });
    expect(await outcomeOf(bytes, { encoding: 'windows-1252' })).toEqual([{ name: 'Müller', city: 'Köln' }]);
  });

  test('a file over a limit is refused', async () => {
    await expect(read(`name\n${'a\n'.repeat(limits.importedRows + 1)}`)).rejects.toThrow('50,000 rows');
    await expect(read('a;'.repeat(limits.tableColumns + 1))).rejects.toThrow('200 columns');
  });

  test('a problem names its row, column and value in both languages', async () => {
    const [problem] = (await read('Title;;\n\na;b;net\nx;y;1.234')).problems;
    expect(en(describeImportProblem(problem!))).toMatch(/^Row 4, column "net": "1.234" /);
    expect(de(describeImportProblem(problem!))).toMatch(/^Zeile 4, Spalte „net“: „1.234“ /);
  });
});

describe('workbooks', () => {
  const text = (value: string) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const number = (value: string, style = 0) => `<c s="${style}"><v>${value}</v></c>`;
  const sheetOf = (...cells: string[]) =>
    [text('value'), ...cells].map((cell) => `<row>${cell}</row>`).join('');
  const formats = ['00000', '0.00\\ "€"', '"$"0.00', 14];
  async function valuesOf(...cells: string[]) {
    const { rows, problems } = await read(xlsx({ sheets: { A: sheetOf(...cells) }, formats }));
    return problems[0]?.cause ?? rows.map(({ values }) => values.value);
  }

  test('a stored number is never in doubt, and says nothing about a typed one', async () => {
    expect(await valuesOf(number('1.234'), number('1.5', 2))).toEqual([1.234, 1.5]);
    expect(await valuesOf(number('1.5'), text('1.234'))).toBe('decimal_mark');
  });

  test('what a format adds to a number is kept', async () => {
    expect(await valuesOf(number('1067', 1), number('80331', 1))).toEqual(['01067', '80331']);
    expect(await valuesOf(number('5', 2), number('7', 3))).toEqual(['5.00 €', '$7.00']);
    expect(await valuesOf(number('46461', 4))).toEqual(['2027-03-15']);
  });

  test('a formula without a value, and a number that Excel has cut, are problems', async () => {
    expect(await valuesOf('<c><f>A1*2</f></c>')).toBe('error_cell');
    expect(await valuesOf(number('1.23456789012346E+18'))).toBe('rounded');
  });

  test('of several sheets one must be chosen, unless the others are empty or hidden', async () => {
    const sheets = { March: sheetOf(text('a')), April: sheetOf(text('b')), Empty: '' };
    expect(await outcomeOf(xlsx({ sheets }))).toEqual({ cause: 'which_sheet', value: 'March, April' });
    expect(await outcomeOf(xlsx({ sheets }), { sheet: 'april' })).toEqual([{ value: 'b' }]);
    expect(await outcomeOf(xlsx({ sheets, hidden: 'April' }))).toEqual([{ value: 'a' }]);
  });
});

test.each([
  ['a.csv', 'en'],
  ['a.csv', 'de-DE'],
  ['a.xlsx', 'en'],
])('what is exported as %s for %s is imported as it was', async (name, locale) => {
  const rows = [
    { zip: '01067', note: '=1+1', net: 1428.5, due: '2027-04-03', paid: true },
    { zip: '80331', note: 'a;b,"c"\nd', net: -0.125, due: '2027-04-03T09:30:00', paid: false },
  ];
  expect(await outcomeOf(await writeFile({ name, rows }, { locale, timezone: 'UTC' }))).toEqual(rows);
});
