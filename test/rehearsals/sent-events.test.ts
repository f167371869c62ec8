import { expect, test } from '@jest/globals';
import { call, inOrder, output, write } from '../children/support.ts';
import { engine, publish, publishSteps } from '../engine/children/support.ts';
import { awaiting, hourMs, send, useEngineWithEvents } from '../engine/sent-events/support.ts';
import { recordingOf, rehearseRun } from './in-memory.ts';

useEngineWithEvents();

/** Orders the amount of each payment, until none has come for an hour. */
const loop = (rest: object = {}) => ({
  trigger: { type: 'manual' },
  steps: [
    awaiting({ next: 'order', onTimeout: 'done', ...rest }),
    write('order', { input: { n: '{{ payment.amount }}' }, next: 'paid' }),
    output('Over.'),
  ],
});

async function runWithTwoPayments() {
  const run = await engine.start(publish(loop()));
  await send({ amount: 1 });
  await engine.pass(hourMs / 2);
  await send({ amount: 2 });
  await engine.pass(hourMs);
  return run;
}

test('events and timeouts are recorded, and replayed after the events have expired', async () => {
  const run = await runWithTwoPayments();
  engine.tables.sentEvents.clear();
  const events = (await recordingOf(engine, run)).steps.flatMap(({ event }) => event ?? []);
  expect(events).toMatchObject([
    { data: { amount: 1 } },
    { data: { amount: 2 } },
    { key: 'R-1', timedOut: true },
  ]);
  const { verdict, after } = await rehearseRun(engine, run);
  expect([verdict, after.steps.flatMap(({ event }) => event ?? [])]).toEqual(['same', events]);
});

test('a shorter timeout misses an event that came late', async () => {
  const { changes } = await rehearseRun(engine, await runWithTwoPayments(), loop({ seconds: 60 }));
  expect(changes[0]).toMatchObject({ type: 'write', effect: 'removed', values: [{ before: 2 }] });
  expect(changes.map(({ type }) => type)).toEqual(expect.arrayContaining(['path', 'wait']));
});

test('a longer timeout shows as a change, and a wait for another key is not answered from the record', async () => {
  const run = await runWithTwoPayments();
  const longer = await rehearseRun(engine, run, loop({ seconds: 7200 }));
  expect(longer.changes.map(({ type }) => type)).toEqual(['wait', 'wait', 'wait']);
  expect(await rehearseRun(engine, run, loop({ key: 'R-2' }))).toMatchObject({
    verdict: 'incomplete',
    reason: 'At "paid": It would wait for an event, and the record does not tell whether that came.',
  });
});

test('a run that failed at its timeout, or took its event after a retry, replays as it went', async () => {
  const run = await engine.start(publishSteps(awaiting()));
  await engine.pass(hourMs);
  expect(await rehearseRun(engine, run)).toMatchObject({
    verdict: 'same',
    after: { end: { status: 'failed' } },
  });
  await run.retry();
  await engine.pass(1000);
  await send(1);
  expect(await rehearseRun(engine, run)).toMatchObject({
    verdict: 'same',
    after: { end: { status: 'completed' } },
  });
});

test('a parent and its child each get the event that they took', async () => {
  const child = publishSteps(awaiting(), output('{{ payment }}'));
  const run = await engine.start(publish({ steps: inOrder(call(child), awaiting()) }));
  await send(7);
  const { verdict, after } = await rehearseRun(engine, run);
  expect([verdict, after.end.fields]).toEqual(['same', { got: 7, payment: 7 }]);
});

test('each branch gets the event that it took, although the later branch was the first to wait', async () => {
  const run = await engine.start(
    publish({
      steps: [
        { id: 'both', kind: 'parallel', branches: ['pause', 'right'] },
        { id: 'pause', kind: 'wait', seconds: 5, next: 'left' },
        awaiting({ id: 'left', into: 'late' }),
        awaiting({ id: 'right', into: 'early' }),
      ],
    }),
  );
  await send(1);
  await engine.pass(5000);
  await send(2);
  const { verdict, after } = await rehearseRun(engine, run);
  expect([verdict, after.end.fields]).toEqual(['same', { early: 1, late: 2 }]);
});
