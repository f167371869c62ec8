import { expect, test } from '@jest/globals';
import { readValue } from '../../compiler/values/read.ts';
import type { Field } from '../../schemas/definitions/fields.ts';
import type { Json } from '../../schemas/json.ts';
import { worded } from '../support/languages.ts';

const read = (type: Field['type'], raw: Json) =>
  worded(readValue({ type, options: ['Büro', 'Home Office'] }, raw));

test.each<[Field['type'], Json[], Json]>([
  [
    'number',
    ['1.428,50', '1,428.50', '1 428,50', '1\u202f428,5', "1'428.50", '€ 1428.5', '1.428,50 EUR', 1428.5],
    1428.5,
  ],
  ['number', ['−12,50', '-$12.50', 'CHF -12.5'], -12.5],
  ['number', ['0,125', '.125'], 0.125],
  ['number', ['1.234.567', '1,234,567', '12,34,567', '1234567,-'], 1234567],
  ['number', ['12345678901234567891', '12.345.678.901.234.567.891,00'], 12345678901234567891n],
  [
    'date',
    ['3.4.2027', ' 2027-04-03 ', '3. April 2027', 'Apr 3rd, 2027', 'Samstag, 03.04.2027', '2027/4/3'],
    '2027-04-03',
  ],
  ['date', ['25/12/2027', '12/25/2027', '25. Dez. 2027'], '2027-12-25'],
  ['date', ['4/4/2027'], '2027-04-04'],
  ['date', ['2027-04-03T09:00:00+02:00'], '2027-04-03T09:00:00+02:00'],
  ['boolean', ['Yes', ' JA ', 'on', 1, true], true],
  ['boolean', ['no', 'Nein', '0', false], false],
  [
    'email',
    [' Ann@example.com ', 'Ann Lee <Ann@example.com>', '"Lee, Ann" <Ann@example.com>'],
    'Ann@example.com',
  ],
  ['choice', [' büro', 'BU\u0308RO'], 'Büro'],
  ['choice', ['home  office'], 'Home Office'],
  ['text', [' a\r\nu\u0308 '], 'a\nü'],
  ['text', [12345678901234567891n], '12345678901234567891'],
  ['json', [' {} '], ' {} '],
])('a %s is read from %p', (type, spellings, value) => {
  expect(spellings.map((raw) => read(type, raw))).toEqual(spellings.map(() => ({ value })));
});

test.each<[Field['type'], Json[], string]>([
  ['number', ['1.000', '1,000'], 'Write 1000 for the whole number, or 1 for the decimal'],
  ['number', ['1.250'], 'or 1.25 for the decimal'],
  ['number', ['1.428', '1,428'], 'two readings, 1428 and the decimal 1.428'],
  [
    'number',
    ['', 'soon', '5k', '1,2,3', '12 34', '0x10', '3.4.2027', '--5', '5 kg', true, null],
    'is not a number',
  ],
  ['number', ['0.12345678901234567891'], 'more digits'],
  ['date', ['03/04/2027'], 'two readings, 2027-04-03 and 2027-03-04'],
  ['date', ['29.2.2027', '2027-13-01', '31/31/2027'], 'not in the calendar'],
  ['date', ['3.4.27', 'soon', '3 Foo 2027', 20270403], 'is not a date'],
  ['boolean', ['maybe', '', 2], 'neither yes nor no'],
  ['email', ['ann', 'a@b', 'a@b.de, C <c@d.de>', 'a@b.de\nBcc: c@d.de'], 'not one email address'],
  ['choice', ['Beach'], 'Choose from Büro, Home Office'],
  ['text', [['a'], null], 'must be text'],
])('a %s is refused for %p', (type, spellings, cause) => {
  expect(spellings.map((raw) => read(type, raw))).toEqual(
    spellings.map(() => ({ problem: expect.stringContaining(cause) })),
  );
});
