import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { labelsOfInput } from '../../engine/waits/labels.ts';
import type { Workflow } from '../../schemas/definitions/workflow.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import type { PresentRow } from '../../schemas/runs/waits.ts';
import { describeWait } from '../../schemas/waits/describe.ts';
import type { Wait, WaitState } from '../../schemas/waits/description.ts';
import { previewAsText, previewOfHtml } from '../../schemas/waits/html-preview.ts';
import { labelsFor } from '../../schemas/waits/names.ts';
import { describeOrigins } from '../../schemas/waits/origins.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import { remarkOnText, writeForReader } from '../../schemas/waits/plain-values.ts';
import { builtinDeedOf, toolTitle } from '../../schemas/waits/tool-titles.ts';
import { catalogWith } from '../../tools/catalog.ts';
import { approval } from './samples.ts';

const german = { ...plainReader, language: 'de' } as const;
const described = (wait: object, state?: WaitState) =>
  describeWait({ ...approval, ...wait } as Wait, german, state);

describe('names', () => {
  test('every built-in tool has a title in both languages', () => {
    expect([...catalogWith([]).keys()].filter((name) => !builtinDeedOf(name))).toEqual([]);
    expect(
      ['gmail.send', 'erp.create_invoice', 'book-invoice'].map((tool) => toolTitle(tool, german)),
    ).toEqual(['Eine E-Mail senden', 'Create invoice (ERP)', 'Book invoice']);
  });

  test('an approval says what will happen, and takes no integration for the built-in tool whose name it has', () => {
    const add = { tool: 'records.add', input: { table: 'payments', values: {} } };
    expect(described(add).call?.sentence).toBe(
      'Nach der Freigabe wird Stellwerk eine Zeile in die Tabelle „payments“ eintragen.',
    );
    expect(described(add, { isOpen: false }).call?.sentence).toBeUndefined();
    expect(described({ ...add, replacesBuiltin: true }).call).toMatchObject({
      title: 'Add (Records)',
      row: undefined,
    });
  });

  test("a workspace's own tool goes by its title and its integration's name, with nothing hidden in them", () => {
    const titles = { tool: 'Rechnung buchen', integration: 'Unser ERP' };
    expect(described({ tool: 'erp.create_invoice', titles })).toMatchObject({
      title: 'Freigabe: Rechnung buchen (Unser ERP)',
      call: {
        tool: 'erp.create_invoice',
        sentence: 'Nach der Freigabe wird Stellwerk „Rechnung buchen“ (Unser ERP) ausführen.',
      },
    });
    expect(toolTitle('mail.send', german, { tool: 'Brief\u202e' })).toBe('Brief\\u202e (Mail)');
  });

  test('two values never have one label, and an odd name is not tidied', () => {
    expect([
      ...labelsFor(['costCentre', 'vat_id', 'due_date', 'dueDate', 'a\u202eb', 'a b']).values(),
    ]).toEqual(['Cost centre', 'VAT ID', 'due_date', 'dueDate', 'a\\u202eb', 'a b']);
  });

  test("a value has its field's label only if it is an unchanged copy, and its tool's title comes first", () => {
    const fields = { net: { label: 'Netto' }, lines: { items: { price: { label: 'Preis' } } } };
    const workflow = { trigger: { type: 'form', fields }, steps: [] } as unknown as Workflow;
    const templates = {
      values: { net: '{{ net }}', gross: '{{ net }}', b: '{{ net | times: 1.19 }}', c: '{{ lines }}' },
      d: '{{ net }}',
    };
    const input = { values: { net: 1, gross: 1, b: 1.19, c: [] }, d: 1 };
    const schema = { type: 'object', properties: { d: { type: 'number', title: 'Limit' } } };
    expect(labelsOfInput(workflow, { input, templates, schema })).toEqual({
      'values.net': 'Netto',
      'values.gross': 'Netto → Gross',
      'values.c.price': 'Preis',
      d: 'Limit',
    });
  });

  test('origins are told in plain words, each once', () => {
    expect(
      describeOrigins(['gmail.new_mail', 'mail.read', 'trigger', 'erp.find', 'event:paid'], german),
    ).toEqual(['eine E-Mail', 'beim Start eingereicht', 'ERP', 'das Ereignis „Paid“']);
  });
});

describe('numbers and dates', () => {
  test.each<[string, Json, string | undefined]>([
    ['amount', 1428.5, '1.428,50'],
    ['Rechnungsbetrag', 12400, '12.400,00'],
    ['price', 1.428, '1,428'],
    ['total', 0.1 + 0.2, '0,30000000000000004'],
    ['total', 12345678901234567890n, '12.345.678.901.234.567.890,00'],
    ['price', 1.5e-25, '1,5e-25'],
    ['weight', 1428.5, '1.428,5'],
    ['limit', 1428.5, '1.428,50'],
    ['taxRate', 19, '19'],
    ['amount_cents', 142850, '142850'],
    ['costCentre', 4100, '4100'],
    ['account', 4400.01, '4400,01'],
    ['order', 20270104, '20270104'],
    ['amount', '1428.5', undefined],
    ['due', '2027-01-04', '4. Jan. 2027'],
    ['due', '2027-02-30', undefined],
    ['number', '2027-01-04', undefined],
    ['start', '2027-01-04T23:30:00-05:00', '4. Jan. 2027, 23:30 UTC-05:00'],
    ['start', '2027-01-04T08:00:00.250Z', '4. Jan. 2027, 08:00:00.250 UTC'],
    ['start', '2027-01-04T08:00', '4. Jan. 2027, 08:00'],
  ])('%s: %s is written as %s', (name, value, written) => {
    expect(writeForReader(value, [name], german)).toBe(written);
  });

  test('every number reads back as itself', () => {
    const numbers = fc.oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.integer().map((n) => n / 1000),
    );
    fc.assert(
      fc.property(numbers, fc.constantFrom('amount', 'weight', 'id'), (value, name) => {
        const written = writeForReader(value, [name], german) ?? '';
        return Number(written.replaceAll('.', '').replace(',', '.')) === value;
      }),
      { seed: 23, numRuns: 500 },
    );
  });

  test('an amount that is sent as text says so', () => {
    expect([remarkOnText('1.428', ['amount'], german), remarkOnText('1.428', ['version'], german)]).toEqual([
      'als Text',
      undefined,
    ]);
  });
});

