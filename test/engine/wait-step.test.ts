import { beforeEach, expect, test } from '@jest/globals';
import { form, inOrder, write } from '../children/support.ts';
import { engine, publish, useEngine } from './children/support.ts';

useEngine();
beforeEach(() => void (engine.skipsTime = false));
const orders = () => engine.erp.received('/orders');
const waiter = (timing: object, rest: object = {}) =>
  publish({ ...rest, steps: inOrder({ id: 'pause', kind: 'wait', ...timing }, write('order')) });

test('a wait step goes on after its seconds and no sooner, also when it is woken', async () => {
  const run = await engine.start(waiter({ seconds: 4 }));
  await engine.pass(2000);
  await engine.ports.executions.wake(run.id);
  await engine.pass(1999);
  expect([run.status, orders().length]).toEqual(['running', 0]);
  await engine.pass(1);
  expect([run.status, orders().length]).toEqual(['completed', 1]);
});

test("a wait step reads `until` in the workflow's zone, passes a time gone by, and refuses what is none", async () => {
  const key = waiter(
    { until: '{{ when }}' },
    { timezone: 'Asia/Tokyo', trigger: form({ when: { type: 'text' } }) },
  );
  const run = await engine.start(key, { when: '2027-03-06 09:30' });
  expect(run.state).toMatchObject({ status: 'running', current: { until: new Date('2027-03-06T00:30Z') } });
  await run.cancel();
  expect(run.status).toBe('cancelled');
  await engine.pass(7 * 86_400_000);
  expect(orders()).toEqual([]);

  expect((await engine.start(key, { when: '3.4.2020' })).status).toBe('completed');
  expect((await engine.start(key, { when: 'soon' })).error?.message).toContain('"soon" is not a date');
  expect((await engine.start(key, { when: '2999-01-01' })).error?.message).toContain('limit of 366 days');
});
