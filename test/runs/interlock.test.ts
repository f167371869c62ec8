import { afterAll, afterEach, describe, expect, test } from '@jest/globals';
import type { JournalEntry, Run } from '../../schemas/runs/run.ts';
import { storedName } from '../../engine/run-state.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { calls, finishes, says, toolCall } from '../support/model.ts';
import { TlsGate } from '../support/tls-gate.ts';
import { cancelOpenRuns, useBareWorld, useErpTools } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';
import { lookup, order, tools, useOrders, write } from './orders.ts';

const gate = await TlsGate.start();
const world = useBareWorld((erp) => ({
  STELLWERK_ALLOW_HOSTS: `${erp.host},${gate.host}`,
  ...gate.environment,
}));
afterAll(() => gate.stop());

describe('the interlock', () => {
  afterAll(() => cancelOpenRuns(world.api));
  const { runSteps, startSteps, post, orders } = useOrders(world);
  const inDoubt = { status: 'interrupted', interruption: { reason: 'outcome_unknown' } };

  describe('a write whose outcome is unknown', () => {
    test.each([
      ['a reply held past the timeout', 'hold' as const],
      ['a broken connection', 'drop' as const],
      ['a 500', { status: 500 }],
      ['a 503', { status: 503 }],
      ['a redirect', { status: 307, headers: { location: '/orders' } }],
    ])('after %s it is not sent again: the run says so and asks', async (_name, answer) => {
      world.erp.on('/orders', () => answer);
      const run = await runSteps(write('ask', { onFailure: 'continue' }));
      expect(run).toMatchObject(inDoubt);
      expect(run.interruption?.write).toEqual({
        tool: 'erp.ask',
        input: { number: 'N-1' },
        sentAt: expect.any(String),
      });

      expect((await world.api.request('POST', `/runs/${run.id}/resume`)).status).toBe(422);
      expect((await world.api.request('POST', `/runs/${run.id}/retry`)).status).toBe(409);
      const done = await post(run, 'resume', { outcome: 'done', result: { id: 'B-9' } });
      expect(done).toMatchObject({ status: 'completed', fields: { booking: { value: 'B-9' } } });
      expect(orders()).toHaveLength(1);
    });

    test("a person's not_done allows one fresh attempt, once the first can no longer be under way", async () => {
      const sentAt: number[] = [];
      world.erp.on(
        '/orders',
        (_request, count) => (sentAt.push(Date.now()), count === 1 ? 'drop' : { body: { id: 'B-2' } }),
      );
      const run = await runSteps(write('ask'));
      expect((await post(run, 'resume', { outcome: 'not_done' })).fields.booking).toMatchObject({
        value: 'B-2',
      });
      expect(orders()).toHaveLength(2);
      // The claim's deadline of 5 s and the tool's timeout of 1 s, from when the claim was made.
      expect(Number(sentAt[1]) - Date.parse(run.interruption?.write?.sentAt ?? '')).toBeGreaterThanOrEqual(
        6000,
      );
    });

    test('it is repeated under the same key, and each write has a key of its own', async () => {
      world.erp.on('/orders', (_request, count) => (count === 1 ? 'drop' : { body: { id: 'B-1' } }));
      const run = await runSteps(write('repeat', { next: 'other' }), write('repeat', { id: 'other' }));
      expect(run.status).toBe('completed');
      const [first, repeat, other] = orders().map(({ headers }) => headers['idempotency-key']);
      expect(first).toMatch(/^\w{32}$/);
      expect(repeat).toBe(first);
      expect(other).not.toBe(first);
    });

    test.each([409, 500])('a %i on the repeat parks the run, and does not fail it', async (status) => {
      world.erp.on('/orders', (_request, count) => (count === 1 ? 'drop' : { status }));
      expect(await runSteps(write('repeat'))).toMatchObject(inDoubt);
      expect(orders()).toHaveLength(2);
    });

    test('a busy service is waited for during a repeat or a lookup, but not for ever', async () => {
      const { erp } = world;
      erp.on('/orders', (_request, count) => (['drop', { status: 429 }, {}] as const)[count - 1] ?? 'drop');
      expect((await runSteps(write('repeat'))).status).toBe('completed');
      expect(new Set(orders().map(({ headers }) => headers['idempotency-key'])).size).toBe(1);
      erp.on('/found', (_request, count) =>
        count === 1 ? { status: 429 } : { body: { items: [{ id: 'B-3' }] } },
      );
      expect((await runSteps(write('lookup'))).fields.booking).toMatchObject({ value: 'B-3' });

      erp.reset();
      erp.on('/orders', (_request, count) => (count === 1 ? 'drop' : { status: 429 }));
      expect(await runSteps(write('repeat'))).toMatchObject(inDoubt);
      expect(orders()).toHaveLength(5);
    });

    test.each([
      '{% if result.items.size > 0 %}true{% else %}false{% endif %}',
      '{{ result }}',
      { id: '{{ result.items[0].id | default: nil }}', number: '{{ input.number }}' },
    ])('an empty list is no find for %j', async (found) => {
      await world.putErp({ ...tools, lookup: { ...order, lookup: { ...lookup, found } } });
      world.erp.on('/orders', () => 'drop');
      world.erp.on('/found', () => ({ body: { items: [], total: 0 } }));
      expect(await runSteps(write('lookup'))).toMatchObject(inDoubt);
    });

    test('what a lookup finds becomes the result', async () => {
      world.erp.on('/orders', () => 'hold');
      world.erp.on('/found', ({ query }) => ({ body: { items: [{ id: `found-${query.number}` }] } }));
      expect((await runSteps(write('lookup'))).fields.booking).toMatchObject({ value: 'found-N-1' });
      expect(orders()).toHaveLength(1);
    });

    test.each([
      ['finds nothing', { body: { items: [] } }],
      ['has another shape', { body: {} }],
      ['fails', { status: 404 }],
    ])('a lookup that %s is no proof', async (_name, answer) => {
      world.erp.on('/orders', () => 'drop');
      world.erp.on('/found', () => answer);
      expect(await runSteps(write('lookup'))).toMatchObject(inDoubt);
      expect(orders()).toHaveLength(1);
    });

    test('it never goes to a model as a failure to try again, and discarding ends the run', async () => {
      world.erp.on('/orders', () => ({ status: 502 }));
      world.model.script(() => calls('erp__ask', { number: 'N-1' }));
      const run = await runSteps({
        id: 'work',
        kind: 'agent',
        instruction: 'Order.',
        tools: [{ tool: 'erp.ask', approval: false }],
      });
      expect(run).toMatchObject(inDoubt);
      expect((await post(run, 'discard')).status).toBe('cancelled');
      expect([orders().length, world.model.requests.length]).toEqual([1, 1]);
    });

    test('onFailure: continue does not pass over it when its input cannot be rendered a second time', async () => {
      world.erp.on('/orders', () => 'drop');
      const run = await runSteps(
        { id: 'count', kind: 'set', fills: { count: 1 }, next: 'write' },
        write('ask', { input: { number: '{{ count | plus: 1 }}' }, onFailure: 'continue', next: 'fallback' }),
        write('ask', { id: 'fallback' }),
      );
      const setCount = (json: string) =>
        inDatabase(world.instance, (db) =>
          db
            .collection<{ _id: string }>('runs')
            .updateOne({ _id: run.id }, { $set: { [`fields.${storedName('count')}.value.json`]: json } }),
        );
      await setCount('"many"');
      const failed = await post(run, 'resume', { outcome: 'done', result: { id: 'B-9' } });
      expect(failed.error).toEqual({
        step: 'write',
        message: expect.stringContaining('erp.ask may have taken effect'),
      });
      expect(orders()).toHaveLength(1);
    });

    test('a worker killed in mid-write leaves one order, and the run asks', async () => {
      world.erp.on('/orders', () => 'hold');
      const run = await startSteps(write('patient'));
      await eventually('the order', () => orders().length);
      await world.instance.restart('SIGKILL');
      expect(await world.api.rested(run)).toMatchObject(inDoubt);
      expect(orders()).toHaveLength(1);
    });
  });

  describe('a write whose outcome is known', () => {
    test('a 2xx counts even if its body is broken or cut off', async () => {
      world.erp.on('/orders', (_request, count, response) => {
        if (count === 1) return { text: '{"id": ' };
        response.writeHead(201, { 'content-length': 100 }).write('{"id"', () => response.destroy());
        return 'hold';
      });
      const [broken, cutOff] = [await runSteps(write('patient')), await runSteps(write('patient'))];
      expect(broken).toMatchObject({
        status: 'completed',
        fields: { booking: { noValue: expect.any(String) } },
      });
      expect(cutOff).toMatchObject({
        status: 'completed',
        fields: { booking: { noValue: expect.stringContaining('succeeded') } },
      });
      expect(orders()).toHaveLength(2);
    });

    test('a 429 shows when the run goes on, honours Retry-After, and can be resumed early', async () => {
      world.erp.on('/orders', (_request, count) =>
        count === 1 ? { status: 429, headers: { 'retry-after': '600' } } : {},
      );
      const before = Date.now();
      const run = await runSteps(write('patient'));
      expect(run.interruption?.reason).toBe('overloaded');
      expect(Date.parse(run.interruption?.resumesAt ?? '')).toBeGreaterThanOrEqual(before + 600_000);
      expect((await post(run, 'resume')).status).toBe('completed');
      expect(orders()).toHaveLength(2);
    });

    test('retry goes on from the failed step, and repeats no write and no model turn', async () => {
      const { erp, model } = world;
      erp.on('/orders', (_request, count) =>
        count === 1 ? { status: 400, text: 'Period closed' } : { body: { id: 'B-2' } },
      );
      model.script(calls('erp__note', {}), calls('nonsense', {}), finishes({}));
      const failed = await runSteps(
        {
          id: 'work',
          kind: 'agent',
          instruction: 'Note.',
          tools: [{ tool: 'erp.note', approval: false }],
          maxTurns: 2,
          next: 'write',
        },
        write('patient', { approval: true }),
      );
      expect(failed.error?.step).toBe('work');

      const refused = await world.api.decide(await post(failed, 'retry'));
      expect(refused.error).toEqual({
        step: 'write',
        message: 'erp.patient failed: the service answered 400: Period closed.',
      });
      expect(await post(refused, 'retry')).toMatchObject({
        status: 'completed',
        error: null,
        number: failed.number,
      });
      expect([erp.received('/notes').length, model.requests.length, orders().length]).toEqual([1, 3, 2]);
    });

    test('a write is not repeated when what follows it in the step fails', async () => {
      const failed = await runSteps(write('patient', { fills: { next: '{{ result.id | plus: 1 }}' } }));
      expect((await post(failed, 'retry')).error?.message).toContain('succeeded and must not be repeated');
      expect(orders()).toHaveLength(1);
    });

    test('with onFailure: continue, one unusable fill does not hide the others', async () => {
      const fills = { booking: '{{ result.id }}', next: '{{ result.id | plus: 1 }}' };
      expect((await runSteps(write('patient', { fills, onFailure: 'continue' }))).fields).toMatchObject({
        booking: { value: 'R-1' },
        next: { noValue: expect.stringContaining('succeeded') },
      });
    });

    test('an agent that has written and then fails does not go on to a fallback', async () => {
      world.model.script(calls('erp__ask', { number: 'N-1' }), calls('nonsense', {}));
      const tools = [{ tool: 'erp.ask', approval: false }];
      const run = await runSteps(
        {
          id: 'work',
          kind: 'agent',
          instruction: 'Order.',
          tools,
          maxTurns: 2,
          onFailure: 'continue',
          next: 'write',
        },
        write('ask'),
      );
      expect(run.error).toEqual({ step: 'work', message: expect.stringContaining('erp.ask took effect') });
      expect(orders()).toHaveLength(1);
    });

    test('a call that a model sends twice in one turn is made once', async () => {
      const note = () => toolCall('erp__note', { text: 'Once' });
      world.model.script(says({ tool_calls: [note(), note()] }), finishes({}));
      await runSteps({
        id: 'work',
        kind: 'agent',
        instruction: 'Note.',
        tools: [{ tool: 'erp.note', approval: false }],
      });
      expect(world.erp.requests).toHaveLength(1);
      expect(world.model.toldBefore(2)).toContain('Not made a second time');
    });
  });

  describe('permission at the moment of the write', () => {
    test.each([
      ['address', { ...tools, ask: { ...order, path: '/elsewhere' } }],
      ['read-only mark', { ...tools, ask: { ...order, readOnly: true } }],
      ['removed', { find: tools.find }],
    ])('an approval does not carry over to a changed tool: %s', async (change, changed) => {
      const run = await runSteps(write('ask', { approval: true }));
      await world.putErp(changed);
      const parked = await world.api.decide(run);
      expect(parked.interruption).toEqual({
        id: expect.any(String),
        reason: 'permission',
        message: expect.stringContaining(change),
      });
      expect(world.erp.requests).toEqual([]);

      await world.putErp(tools, { auth: { type: 'bearer', token: 'rotated-token' } });
      expect((await post(run, 'resume')).status).toBe('completed');
      expect(orders()).toMatchObject([{ headers: { authorization: 'Bearer rotated-token' } }]);
    });
  });
});

