import { describe, expect, test } from '@jest/globals';
import type { Context } from '../../cli/context.ts';
import { render } from '../../cli/terminal/text.ts';
import { waysOn } from '../../cli/waits/suggestions.ts';
import { renderCard } from '../../domain/msteams/cards.ts';
import { filledIn } from '../../domain/msteams/waits.ts';
import type { Card } from '../../schemas/chat/cards.ts';
import type { FormField } from '../../schemas/definitions/fields.ts';
import { describeWait } from '../../schemas/waits/describe.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import { bodyOf } from '../../schemas/waits/sending.ts';
import { question } from './samples.ts';

const asking = (fields: Record<string, FormField>) => ({
  ...question,
  text: 'Equipment',
  title: 'Equipment',
  fields,
});
const laptop: FormField = {
  type: 'choice',
  label: 'Laptop',
  options: ['small', "Ada's own"],
  required: true,
};
const form = asking({
  laptop,
  card: { type: 'boolean', label: 'Company card', required: true },
  photo: { type: 'file', required: false },
});
const answers = (wait: typeof form) =>
  describeWait(wait, plainReader).actions.filter(({ sends }) => sends.verb === 'answer');

test('a lone choice is a button for each option, unless it has very many', () => {
  expect(
    answers(asking({ laptop: { ...laptop, required: false } })).map((action) => [
      action.label,
      bodyOf(action),
    ]),
  ).toEqual([
    ['small', { fields: { laptop: 'small' } }],
    ["Ada's own", { fields: { laptop: "Ada's own" } }],
    ['None of these', { fields: { laptop: null } }],
  ]);
  const options = Array.from({ length: 13 }, (_, index) => `Model ${index}`);
  expect(answers(asking({ laptop: { ...laptop, options } }))).toMatchObject([{ name: 'answer' }]);
});

test('an answer is shown under the labels of its form', () => {
  const outcome = {
    status: 'answered',
    by: 'a@example.com',
    fields: { laptop: 'small', card: false },
  } as const;
  expect(
    describeWait(form, { ...plainReader, language: 'de' }, { isOpen: false, outcome }).closing,
  ).toMatchObject({
    text: 'Beantwortet von a@example.com',
    remark: { value: { Laptop: 'small', 'Company card': 'Nein' } },
  });
});

test('the terminal gives commands that can be pasted, and says what the fields take', () => {
  const context = { command: (words: string) => `stellwerk ${words}`, output: { columns: 80 } } as Context;
  const printed = (wait: typeof form) =>
    waysOn(context, wait)
      .map((line) => render(line))
      .join('\n');
  expect(printed(asking({ laptop }))).toContain(
    `answer qst_1 laptop=small\n  stellwerk answer qst_1 'laptop=Ada'\\''s own'`,
  );
  expect(printed(form)).toMatch(/card +Company card \(yes or no\)[^]*answer qst_1 laptop=… card=…/);
});

describe('Teams', () => {
  const rendered = (wait: object) =>
    renderCard(
      { status: 'pending', mayDecide: true, input: {}, origins: {}, ...wait } as Card,
      'https://example.com',
      plainReader,
    );

  test('names each button by its action', () => {
    expect(rendered(asking({ laptop })).actions).toMatchObject([
      { title: 'small', verb: 'option_1' },
      { title: "Ada's own", verb: 'option_2' },
      { type: 'Action.OpenUrl' },
    ]);
  });

  test('keeps a field named "card" apart from the id of the card', () => {
    expect(rendered(form).body?.flatMap(({ id }) => id ?? [])).toEqual(['field_laptop', 'field_card']);
    const action = describeWait(form, plainReader).actions[0]!;
    const data = { card: 'qst_1', field_laptop: 'small', field_card: 'true' };
    expect(bodyOf(action, filledIn(action, data))).toEqual({ fields: { laptop: 'small', card: 'true' } });
  });

  test('says that it cannot take a file, and has no button if one is required', () => {
    expect(JSON.stringify(rendered(form))).toContain('A card in Teams cannot take files.');
    expect(rendered(form).actions).toMatchObject([{ verb: 'answer' }, { type: 'Action.OpenUrl' }]);
    expect(rendered(asking({ photo: { type: 'file', required: true } })).actions).toMatchObject([
      { type: 'Action.OpenUrl' },
    ]);
  });
});
