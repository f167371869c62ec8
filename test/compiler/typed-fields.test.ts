import { describe, expect, test } from '@jest/globals';
import type { Context } from '../../cli/context.ts';
import { askField, readGiven } from '../../cli/runs/form.ts';
import { schemaOfField } from '../../compiler/json-schema/parameters.ts';
import { readFormValue, readValue } from '../../compiler/values/read.ts';
import { editsIn, inputsFor } from '../../domain/msteams/forms.ts';
import { readEditedIbans } from '../../domain/runs/edited-ibans.ts';
import type { Card } from '../../schemas/chat/cards.ts';
import { FormField } from '../../schemas/definitions/fields.ts';
import type { Json } from '../../schemas/json.ts';
import { draftOf, valueOf } from '../../web/content/waits/drafts.ts';
import { TestEngine } from '../engine/support/engine.ts';
import type { Client } from '../support/client.ts';
import { finishes } from '../support/model.ts';
import { openTerminal } from '../support/terminal.ts';
import { worded } from '../support/languages.ts';
import { compile, compileSteps, lines } from './support.ts';

const iban = 'DE89370400440532013000';
const items = {
  name: { type: 'text' },
  amount: { type: 'number' },
  account: { type: 'iban', required: false },
};
const list = FormField.parse({ type: 'list', items });

describe('an IBAN', () => {
  test.each([
    iban,
    ' de89 3704 0044 0532 0130 00 ',
    'IBAN: DE89-3704-0044-0532-0130-00',
    `iban\u00a0${iban}\u200b`,
  ])('typed as %j becomes the clean one', (typed) =>
    expect(readValue({ type: 'iban' }, typed)).toEqual({ value: iban }),
  );

  test.each<[Json, string]>([
    ['DE89370400440532013001', 'check sum is wrong'],
    ['DE8937040044053201300', 'has 21 characters, and one that begins with DE has 22'],
    ['DE8937O400440532013000', 'a letter in the place of a digit'],
    ['XX89370400440532013000', 'begins with XX'],
    [532013000, 'is not an IBAN'],
  ])('typed as %j is refused', (typed, cause) => {
    expect(worded(readValue({ type: 'iban' }, typed))).toEqual({ problem: expect.stringContaining(cause) });
  });

  test('that an approver edits is cleaned or refused, also in a list', () => {
    const proposed = { to: iban, note: 'a', rows: [{ iban: null }, { iban }] };
    const edits = { to: 'gb29 nwbk 6016 1331 9268 19', note: 'b', rows: [{ iban: 'DE89 3704' }] };
    expect(worded(readEditedIbans(edits, proposed))).toEqual({
      edits: { ...edits, to: 'GB29NWBK60161331926819' },
      issues: [{ path: ['input', 'rows', 0, 'iban'], message: expect.stringContaining('has 8 characters') }],
    });
    expect(valueOf({ kind: 'iban', proposed: iban, typed: 'DE89' })).toBeUndefined();
  });
});

describe('a list', () => {
  test('reads each item like a form, also from JSON text', () => {
    const given = [{ amount: '1.428,50', name: ' Toner ' }];
    for (const raw of [given, JSON.stringify(given)])
      expect(readValue(list, raw)).toEqual({ value: [{ name: 'Toner', amount: 1428.5, account: null }] });
  });

  test('is empty only where it is optional', () => {
    expect(worded(readFormValue(list, []))).toEqual({ problem: 'is required', isMissing: true });
    expect(readFormValue({ ...list, required: false }, [])).toEqual({ value: [] });
  });

  test('has limits on its items, and on the problems that it reports', () => {
    const blanks = (length: number) => Array.from({ length }, () => ({}));
    expect(worded(readValue(list, blanks(10_001)))).toEqual({
      problem: 'has 10,001 items, and takes at most 10,000',
    });
    expect(readValue(list, blanks(10_000))).toHaveProperty('inside.length', 50);
  });

  test('tells a model its fields, and where and why it is wrong', async () => {
    expect(schemaOfField(list)).toMatchObject({
      type: 'array',
      items: { required: ['name', 'amount'], properties: { amount: { type: 'number' } } },
    });
    const engine = new TestEngine({});
    engine.model.script(
      finishes({ lines: [{ name: 'Toner', amount: 5, account: 'DE89' }, { name: 'Pen', price: 2 }, 'Ink'] }),
      finishes({ lines: [{ name: 'Toner', amount: 5, account: iban.toLowerCase() }] }),
    );
    const steps = [
      { id: 'read', kind: 'agent', instruction: 'Read.', fills: { lines: { type: 'list', items } } },
    ];
    const run = await engine.start({ trigger: { type: 'form', fields: {} }, steps }, {});
    for (const place of ['[0].account', '[1].price', '[1].amount', '[2]'])
      expect(engine.model.toldBefore(2)).toContain(`"lines${place}"`);
    expect(run.fields).toMatchObject({ lines: { value: [{ name: 'Toner', amount: 5, account: iban }] } });
  });

  test('on a command line is JSON, and on a terminal is asked for item by item', async () => {
    const assignments = ['{"name": "Pen"}', '[{"name": "Ink"}]'].map((text) => ({ name: 'lines', text }));
    const { context, answers } = openTerminal({ url: 'http://127.0.0.1', key: 'unused' } as Client);
    expect(await readGiven(context.api, { lines: list }, {}, assignments)).toEqual({
      lines: [{ name: 'Pen' }, { name: 'Ink' }],
    });

    const asked = askField(context as Context, context.prompter, 'lines', list);
    await answers('name: ', 'Pen');
    await answers('amount: ', 'two');
    await answers('amount: ', '2');
    await answers('account (optional): ', '');
    await answers('add another item?', '');
    expect(await asked).toEqual([{ name: 'Pen', amount: '2', account: null }]);
    context.prompter.release();
  });

  test('in an approval takes a number where one item has none', () => {
    expect(draftOf([{ quantity: 2 }, { quantity: null }])).toHaveProperty('items.1.parts.0.1.kind', 'number');
  });

  test('in Teams has an input for each field, and keeps what nobody has changed', () => {
    const given = [{ name: 'Toner', amount: 1.428, account: null }];
    const inputs = inputsFor('field_lines', list, given, (english) => english)?.flatMap(
      (element) => element.id ?? [],
    );
    expect(inputs).toEqual(
      [0, 1].flatMap((at) => Object.keys(items).map((name) => `field_lines.${at}.${name}`)),
    );
    const card = { type: 'workflow', fields: { lines: list }, input: { lines: given } } as unknown as Card;
    const data = { card: 'crd_1', 'field_lines.0.name': 'Toner', 'field_lines.0.amount': '1.428' };
    expect(editsIn(card, { ...data, 'field_lines.1.name': ' ' })).toEqual({});
    expect(editsIn(card, { ...data, 'field_lines.1.name': 'Pen' })).toEqual({
      lines: [...given, { name: 'Pen', amount: null, account: null }],
    });
    expect(inputsFor('field_lines', list, [{ unseen: 1 }], (english) => english)).toBeUndefined();
  });
});

