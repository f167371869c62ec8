import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import {
  canonicalJson,
  JsonTooLarge,
  parseForeignJson,
  parseJson,
  stringifyJson,
} from '../../schemas/json.ts';

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.string({ unit: fc.constantFrom('"', '\\', '[', '{', ',', ':', 'e', 'ü', '12345678901234567890') }),
    fc.double({ min: 1e-30, max: 1e15, noNaN: true }),
    fc.maxSafeInteger(),
    fc.bigInt({ min: 2n ** 53n, max: 2n ** 200n }).chain((long) => fc.constantFrom(long, -long)),
    fc.constantFrom(null, true, false),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom('a', '__proto__', 'toJSON', '"', '1'), tie('value')),
  ),
}));

test('any value comes back from its text as it was, long integers included', () => {
  fc.assert(
    fc.property(value, (given) => {
      const text = stringifyJson(given);
      expect(canonicalJson(parseJson(text))).toBe(canonicalJson(given));
      expect(canonicalJson(parseForeignJson(text))).toBe(canonicalJson(given));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['{12345678901234567890: 1}', /position 1/],
  ['[012345678901234567890]', /position 2/],
  ['[1e999]', /too large/],
  [`[${'9'.repeat(1001)}]`, /limit of 1000 digits/],
  ['['.repeat(65) + ']'.repeat(65), /nested deeper than 64/],
])('text from outside is refused with its cause (%#)', (text, cause) => {
  expect(() => parseForeignJson(text)).toThrow(cause);
});

test('objects and lists count against the limit, and brackets in strings do not', () => {
  expect(parseForeignJson('[{}, "[[{\\"{", []]', 3)).toEqual([{}, '[[{"{', []]);
  expect(() => parseForeignJson('[{}, {}, []]', 3)).toThrow(JsonTooLarge);
});
