import { expect, jest, test } from '@jest/globals';
import { UnreadablePlan } from '../../../engine/failures.ts';
import { expireEvents } from '../../../engine/sent-events/expiry.ts';
import { call, write } from '../../children/support.ts';
import { engine, publishSteps, valueIn } from '../children/support.ts';
import { owner } from '../support/ports.ts';
import { valueOf } from '../support/run.ts';
import { awaiting, hourMs, send, useEngineWithEvents } from './support.ts';

useEngineWithEvents();

const yearMs = 366 * 24 * hourMs;
const approved = write('order', { approval: true });

/** The data of the events that are left after this time. */
async function keptAfter(ms: number) {
  await engine.pass(ms);
  await expireEvents(engine.ports, owner);
  return [...engine.tables.sentEvents.values()].map(({ data }) => valueOf(data));
}

test('an event that no run can take goes after a day', async () => {
  await send(1);
  await engine.start(publishSteps(approved, awaiting()));
  await send(2, { name: 'refund' });
  expect(await keptAfter(23 * hourMs)).toEqual([1, 2]);
  expect(await keptAfter(hourMs)).toEqual([]);
});

test('an event stays for as long as a run may yet wait for it, also in a workflow that it has not called yet', async () => {
  const child = publishSteps(call(publishSteps(awaiting({ event: 'PAYMENT' }))));
  const run = await engine.start(publishSteps(approved, call(child)));
  await send(1);
  expect(await keptAfter(3 * yearMs)).toEqual([1]);
  await run.approve();
  expect(run.status).toBe('completed');
  expect(await keptAfter(0)).toEqual([]);
});

test('an event stays for a failed run, and not for a cancelled one', async () => {
  const failing = await engine.start(publishSteps(awaiting()));
  const other = await engine.start(publishSteps(approved, awaiting({ event: 'refund' })));
  await engine.pass(hourMs);
  await send(1);
  await send(2, { name: 'refund' });
  await other.cancel();
  expect([failing.status, await keptAfter(yearMs)]).toEqual(['failed', [1]]);
  await failing.retry();
  expect(valueIn(failing, 'payment')).toBe(1);
});

test('a run whose plan cannot be read keeps all events since it began', async () => {
  await send(1);
  await engine.start(publishSteps(approved));
  await send(2);
  jest.spyOn(engine.ports.store, 'loadPlan').mockRejectedValue(new UnreadablePlan('It is damaged.'));
  expect(await keptAfter(yearMs)).toEqual([2]);
});
