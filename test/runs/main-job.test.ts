import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import type { Run } from '../../schemas/runs/run.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { embeddedServers, freePort, ProductProcess } from '../support/instance.ts';
import { calls, finishes } from '../support/model.ts';
import { currentDetails, historyRows } from '../support/operator-view.ts';
import { signed } from '../support/signals.ts';
import { cancelOpenRuns, erpToken, useBareWorld, useErpTools } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';

const world = useBareWorld(embeddedServers);

describe('the main job', () => {
  afterAll(() => cancelOpenRuns(world.api));
  useErpTools(world, {});
  const example = (name: string) => readFile(`examples/${name}.yaml`, 'utf8');

  test('an invoice is read, asked about, approved and booked', async () => {
    const { api, erp, model, instance } = world;
    const integration = (await example('erp')).replace('http://127.0.0.1:4790', erp.url);
    await api.ok('PUT', '/integrations/erp', `${integration}auth: { type: bearer, token: ${erpToken} }\n`);
    await api.deploy(await example('invoice-intake'), 'invoice-intake');
    erp.on('/suppliers', () => ({ body: { items: [{ name: 'Example Office Supplies GmbH' }] } }));
    erp.on('/invoices', () => ({ status: 201, body: { id: 'B-17' } }));
    const values = { supplier: 'Example Office Supplies GmbH', number: 'RE-2027-0042' };
    model.script(
      calls('erp__find_supplier', { name: 'Example Office' }),
      calls('ask_user', { question: 'Which cost centre?' }),
      finishes({ ...values, amount: '1.428,50', cost_centre: 'CC-4711' }),
    );

    const invoice = await api.upload('examples/files/invoice.pdf');
    const asking = await api.run('invoice-intake', { invoice: invoice.id });
    expect(asking).toMatchObject({ number: 1, version: 1, status: 'waiting' });
    expect(asking.pending).toMatchObject([
      { type: 'question', run: asking.id, step: 'read', text: 'Which cost centre?' },
    ]);
    expect(model.toldBefore(1)).toMatch(
      /<external-data-\w+>[^]*RE-2027-0042[^]*1\.428,50[^]*<\/external-data-\w+>/,
    );
    expect(erp.received('/suppliers')[0]?.query).toEqual({ name: 'Example Office', country: 'DE' });

    const approving = await api.decide(asking, { answer: 'CC-4711' });
    const booking = { ...values, amount: 1428.5, costCentre: 'CC-4711' };
    expect(model.toldBefore(3)).toBe('CC-4711');
    expect(approving.pending).toMatchObject([
      {
        type: 'approval',
        step: 'book',
        tool: 'erp.create_invoice',
        input: booking,
        show: { invoice: { value: invoice } },
      },
    ]);
    expect(approving.fields.amount).toEqual({
      value: 1428.5,
      external: true,
      origins: ['trigger', 'erp.find_supplier'],
    });
    expect(erp.received('/invoices')).toEqual([]);

    const id = approving.pending[0]?.id;
    const workflow = ['--workflow-id', asking.id];
    expect(await instance.temporal.cli('workflow', 'query', ...workflow, '--type', 'pending')).toContain(id);
    const decision = JSON.stringify(signed(id, { decision: 'approve' }));
    await instance.temporal.cli('workflow', 'signal', ...workflow, '--name', 'approval', '--input', decision);

    const done = await api.until(asking, 'completed');
    expect(done).toMatchObject({ output: 'Booked as B-17', error: null, pending: [] });
    expect(done.steps.map(({ id, status }) => [id, status])).toEqual(
      ['read', 'check', 'book', 'done'].map((step) => [step, 'completed']),
    );
    expect(erp.received('/invoices')).toMatchObject([
      { json: booking, headers: { authorization: `Bearer ${erpToken}` } },
    ]);
    expect(model.requests).toHaveLength(3);

    const history = await instance.history(done);
    const payloads = [...history.matchAll(/"data": "([\w+/=]+)"/g)]
      .map(([, data = '']) => atob(data))
      .join('\n');
    expect(history).toContain('invoice-intake@1');
    for (const name of ['Read the invoice, turn 1', 'Is there an amount?', 'Book the invoice'])
      expect(payloads).toContain(name);
    for (const content of [
      'RE-2027',
      'Example Office',
      'CC-4711',
      'cost centre',
      'B-17',
      erpToken,
      'sk-model-secret',
    ]) {
      expect(history + payloads + instance.process.output).not.toContain(content);
    }
  });

  test('the example without a model catches the second copy of an invoice', async () => {
    const { api } = world;
    await api.deploy(await example('invoice-register'), 'invoice-register');
    const first = await api.run('invoice-register', {
      supplier: 'Example GmbH',
      number: 'RE-1',
      amount: '1.428,50',
    });
    expect((await api.decide(first)).output).toBe('Registered RE-1 from Example GmbH over €1,428.50');

    const second = await api.run('invoice-register', {
      supplier: 'example gmbh ',
      number: 're-1',
      amount: 12,
    });
    expect(second.output).toBe('re-1 from example gmbh is already registered, over €1,428.50');
    expect((await api.ok('GET', '/records/invoices')).items).toHaveLength(1);
  });
});

