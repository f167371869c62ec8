import { beforeEach, describe, expect, test } from '@jest/globals';
import { calls, finishes, says, toolCall } from '../support/model.ts';
import { tools, write } from '../support/orders.ts';
import { TestEngine } from './support/engine.ts';
import { workflowOf } from './support/workflow.ts';

let engine: TestEngine;
beforeEach(() => void (engine = new TestEngine(tools)));

const runSteps = (...steps: object[]) => engine.start(workflowOf(...steps));
const orders = () => engine.erp.received('/orders');

describe('a write that has taken effect', () => {
  test('a 2xx counts even if its body is broken', async () => {
    engine.erp.on('/orders', () => ({ text: '{"id": ' }));
    expect(await runSteps(write('ask'))).toMatchObject({
      status: 'completed',
      fields: { booking: { noValue: expect.any(String) } },
    });
    expect(orders()).toHaveLength(1);
  });

  test('a write is not repeated when what follows it in the step fails', async () => {
    const failed = await runSteps(write('patient', { fills: { next: '{{ result.id | plus: 1 }}' } }));
    await failed.retry();
    expect(failed.error?.message).toContain('succeeded and must not be repeated');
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
    engine.model.script(calls('erp__ask', { number: 'N-1' }), calls('nonsense', {}));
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
    engine.model.script(says({ tool_calls: [note(), note()] }), finishes({}));
    await runSteps({
      id: 'work',
      kind: 'agent',
      instruction: 'Note.',
      tools: [{ tool: 'erp.note', approval: false }],
    });
    expect(engine.erp.requests).toHaveLength(1);
    expect(engine.model.toldBefore(2)).toContain('Not made a second time');
  });
});

test('retry goes on from the failed step, and repeats no write and no model turn', async () => {
  const { erp, model } = engine;
  erp.on('/orders', (_request, count) =>
    count === 1 ? { status: 400, text: 'Period closed' } : { body: { id: 'B-2' } },
  );
  model.script(calls('erp__note', {}), calls('nonsense', {}), finishes({}));
  const noting = { instruction: 'Note.', tools: [{ tool: 'erp.note', approval: false }], maxTurns: 2 };
  const run = await runSteps(
    { id: 'work', kind: 'agent', ...noting, next: 'write' },
    write('ask', { approval: true }),
  );
  const { number } = run.state;
  expect(run.error?.step).toBe('work');

  await run.retry();
  await run.approve();
  expect(run.error).toEqual({
    step: 'write',
    message: 'erp.ask failed: the service answered 400: Period closed.',
  });
  await run.retry();
  expect(run.state).toMatchObject({ status: 'completed', error: null, number });
  expect([erp.received('/notes').length, model.requests.length, orders().length]).toEqual([1, 3, 2]);
});

describe('a write that a busy service turns away', () => {
  test('waits as long as Retry-After says, unless it is resumed early', async () => {
    engine.skipsTime = false;
    engine.erp.on('/orders', (_request, count) =>
      count <= 2 ? { status: 429, headers: { 'retry-after': '600' } } : {},
    );
    const resumesAt = new Date(engine.now.getTime() + 600_000).toISOString();
    const [resumed, left] = [await runSteps(write('ask')), await runSteps(write('ask'))];
    expect(resumed.wait).toMatchObject({ reason: 'overloaded', resumesAt });
    await resumed.resume();
    await engine.pass(599_999);
    expect([resumed.status, left.status, orders().length]).toEqual(['completed', 'interrupted', 3]);
    await engine.pass(1);
    expect([left.status, orders().length]).toEqual(['completed', 4]);
  });
});

describe('a missing result', () => {
  beforeEach(() => {
    engine = new TestEngine({ ...tools, pay: { method: 'POST', path: '/payments' } });
    engine.erp.on('/orders', () => ({ status: 500 }));
  });
  const orderAndPay = (fills: object = { booking: '{{ result.id }}' }) =>
    workflowOf(
      write('ask', { fills, next: 'pay' }),
      write('pay', { id: 'pay', input: { order: '{{ booking }}' }, fills: {} }),
    );
  const needing = (...names: string[]) => ({
    reason: 'result_needed',
    needs: names.map((name) => ({ name })),
  });

  function expectOneOrderPaidAs(order: string): void {
    expect(orders()).toHaveLength(1);
    expect(engine.erp.received('/payments').map(({ json }) => json)).toEqual([{ order }]);
  }

  test('values can be given in parts, and one that a fill cannot use is asked for again', async () => {
    const run = await engine.start(
      orderAndPay({
        booking: '{{ result.data.items[0].id }}/{{ result.year }}',
        gross: '{{ result.net | times: 2 }}',
      }),
    );
    await run.resume({ outcome: 'done', result: { year: 2027, net: 'a lot' } });
    expect(run.wait).toMatchObject(needing('result.data.items[0].id', 'result.net'));
    expect(run.wait).toMatchObject({ message: expect.stringContaining('a lot') });
    await run.resume({ result: { net: 5 } });
    expect(run.wait).toMatchObject(needing('result.data.items[0].id'));
    await run.resume({ result: { data: { items: [{ id: 'B-17' }] } } });
    expect(run).toMatchObject({ status: 'completed', fields: { gross: { value: 10 } } });
    expectOneOrderPaidAs('B-17/2027');
  });

  test("a child's missing result is given through its parent", async () => {
    engine.publish('child', orderAndPay());
    const run = await runSteps({ id: 'call', kind: 'call', workflow: 'child' });
    await run.resume({ outcome: 'done' });
    expect(run.children[0]?.wait).toMatchObject(needing('result.id'));
    await run.resume({ result: { id: 'B-17' } });
    expect(run.status).toBe('completed');
    expectOneOrderPaidAs('B-17');
  });

  test.each([
    ['{{ result.id }}', { op: 'empty' }, 'B-17', 1],
    ['{{ result.id | default: "" }}', { op: 'empty' }, 'B-17', 1],
    ['{{ result.id | default: "failed" }}', { op: 'eq', value: 'failed' }, 'B-17', 1],
    ['{{ result.id | default: "" }}', { op: 'empty' }, null, 2],
  ])(
    'with %s and the rule %j, a person decides on the fallback by giving %j',
    async (booking, rule, id, writes) => {
      engine.erp.on('/orders', () => ({ text: '{"id": ' }));
      const run = await runSteps(
        write('ask', { fills: { booking }, onFailure: 'continue', next: 'check' }),
        { id: 'check', kind: 'condition', rules: [{ field: 'booking', ...rule, next: 'fallback' }] },
        write('ask', { id: 'fallback', fills: {} }),
      );
      expect(run.wait).toMatchObject(needing('result.id'));
      await run.resume({ result: { id } });
      expect(run.status).toBe('completed');
      expect(engine.erp.received('/orders')).toHaveLength(writes);
    },
  );

  test('a write that succeeds but whose answer is broken JSON asks in the same way', async () => {
    engine.erp.on('/orders', () => ({ text: '{"id": ' }));
    const run = await engine.start(orderAndPay());
    expect(run.wait).toMatchObject({
      reason: 'result_needed',
      message: expect.stringContaining('has taken effect'),
    });
    await run.resume({ result: { id: 'B-17' } });
    expect(run.status).toBe('completed');
    expectOneOrderPaidAs('B-17');
  });
});
