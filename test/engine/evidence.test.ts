import { beforeEach, describe, expect, test } from '@jest/globals';
import { locateInText } from '../../compiler/evidence/locate.ts';
import { fieldViewsOf, loadFields } from '../../engine/fields.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { formatPath } from '../../schemas/problems.ts';
import type { Extraction } from '../../schemas/runs/evidence.ts';
import { describeWait } from '../../schemas/waits/describe.ts';
import type { Wait } from '../../schemas/waits/description.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import { catalogWith } from '../../tools/catalog.ts';
import { inOrder, picks } from '../children/support.ts';
import { calls, finishes, says } from '../support/model.ts';
import { TestEngine } from './support/engine.ts';
import type { TestRun } from './support/run.ts';

const text = `Muster GmbH
Rechnung RE-17 vom 3. März 2026
Toner  1  89,00
Papier  1  30,00
Summe  1.119,00 €
IBAN DE89 3704 0044 0532 0130 00`;
const file = { id: 'invoice', name: 'invoice.txt', type: 'text/plain', size: text.length };
const unrelated = { ...file, id: 'contract' };

let engine: TestEngine;
beforeEach(() => {
  engine = new TestEngine({
    find: { method: 'GET', path: '/find', readOnly: true },
    book: { method: 'POST', path: '/book' },
  });
  engine.files.push(file, unrelated);
  engine.ports.files = {
    ...engine.ports.files,
    read: async () => ({ kind: 'text', text }),
    locate: async (_run, { id }, sought) => locateInText(id, text, sought),
  };
});

const number = { type: 'number' };
const lines = { type: 'list', items: { name: { type: 'text' }, quantity: number, price: number } };
const read = (fills: object, rest: object = {}) => ({
  id: 'read',
  kind: 'agent',
  instruction: 'Read it.',
  reads: ['invoice', 'note'],
  fills,
  ...rest,
});
const book = (input: object, rest: object = {}) => ({
  id: 'book',
  kind: 'action',
  tool: 'erp.book',
  input,
  ...rest,
});
const form = (fields: object) => ({ type: 'form', fields });
const trigger = form({
  invoice: { type: 'file' },
  contract: { type: 'file', required: false },
  note: { type: 'text', required: false },
});

function start(steps: { id: string }[], input: JsonObject = {}) {
  return engine.start(
    { trigger, steps: inOrder(...steps) },
    { invoice: file.id, contract: unrelated.id, ...input },
  );
}

async function viewOf(run: TestRun, ...names: string[]) {
  const views = fieldViewsOf(await loadFields(engine.ports.store.values, run.state, names));
  return Object.fromEntries(
    Object.entries(views).map(([name, view]) => [name, 'value' in view ? view : undefined]),
  );
}

async function evidenceIn(run: TestRun, ...names: string[]) {
  const views = await viewOf(run, ...names);
  return names.map((name) => views[name]?.evidence);
}

/** Each as "where it is shown < what it goes back to: what was found". */
const brief = (extractions: Extraction[] = []) =>
  extractions.map(
    ({ path, name, derived, place }) =>
      `${formatPath(path)} ${derived ? '~' : '='} ${name}: ${place?.line ?? 'missing'}`,
  );
const inApproval = ({ wait }: TestRun) => brief(wait?.type === 'approval' ? wait.extractions : []);
const described = (run: TestRun, edits?: JsonObject) =>
  describeWait({ ...run.wait, run: run.id } as Wait, plainReader, { edits });
const at = (found: string) => ({ file: file.id, page: null, text: found });