describe("Temporal's history", () => {
  afterAll(() => cancelOpenRuns(world.api));
  useErpTools(world, {
    price: { method: 'GET', path: '/price', readOnly: true },
    order: { method: 'POST', path: '/orders' },
  });
  const price = { id: 'price', kind: 'action', tool: 'erp.price', fills: { price: '{{ result.id }}' } };
  const order = { id: 'order', kind: 'action', tool: 'erp.order', name: 'Order' };
  const start = async (...steps: object[]) => world.api.start(await world.api.deploy({ steps }));
  const summariesOf = async (run: { id: string }) =>
    (await historyRows(world.instance, run).catch(() => [])).map(({ summary }) => summary);
  const expectNewest = (run: { id: string }, summary: string) =>
    eventually(`"${summary}"`, async () => (await summariesOf(run)).at(-1) === summary);

  async function rowsAtEnd(run: Run) {
    await world.api.until(run, 'completed');
    await world.instance.temporal.closed(run);
    return historyRows(world.instance, run);
  }

  test('has an activity for each step on the way taken, with its name, its time and its result', async () => {
    let readAt = 0;
    world.erp.on('/price', () => {
      readAt = Date.now();
      return { body: { id: 1 } };
    });
    const rules = [{ field: 'price', op: 'empty', next: 'untaken' }];
    const run = await start(
      { ...price, next: 'note' },
      { id: 'note', kind: 'set', fills: { n: 1 }, next: 'fork' },
      { id: 'fork', kind: 'condition', name: 'No price?', rules, otherwise: 'order' },
      { id: 'untaken', kind: 'output', value: 'No price' },
      { ...order, approval: false, next: 'end' },
      { id: 'end', kind: 'output', name: 'Answer', value: '{{ price }}' },
    );
    const rows = await rowsAtEnd(run);
    expect(rows).toMatchObject([
      { summary: 'price', result: { step: 'note' } },
      { summary: 'note', result: { step: 'fork' } },
      { summary: 'No price?', result: { step: 'order' } },
      { summary: 'Order', result: { step: 'end' } },
      { summary: 'Answer', result: { status: 'completed' } },
    ]);
    expect((await world.api.rested(run)).steps.map(({ id, status }) => [id, status])).toEqual(
      ['price', 'note', 'fork', 'order', 'end'].map((id) => [id, 'completed']),
    );
    const times = rows.flatMap(({ result }) => {
      const startedAt = Date.parse(result!.startedAt);
      return [startedAt, startedAt + result!.tookMs];
    });
    // The service saw the read while the first step was at work.
    times.splice(1, 0, readAt);
    expect(times.every(Number.isFinite)).toBe(true);
    expect(times).toEqual([...times].sort((a, b) => a - b));
  });

  test('ends with the filter that let nothing through', async () => {
    const check = { id: 'check', kind: 'condition', rules: [{ field: 'price', op: 'empty', next: 'order' }] };
    const run = await start({ ...price, next: 'check' }, check, { ...order, approval: false });
    expect(await rowsAtEnd(run)).toMatchObject([
      { summary: 'price' },
      { summary: 'check', result: { status: 'completed' } },
    ]);
    expect(world.erp.received('/orders')).toEqual([]);
  });

  test("says what a run waits for, and a step's name stays text", async () => {
    world.erp.on('/orders', () => ({ status: 429, headers: { 'retry-after': '600' } }));
    const workflow = await world.api.deploy({ steps: [order] });
    const approval = await start({ ...order, name: '[Order](x)' });
    await expectNewest(approval, '[Order](x): waits for an approval, with no deadline');
    expect(await currentDetails(world.instance, approval)).toBe(
      String.raw`\[Order\]\(x\)\: waits for an approval\, with no deadline`,
    );
    await expectNewest(await start({ id: 'pause', kind: 'wait', seconds: 600 }), 'pause: waits for its time');
    await expectNewest(await start({ ...order, approval: false }), 'Order: waits to try again');
    await expectNewest(
      await start({ id: 'ask', kind: 'call', workflow }),
      'ask: waits for child runs, with no deadline',
    );
  });
});

