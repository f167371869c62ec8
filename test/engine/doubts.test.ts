import { beforeEach, describe, expect, test } from '@jest/globals';
import { storedName } from '../../engine/run-state.ts';
import { calls } from '../support/model.ts';
import { lookup, order, tools, write } from '../support/orders.ts';
import { TestEngine } from './support/engine.ts';
import { workflowOf } from './support/workflow.ts';

let engine: TestEngine;
beforeEach(() => void (engine = new TestEngine(tools)));

const runSteps = (...steps: object[]) => engine.start(workflowOf(...steps));
const orders = () => engine.erp.received('/orders');
const inDoubt = { status: 'interrupted', wait: { reason: 'outcome_unknown' } };

describe('a write whose outcome is unknown', () => {
  test.each([
    ['a reply held past the timeout', 'hold' as const],
    ['a broken connection', 'drop' as const],
    ['a 500', { status: 500 }],
    ['a 503', { status: 503 }],
    ['a redirect', { status: 307, headers: { location: '/orders' } }],
  ])('after %s it is not sent again: the run says so and asks', async (_name, answer) => {
    engine.erp.on('/orders', () => answer);
    const sentAt = engine.now.toISOString();
    const run = await runSteps(write('ask', { onFailure: 'continue' }));
    expect(run).toMatchObject(inDoubt);
    expect(run.wait).toHaveProperty('write', { tool: 'erp.ask', input: { number: 'N-1' }, sentAt });

    await expect(run.resume()).rejects.toThrow('outcome: is required');
    await expect(run.retry()).rejects.toThrow('Only a failed run can be retried');
    await run.resume({ outcome: 'done', result: { id: 'B-9' } });
    expect(run).toMatchObject({ status: 'completed', fields: { booking: { value: 'B-9' } } });
    expect(orders()).toHaveLength(1);
  });

  test("a person's not_done allows one fresh attempt, once the first can no longer be under way", async () => {
    const sentAt: number[] = [];
    engine.erp.on('/orders', (_request, count) => {
      sentAt.push(engine.now.getTime());
      return count === 1 ? 'drop' : { body: { id: 'B-2' } };
    });
    const run = await runSteps(write('ask'));
    await run.resume({ outcome: 'not_done' });
    expect(run.fields.booking).toMatchObject({ value: 'B-2' });
    // The claim's deadline of 5 s and the tool's timeout of 1 s, from when the claim was made.
    expect(sentAt.map((time) => time - sentAt[0]!)).toEqual([0, 6000]);
  });

  test('it never goes to a model as a failure to try again, and discarding ends the run', async () => {
    engine.erp.on('/orders', () => ({ status: 502 }));
    engine.model.script(() => calls('erp__ask', { number: 'N-1' }));
    const run = await runSteps({
      id: 'work',
      kind: 'agent',
      instruction: 'Order.',
      tools: [{ tool: 'erp.ask', approval: false }],
    });
    expect(run).toMatchObject(inDoubt);
    await run.discard();
    expect(run.status).toBe('cancelled');
    expect([orders().length, engine.model.requests.length]).toEqual([1, 1]);
  });

  test('onFailure: continue does not pass over it when its input cannot be rendered a second time', async () => {
    engine.erp.on('/orders', () => 'drop');
    const run = await runSteps(
      { id: 'count', kind: 'set', fills: { count: 1 }, next: 'write' },
      write('ask', { input: { number: '{{ count | plus: 1 }}' }, onFailure: 'continue', next: 'fallback' }),
      write('ask', { id: 'fallback' }),
    );
    const fields = { [storedName('count')]: { value: { json: '"many"' }, origins: [] } };
    engine.tables.runs.set(run.id, { ...run.state, fields });
    await run.resume({ outcome: 'done', result: { id: 'B-9' } });
    expect(run.error).toEqual({
      step: 'write',
      message: expect.stringContaining('erp.ask may have taken effect'),
    });
    expect(orders()).toHaveLength(1);
  });
});

describe('a write in doubt whose tool takes an idempotency key', () => {
  test('it is repeated under the same key, and each write has a key of its own', async () => {
    engine.erp.on('/orders', (_request, count) => (count === 1 ? 'drop' : { body: { id: 'B-1' } }));
    const run = await runSteps(write('repeat', { next: 'other' }), write('repeat', { id: 'other' }));
    expect(run.status).toBe('completed');
    const [first, repeat, other] = orders().map(({ headers }) => headers['idempotency-key']);
    expect(first).toMatch(/^\w{32}$/);
    expect(repeat).toBe(first);
    expect(other).not.toBe(first);
  });

  test.each([409, 500])('a %i on the repeat parks the run, and does not fail it', async (status) => {
    engine.erp.on('/orders', (_request, count) => (count === 1 ? 'drop' : { status }));
    expect(await runSteps(write('repeat'))).toMatchObject(inDoubt);
    expect(orders()).toHaveLength(2);
  });

  test('a busy service is waited for during a repeat or a lookup, but not for ever', async () => {
    const { erp } = engine;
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
});

describe('a write in doubt whose tool has a lookup', () => {
  test('what a lookup finds becomes the result', async () => {
    engine.erp.on('/orders', () => 'hold');
    engine.erp.on('/found', ({ query }) => ({ body: { items: [{ id: `found-${query.number}` }] } }));
    expect((await runSteps(write('lookup'))).fields.booking).toMatchObject({ value: 'found-N-1' });
    expect(orders()).toHaveLength(1);
  });

  test.each([
    '{% if result.items.size > 0 %}true{% else %}false{% endif %}',
    '{{ result }}',
    { id: '{{ result.items[0].id | default: nil }}', number: '{{ input.number }}' },
  ])('an empty list is no find for %j', async (found) => {
    engine = new TestEngine({ ...tools, lookup: { ...order, lookup: { ...lookup, found } } });
    engine.erp.on('/orders', () => 'drop');
    engine.erp.on('/found', () => ({ body: { items: [], total: 0 } }));
    expect(await runSteps(write('lookup'))).toMatchObject(inDoubt);
  });

  test.each([
    ['finds nothing', { body: { items: [] } }],
    ['has another shape', { body: {} }],
    ['fails', { status: 404 }],
  ])('a lookup that %s is no proof', async (_name, answer) => {
    engine.erp.on('/orders', () => 'drop');
    engine.erp.on('/found', () => answer);
    expect(await runSteps(write('lookup'))).toMatchObject(inDoubt);
    expect(orders()).toHaveLength(1);
  });
});