describe('a field that an agent has filled', () => {
  test('has the place of its value, or says that there is none', async () => {
    const values = {
      total: 1119,
      tax: 19,
      day: '2026-03-03',
      iban: 'DE89370400440532013000',
      seller: 'Andere AG',
    };
    engine.model.script(finishes(values));
    const fills = {
      total: number,
      tax: number,
      day: { type: 'date' },
      iban: { type: 'iban' },
      seller: { type: 'text' },
    };
    expect(await evidenceIn(await start([read(fills)]), ...Object.keys(values))).toEqual([
      at('1.119,00'),
      { found: false },
      at('3. März 2026'),
      at('DE89 3704 0044 0532 0130 00'),
      { found: false },
    ]);
  });

  test('is not flagged if it is a judgement', async () => {
    const words = { type: 'text' };
    const fills = {
      paid: { type: 'boolean' },
      area: { type: 'choice', options: ['IT'] },
      summary: words,
      about: words,
      confidence: number,
      count: { ...number, evidence: false },
    };
    const about = 'The office has bought some toner.';
    engine.model.script(
      finishes({ paid: false, area: 'IT', summary: 'Bürobedarf', about, confidence: 0.9, count: 2 }),
    );
    const evidence = await evidenceIn(await start([read(fills)]), ...Object.keys(fills));
    expect(evidence).toEqual(Array(6).fill(undefined));
  });

  test('is not flagged if a tool, a person or a note gave it, unless that is an echo or an amount in free text', async () => {
    engine.erp.on('/find', () => ({ body: { name: 'Muster Handel GmbH', searched: 777 } }));
    const values = { seller: 'Muster Handel GmbH', centre: 4100, project: 'P-7', total: 777, fee: 55 };
    engine.model.script(
      calls('erp__find', { name: 'Muster', total: 777 }),
      calls('ask_user', { question: 'Which cost centre?' }),
      finishes(values),
    );
    const fills = {
      seller: { type: 'text' },
      centre: number,
      project: { type: 'text' },
      total: number,
      fee: number,
    };
    const agent = read(fills, { tools: [{ tool: 'erp.find' }], questions: true });
    const run = await start([agent], { note: 'For project P-7. Please add 55 euros.' });
    await run.answer('4100');
    const missing = { found: false };
    expect(await evidenceIn(run, ...Object.keys(values))).toEqual([
      undefined,
      undefined,
      undefined,
      missing,
      missing,
    ]);
  });

  test('is flagged if it is money, whatever else its name says, and also as a text', async () => {
    const words = { type: 'text' };
    const fills = {
      suggested_payment: number,
      overdraft: number,
      summary: { type: 'json' },
      credit_note: words,
      net: words,
      total: words,
    };
    const values = {
      suggested_payment: 5,
      overdraft: 5,
      summary: { total: 5 },
      credit_note: 'GS-1',
      net: '-89',
      total: '1119',
    };
    engine.model.script(finishes(values));
    expect(await evidenceIn(await start([read(fills)]), ...Object.keys(fills))).toEqual([
      ...Array(5).fill({ found: false }),
      at('1.119,00'),
    ]);
  });

  test('has the amounts in its sentences looked for, and a later agent cannot clear them', async () => {
    const summary = 'Of 1.119 € the toner is EUR 98, which is below the limit of 500 €.';
    engine.model.script(finishes({ summary }), finishes({ toner: 98, total: 1191, account: 4930 }));
    const run = await start([
      read({ summary: { type: 'text' } }, { instruction: 'Our limit is 500 euros.' }),
      read({ toner: number, total: number, account: number }, { id: 'second', reads: ['summary'] }),
    ]);
    expect(brief((await viewOf(run, 'summary')).summary?.extractions)).toEqual([
      ' ~ summary: Summe 1.119,00 €',
      ' ~ summary: missing',
    ]);
    const missing = { found: false };
    expect(await evidenceIn(run, 'summary', 'toner', 'total', 'account')).toEqual([
      undefined,
      missing,
      missing,
      undefined,
    ]);
  });

  describe('from what files.read has given', () => {
    const fills = { total: number, tax: number };
    const found = [at('1.119,00'), { found: false }];
    beforeEach(() => {
      engine.plans.addTools([catalogWith([]).get('files.read')!]);
      const answer = { body: JSON.stringify({ text, hidden: 19 }), isJson: true, origins: ['files.read'] };
      engine.ports.tools.connect = (_step, _call, _terms, use) =>
        use({ isStillAllowed: async () => true, send: async () => answer });
    });

    test('to an earlier step has evidence', async () => {
      engine.model.script(finishes({ total: 1119, tax: 19 }));
      const open = {
        id: 'open',
        kind: 'action',
        tool: 'files.read',
        input: { file: '{{ invoice }}' },
        fills: { content: '{{ result }}' },
      };
      const run = await start([open, read(fills, { reads: ['content'] })]);
      expect(await evidenceIn(run, 'total', 'tax')).toEqual(found);
    });

    test('to the agent itself has evidence', async () => {
      engine.model.script(calls('files__read', { file: file.id }), finishes({ total: 1119, tax: 19 }));
      const run = await start([read(fills, { reads: [], tools: [{ tool: 'files.read' }] })]);
      expect(await evidenceIn(run, 'total', 'tax')).toEqual(found);
    });
  });

  test('has evidence for each cell of a list, from its own row', async () => {
    const items = [
      { name: 'Toner', quantity: 1, price: 98 },
      { name: 'Papier', quantity: 1, price: 30 },
    ];
    engine.model.script(finishes({ lines: items }));
    const { lines: view } = await viewOf(await start([read({ lines })]), 'lines');
    expect(view?.evidence).toEqual({ found: false });
    expect(brief(view?.extractions).filter((line) => !line.includes('name'))).toEqual([
      '[0].quantity = lines[0].quantity: Toner 1 89,00',
      '[0].price = lines[0].price: missing',
      '[1].quantity = lines[1].quantity: Papier 1 30,00',
      '[1].price = lines[1].price: Papier 1 30,00',
    ]);
  });

  test('keeps its evidence when it is copied, also by a second agent, and loses it when it is changed', async () => {
    engine.model.script(finishes({ total: 1119, tax: 19, fee: 30 }), finishes({ again: 19 }));
    const run = await start([
      read({ total: number, tax: number, fee: number }),
      read({ again: number }, { id: 'second', reads: ['tax'] }),
      { id: 'set', kind: 'set', fills: { copy: '{{ total }}', total: '{{ total | plus: 1 }}', fee: 30 } } as {
        id: string;
      },
    ]);
    expect(await evidenceIn(run, 'copy', 'again', 'total', 'fee')).toEqual([
      at('1.119,00'),
      { found: false },
      undefined,
      undefined,
    ]);
  });
});