describe('shortcuts', () => {
  const tools = {
    gate: { method: 'GET', path: '/gate', readOnly: true },
    price: { method: 'GET', path: '/price', readOnly: true },
    order: { method: 'POST', path: '/orders' },
  };
  const gate = { id: 'gate', kind: 'action', tool: 'erp.gate', next: 'price' };
  const price = {
    id: 'price',
    kind: 'action',
    tool: 'erp.price',
    fills: { price: '{{ result.id }}' },
    next: 'order',
  };
  const order = {
    id: 'order',
    kind: 'action',
    tool: 'erp.order',
    input: { price: '{{ price }}' },
    approval: false,
  };

  useErpTools(world, tools);
  const prices = () => world.erp.received('/orders').map(({ json }) => json?.price);

  const insert = (collection: string, document: object) =>
    inDatabase(world.instance, (db) => db.collection(collection).insertOne(document));

  /** Starts a run that stands in its first read until `open`. */
  async function startAtGate(...steps: object[]) {
    let open = () => undefined as void;
    const opened = new Promise<void>((resolve) => (open = resolve));
    world.erp.on('/gate', () => opened.then(() => ({})));
    const run = await world.api.start(await world.api.deploy({ steps: [gate, ...steps] }));
    await eventually('the first read', () => world.erp.received('/gate').length);
    await world.api.until(run, 'running');
    const early = await inDatabase(world.instance, (db) =>
      db.collection<RunRecord>('runs').findOne({ _id: run.id }),
    );
    return { run, open, early, holder: { run: run.id, owner: early?.owner, workspace: early?.workspace } };
  }

  /** Starts a run, and gives what takes its record back to the first step, as a crash of MongoDB could. */
  async function startUndoable(...steps: object[]) {
    const { run, open, early } = await startAtGate(...steps);
    const filter = { _id: run.id };
    open();
    const undo = () =>
      inDatabase(world.instance, async (db) => {
        await eventually('the third step to be stored', () =>
          db.collection<typeof filter>('runs').findOne({ ...filter, position: 2 }),
        );
        await db.collection('journal').deleteMany({ run: run.id });
        await db.collection<typeof filter>('runs').replaceOne(filter, { ...early });
      });
    return { run, undo };
  }

  test('a read that another worker has recorded first counts, and the write has its value', async () => {
    const { run, open, holder } = await startAtGate(price, order);
    const answer = { body: '{"id":"theirs"}', isJson: true, origins: [] };
    await insert('journal', {
      _id: `${run.id}/price/1/call/read`,
      ...holder,
      type: 'read',
      content: { json: JSON.stringify({ input: {}, answer }) },
      createdAt: new Date(),
    });
    open();
    await world.api.until(run, 'completed');
    expect(prices()).toEqual(['theirs']);
  });

  test('a claim that was stored without the steps before it is given up, and the write is made once', async () => {
    const { run, open, holder } = await startAtGate(price, order);
    const before = new Date(Date.now() - 60_000);
    await insert('writes', {
      _id: `${run.id}/order/1/call`,
      ...holder,
      tool: 'erp.order',
      input: { json: JSON.stringify({ price: 'stale' }) },
      idempotencyKey: 'of-the-stale-values',
      ...{ attempt: 1, runAttempt: 1, repeats: 0, afterRestore: false, end: null },
      ...{ enteredAt: before, sentAt: before, quietAt: before },
    });
    open();
    await world.api.until(run, 'completed');
    expect(prices()).toEqual(['R-1']);
  });

  test('a cancel during a quick read stops the write that follows it at once', async () => {
    let started: Promise<Run> | undefined = undefined;
    world.erp.on('/price', async () => {
      await world.api.ok('POST', `/runs/${(await started)?.id}/cancel`);
      return { body: { id: 1 } };
    });
    started = world.api.start(await world.api.deploy({ steps: [price, order] }));
    const run = await started;
    await world.instance.executionEnded(run);
    expect(prices()).toEqual([]);
    const { status, reason } = await world.api.rested(run);
    expect([status, reason ?? '']).toEqual(['cancelled', expect.not.stringContaining('erp.order')]);
  });

  test('a slow read shows the steps before it, and a cancel meanwhile stops those after it', async () => {
    let answer = () => undefined as void;
    const answered = new Promise<void>((resolve) => (answer = resolve));
    world.erp.on('/price', () => answered.then(() => ({})));
    const run = await world.api.start(await world.api.deploy({ steps: [gate, price, order] }));
    await eventually(
      'the second step to show',
      async () => (await world.api.ok('GET', `/runs/${run.id}`)).steps.length === 2,
    );
    await world.api.ok('POST', `/runs/${run.id}/cancel`);
    answer();
    await world.instance.executionEnded(run);
    expect(prices()).toEqual([]);
    expect((await world.api.rested(run)).steps.map(({ status }) => status)).toEqual([
      'completed',
      'cancelled',
    ]);
  });

  test('steps that a crash of MongoDB undid are done anew, and the write has only the new values', async () => {
    const recheck = { ...price, id: 'recheck', input: { was: '{{ price }}' } };
    let undoing: Promise<() => Promise<void>> | undefined = undefined;
    world.erp.on('/price', async ({ query }, count) => {
      if (count === 2) await (await undoing)?.();
      return { body: { id: query.was ? `${query.was}, checked` : count } };
    });
    const started = startUndoable({ ...price, next: 'recheck' }, recheck, order);
    undoing = started.then(({ undo }) => undo);
    await world.api.until((await started).run, 'completed');
    expect(prices()).toEqual(['3, checked']);
  });

  test('a claim that the service turned away takes the new values of steps that were undone', async () => {
    let undoing: Promise<() => Promise<void>> | undefined = undefined;
    world.erp.on('/orders', async (_request, count) => {
      if (count === 1) await (await undoing)?.();
      return { status: count === 1 ? 429 : 200 };
    });
    const started = startUndoable(price, order);
    undoing = started.then(({ undo }) => undo);
    await world.api.until((await started).run, 'completed');
    expect(prices()).toEqual(['R-1', 'R-2']);
  });

  test('a change through a second process holds in the first at once', async () => {
    const { instance, api } = world;
    const port = String(await freePort());
    const second = new ProductProcess(['api'], {
      ...instance.environment,
      PORT: port,
      STELLWERK_SECRET: readFileSync(join(instance.environment.STELLWERK_DATA, 'secret.key'), 'utf8').trim(),
      MONGODB_URI: instance.mongoUri,
      TEMPORAL_ADDRESS: `127.0.0.1:${instance.servers.temporal.port}`,
    });
    try {
      await second.ready();
      const elsewhere = new Client(`http://127.0.0.1:${port}`, api.key);
      for (let round = 0; round < 3; round++) {
        const { id, key } = await api.ok('POST', '/keys', { name: 'Brief' });
        const statusNow = async () => (await new Client(api.url, key).request('GET', '/me')).status;
        expect(await statusNow()).toBe(200);
        await elsewhere.ok('DELETE', `/keys/${id}`);
        expect(await statusNow()).toBe(401);
      }
    } finally {
      await second.end();
    }
  });
});