describe('while the worker connects', () => {
  afterAll(() => cancelOpenRuns(world.api));
  const { runSteps, post, orders } = useOrders(world);
  const put = (changes: object = {}) =>
    world.putErp({ ask: { ...order, timeoutSeconds: 20 } }, { baseUrl: `https://${gate.host}`, ...changes });
  afterEach(() => world.api.ok('PUT', '/workspace', { euOnly: false }));

  async function writeWhile(change: () => Promise<unknown>) {
    let changing: Promise<unknown> | undefined;
    gate.leadTo(world.erp.url, () => (changing ??= change()));
    await put();
    return runSteps(write('ask'));
  }

  test.each([
    ['its integration is deleted', () => world.api.ok('DELETE', '/integrations/erp'), 'was removed'],
    ['its address changes', () => put({ baseUrl: world.erp.url }), 'address'],
    ['the workspace demands the EU', () => world.api.ok('PUT', '/workspace', { euOnly: true }), 'EU'],
  ])('a write is not sent if %s, and is made once when that is undone', async (_name, change, cause) => {
    const run = await writeWhile(change);
    expect(run.interruption).toMatchObject({ reason: 'permission', message: expect.stringContaining(cause) });
    expect(orders()).toEqual([]);

    await world.api.ok('PUT', '/workspace', { euOnly: false });
    await put();
    expect((await post(run, 'resume')).status).toBe('completed');
    expect(orders()).toHaveLength(1);
  });

  test('a write goes out once, with the new token, if the token is replaced', async () => {
    const run = await writeWhile(() => put({ auth: { type: 'bearer', token: 'new-token' } }));
    expect(run.status).toBe('completed');
    expect(orders()).toMatchObject([{ headers: { authorization: 'Bearer new-token' } }]);
  });
});