describe('the preview of a mail', () => {
  const textOf = (html: string) => previewAsText(previewOfHtml(html)!, plainReader);

  test.each([
    ['<p>Dear <b>Sir</b> &amp; Madam</p><ul><li>one<li>two</ul>', 'Dear Sir & Madam\n• one\n• two'],
    [
      '<a href="https://bank.example@evil.example/x">bank.example</a>',
      'bank.example [→ evil.example: https://bank.example@evil.example/x]',
    ],
    ['<a href="https://b\u0430nk.example">pay</a>', 'pay [→ xn--bnk-6cd.example: https://b\u0430nk.example]'],
    [
      '<img src="https://t.example/p?iban=1" alt="Logo" onerror="x()">',
      '[Loads: Logo, https://t.example/p?iban=1]',
    ],
    ['<span style="background: url(\'//t.example/a\')">a</span>', '[Loads: //t.example/a]a'],
    ['a<span style="DISPLAY : none">b &amp; <i>c</i></span>d', 'a[Hidden: b & ][Hidden: c]d'],
    [
      '<span style="font-size:0px">a</span><span style="font-size:0.9em;opacity:0.5">b</span>',
      '[Hidden: a]b',
    ],
    ['<u style="color:#fff">a</u><u style="color:#fff;background:navy">b</u>', '[Hidden: a]b'],
    ['<script>alert(1)</script>', '[Hidden: alert(1)]'],
    ['<!--[if mso]>Pay here<![endif]-->', '[Hidden: [if mso]>Pay here<![endif]]'],
    ['<style>.a{display:none}</style><p class="a">still shown</p>', 'still shown'],
    ['<img alt="Pay to DE02"><input value="DE03"><b title="DE04">a</b>', '[Pay to DE02][DE03][DE04]a'],
    ['<iframe srcdoc="Pay here"></iframe>', '[Hidden: [Pay here]]'],
    [
      '<img srcset="data:image/png;base64,AA 1x, https://t.example/b 2x">',
      '[Loads: data:image/png 1x, https://t.example/b 2x]',
    ],
    ['<u style="background:url(\'//t.example/(a)\')">a</u>', '[Loads: //t.example/(a)]a'],
    ['<strike>25</strike> 19<sup>99</sup>', '[Struck out: 25] 19^99'],
  ])('of %s', (html, text) => expect(textOf(html)).toBe(text));

  test('warns of hidden text, and gives way to the source where it cannot be made', () => {
    const mail = (html: string) => described({ tool: 'outlook.send', input: { to: 'a@example.com', html } });
    expect(mail('<p hidden>x</p>').notes).toMatchObject([
      { tone: 'warn', title: 'Das enthält versteckten Text' },
    ]);
    expect(mail('<p>x</p>').notes).toEqual([]);
    for (const html of ['<div>'.repeat(30_000), 'x'.repeat(200_001), '<bdo dir=rtl>0091</bdo>'])
      expect(mail(html).call?.values[1]).toMatchObject({ value: html, preview: undefined });
  });
});

describe("a table's row", () => {
  const readAt = '2027-01-04T09:00:00.000Z';
  const input = { table: 'payments', id: 'row_1', values: { due: 0, paid: true, supplier: 'Acme' } };
  const row: PresentRow = { values: { supplier: 'Acme', number: 'RE-1', due: 1428.5 }, readAt };
  const update = (rest: object = {}, edits?: JsonObject) =>
    described({ tool: 'records.update', input, row, ...rest }, { edits });

  test('is shown before and after, with the time at which it was read', () => {
    expect(update().call?.row).toEqual({
      columns: [
        { name: 'due', label: 'Due', before: 1428.5, after: 0, isWritten: true },
        { name: 'paid', label: 'Paid', before: null, after: true, isWritten: true },
        { name: 'supplier', label: 'Supplier', after: 'Acme', isWritten: true },
        { name: 'number', label: 'Number', after: 'RE-1', isWritten: false },
      ],
      remark: expect.stringContaining('Stand der Zeile: 2027-01-04 09:00 UTC'),
    });
  });

  test('is not shown beside an edit that names another', () => {
    expect(update({}, { id: 'row_2' }).call?.row?.columns.map(({ before }) => before)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test('warns if it has changed or gone', () => {
    const titlesFor = (present: object) =>
      update({ row: { ...row, ...present } }).notes.map(({ title }) => title);
    expect([{}, { changedAt: readAt }, { values: null }].map(titlesFor)).toEqual([
      [],
      ['Die Zeile wurde seit diesem Vorschlag geändert'],
      ['Diese Zeile steht nicht in der Tabelle'],
    ]);
  });
});

test('an approval is good news only once its write has happened', () => {
  const outcome = { status: 'approved', by: 'a@example.com', comment: '', edits: {} } as const;
  const tones = (['done', 'pending', 'existed', 'refused', 'unknown', 'not_sent'] as const).map(
    (write) => described({}, { isOpen: false, outcome, write }).closing?.tone,
  );
  expect(tones).toEqual(['good', 'info', 'warn', 'bad', 'warn', 'warn']);
});
