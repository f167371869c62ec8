import { expect, test } from '@jest/globals';
import { cancel } from '../../../engine/control.ts';
import { tools, upTo } from '../../children/support.ts';
import { ordered, publishList } from './ordering.ts';
import { engine, statusesOf, useEngine, valueIn } from './support.ts';

useEngine();

test('a cancel has reached every child when it answers', async () => {
  const run = await engine.start(publishList({ approval: true }, { concurrency: 20 }), { list: upTo(60) });
  // Unlike `run.cancel`, this does not give the relay and the children their turn afterwards.
  await cancel(engine.ports, run.state);
  expect(statusesOf(run.children)).toEqual(Array(60).fill('cancelled'));
  expect(run.children.flatMap(({ wait }) => wait ?? [])).toEqual([]);
  await expect(run.children[59]!.approve()).rejects.toThrow('has no open approval');
  await engine.rest();
  expect(ordered()).toEqual([]);
});

test('a service that leaves every write in doubt is not sent the whole list', async () => {
  engine.erp.on('/orders', () => ({ status: 500 }));
  const run = await engine.start(publishList({}, { concurrency: 10 }), { list: upTo(200) });
  expect(run.status).toBe('interrupted');
  expect(ordered().length).toBeGreaterThanOrEqual(25);
  expect(ordered().length).toBeLessThan(35);
  await expect(run.resume({ outcome: 'not_done' })).rejects.toThrow('by its own id');
  await run.discard();
  expect(run.status).toBe('cancelled');
});

test('1000 items are each written once, in spite of a crash', async () => {
  const { erp, plans } = engine;
  const order = { ...tools.order, idempotencyHeader: 'Idempotency-Key' };
  plans.addIntegration({ key: 'erp', baseUrl: erp.url, tools: { order } });
  erp.on('/orders', (_request, count) => {
    if (count === 333) throw new Error('The worker died.');
    return {};
  });
  const list = upTo(1000);
  const run = await engine.accept(publishList({}, { concurrency: 20 }), { list });
  await expect(engine.rest()).rejects.toThrow('The worker died.');
  // Within a minute, the relay wakes the item whose step was cut off.
  await engine.pass(60_000);

  expect(valueIn(run, 'results').map(({ output }: { output: number }) => output)).toEqual(
    list.map((n) => n * 10),
  );
  expect(new Set(ordered()).size).toBe(1000);
  expect(erp.requests).toHaveLength(1001);
  expect(new Set(erp.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(1000);
  expect(run.children.map(({ state }) => state.number)).toEqual(list);
});
