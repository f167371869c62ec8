import { describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import pLimit from 'p-limit';
import { eventually } from '../support/eventually.ts';
import { calls, finishes, type ModelRequest } from '../support/model.ts';
import { useWorld } from '../support/world.ts';
import { action, form, itemOf, rehearse, tools, verdictsOf } from './support.ts';

const world = useWorld(tools, { STELLWERK_MODEL_PRICE: '1/2' });

describe('a rehearsal', () => {
  async function inDatabase<T>(work: (connection: mongoose.Connection) => Promise<T>): Promise<T> {
    const connection = await mongoose.createConnection(world.instance.mongoUri).asPromise();
    return work(connection).finally(() => connection.close());
  }

  test('of a changed threshold over 200 runs names exactly those whose writes differ, and leaves no trace', async () => {
    const { api, model } = world;
    const routing = (threshold: number) => ({
      trigger: form({ amount: 'number' }),
      steps: [
        {
          id: 'start',
          kind: 'condition',
          rules: [{ field: 'amount', op: 'lte', value: 100, next: 'read' }],
          otherwise: 'check',
        },
        {
          id: 'read',
          kind: 'agent',
          instruction: 'Classify it.',
          reads: ['amount'],
          fills: { sort: { type: 'text' } },
          next: 'check',
        },
        {
          id: 'check',
          kind: 'condition',
          rules: [{ field: 'amount', op: 'gt', value: threshold, next: 'flag' }],
          otherwise: 'book',
        },
        action('flag', 'erp.flag', { amount: '{{ amount }}' }),
        action(
          'book',
          'erp.book',
          { amount: '{{ amount }}' },
          { fills: { booking: '{{ result.id }}' }, next: 'done' },
        ),
        { id: 'done', kind: 'output', value: 'Booked as {{ booking }}' },
      ],
    });
    model.script(finishes({ sort: 'small' }));
    const key = await api.deploy(routing(1000));
    const amounts = Array.from({ length: 200 }, (_, index) => (index + 1) * 10);
    const runs = await pLimit(20).map(amounts, (amount) => api.run(key, { amount }));
    await api.ok('PUT', `/workflows/${key}`, routing(1250));
    const counts = () =>
      inDatabase((db) =>
        Promise.all(
          ['runs', 'journal', 'waits', 'writes', 'charges', 'audit', 'notices'].map((name) =>
            db.collection(name).countDocuments(),
          ),
        ),
      );
    const stored = await counts();

    const rehearsal = await rehearse(world, key, undefined, { last: 200 });
    const moved = runs.filter(({ input }) => Number(input?.amount) > 1000 && Number(input?.amount) <= 1250);
    const differing = rehearsal.items.filter(({ verdict }) => verdict !== 'same');
    expect(rehearsal).toMatchObject({ status: 'completed', total: 200, costEur: 0 });
    expect(differing.map(({ run }) => run).sort()).toEqual(moved.map(({ id }) => id).sort());
    expect(new Set(differing.map(({ verdict }) => verdict))).toEqual(new Set(['changed']));
    expect(itemOf(rehearsal, moved[0]!)).toMatchObject({
      changes: [
        {
          type: 'write',
          effect: 'added',
          name: 'erp.book',
          asks: false,
          values: [{ path: 'amount', after: 1010 }],
        },
        { type: 'write', effect: 'removed', name: 'erp.flag', values: [{ path: 'amount', before: 1010 }] },
        { type: 'path' },
      ],
      reason: expect.stringMatching(/"done".*"booking".*erp\.book/),
    });
    expect(model.requests).toHaveLength(10);
    expect(await counts()).toEqual(stored);
    expect((await api.run(key, { amount: 500 })).number).toBe(201);
  });

  test('replays edits, rejections and expiry, and tells where approval comes or goes', async () => {
    const { api } = world;
    const booking = (over: number, note = 'old') => ({
      trigger: form({ amount: 'number' }),
      steps: [
        {
          id: 'sort',
          kind: 'condition',
          rules: [{ field: 'amount', op: 'eq', value: 1, next: 'hurry' }],
          otherwise: 'book',
        },
        action('hurry', 'erp.flag', {}, { approval: { timeoutSeconds: 0.05 } }),
        action(
          'book',
          'records.add',
          { table: 'rehearsed', values: { amount: '{{ amount }}', note } },
          {
            approval: { when: { field: 'amount', op: 'gt', value: over } },
          },
        ),
      ],
    });
    const key = await api.deploy(booking(100));
    const values = { amount: 190, note: 'old' };
    const [small, edited, rejected] = await Promise.all([
      api.run(key, { amount: 50 }),
      api
        .run(key, { amount: 200 })
        .then((run) => api.decide(run, { decision: 'approve', input: { values } })),
      api.run(key, { amount: 300 }).then((run) => api.decide(run, { decision: 'reject', comment: 'No' })),
      api.start(key, { amount: 1 }).then((run) => api.until(run, 'rejected')),
    ]);
    expect(verdictsOf(await rehearse(world, key))).toEqual(['same', 'same', 'same', 'same']);

    const lax = await rehearse(world, key, booking(1000));
    expect(itemOf(lax, edited)?.changes).toMatchObject([
      { type: 'write', effect: 'changed', values: [{ path: 'values.amount', before: 190, after: 200 }] },
      { type: 'approval', effect: 'removed', step: 'book' },
    ]);
    expect(itemOf(lax, rejected)?.changes.map(({ type, effect }) => `${type} ${effect}`)).toEqual([
      'write added',
      'approval removed',
      'path changed',
      'status changed',
    ]);
    const strict = await rehearse(world, key, booking(10, 'new'));
    expect(itemOf(strict, small)).toMatchObject({
      verdict: 'changed',
      changes: [
        { values: [{ path: 'values.note', before: 'old', after: 'new' }] },
        { type: 'approval', effect: 'added' },
      ],
      reason: expect.stringContaining('nobody has decided'),
    });
    expect((await api.ok('GET', '/inbox')).items).toEqual([]);
    expect((await api.ok('GET', '/records/rehearsed')).items).toHaveLength(2);
  });

  test('follows each item into the newest version of the called workflow', async () => {
    const { api } = world;
    const child = (amount: string) => ({
      trigger: form({ amount: 'number' }),
      steps: [action('book', 'erp.book', { amount })],
    });
    const workflow = await api.deploy(child('{{ amount }}'));
    const batch = (each: unknown[]) => ({
      trigger: { type: 'manual' },
      steps: [{ id: 'all', kind: 'call', workflow, each, input: { amount: '{{ item }}' }, into: 'results' }],
    });
    const key = await api.deploy(batch([1, 'many', 2, 30]));
    await api.run(key);
    expect(verdictsOf(await rehearse(world, key))).toEqual(['same']);

    await api.deploy(child('{{ amount | at_most: 20 }}'), workflow);
    const { items } = await rehearse(world, key, batch(['many', 2, 30]));
    expect(items[0]?.changes.filter(({ type }) => type === 'write')).toMatchObject([
      { effect: 'changed', within: `${workflow}, item 3`, values: [{ before: 30, after: 20 }] },
      { effect: 'removed', within: `${workflow}, item 1`, values: [{ before: 1 }] },
    ]);
  });

  test('speaks German, as do the trials of a template and of code in their separate process', async () => {
    const { api } = world;
    const inGerman = async (path: string, body: object) =>
      (await api.request('POST', path, body, { 'accept-language': 'de' })).body;
    const ending = (step: object) => ({ trigger: form({ amount: 'number' }), steps: [step] });
    const output = (value: string) => ending({ id: 'done', kind: 'output', value });
    const key = await api.deploy(output('{{ amount | modulo: 0 }}'));
    const run = await api.run(key, { amount: 5 });
    const rehearsed = async (draft: object) => {
      await api.ok('PUT', `/workflows/${key}`, draft);
      return (await inGerman(`/workflows/${key}/rehearsals?wait=80`, {})).items[0];
    };

    const { changes } = await rehearsed(output('{{ amount | plus: "x" }}'));
    expect(changes[0].values).toEqual([
      {
        path: 'error',
        before: expect.stringContaining('it divides by zero'),
        after: expect.stringContaining('is not a number'),
        inWords: {
          before: expect.stringContaining('durch null geteilt'),
          after: expect.stringContaining('„x“ ist keine Zahl'),
        },
      },
    ]);
    expect(await rehearsed(ending(action('find', 'erp.find', {})))).toMatchObject({
      reason: 'Bei „find“: erp.find würde mit {} gelesen, was im Lauf nicht geschah.',
    });

    // The loop is too long for the server's main thread.
    const template = '{% for n in (1..20000) %}{% endfor %}{{ amount | modulo: 0 }}';
    expect((await inGerman('/try-template', { run: run.id, template })).error).toBe(
      'Fehler in {{ amount | modulo: 0 }}: Es wird durch null geteilt.',
    );
    const step = { id: 'sum', code: 'return 1', fills: { sum: { type: 'number' } } };
    expect((await inGerman('/try-code', { step })).error.message).toBe(
      'Der Code ist in Zeile 1 fehlgeschlagen: Sein Ergebnis ist 1. Beenden Sie ihn mit: return { sum }.',
    );
  });

  test("takes only the caller's runs, and forgets one that is deleted", async () => {
    const { api } = world;
    const other = await api.newMember('admin');
    const key = await api.deploy({
      access: 'workspace',
      steps: [{ id: 'done', kind: 'output', value: 1 }],
    });
    await api.ok('PUT', `/workflows/${key}/installation`, { viewers: [other.id] });
    const [kept, deleted] = [await api.run(key), await api.run(key)];
    await api.ok('POST', `/workflows/${key}/runs?wait=30`, { draft: true });
    expect(await other.ok('POST', `/workflows/${key}/rehearsals?wait=30`, {})).toMatchObject({
      status: 'completed',
      items: [],
    });

    const { id, items } = await rehearse(world, key);
    expect(items.map(({ run }) => run)).toEqual([deleted.id, kept.id]);
    await api.ok('DELETE', `/runs/${deleted.id}`);
    expect((await api.ok('GET', `/rehearsals/${id}`)).items).toMatchObject([{ run: kept.id }]);
    await api.ok('DELETE', `/rehearsals/${id}`);
    const left = await inDatabase((db) =>
      Promise.all([
        db.collection('rehearsalItems').countDocuments({ rehearsal: id }),
        db.collection('plans').countDocuments({ workflowId: id }),
      ]),
    );
    expect(left).toEqual([0, 0]);
    expect((await api.request('POST', `/workflows/${key}/rehearsals`, { last: 501 })).status).toBe(422);
  });
});

describe('a rehearsal with a model', () => {
  const agent = (id: string, instruction: string, reads: string, fills: string, next?: string) => ({
    id,
    kind: 'agent',
    instruction,
    reads: [reads],
    fills: { [fills]: { type: 'text' } },
    next,
  });

  const instructionIn = ({ messages }: ModelRequest) =>
    /Your instruction:\n(.*)/.exec(String(messages[0]?.content))?.[1];

  const chain = (instruction: string) => ({
    trigger: form({ mail: 'text' }),
    steps: [
      agent('before', 'Find the sender.', 'mail', 'sender', 'sum'),
      agent('sum', instruction, 'mail', 'summary', 'apart'),
      agent('apart', 'Greet the sender.', 'sender', 'greeting', 'follows'),
      agent('follows', 'Translate it.', 'summary', 'german', 'book'),
      action('book', 'erp.book', { text: '{{ german }}' }),
    ],
  });

  test('asks again for a changed instruction and what follows from it, within its budget', async () => {
    const { api, model } = world;
    const reply = (request: ModelRequest) => {
      const isShort = JSON.stringify(request.messages).includes('short');
      const replies: Record<string, object> = {
        'Find the sender.': { sender: 'Example GmbH' },
        'Greet the sender.': { greeting: 'Hello' },
        'Translate it.': { german: isShort ? 'kurz' : 'lang' },
      };
      return finishes(replies[instructionIn(request) ?? ''] ?? { summary: isShort ? 'short' : 'long' });
    };
    model.script(reply);
    const key = await api.deploy(chain('Sum it up.'));
    const run = await api.run(key, { mail: 'A letter' });

    model.script(reply);
    const rehearsal = await rehearse(world, key, chain('Keep it short.'));
    expect(model.requests.map(instructionIn)).toEqual(['Keep it short.', 'Translate it.']);
    expect(rehearsal).toMatchObject({
      costEur: 0.00024,
      items: [{ verdict: 'changed', turns: { reused: 2, asked: 2 } }],
    });
    expect(rehearsal.items[0]?.changes[0]).toMatchObject({
      type: 'write',
      values: [{ path: 'text', before: 'lang', after: 'kurz' }],
    });
    expect((await api.ok('GET', `/runs/${run.id}`)).costEur).toBe(run.costEur);

    model.script(reply);
    const reworded = await rehearse(world, key, chain('Summarise it.'));
    expect(reworded.items).toMatchObject([{ verdict: 'same', turns: { reused: 3, asked: 1 } }]);

    model.script(reply);
    const reasons = [];
    for (const budgetEur of [0, 0.0001])
      reasons.push(...verdictsOf(await rehearse(world, key, undefined, { budgetEur })));
    expect(reasons).toEqual([
      expect.stringContaining('no budget'),
      expect.stringContaining('its budget of 0.0001 €'),
    ]);
    expect(model.requests).toEqual([]);
  });

  test('holds to the rule on hosting, and to three at once', async () => {
    const { api, model } = world;
    model.script(finishes({ summary: 'long' }));
    const one = (instruction: string) => ({
      trigger: form({ mail: 'text' }),
      steps: [agent('sum', instruction, 'mail', 'summary')],
    });
    const key = await api.deploy(one('Sum it up.'));
    await api.run(key, { mail: 'A letter' });
    await api.ok('PUT', `/workflows/${key}`, one('Keep it short.'));
    const start = () => api.request('POST', `/workflows/${key}/rehearsals`, {});

    model.script('hold');
    const open = [await start(), await start(), await start()];
    expect((await start()).status).toBe(429);
    await eventually('the model to be asked', () => model.requests.length === 3);
    for (const { body } of open) await api.ok('DELETE', `/rehearsals/${body.id}`);

    await api.ok('PUT', '/workspace', { euOnly: true });
    const refused = await start().finally(() => api.ok('PUT', '/workspace', { euOnly: false }));
    expect(refused.text).toContain('not hosted in the EU');
  });

  test("replays an agent's file, search, question, reads and edited write", async () => {
    const { api, model, erp } = world;
    await api.ok('PUT', '/documents/terms', { title: 'Terms', text: 'Invoices are due in thirty days.' });
    const clerk = (instruction: string, approval = true) => ({
      trigger: form({ invoice: 'file' }),
      steps: [
        {
          ...agent('read', instruction, 'invoice', 'number'),
          tools: [{ tool: 'erp.find' }, { tool: 'erp.book', approval }],
          documents: ['terms'],
          questions: true,
        },
      ],
    });
    erp.on('/find', () => ({ status: 404 }));
    const script = [
      calls('search_documents', { query: 'due' }),
      calls('ask_user', { question: 'Which cost centre?' }),
      calls('erp__find', { name: 'Example' }),
      calls('erp__book', { amount: 10 }),
      finishes({ number: 'RE-1' }),
    ];
    model.script(...script);
    const key = await api.deploy(clerk('Book invoices when they are due.'));
    const asking = await api.run(key, { invoice: (await api.upload('test/fixtures/files/notes.csv')).id });
    await api.decide(await api.decide(asking, { answer: '4100' }), {
      decision: 'approve',
      input: { amount: 9 },
    });
    const told = model.requests;

    await api.ok('PUT', '/documents/terms', { title: 'Terms', text: 'Invoices are due at once.' });
    model.script(...script);
    expect((await rehearse(world, key)).items).toMatchObject([
      { verdict: 'same', turns: { reused: 5, asked: 0 } },
    ]);
    const [unasked] = (await rehearse(world, key, clerk('Book invoices when they are due.', false))).items;
    expect(unasked?.changes).toMatchObject([
      { values: [{ before: 9, after: 10 }] },
      { type: 'approval', effect: 'removed' },
    ]);
    expect(model.requests).toEqual([]);

    expect(verdictsOf(await rehearse(world, key, clerk('Book all invoices that are due.')))).toEqual([
      'same',
    ]);
    expect(model.toldBefore(2)).toContain('due at once');
    expect(model.requests[4]?.messages.slice(-5)).toEqual(told[4]?.messages.slice(-5));

    model.script(calls('ask_user', { question: 'Which supplier?' }));
    expect((await rehearse(world, key)).items).toMatchObject([
      { verdict: 'incomplete', reason: expect.stringContaining('Which supplier?') },
    ]);
  });
});
