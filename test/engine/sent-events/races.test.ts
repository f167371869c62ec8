import { describe, expect, jest, test } from '@jest/globals';
import { advance } from '../../../engine/advance.ts';
import { deliver } from '../../../engine/sent-events/sending.ts';
import { stopRun } from '../../../engine/stopping.ts';
import { inOrder, output } from '../../children/support.ts';
import { engine, publish, publishSteps, valueIn } from '../children/support.ts';
import { awaiting, hourMs, send, storeSilently, useEngineWithEvents } from './support.ts';

useEngineWithEvents();

/** After a timeout it waits once more, without a deadline. */
const twice = () =>
  publish({
    steps: [
      ...inOrder(awaiting({ onTimeout: 'again' }), output('In time.')),
      awaiting({ id: 'again', into: 'second', seconds: undefined }),
    ],
  });
/** Time passes, and no run gets to do anything, as when Temporal is down. */
const outage = (ms: number) => engine.ports.clock.sleep(ms);

test.each([1, 2])('an event that comes right after look %i of the step wakes it', async (look) => {
  const { sentEvents } = engine.ports.store;
  const find = sentEvents.findOldestUnused.bind(sentEvents);
  let looks = 0;
  sentEvents.findOldestUnused = async (search) => {
    const found = await find(search);
    // No signal arrives, so only what is stored can keep the run from sleeping.
    if (++looks === look) await deliver({ ...engine.ports, tell: () => undefined }, await storeSilently(1));
    return found;
  };
  expect((await engine.start(publishSteps(awaiting()))).status).toBe('completed');
});

test('the relay wakes a run whose signal was lost', async () => {
  const run = await engine.start(publishSteps(awaiting()));
  await deliver({ ...engine.ports, tell: () => undefined }, await storeSilently(1));
  await engine.pass(2000);
  expect(run.status).toBe('completed');
});

test('an event stays due until it is delivered, and delivering it twice gives it once', async () => {
  const run = await engine.start(publishSteps(awaiting(), awaiting({ id: 'again', into: 'second' })));
  const event = await storeSilently(1);
  expect(engine.tables.sentEvents.get(event._id)?.deliverAt).toBeDefined();
  for (let times = 0; times < 2; times++) {
    await deliver(engine.ports, event);
    await engine.rest();
  }
  expect(engine.tables.sentEvents.get(event._id)?.deliverAt).toBeUndefined();
  expect(run.state.current.step).toBe('again');
  await send(2);
  expect([valueIn(run, 'payment'), valueIn(run, 'second')]).toEqual([1, 2]);
});

test('an event that was stored in time wins, even if the run wakes only after its deadline', async () => {
  const run = await engine.start(twice());
  await outage(hourMs - 1);
  await storeSilently(1);
  await engine.pass(hourMs);
  expect(run.output).toBe('In time.');
});

test('a timeout wins over a later event, even if the run wakes only after both, and the next wait takes that', async () => {
  const run = await engine.start(twice());
  await outage(hourMs + 1);
  await send(1);
  expect([run.output, valueIn(run, 'second')]).toEqual([undefined, 1]);
});

test.each(['event', 'timeout'])('a step that crashes before its commit keeps its %s', async (end) => {
  const run = await engine.start(twice());
  if (end === 'event') await storeSilently('taken');
  await outage(hourMs);
  jest.spyOn(engine.ports.store.runs, 'change').mockRejectedValueOnce(new Error('Crash.'));
  await expect(advance(engine.ports, run.id)).rejects.toThrow('Crash.');
  // A slow sender's event reaches the store only now, although its time is earlier than all others.
  const slow = await storeSilently('slow');
  engine.tables.sentEvents.set(slow._id, { ...slow, _id: 'evt_0', createdAt: run.state.createdAt });
  await engine.rest();
  expect(valueIn(run, end === 'event' ? 'payment' : 'second')).toBe(end === 'event' ? 'taken' : 'slow');
});

test('two workers at one step take one event between them', async () => {
  const run = await engine.start(publishSteps(awaiting(), awaiting({ id: 'again', into: 'second' })));
  await storeSilently(1);
  await storeSilently(2);
  await Promise.all([advance(engine.ports, run.id), advance(engine.ports, run.id)]);
  expect([run.status, valueIn(run, 'payment'), valueIn(run, 'second')]).toEqual(['completed', 1, 2]);
});

test('a run that is failed from outside and retried keeps its deadline', async () => {
  const run = await engine.start(publishSteps(awaiting()));
  const { until } = run.state.current;
  await engine.pass(1000);
  await stopRun(engine.ports, run.state, 'An operator terminated the run.');
  await run.retry();
  expect(run.state).toMatchObject({ status: 'running', current: { until } });
  await send(1);
  expect(run.status).toBe('completed');
});

test.each([
  [hourMs, 'In time.'],
  [hourMs + 1, undefined],
])('an event that comes %i ms after the start counts for exactly one of two waits', async (ms, outcome) => {
  const run = await engine.start(twice());
  await outage(ms);
  await send(1);
  expect([run.status, run.output]).toEqual(['completed', outcome]);
  expect(valueIn(run, outcome ? 'payment' : 'second')).toBe(1);
});

test('a timeout that `onFailure` leads past is not waited for again after a retry', async () => {
  const run = await engine.start(publishSteps(awaiting({ onFailure: 'continue' }), output('On.')));
  await stopRun(engine.ports, run.state, 'An operator terminated the run.');
  await engine.pass(hourMs);
  await run.retry();
  expect(run.output).toBe('On.');
});

describe('if the clocks of the processes differ', () => {
  test('an event that is sent right after the start reaches the run', async () => {
    const run = await engine.start(publishSteps(awaiting()));
    await send(1, { clockAheadMs: -1000 });
    expect(run.status).toBe('completed');
  });

  test('events are taken in the order in which they were sent', async () => {
    const run = await engine.start(publishSteps(awaiting(), awaiting({ id: 'again', into: 'second' })));
    await outage(60_000);
    await storeSilently(1, { clockAheadMs: 1000 });
    await send(2);
    expect([valueIn(run, 'payment'), valueIn(run, 'second')]).toEqual([1, 2]);
  });

  test('one that is plainly wrong does not make the events of the others late', async () => {
    const run = await engine.start(twice());
    await storeSilently('from the future', { clockAheadMs: 2 * hourMs });
    await send(1);
    expect([run.output, valueIn(run, 'payment')]).toEqual(['In time.', 1]);
  });
});
