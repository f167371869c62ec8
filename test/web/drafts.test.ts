import { expect, test } from '@jest/globals';
import { resultIn } from '../../schemas/runs/given-result.ts';
import { draftOf, valueOf } from '../../web/content/waits/drafts.ts';

test('a value that nobody edits stays exactly as it was proposed', () => {
  const file = { id: 'file_1', name: 'a.pdf', type: 'application/pdf', size: 3 };
  const value = {
    zip: '01067',
    rate: 1.428,
    id: 2n ** 64n,
    none: null,
    empty: '',
    lines: [{ paid: false, text: 'a\r\nb' }, [], file],
  };
  expect(valueOf(draftOf(value))).toEqual(value);
});

test.each([
  ['number', '1.250,50', 1250.5],
  ['number', '1.250', undefined],
  ['number', '', undefined],
  ['text', '0012', '0012'],
] as const)('the %s typed as "%s" is %p', (kind, typed, value) => {
  expect(valueOf({ kind, proposed: kind === 'text' ? 'a' : 1, typed })).toBe(value);
});

test.each([
  [' ', undefined],
  ['{"id": 17}', { id: 17 }],
  ['id: B-17\r\n\r\nlink: https://example.com/17 ', { id: 'B-17', link: 'https://example.com/17' }],
  ['https://example.com/17', 'https://example.com/17'],
])('the result typed as %j is %j', (typed, result) => {
  expect(resultIn(typed)).toEqual(result);
});