describe('the compiler', () => {
  const fields = { lines: { type: 'list', items }, account: { type: 'iban' } };
  const check = (...steps: object[]) =>
    lines(compile({ key: 'test', trigger: { type: 'form', fields }, steps }).problems);
  const checkTemplate = (value: string) => check({ id: 'done', kind: 'output', value });

  test.each([
    '{% for line in lines %}{{ line.amout }}{% endfor %}',
    '{{ lines | where: "name", "Pen" | sum: "amout" }}',
    '{{ lines[0].amout }}',
    '{{ lines.last.amout }}',
  ])('finds the slip in %s', (template) => {
    expect(checkTemplate(template)).toEqual([
      'steps[0].value: the items of "lines" have no "amout". Did you mean "amount"?',
    ]);
  });

  test.each([
    '{{ lines.size }} {% for line in lines %}{{ forloop.index }} {{ line.name.size }}{% endfor %}',
    '{{ lines | group_by: "name" | map: "items" }}',
    '{% for x in lines %}{% for x in (1..2) %}{{ x.size }}{% endfor %}{% endfor %}',
  ])('takes %s', (template) => expect(checkTemplate(template)).toEqual([]));

  test.each([
    '{{ lines[0].name }}',
    '{{ lines | map: "name" | join: "," }}',
    '{% for line in lines %}{{ line.name }}{% endfor %}',
  ])('lets no item of an outside list choose a recipient through %s', (to) => {
    const steps = [{ id: 'mail', kind: 'action', tool: 'erp.mail', input: { to }, approval: false }];
    expect(lines(compile({ key: 'test', trigger: { type: 'public_form', fields }, steps }).problems)).toEqual(
      [expect.stringContaining('can reach the destination "to"')],
    );
  });

  test('finds a list that is used as an item, and an IBAN that would never match', () => {
    expect(checkTemplate('{{ lines.amount }}')).toEqual([
      expect.stringContaining('is a list, and has no "amount"'),
    ]);
    const rules = [{ field: 'account', op: 'ne', value: 'DE89 3704 0044 0532 0130 00', next: 'done' }];
    expect(
      check(
        { id: 'if', kind: 'condition', rules, otherwise: 'done' },
        { id: 'done', kind: 'output', value: '' },
      ),
    ).toEqual([expect.stringContaining(`Write ${iban}`)]);
  });

  test.each([
    ['{ type: list }', 'items: is required for a list'],
    ['{ type: list, items: {} }', 'items: must have at least one field'],
    ['{ type: list, items: { a: { type: file } } }', 'items.a.type: must be one of'],
    ['{ type: list, items: { a: { type: choice } } }', 'items.a.options: is required for a choice'],
    ['{ type: text, items: { a: { type: text } } }', 'items: applies only to the type list'],
  ])('refuses the field %s', (field, problem) => {
    const found = lines(
      compileSteps('[{ id: done, kind: output, value: x }]', `{ lines: ${field} }`).problems,
    );
    expect(found).toEqual([expect.stringContaining(`trigger.fields.lines.${problem}`)]);
  });
});