describe('a missing result', () => {
  useErpTools(world, {
    order: { method: 'POST', path: '/orders' },
    pay: { method: 'POST', path: '/payments' },
  });

  const steps = (fills: object) => [
    { id: 'order', kind: 'action', tool: 'erp.order', approval: false, fills, next: 'pay' },
    { id: 'pay', kind: 'action', tool: 'erp.pay', approval: false, input: { order: '{{ booking }}' } },
  ];
  async function inDoubt(fills: object = { booking: '{{ result.id }}' }): Promise<Run> {
    world.erp.on('/orders', () => ({ status: 500 }));
    return world.api.run(await world.api.deploy({ steps: steps(fills) }));
  }
  const resume = ({ id }: Run, body: object) => world.api.request('POST', `/runs/${id}/resume?wait=60`, body);
  const namesNeededBy = (run: Run) => run.interruption?.needs?.map(({ name }) => name);

  function expectOneOrderPaidAs(order: unknown): void {
    expect(world.erp.received('/orders')).toHaveLength(1);
    expect(world.erp.received('/payments').map(({ json }) => json)).toEqual([{ order }]);
  }

  test('"it arrived" without a result waits for the value that a later step needs', async () => {
    const run = await inDoubt({ booking: '{{ result.id }}', unused: '{{ result.link }}' });
    expect(run.interruption).toMatchObject({ needs: [{ name: 'result.id', path: ['id'] }] });
    expect((await resume(run, { outcome: 'done' })).body).toMatchObject({
      status: 'interrupted',
      interruption: {
        reason: 'result_needed',
        written: { tool: 'erp.order' },
        needs: [{ name: 'result.id' }],
      },
    });
    for (const [body, problem] of [
      [{}, 'result: is required: later steps need result.id'],
      [{ outcome: 'done' }, 'result: is required'],
      [{ outcome: 'not_done' }, 'is not sent again'],
    ] as const) {
      const { status, body: refusal } = await resume(run, body);
      expect([status, refusal.detail]).toEqual([422, expect.stringContaining(problem)]);
    }
    expect((await resume(run, { outcome: 'done', result: { id: 'B-17' } })).body.status).toBe('completed');
    expectOneOrderPaidAs('B-17');
    const { items } = await world.api.ok('GET', `/runs/${run.id}/journal`);
    expect(items.find(({ type }: JournalEntry) => type === 'write').content).toMatchObject({
      answer: { body: '{"id":"B-17"}' },
      settledBy: 'admin@localhost',
    });
  });

  test('values can be given in parts, and one that a fill cannot use is asked for again', async () => {
    const run = await inDoubt({
      booking: '{{ result.data.items[0].id }}/{{ result.year }}',
      gross: '{{ result.net | times: 2 }}',
    });
    const partly = await resume(run, { outcome: 'done', result: { year: 2027, net: 'a lot' } });
    expect(namesNeededBy(partly.body)).toEqual(['result.data.items[0].id', 'result.net']);
    expect(partly.body.interruption.message).toContain('a lot');
    const further = await resume(run, { result: { net: 5 } });
    expect(namesNeededBy(further.body)).toEqual(['result.data.items[0].id']);

    const cli = async (...args: string[]) => {
      const command = new ProductProcess(args, {
        STELLWERK_URL: world.api.url,
        STELLWERK_KEY: world.api.key,
      });
      expect(await command.exited).toBe(0);
      return command.output;
    };
    const [, suggested = ''] = new RegExp(`resume ${run.id} --result '(.*)'`).exec(await cli('inbox')) ?? [];
    await cli('resume', run.id, '--result', suggested.replace('…', 'B-17'));
    expect((await world.api.until(run, 'completed')).fields.gross).toMatchObject({ value: 10 });
    expectOneOrderPaidAs('B-17/2027');
  });

  test("a child's missing result is given through its parent", async () => {
    const { api, erp } = world;
    erp.on('/orders', () => ({ status: 500 }));
    const child = await api.deploy({ steps: steps({ booking: '{{ result.id }}' }) });
    const run = await api.run(await api.deploy({ steps: [{ id: 'call', kind: 'call', workflow: child }] }));
    await resume(run, { outcome: 'done' });
    expect(namesNeededBy(await api.rested(run.children[0]!))).toEqual(['result.id']);
    await resume(run, { result: { id: 'B-17' } });
    await api.until(run, 'completed');
    expectOneOrderPaidAs('B-17');
  });

  test.each([
    ['is lost', { headers: { 'content-encoding': 'gzip' }, text: 'not gzip' }, 'its answer was lost'],
    [
      'is broken JSON',
      { headers: { 'content-type': 'application/json' }, text: '{"id": ' },
      'has taken effect',
    ],
  ])('a write that succeeds but whose answer %s asks in the same way', async (_fault, answer, message) => {
    const { api, erp } = world;
    erp.on('/orders', () => answer);
    const run = await api.run(await api.deploy({ steps: steps({ booking: '{{ result.id }}' }) }));
    expect(run.interruption).toMatchObject({
      reason: 'result_needed',
      message: expect.stringContaining(message),
    });
    expect((await resume(run, { result: { id: 'B-17' } })).body.status).toBe('completed');
    expectOneOrderPaidAs('B-17');
  });
});
