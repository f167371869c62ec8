import { expect, test } from '@jest/globals';
import { z } from 'zod';
import { Json } from '../../schemas/json.ts';
import { localize } from '../../schemas/localize.ts';
import { Phrase, phrase, verbatim } from '../../schemas/phrase.ts';

const late = phrase('It is late.', 'Es ist spät.');

test('a phrase is put into the language wherever the schema has one', () => {
  const Note = z.object({
    message: Phrase.describe('Why.').nullable(),
    get below() {
      return z.array(Note).optional();
    },
  });
  const Answer = z.object({ notes: z.record(z.string(), z.union([z.object({ count: z.int() }), Note])) });
  const notes = { a: { message: late, below: [{ message: verbatim('404') }, { message: late }] } };
  expect(localize(Answer, { notes }, 'de')).toEqual({
    notes: { a: { message: 'Es ist spät.', below: [{ message: '404' }, { message: 'Es ist spät.' }] } },
  });
  expect(notes.a.message).toBe(late);
});

test("users' data that looks like a phrase stays as it is", () => {
  const Entry = z.discriminatedUnion('type', [
    z.object({ type: z.literal('error'), value: Phrase }),
    z.object({ type: z.literal('result'), value: Json }),
  ]);
  const entries = [
    { type: 'error', value: late },
    { type: 'result', value: late },
  ];
  expect(localize(z.array(Entry), entries, 'en')).toEqual([
    { type: 'error', value: 'It is late.' },
    { type: 'result', value: { en: 'It is late.', de: 'Es ist spät.' } },
  ]);
});