describe('an approval', () => {
  test('flags what is made of an invented value, and opens only the source to its deciders', async () => {
    engine.model.script(
      finishes({ total: 1191, id: 'RE-17', lines: [{ name: 'Tinte', quantity: 1, price: 89 }] }),
    );
    const run = await start(
      [
        read({ total: number, id: { type: 'text' }, lines }),
        book({
          head: { id: '{{ id }}', cents: '{{ total | times: 100 }}' },
          prices: '{{ lines | map: "price" }}',
          double: '{{ lines[0].price | times: 2 }}',
          note: '{{ note | default: total }}',
        }),
      ],
      { note: 'Urgent' },
    );
    expect(inApproval(run)).toEqual([
      'head.id = id: Rechnung RE-17 vom 3. März 2026',
      'head.cents ~ total: missing',
      'prices[0] = lines[0].price: Toner 1 89,00',
      'double ~ lines[0].price: Toner 1 89,00',
    ]);
    expect(run.wait?.files).toEqual([file.id]);
  });

  test('flags a factor of 1, and a cell that is printed as JSON', async () => {
    engine.model.script(
      finishes({ price: 89, copies: 1, lines: [{ name: 'Toner', quantity: 1, price: 98 }] }),
    );
    engine.ports.files.locate = async (_run, { id }, sought) => locateInText(id, 'Toner 89,00', sought);
    const input = {
      product: '{{ price | times: copies }}',
      sorted: '{{ lines | sort: "name" | json }}',
      text: 'The name of each: {{ lines | map: "price" | join: ", " }}',
    };
    const run = await start([read({ price: number, copies: number, lines }), book(input)]);
    expect(inApproval(run).filter((line) => line.endsWith('missing'))).toEqual([
      'product ~ copies: missing',
      'sorted ~ lines[0].quantity: missing',
      'sorted ~ lines[0].price: missing',
      'text ~ lines[0].price: missing',
    ]);
  });

  describe('that sends a made file', () => {
    const made = { id: 'made1', name: 'export.csv', type: 'text/csv', size: 9 };
    beforeEach(() => {
      engine.plans.addTools([catalogWith([]).get('files.write')!]);
      const answer = { body: JSON.stringify(made), isJson: true, origins: [] };
      engine.ports.tools.connect = (_step, _call, _terms, use) =>
        use({ isStillAllowed: async () => true, send: async () => answer });
    });

    test('flags what an action has put into it', async () => {
      engine.model.script(finishes({ total: 1191 }));
      const input = { name: 'export.csv', rows: [{ total: '{{ total }}' }] };
      const write = {
        id: 'write',
        kind: 'action',
        tool: 'files.write',
        input,
        fills: { sheet: '{{ result }}' },
      };
      const run = await start([read({ total: number }), write, book({ files: ['{{ sheet }}'] })]);
      expect(inApproval(run)).toEqual(['files[0].id ~ total: missing']);
    });

    test('flags what an agent has put into it, and not the id of a file', async () => {
      engine.files.push({ ...file, id: 'file2' });
      engine.model.script(
        calls('files__write', { name: 'export.csv', rows: [{ total: 1191 }] }),
        calls('erp__book', { files: [made.id, 'file2'] }),
      );
      const tools = [{ tool: 'files.write' }, { tool: 'erp.book' }];
      const run = await start([read({}, { tools })], { invoice: 'file2' });
      expect(inApproval(run)).toEqual(['files[0] ~ rows[0].total: missing']);
    });
  });

  describe('below a supervisor', () => {
    const supervise = (reads: string[], ...workflows: object[]) => ({
      id: 'route',
      kind: 'supervisor',
      goal: 'Book it.',
      reads,
      workflows,
      into: 'outcome',
    });
    beforeEach(() => {
      engine.publish('booker', {
        trigger: form({ total: number, account: number }),
        steps: [book({ total: '{{ total }}', account: '{{ account }}' })],
      });
    });

    test('flags an amount that it has invented, and so does its answer', async () => {
      engine.model.script(
        picks({ total: 1191, account: 4930 }, 'workflow_booker'),
        says({ content: 'I have booked 1.911,00 €.' }),
      );
      const run = await start([supervise(['invoice'], { workflow: 'booker' })]);
      const child = run.children[0]!;
      expect([inApproval(child), child.wait?.files]).toEqual([['total = total: missing'], [file.id]]);
      await child.approve();
      expect(brief((await viewOf(run, 'outcome')).outcome?.extractions)).toEqual([
        'response ~ response: missing',
      ]);
    });

    test('keeps the flag of a fixed value', async () => {
      engine.model.script(finishes({ tax: 19 }), picks({ account: 4930 }, 'workflow_booker'));
      const booker = { workflow: 'booker', fixed: { total: '{{ tax }}' } };
      const run = await start([read({ tax: number }), supervise([], booker)]);
      expect(inApproval(run.children[0]!)).toEqual(['total = tax: missing']);
    });

    test("keeps the flag of a value that it has from another workflow's answer", async () => {
      engine.publish('reader', { trigger, steps: [read({ tax: number })] });
      engine.model.script(
        picks({}, 'workflow_reader'),
        finishes({ tax: 19 }),
        picks({ total: 19, account: 4930 }, 'workflow_booker'),
      );
      const reader = { workflow: 'reader', fixed: { invoice: '{{ invoice }}' } };
      const run = await start([supervise([], reader, { workflow: 'booker' })]);
      expect(inApproval(run.children[1]!)).toEqual(['total = tax: missing']);
    });
  });

  test('after a parallel step has the flags from its branches', async () => {
    engine.model.script(finishes({ total: 1191 }));
    const both = { id: 'both', kind: 'parallel', branches: ['read', 'other'], next: 'book' };
    const other = { id: 'other', kind: 'set', fills: { n: 1 } };
    const steps = [both, read({ total: number }), other, book({ total: '{{ total }}' })];
    const run = await engine.start({ trigger, steps }, { invoice: file.id });
    expect(inApproval(run)).toEqual(['total = total: missing']);
  });

  test('asks for a pledge until every flagged value has been corrected', async () => {
    const [toner, paper] = [
      { name: 'Toner', quantity: 1, price: 98 },
      { name: 'Papier', quantity: 1, price: 31 },
    ];
    engine.model.script(finishes({ lines: [toner, paper] }));
    const approval = { show: ['lines'] };
    const run = await start([
      read({ lines }),
      book({ lines: '{{ lines }}' }, { approval, fills: { sent: '{{ input.lines }}' } }),
    ]);
    expect(described(run).notes).toMatchObject([{ quote: 'Lines 1 › Price: 98.00\nLines 2 › Price: 31.00' }]);
    expect(described(run).actions[0]).toMatchObject({ label: 'Approve anyway', pledge: expect.any(String) });
    expect(described(run, { lines: [paper] }).notes).toMatchObject([{ quote: 'Lines 1 › Price: 31.00' }]);
    const edits = { lines: [{ ...paper, price: 30 }] };
    expect(described(run, edits).notes).toEqual([]);
    expect(described(run, edits).actions[0]?.pledge).toBeUndefined();
    await run.approve({ edits });
    expect(brief((await viewOf(run, 'sent')).sent?.extractions).map((line) => line.split(' ')[0])).toEqual([
      '[0].name',
      '[0].quantity',
    ]);
  });

  test('flags a value in a call that the agent makes itself', async () => {
    engine.model.script(calls('erp__book', { id: 'RE-17', amount: 1191, text: 'Office supplies' }));
    const run = await start([read({}, { tools: [{ tool: 'erp.book' }] })]);
    expect(inApproval(run)).toEqual(['id = id: Rechnung RE-17 vom 3. März 2026', 'amount = amount: missing']);
  });

  test('in the run of an item has the evidence of that item, which has come out of another called run', async () => {
    engine.publish('reader', {
      trigger,
      steps: inOrder(read({ lines }), { id: 'out', kind: 'output', value: { items: '{{ lines }}' } }),
    });
    engine.publish('booker', {
      trigger: form({ count: number, price: number }),
      steps: [book({ count: '{{ count }}', price: '{{ price }}' })],
    });
    const items = [
      { name: 'Toner', quantity: 1, price: 89 },
      { name: 'Papier', quantity: 1, price: 33 },
    ];
    engine.model.script(finishes({ lines: items }));
    const input = { count: '{{ item.quantity }}', price: '{{ item.price }}' };
    const steps = [
      { id: 'first', kind: 'call', workflow: 'reader', input: { invoice: '{{ invoice }}' }, into: 'got' },
      { id: 'each', kind: 'call', workflow: 'booker', each: '{{ got.items }}', input },
    ];
    const second = (await start(steps)).children[2]!;
    expect(inApproval(second)).toEqual([
      'count = lines[1].quantity: Papier 1 30,00',
      'price = lines[1].price: missing',
    ]);
    expect([second.state.files, second.wait?.files]).toEqual([[file], [file.id]]);
  });
});

