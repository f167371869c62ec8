import { expect, test } from '@jest/globals';
import { parseSource, withLines } from '../../compiler/source.ts';
import type { Json } from '../../schemas/json.ts';
import { problemsOf, yaml } from './support.ts';

test.each<[string, Json]>([
  ['\uFEFFa: 1\r\nb: |\r\n  x\r\n  y\r\n', { a: 1, b: 'x\ny\n' }],
  ['{\n\t"a": {\n\t\t"b": [12345678901234567891]\n\t}\n}', { a: { b: [12345678901234567891n] } }],
  ['{"a":{"b":{}}}', { a: { b: {} } }],
  [
    'day: 2027-04-03\ncountry: NO\nzip: 01067\nphone: +4930123456',
    { day: '2027-04-03', country: 'NO', zip: '01067', phone: '+4930123456' },
  ],
  ['%YAML 1.1\n---\nday: 2027-04-03', { day: '2027-04-03' }],
  ['a: &a { x: 1, y: 2 }\nb: { y: 3, <<: *a }', { a: { x: 1, y: 2 }, b: { x: 1, y: 3 } }],
])('%j is read as written', (text, value) => {
  expect(yaml(text)).toEqual(value);
});

const bomb = Array.from({ length: 40 }, (_, n) => `&a${n + 1} [*a${n}, *a${n}]`).join(', ');

test.each([
  ['a tab', 'auth:\n\ttoken: s3cret', 2, 'Indent with spaces'],
  ['a duplicate key', 'token: s3cret\ntoken: s3cret', 2, 'given twice'],
  ['two documents', 'token: s3cret\n---\nb: 1', 2, 'second document'],
  ['an unquoted template', 'a: 1\nvalue: {{ s3cret }}', 2, 'in quotes'],
  ['an unquoted template before text', 'a: 1\nvalue: {{ s3cret }} more', 2, 'reads "{{"'],
  ['a colon in text', 'a: 1\nvalue: Info: s3cret', 2, 'in quotes'],
  ['an open quote', 'token: "s3cret\n', 1, 'closing quote'],
  ['a tag', 'token: !s3cret', 1, 'tag'],
  ['an alias without anchor', 'token: *s3cret', 1, 'anchor'],
  ['an alias to itself', 'a: &a [*a]', 1, 'anchor'],
  ['an alias bomb', `[&a0 s3cret, ${bomb}]`, 1, 'aliases expand'],
  ['deep nesting', '['.repeat(100) + ']'.repeat(100), 1, 'nested'],
  ['very deep nesting', '['.repeat(20_000) + ']'.repeat(20_000), 1, 'nested'],
  ['infinity', 'a: .inf', 1, 'finite'],
  ['nothing', '# a comment', 1, 'empty'],
])('%s is refused with its line, and the text is not repeated', (_, text, line, cause) => {
  const problems = problemsOf(parseSource(text));
  expect(problems).toMatchObject([{ line, message: expect.stringContaining(cause) }]);
  expect(JSON.stringify(problems)).not.toContain('s3cret');
});

test('a problem gets the line of its key, or of the nearest parent', () => {
  const text = 'key: k\nsteps:\n  - id: a\n  - id: b\n    input:\n      a.b: 1\n';
  const problems = ['steps[1].input.a.b', 'steps[1].input.to', 'steps[1].kind', 'trigger'].map((path) => ({
    path,
    message: '',
  }));
  expect(withLines(text, problems).map(({ line }) => line)).toEqual([6, 5, 4, 1]);
});