test.each([
  { show: ['total'] },
  { title: 'Pay {{ total }} €?' },
  { title: 'Pay {{ total }} €?', show: ['total'] },
])('a question with %j flags the value once', async (shown) => {
  engine.model.script(finishes({ total: 1191 }));
  const ask = { id: 'ask', kind: 'ask', ...shown, fields: { fine: { type: 'boolean' } } };
  const run = await start([read({ total: number }), ask]);
  expect(described(run).notes).toMatchObject([
    { title: 'A value is not in the document', quote: 'Total: 1,191.00' },
  ]);
});

test('the warning names a missing value as the approval does, and one that is only worked on by its field', async () => {
  engine.model.script(finishes({ lines: [{ name: 'Toner', quantity: 1, price: 98.5 }], net_total: 1191 }));
  const input = { positions: '{{ lines }}', gross: '{{ net_total | times: 2 }}' };
  const run = await start([read({ lines, net_total: number }), book(input)]);
  expect(described(run).notes[0]?.quote).toBe('Positions 1 › Price: 98.50\nNet total: 1,191.00');
});

test('a question gives a file, and lines of it, only if it shows that file', async () => {
  const ask = async (...show: string[]) => {
    engine.model.script(finishes({ total: 1119, tax: 19 }));
    const question = { id: 'ask', kind: 'ask', show, fields: { fine: { type: 'boolean' } } };
    return (await start([read({ total: number, tax: number }), question])).wait;
  };
  const closed = await ask('total', 'tax');
  expect(closed).toMatchObject({ files: [], show: { tax: { evidence: { found: false } } } });
  expect(JSON.stringify(closed)).not.toMatch(/Summe|"invoice"/);
  expect(await ask('total', 'invoice')).toMatchObject({
    files: [file.id],
    show: { total: { evidence: at('1.119,00') } },
  });
});

test('evidence passes through code: what it leaves keeps its place, and what it works out rests on all it read', async () => {
  engine.model.script(finishes({ seller: 'Muster GmbH', price: 77 }));
  const code = {
    id: 'code',
    kind: 'code',
    reads: ['seller', 'price'],
    code: 'return { name: seller, total: 2 * price }',
    fills: { name: { type: 'text' }, total: number },
  };
  const run = await start([
    read({ seller: { type: 'text' }, price: number }),
    code,
    book({ name: '{{ name }}', total: '{{ total }}' }),
  ]);
  expect(inApproval(run)).toEqual([
    'name = seller: Muster GmbH',
    'total ~ seller: Muster GmbH',
    'total ~ price: missing',
  ]);
});
